"""How each course site packs a class: from a list of files to one upload for each attempt."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from arena.bots.archive_members import Member
from arena.bots.archives import SUFFIX, read_members
from arena.course.gradescope import METADATA, Submission, submissions
from arena.course.site_times import blackboard_time, brightspace_time
from arena.errors import BadInput, Invalid
from arena.store.authors import Sender
from swoop.params import MANIFESTS


@dataclass(frozen=True)
class SiteUpload:
    senders: tuple[Sender, ...]  # several for a team; none if the site does not say
    prefix: str  # with which the site names its files
    late: bool = False
    order: tuple[int, ...] = ()  # a later attempt's is greater; empty if the site does not say
    sent: datetime | None = None
    files: list[Member] = field(default_factory=list, compare=False)  # under their own names


class Download(NamedTuple):
    site: str
    uploads: list[SiteUpload]
    strays: list[str]  # names at its top that belong to nobody


class _SiteFile(NamedTuple):
    """A file of the download, and the upload that it belongs to."""

    member: Member
    upload: SiteUpload
    name: str  # the file's own; empty for a receipt


_MOODLE = re.compile(
    r"([^/]+)_(\d+)_assignsubmission_(file|onlinetext|comments)(?:_?/|_)(.+)", re.DOTALL
)
_BLACKBOARD = re.compile(r"([^/]+?)_attempt_(\d[^_/]*?)(?:\.txt|_(.+))", re.DOTALL)
_BLACKBOARD_STUDENT = re.compile(
    r"(?m)^\W?[^:\n]{1,20}: *(?P<name>.{0,300}?) *\((?P<username>[^()\n]+)\)\s*$"
)
_CANVAS = re.compile(r"(?=_(?P<user>\d{1,19})_(?P<file>\d{1,19})_(?P<name>[^/]+)$)")
_CANVAS_ANONYMOUS = re.compile(r"((LATE_)?anon_([A-Za-z0-9]+)(_LATE)?_(\d{1,19}))_([^/]+)")
_CANVAS_TEXT = re.compile(r"(([^/]*?)(_LATE)?_(\d+))_(?:text|link)\.html")
_BRIGHTSPACE = re.compile(r"((\d{1,19})-\d{1,19} - ([^/]+) - ([^/]*?20\d\d[^/]*))/(.+)", re.DOTALL)
_AUTOLAB = re.compile(r"(([^/@]+@[^/_]+)_(\d{1,9}))_([^/]+)")
_STAMPED = re.compile(
    r"(.{1,200}?)[_ -](20\d\d-?[01]\d-?[0-3]\d(?:[T_ -]?\d\d[-:.]?\d\d(?:[-:.]?\d\d)?)?)Z?"
)
_GRADESCOPE = re.compile(r"(submission_(\d{1,19}))(?:/(.+)|\.\w+)", re.DOTALL)


def _moodle(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    for member in members:
        if parts := _MOODLE.fullmatch(member.name):
            name, ticket, kind, file_name = parts.groups()
            sender = Sender("moodle", name, ticket=ticket)
            upload = SiteUpload((sender,), prefix=f"{name}_{ticket}_assignsubmission_file")
            yield _SiteFile(member, upload, file_name if kind == "file" else "")


def _blackboard(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    """A file is ASSIGNMENT_USERNAME_attempt_TIME_FILE. A receipt has .txt in place of _FILE."""
    parsed = []
    for member in members:
        if parts := _BLACKBOARD.fullmatch(member.name):
            parsed.append((member, parts))
    # Both the assignment's name and a username may hold underscores, so receipts settle it.
    heads = [parts[1] for _, parts in parsed]
    title = _shared_start(heads, "_")
    senders = {head: Sender("blackboard", keys=(head[len(title) :].lstrip("_"),)) for head in heads}
    for member, parts in parsed:
        head, _, file_name = parts.groups()
        who = None if file_name else _BLACKBOARD_STUDENT.search(_text(member))
        if who and head.endswith(f"_{who['username']}"):
            senders[head] = Sender("blackboard", who["name"], (who["username"],))
    for member, parts in parsed:
        head, time, file_name = parts.groups()
        order = tuple(int(number) for number in re.findall(r"\d{1,19}", time))
        upload = SiteUpload(
            (senders[head],), f"{head}_attempt_{time}", order=order, sent=blackboard_time(time)
        )
        yield _SiteFile(member, upload, file_name or "")


def _shared_start(names: list[str], mark: str) -> str:
    """Up to the last `mark` in it."""
    columns = zip(*(name.split(mark)[:-1] for name in names), strict=False)
    shared = takewhile(lambda column: len(set(column)) == 1, columns)
    return mark.join(column[0] for column in shared)


def _text(member: Member) -> str:
    """The start of a small file; or nothing, if it is large or cannot be read."""
    if member.size >= 1 << 20:
        return ""
    try:
        files = read_members([member._replace(name="text")], "zip")
    except BadInput:
        return ""
    return files.get("text", b"")[:2000].decode(errors="replace")


class _CanvasFile(NamedTuple):
    member: Member
    sender: Sender
    is_late: bool
    id: int  # a later file's is greater
    prefix: str
    name: str


def _canvas(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    by_upload = defaultdict[tuple[Sender, bool], list[_CanvasFile]](list)
    for file in _canvas_files(members):
        by_upload[file.sender, file.is_late].append(file)
    for files in by_upload.values():
        files.sort(key=lambda file: file.id)
        last = files[-1]
        upload = SiteUpload((last.sender,), last.prefix, last.is_late, order=(last.id,))
        latest = {file.name: file for file in files}
        for file in files:
            yield _SiteFile(file.member, upload, file.name if latest[file.name] is file else "")


def _canvas_files(members: Sequence[Member]) -> Iterator[_CanvasFile]:
    """A file is STUDENT_USERID_FILEID_NAME.

    The first and the last may themselves hold `_12_`. Then the ids are those of the usual lengths.
    """
    splits = {
        member: list(_CANVAS.finditer(member.name)) for member in members if "/" not in member.name
    }
    certain = [ways[0] for ways in splits.values() if len(ways) == 1]
    lengths = Counter((len(split["user"]), len(split["file"])) for split in certain)
    user_digits, file_digits = max(lengths, key=lambda pair: lengths[pair], default=(19, 19))

    def oddness(split: re.Match[str]) -> int:
        return abs(len(split["user"]) - user_digits) + abs(len(split["file"]) - file_digits)

    for member, ways in splits.items():
        if anonymous := _CANVAS_ANONYMOUS.fullmatch(member.name):
            prefix, late_before, ticket, late_after, file_id, name = anonymous.groups()
            sender = Sender("canvas", ticket=ticket)
            is_late = bool(late_before or late_after)
            yield _CanvasFile(member, sender, is_late, int(file_id), prefix, name)
        elif ways:
            split = min(ways, key=oddness)
            student, late = re.subn("(?i)_late$", "", member.name[: split.start()])
            sender = Sender("canvas", student, (split["user"],))
            prefix = member.name[: split.end("file")]
            yield _CanvasFile(member, sender, bool(late), int(split["file"]), prefix, split["name"])
        elif text := _CANVAS_TEXT.fullmatch(member.name):
            prefix, student, late_mark, user_id = text.groups()
            sender = Sender("canvas", student, (user_id,))
            yield _CanvasFile(member, sender, bool(late_mark), id=0, prefix=prefix, name="")


def _gradescope(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    metadata = [member for member in members if member.name == METADATA]
    known = submissions(metadata[0]) if metadata else {}
    for member in members:
        if parts := _GRADESCOPE.fullmatch(member.name):
            prefix, number, file_name = parts.groups()
            senders, sent = known.get(prefix, Submission((), None))
            upload = SiteUpload(senders, prefix, order=(int(number),), sent=sent)
            yield _SiteFile(member, upload, file_name or member.name)


def _brightspace(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    """A folder for each attempt: USERID-FOLDERID - NAME - TIME."""
    for member in members:
        if parts := _BRIGHTSPACE.fullmatch(member.name):
            prefix, user, name, time, file_name = parts.groups()
            sent = brightspace_time(time)
            order = sent.timetuple()[:5] if sent else ()
            upload = SiteUpload(
                (Sender("brightspace", name, (user,)),), prefix, order=order, sent=sent
            )
            yield _SiteFile(member, upload, file_name)


def _autolab(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    """A file is ADDRESS_ATTEMPT_NAME."""
    for member in members:
        if parts := _AUTOLAB.fullmatch(member.name):
            prefix, address, attempt, file_name = parts.groups()
            upload = SiteUpload(
                (Sender("autolab", keys=(address,)),), prefix, order=(int(attempt),)
            )
            yield _SiteFile(member, upload, file_name)


def _github(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    tops = {member.name.partition("/")[0] for member in members if "/" in member.name}
    slug = folder.removesuffix("-submissions")
    if not any(top.startswith(f"{slug}-") for top in tops):
        slug = _shared_start(list(tops), "-")
    for member in members:
        top, _, inner_path = member.name.partition("/")
        if inner_path and top.startswith(f"{slug}-"):
            sender = Sender("github", keys=(top.removeprefix(f"{slug}-"),))
            yield _SiteFile(member, SiteUpload((sender,), top), inner_path)


def _plain(members: Sequence[Member], folder: str) -> Iterator[_SiteFile]:
    for member in members:
        top, _, inner_path = member.name.partition("/")
        name = top if inner_path else re.sub(r"(?i)\.(py|ipynb)$", "", SUFFIX.sub("", top))
        if name not in ("", "..") and (inner_path or name != top):
            # A stamp only orders one sender's files. They may have typed it, so it is no time sent.
            stamped = _STAMPED.fullmatch(name)
            if stamped and stamped[2].isdigit() and len(stamped[2]) < 12:  # it may be an id
                stamped = None
            who = stamped[1] if stamped else name
            order = (int(re.sub(r"\D", "", stamped[2]).ljust(14, "0")),) if stamped else ()
            upload = SiteUpload((Sender("plain", who, (who,)),), name, order=order)
            yield _SiteFile(member, upload, inner_path or top)


SITES: dict[str, Callable[[Sequence[Member], str], Iterator[_SiteFile]]] = {
    "moodle": _moodle,
    "canvas": _canvas,
    "blackboard": _blackboard,
    "gradescope": _gradescope,
    "brightspace": _brightspace,
    "autolab": _autolab,
    "github": _github,
    "plain": _plain,
}


def recognise(members: Sequence[Member], name: str, site: str | None) -> Download:
    """`name` is the download's own, which GitHub Classroom's layout needs."""
    seen = _site_of(members, name)
    while not seen and (inner := _enclosed(members)):
        name = members[0].name.partition("/")[0]
        members = inner
        seen = _site_of(members, name)
    site = site or seen or "plain"
    if site == "plain" and any(member.name in ("bot.py", *MANIFESTS) for member in members):
        raise Invalid("it is one bot, and not a class. Submit it instead.")
    uploads: dict[SiteUpload, SiteUpload] = {}  # of equal ones, the first gathers the files
    used = {METADATA, "index.html"} if site == "brightspace" else {METADATA}
    for member, upload, file_name in SITES[site](members, name):
        used.add(member.name)
        upload = uploads.setdefault(upload, upload)
        if file_name:
            upload.files.append(member._replace(name=file_name))
    if not uploads:
        if site == "plain":
            expected = "a folder, an archive or a script for each author"
        else:
            expected = f"named as {site} names it"
        raise Invalid(f"nothing in it is {expected}. Is it the right download?")
    strays = {member.name.partition("/")[0] for member in members if member.name not in used}
    return Download(site, list(uploads), sorted(strays))


def _site_of(members: Sequence[Member], folder: str) -> str | None:
    names = [member.name for member in members]
    tops = {name.partition("/")[0] for name in names}
    if METADATA in tops or (tops and all(re.fullmatch(r"submission_\d+", top) for top in tops)):
        return "gradescope"
    for site, pattern in (
        ("moodle", _MOODLE),
        ("blackboard", _BLACKBOARD),
        ("brightspace", _BRIGHTSPACE),
    ):
        if any(map(pattern.fullmatch, names)):
            return site
    if 2 * sum(1 for name in names if _AUTOLAB.fullmatch(name)) > len(tops):
        return "autolab"
    slug = folder.removesuffix("-submissions")
    if slug != folder and any(top.startswith(f"{slug}-") for top in tops - {folder}):
        return "github"
    canvas_files = sum(1 for _ in _canvas_files(members))
    return "canvas" if 2 * canvas_files > len(tops) else None


def _enclosed(members: Sequence[Member]) -> list[Member]:
    """What lies in the one folder that holds all else, unless that is an author's."""
    inner = [member._replace(name=member.name.partition("/")[2]) for member in members]
    is_lone = len({member.name.partition("/")[0] for member in members}) == 1
    is_bot = any(member.name in ("", "bot.py", *MANIFESTS) for member in inner)
    return inner if is_lone and not is_bot else []
