"""How a git repository is named: URL[#REF]."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from arena.errors import Invalid

_URL = re.compile(r"(?s)(?P<scheme>[A-Za-z][\w+.-]+)://(?P<host>[^/]*)(?P<path>.*)")
_AS_FOR_SCP = re.compile(r"(?s)\w[\w.-]*@[\w.-]+:(?P<path>.+)")
_SECRET = re.compile(r"(?i)(?<=https://)[^/\s]*@|(?<=http://)[^/\s]*@")


class GitUrl(NamedTuple):
    url: str
    ref: str  # empty for the default branch
    name: str  # the repository's
    folder: Path | None  # if it is on this machine


def is_git_url(word: str) -> bool:
    """A path that exists is none."""
    return bool(_URL.match(word) or _AS_FOR_SCP.match(word)) and not os.path.exists(word)


def without_secret(text: str) -> str:
    """An https URL may hold a password or a token, which is neither shown nor stored."""
    return _SECRET.sub("", text)


def read_git_url(word: str) -> GitUrl:
    url, mark, ref = word.partition("#")
    match = _URL.fullmatch(url) or _AS_FOR_SCP.fullmatch(url)
    scheme = match and match.groupdict().get("scheme", "ssh")
    if not match or scheme not in ("https", "ssh", "file") or not word.isprintable():
        raise Invalid("a repository's URL starts with https://, ssh:// or file://.")
    if mark and not ref:
        raise Invalid("nothing follows its #. Give a branch, a tag or a commit, or leave that out.")
    path = unquote(match["path"])
    folder = None
    if scheme == "file":
        if match["host"] not in ("", "localhost") or not path:
            raise Invalid("a file URL has a whole path, as in file:///home/ada/bot.")
        folder = Path(path.removeprefix("/") if os.name == "nt" else path)
    name = path.rstrip("/").removesuffix(".git").rstrip("/").rpartition("/")[2]
    return GitUrl(url, ref, name, folder)
