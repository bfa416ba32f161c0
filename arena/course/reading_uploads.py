"""From the files of one upload to a bot."""

import re
from collections import Counter

from arena.bots.archive_members import Member
from arena.bots.archives import read_members
from arena.bots.copies import is_code
from arena.bots.entry import Entry, as_entry
from arena.bots.layout import find_bot
from arena.course.sites import SiteUpload
from arena.errors import BadInput, Invalid
from arena.records import Files
from arena.store.frozen import content_hash

_REPORT = re.compile(r"(?i).*\.(pdf|docx?|odt|rtf|pages|pptx?|odp)")
_PROSE = re.compile(r"(?i)(.*/)?((readme|report|receipt)[^/.]*(\.txt|\.html?)?|[^/]*\.(md|tex))")
_SENT_AGAIN = re.compile(r"-\d{1,2}(?=(\.[A-Za-z]\w*){1,2}$|$)")


def read_upload(upload: SiteUpload, site: str) -> Entry:
    """An archive's own files are all kept, so that it keeps the hash that its author saw."""
    files = read_members(_without_reports(upload), "zip")
    if not files:
        raise Invalid("it holds no code. Hand in bot.py, or the zip that `arena pack` makes.")
    if site == "canvas":
        files = _original_names(files)
    return as_entry(find_bot(files), "", True)


def digest_of(upload: SiteUpload, site: str) -> str:
    """The same whenever this upload comes again, in any download."""
    members = _without_reports(upload)
    try:
        content = content_hash(read_members(members, "zip"))
    except (BadInput, OSError):  # for which it will be refused
        content = repr(sorted((member.name, member.size) for member in members))
    return content_hash({f"{site}/{upload.prefix}": content.encode(errors="replace")})


def _without_reports(upload: SiteUpload) -> list[Member]:
    return [member for member in upload.files if not _REPORT.fullmatch(member.name)]


def without_prose(files: Files) -> Files:
    """The files but for unread reports and notes. These must differ to make a new version."""
    prose = (name for name in files if _REPORT.fullmatch(name) or _PROSE.fullmatch(name))
    unread = {name for name in prose if not _is_mentioned(name.rpartition("/")[2], files)}
    return {name: data for name, data in files.items() if name not in unread}


def _is_mentioned(name: str, files: Files) -> bool:
    wanted = name.encode(errors="replace")
    return any(wanted in data for path, data in files.items() if is_code(path))


def _original_names(files: Files) -> Files:
    """Canvas adds `-1` to a name that it has seen. A name that the code uses is the author's."""
    plain = {name: _SENT_AGAIN.sub("", name, 1) for name in files}
    times = Counter(plain.values())

    def original(name: str) -> str:
        is_a_series = times[plain[name]] > 1 and not is_code(plain[name])  # as part-1, part-2
        return name if is_a_series or _is_mentioned(name, files) else plain[name]

    by_age = sorted(files, key=lambda name: (len(name), name))
    return {original(name): files[name] for name in by_age}
