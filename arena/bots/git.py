"""Run git in a bare repository of the arena's own, within limits, and with nobody to ask."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from arena.bots.files import MAX_BYTES
from arena.errors import Invalid, MachineTrouble, Unreachable, printable

SECONDS = 120  # for all that is done with one repository
MAX_DOWNLOAD = 2 * MAX_BYTES  # as for an archive, since it holds what a bot leaves out too
_MAX_SAID = 32 << 20  # bytes of a list, or of complaints
_LOOK = 0.05  # seconds between two looks at the limits
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.bigFileThreshold=32m",  # a larger file is not held in memory
    "fetch.unpackLimit=1",  # a download stays packed
    "gc.auto=0",
    "maintenance.auto=false",
)
# These say how the user reaches a host. Any other might point git at another repository.
_USERS_OWN = ("GIT_SSH", "GIT_SSL_", "GIT_PROXY_SSL_", "GIT_CONFIG_", "GIT_EXEC_PATH")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:ssh:file",
    "GIT_ALLOC_LIMIT": str(MAX_DOWNLOAD),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}
_ASKED = re.compile("could not read (User|Pass)|Authentication failed|Permission denied \\(")


class GitFailed(Invalid):
    """Git itself gave up, within the limits."""


class Git:
    def __init__(self, folder: Path) -> None:
        """`folder` is empty, and the caller removes it."""
        self._folder = folder
        self._repository = folder / "fetched.git"
        self._deadline = time.monotonic() + SECONDS
        self._repository.mkdir()
        self.run("init", "--quiet", "--bare", "--template=")

    def lines(self, *words: str, end: bytes = b"\n") -> list[str]:
        said = self.run(*words).read_bytes()
        return [line.decode(errors="surrogateescape") for line in said.split(end) if line]

    def run(self, *words: str, given: bytes = b"", most: int = _MAX_SAID) -> Path:
        """Gives the file that holds its output, of at `most` so many bytes, until the next run."""
        source, output, errors = (self._folder / name for name in ("in", "out", "errors"))
        source.write_bytes(given)
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        with source.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            try:
                process = subprocess.Popen(
                    ["git", f"--git-dir={self._repository}", *settings, *words],
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=self._folder,
                    env=_environment(),
                    start_new_session=True,  # so that ssh has no terminal to ask at
                )
            except FileNotFoundError:
                raise MachineTrouble("git is needed to fetch it. Install git.") from None
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_LOOK)
                self._check_limits(output.stat().st_size > most or _size(errors) > _MAX_SAID)
        finally:
            if process.returncode is None:
                _kill(process)
        if process.returncode:
            raise _failure(errors.read_text("utf-8", "replace"))
        return output

    def _check_limits(self, has_said_too_much: bool) -> None:
        if has_said_too_much or sum(map(_size, self._repository.rglob("*"))) > MAX_DOWNLOAD:
            raise _too_large()
        if time.monotonic() > self._deadline:
            raise Unreachable(
                f"it was not fetched within {SECONDS} seconds. Try again, or ask for a zip."
            )


def _environment() -> dict[str, str]:
    kept = (key for key in os.environ if not key.startswith("GIT_") or key.startswith(_USERS_OWN))
    return {key: os.environ[key] for key in kept} | _ENVIRONMENT


def _size(path: Path) -> int:
    with suppress(OSError):  # git renames its files as it goes
        return path.stat().st_size
    return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    """With the helpers that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _too_large() -> Invalid:
    return Invalid("it is too large to fetch. Leave out what the bot does not need.")


def _failure(said: str) -> Invalid:
    if "attempting to allocate" in said:
        return _too_large()
    lines = [line for line in said.splitlines() if line and not line.startswith(("Warn", "warn"))]
    cause = printable(next(iter(lines), "").removeprefix("fatal: ")[:300]).rstrip(". ")
    if _ASKED.search(said):
        return GitFailed(
            "its host wants a sign-in, so the URL is wrong or the repository is private. Git may "
            "ask no questions here: give it a credential helper, or an ssh key that is unlocked."
        )
    if "Host key verification failed" in said:
        return GitFailed("ssh does not trust its host's key. Connect to it once with ssh, to see.")
    return GitFailed(f"git could not fetch it ({cause}). Check the URL.")
