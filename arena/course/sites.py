"""How each course site packs a class: from a list of files to one upload for each attempt."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.bots.archive_members import Member
from arena.bots.archives import SUFFIX, read_members
from arena.bots.layout import MANIFESTS
from arena.course.gradescope import METADATA, submitters
from arena.errors import BadInput, Invalid
from arena.store.authors import Sender


@dataclass(frozen=True)
class SiteUpload:
    senders: tuple[Sender, ...]  # several for a team; none if the site does not say
    prefix: str  # with which the site names its files
    late: bool = False
    order: tuple[int, ...] = ()  # a later attempt's is greater; empty if the site does not say
    files: list[Member] = field(default_factory=list, compare=False)  # under their own names


class Download(NamedTuple):
    site: str
    uploads: list[SiteUpload]
    strays: list[str]  # names at its top that belong to nobody


class _Found(NamedTuple):
    member: Member
    upload: SiteUpload
    name: str  # the file's own; empty for a receipt


_MOODLE = re.compile(
    r"([^/]+)_(\d+)_assignsubmission_(file|onlinetext|comments)(?:_?/|_)(.+)", re.DOTALL
)
_BLACKBOARD = re.compile(r"([^/]+?)_attempt_(\d[^_/]*?)(?:\.txt|_(.+))", re.DOTALL)
_CANVAS = re.compile(r"(?=_(\d{1,19})_(\d{1,19})_([^/]+)$)")
_CANVAS_ANONYMOUS = re.compile(r"((LATE_)?anon_([A-Za-z0-9]+)(_LATE)?_(\d{1,19}))_([^/]+)")
_CANVAS_TEXT = re.compile(r"(([^/]*?)(_LATE)?_(\d+))_(?:text|link)\.html")


def _moodle(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    for member in members:
        if found := _MOODLE.fullmatch(member.name):
            name, ticket, kind, own = found.groups()
            upload = SiteUpload(
                (Sender("moodle", name, (), ticket),), f"{name}_{ticket}_assignsubmission_file"
            )
            yield _Found(member, upload, own * (kind == "file"))


def _blackboard(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    matches = [(one, found) for one in members if (found := _BLACKBOARD.fullmatch(one.name))]
    # Both the assignment's name and a username may hold underscores, so the receipts come first.
    title = _shared_start([found[1] for _, found in matches], "_")
    senders = {
        found[1]: Sender("blackboard", "", (found[1][len(title) :].lstrip("_"),))
        for _, found in matches
    }
    for member, found in matches:
        receipt = _text(member) if not found[3] else ""
        who = re.search(r"(?m)^\W?[^:\n]{1,20}: *(.{0,300}?) *\(([^()\n]+)\)\s*$", receipt)
        if who and found[1].endswith(f"_{who[2]}"):
            senders[found[1]] = Sender("blackboard", who[1], (who[2],))
    for member, found in matches:
        order = tuple(int(number) for number in re.findall(r"\d{1,19}", found[2]))
        upload = SiteUpload((senders[found[1]],), f"{found[1]}_attempt_{found[2]}", order=order)
        yield _Found(member, upload, found[3] or "")


def _shared_start(names: list[str], mark: str) -> str:
    """Up to the last `mark` in it."""
    return os.path.commonprefix(names).rpartition(mark)[0]  # noqa: RUF071


def _text(member: Member) -> str:
    try:
        small = read_members([member._replace(name="text")], "zip") if member.size < 1 << 20 else {}
    except BadInput:
        return ""
    return small.get("text", b"")[:2000].decode(errors="replace")


def _canvas(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    """A name or a file may itself hold `_12_`. Then the ids are those of the usual lengths."""
    splits = {one: list(_CANVAS.finditer(one.name)) for one in members if "/" not in one.name}
    plain = Counter(
        (len(ways[0][1]), len(ways[0][2])) for ways in splits.values() if len(ways) == 1
    )
    user, file = max(plain, key=plain.__getitem__, default=(19, 19))
    found = defaultdict[tuple[Sender, bool], list[tuple[int, str, Member, str]]](list)
    for member, ways in splits.items():
        if hidden := _CANVAS_ANONYMOUS.fullmatch(member.name):
            key = Sender("canvas", "", (), hidden[3]), bool(hidden[2] or hidden[4])
            found[key].append((int(hidden[5]), hidden[1], member, hidden[6]))
        elif ways:
            best = min(ways, key=lambda way: abs(len(way[1]) - user) + abs(len(way[2]) - file))
            name, late = re.subn("(?i)_late$", "", member.name[: best.start()])
            prefix = member.name[: best.end(2)]
            found[Sender("canvas", name, (best[1],)), bool(late)].append(
                (int(best[2]), prefix, member, best[3])
            )
        elif text := _CANVAS_TEXT.fullmatch(member.name):
            found[Sender("canvas", text[2], (text[4],)), bool(text[3])].append(
                (0, text[1], member, "")
            )
    for (sender, is_late), files in found.items():
        files.sort(key=lambda one: one[0])
        upload = SiteUpload((sender,), files[-1][1], is_late, (files[-1][0],))
        latest = {own: member for _, _, member, own in files}
        yield from (
            _Found(member, upload, own * (latest[own] is member)) for _, _, member, own in files
        )


def _gradescope(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    metadata = [member for member in members if member.name == METADATA]
    people = submitters(metadata[0]) if metadata else {}
    for member in members:
        if found := re.fullmatch(
            r"(submission_(\d{1,19}))(?:/(.+)|(\.\w+))", member.name, re.DOTALL
        ):
            upload = SiteUpload(people.get(found[1], ()), found[1], order=(int(found[2]),))
            yield _Found(member, upload, found[3] or member.name)


def _github(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    tops = {member.name.partition("/")[0] for member in members if "/" in member.name}
    slug = folder.removesuffix("-submissions")
    if not any(top.startswith(f"{slug}-") for top in tops):
        slug = _shared_start(list(tops), "-")
    for member in members:
        top, _, own = member.name.partition("/")
        if own and top.startswith(f"{slug}-"):
            yield _Found(
                member, SiteUpload((Sender("github", "", (top[len(slug) + 1 :],)),), top), own
            )


def _plain(members: Sequence[Member], folder: str) -> Iterator[_Found]:
    for member in members:
        top, _, own = member.name.partition("/")
        name = top if own else re.sub(r"(?i)\.(py|ipynb)$", "", SUFFIX.sub("", top))
        if name not in ("", "..") and (own or name != top):
            yield _Found(member, SiteUpload((Sender("plain", name, (name,)),), name), own or top)


SITES: dict[str, Callable[[Sequence[Member], str], Iterator[_Found]]] = {
    "moodle": _moodle,
    "canvas": _canvas,
    "blackboard": _blackboard,
    "gradescope": _gradescope,
    "github": _github,
    "plain": _plain,
}


def recognise(members: Sequence[Member], name: str, site: str | None) -> Download:
    """`name` is the download's own, which GitHub Classroom's layout needs."""
    while not (seen := _site_of(members, name)) and (inner := _enclosed(members)):
        name, members = members[0].name.partition("/")[0], inner
    site = site or seen or "plain"
    if site == "plain" and any(member.name in ("bot.py", *MANIFESTS) for member in members):
        raise Invalid("it is one bot, and not a class. Submit it instead.")
    uploads, used = dict[SiteUpload, SiteUpload](), {METADATA}
    for member, upload, own in SITES[site](members, name):
        used.add(member.name)
        files = uploads.setdefault(upload, upload).files
        files += [member._replace(name=own)] * bool(own)
    if not uploads:
        whose = (
            "a folder, an archive or a script for each author"
            if site == "plain"
            else f"named as {site} names it"
        )
        raise Invalid(f"nothing in it is {whose}. Is it the right download?")
    strays = {member.name.partition("/")[0] for member in members if member.name not in used}
    return Download(site, list(uploads), sorted(strays))


def _site_of(members: Sequence[Member], folder: str) -> str | None:
    names = [member.name for member in members]
    tops = {name.partition("/")[0] for name in names}
    if METADATA in tops or (tops and all(re.fullmatch(r"submission_\d+", top) for top in tops)):
        return "gradescope"
    for site, pattern in ("moodle", _MOODLE), ("blackboard", _BLACKBOARD):
        if any(map(pattern.fullmatch, names)):
            return site
    slug = folder.removesuffix("-submissions")
    if slug != folder and any(top.startswith(f"{slug}-") for top in tops - {folder}):
        return "github"
    return "canvas" if 2 * sum(1 for _ in _canvas(members, folder)) > len(tops) else None


def _enclosed(members: Sequence[Member]) -> list[Member]:
    """What lies in the one folder that holds all else, unless that is an author's."""
    inner = [one._replace(name=one.name.partition("/")[2]) for one in members]
    is_lone = len({member.name.partition("/")[0] for member in members}) == 1
    is_bot = any(one.name in ("", "bot.py", *MANIFESTS) for one in inner)
    return inner if is_lone and not is_bot else []
