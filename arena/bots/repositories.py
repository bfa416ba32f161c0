"""Read a bot from a git repository, as from a stranger's archive.

Nothing is checked out, so no hook, filter or submodule has its turn.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.bots.archive_members import LONGEST_LINK, Member
from arena.bots.archives import checked_members
from arena.bots.entry import Entry, as_entry
from arena.bots.files import check_size, read_folder
from arena.bots.git import MAX_DOWNLOAD, Git, GitFailed
from arena.bots.git_urls import read_git_url, without_secret
from arena.bots.layout import find_bot
from arena.bots.missing_parts import not_fetched, what_git_left_out
from arena.errors import Ambiguous, ArenaError, Invalid, NotFound, printable, suggest
from arena.folders import scratch_folder
from arena.records import Files

_COMMIT = re.compile("[0-9a-fA-F]{7,40}")
_BRANCHES, _TAGS = "refs/heads/", "refs/tags/"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
_LINK, _SUBMODULE = "120000", "160000"  # modes


def fetch_entry(word: str) -> Entry:
    """The bot at URL[#REF], with its commit."""
    where = read_git_url(word)
    try:
        with scratch_folder("arena-git-") as folder:
            git = Git(folder)
            url = str(_stand_in(where.folder, folder / "theirs.git")) if where.folder else where.url
            commit = _fetch(git, url, where.ref)
            files, submodules = _read_commit(git, commit)
    except ArenaError as error:
        raise type(error)(without_secret(str(error)), error.remedy) from None
    remarks = list(what_git_left_out(files))
    if submodules and not_fetched(submodules) not in remarks:  # .gitmodules need not list them
        remarks.insert(0, not_fetched(submodules))
    try:
        entry = as_entry(find_bot(files), where.name, True)
    except Invalid as error:
        raise Invalid(" ".join([str(error), *remarks]), error.remedy) from None
    return replace(entry, commit=commit, remarks=tuple(dict.fromkeys([*remarks, *entry.remarks])))


def _stand_in(theirs: Path, ours: Path) -> Path:
    """A repository with their refs and their objects, but none of their settings.

    To fetch from theirs would run git in it, and its settings can start programs.
    """
    if not theirs.exists():
        raise NotFound("there is no such folder. Check the URL.")
    theirs = theirs / ".git" if (theirs / ".git").is_dir() else theirs
    if not ((theirs / "objects").is_dir() and (theirs / "HEAD").is_file()):
        raise Invalid("it is not the top of a git repository. Give that, or submit it by its path.")
    if (theirs / "reftable").exists():
        raise Invalid("its refs are in a reftable, which is not read. Submit it by its path.")
    (ours / "objects/info").mkdir(parents=True)
    (ours / "objects/info/alternates").write_bytes(bytes(theirs.resolve() / "objects") + b"\n")
    (ours / "refs").mkdir()
    loose = read_folder(theirs / "refs", ()) if (theirs / "refs").is_dir() else {}
    for name, data in loose.items():
        (ours / "refs" / name).parent.mkdir(parents=True, exist_ok=True)
        (ours / "refs" / name).write_bytes(data)
    for name in ("HEAD", "packed-refs", "shallow"):
        if (theirs / name).is_file() and not (theirs / name).is_symlink():
            check_size(size=(theirs / name).stat().st_size)
            shutil.copyfile(theirs / name, ours / name)
    return ours


# Which commit


def _fetch(git: Git, url: str, ref: str) -> str:
    """Gives the commit. No name of a branch or a tag can pass for a whole commit's."""
    lines = git.lines("ls-remote", "--", url, "HEAD", f"{_BRANCHES}*", f"{_TAGS}*")
    refs = {name: id for id, _, name in (line.partition("\t") for line in lines)}
    if not refs:
        raise Invalid("the repository is empty. Push the bot to it.")
    is_whole = len(ref) == 40 and _COMMIT.fullmatch(ref)
    if not is_whole and (name := _full_name(ref, refs)):
        wanted = "refs/fetched"
        if not _fetch_alone(git, url, f"{name}:{wanted}"):
            git.run(*_FETCH, "--", url, f"{name}:{wanted}")
    else:
        wanted = ref
        if not (is_whole and _fetch_alone(git, url, ref)):
            git.run(*_FETCH, "--", url, *(f"{one}*:refs/all/{one}*" for one in (_BRANCHES, _TAGS)))
    try:
        return git.lines("rev-parse", "--verify", f"{wanted}^{{commit}}")[0]
    except GitFailed:
        raise NotFound(f'"{ref}" names no one commit of it. Has that been pushed?') from None


def _fetch_alone(git: Git, url: str, wanted: str) -> bool:
    """Without its history, which not every host allows."""
    with suppress(GitFailed):
        git.run(*_FETCH, "--depth=1", "--", url, wanted)
        return True
    return False


def _full_name(ref: str, refs: dict[str, str]) -> str | None:
    """None if it can only be the start of a commit's."""
    meant = [name for name in (ref or "HEAD", _TAGS + ref, _BRANCHES + ref) if name in refs]
    if len({refs.get(f"{name}^{{}}", refs[name]) for name in meant}) > 1:
        raise Ambiguous(f'"{ref}" is both a tag and a branch. Write #{" or #".join(meant[-2:])}.')
    if meant or _COMMIT.fullmatch(ref):
        return next(iter(meant), None)
    names = [printable(name.split("/", 2)[-1]) for name in refs if not name.endswith("^{}")]
    advice = suggest(ref, [name for name in names if name != "HEAD"])
    if not ref:
        raise NotFound(f"it has no default branch, so the URL needs a # and a name. {advice}")
    raise NotFound(f'it has no branch or tag "{ref}". Has that been pushed? {advice}')


# Its files


def _read_commit(git: Git, commit: str) -> tuple[Files, list[str]]:
    """With the paths of its submodules. All is counted and checked before a file is unpacked."""
    lines = git.lines("ls-tree", "-r", "-l", "-z", commit, end=b"\0")
    check_size(names=len(lines))
    rows = [(*about.split(), path) for about, _, path in (one.partition("\t") for one in lines)]
    submodules = [path for mode, *_, path in rows if mode == _SUBMODULE]
    blobs = [(mode, id, int(size), path) for mode, kind, id, size, path in rows if kind == "blob"]
    links = _contents(
        git, (id for mode, id, size, _ in blobs if mode == _LINK and size <= LONGEST_LINK)
    )
    contents = dict[str, bytes]()

    def member(mode: str, id: str, size: int, path: str) -> Member:
        target = links.get(id, b"/").decode(errors="surrogateescape")
        link = (lambda: target) if mode == _LINK else None
        return Member(path, size, 0, lambda: contents[id], link=link)

    ids = {member(*blob): blob[1] for blob in blobs}
    members = checked_members(ids)
    contents |= _contents(git, (ids[one] for one in members.values()))
    return {path: one.read() for path, one in members.items()}, submodules


def _contents(git: Git, ids: Iterable[str]) -> dict[str, bytes]:
    wanted = sorted(set(ids))
    asked = "".join(f"{id}\n" for id in wanted).encode()
    found = {}
    file = git.run("cat-file", "--batch=%(objectsize)", given=asked, most=MAX_DOWNLOAD)
    with file.open("rb") as output:
        for id in wanted:
            found[id] = output.read(int(output.readline()))
            output.readline()
    return found
