"""Start a bot or a build with no sandbox, in one way on Linux, macOS and Windows.

Windows can wait only on sockets. So a log goes to a file, and threads join pipes to sockets.
"""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import FileIO, RawIOBase
from typing import cast

import psutil

from arena.errors import MachineTrouble
from arena.folders import remove_when_free
from arena.sandbox import paths
from arena.sandbox.commands import Command, runtime_variables
from arena.sandbox.meter import Size
from arena.sandbox.orders import STARTED
from arena.sandbox.process import Endpoint, Pipes
from arena.sandbox.python import OWN_GROUP, bare_environment, python_command
from arena.sandbox.reaper import Reaper, end_with_children
from arena.sandbox.temp_folders import HAS_UNIX_SOCKETS
from arena.wording import last_line

_LONGEST_LOG = 16 << 20  # bytes, past which the file is emptied
_CHUNK = 1 << 16
# Without these, Windows' own libraries and its compilers do not work.
_PASSED_ON = (
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
    *("PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMDATA", "INCLUDE", "LIB"),
)
# Windows' names for a variable of POSIX's.
_SYNONYMS = {
    "HOME": ("USERPROFILE", "APPDATA", "LOCALAPPDATA"),
    "TMPDIR": ("TEMP", "TMP"),
    "USER": ("USERNAME",),
}


class _LogFile(FileIO):
    """It is read as a pipe would be, while a child writes to its `other_end`."""

    def __init__(self, path: str) -> None:
        self.other_end = FileIO(path, "w")
        super().__init__(path)

    def read(self, size: int | None = -1, /) -> bytes | None:  # type: ignore[override]
        """All that is new, whatever `size` is; or None."""
        new = os.fstat(self.fileno()).st_size - self.tell()
        data = super().read(max(0, min(new, _LONGEST_LOG)))
        if self.tell() >= _LONGEST_LOG:
            self.other_end.seek(0)  # which is the child's place too
            self.other_end.truncate()
            self.seek(0)
        return data or None

    def close(self) -> None:
        self.other_end.close()
        super().close()
        with suppress(OSError):  # it goes with the reaper's folder, then
            os.unlink(self.name)


class Child:
    """A process that the reaper knows of. Whoever starts it closes its `log`."""

    def __init__(
        self,
        reaper: Reaper,
        argv: Sequence[str],
        cwd: str,
        variables: Mapping[str, str],
        has_pipes: bool = False,
    ) -> None:
        self.log = _LogFile(os.path.join(reaper.folder, f"{os.urandom(8).hex()}.log"))

        def start(words: Sequence[str]) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                words,
                stdin=subprocess.PIPE if has_pipes else subprocess.DEVNULL,
                stdout=subprocess.PIPE if has_pipes else self.log.other_end,
                stderr=self.log.other_end,
                bufsize=0,
                cwd=cwd,
                env=_environment(variables),
                process_group=0,
                creationflags=OWN_GROUP,
            )

        try:
            self.process = start(argv)
        except OSError as error:  # it is the bot's fault, unless Python cannot be started either
            reason = f"cannot run {os.path.basename(argv[0])}: {error.strerror}"
            self.process = start([sys.executable, "-c", f"raise SystemExit({reason!r})"])
        self._handle = psutil.Process(self.process.pid)
        reaper.watch(self.process.pid)

    def end(self) -> int:
        """With all that it has started. Gives its return code."""
        end_with_children(self._handle)
        return self.process.wait()


class UnconfinedProcess:
    """It is never paused, and its memory has no limit."""

    confined = False

    def __init__(self, child: Child, transport: Pipes | Endpoint, private: str) -> None:
        self.pid = child.process.pid
        self.output: RawIOBase = child.log
        self.transport = transport
        self.returncode: int | None = None
        self._child = child
        self._private = private

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def ask_where(self) -> bool:
        return False

    def keeper_delay(self, longest: float) -> float:
        return 0.0

    def fit_data_limit(self, size: Size) -> None:
        pass

    def remove_socket(self) -> None:
        pass

    def poll(self) -> int | None:
        if self._child.process.poll() is not None:
            self.kill()
        return self.returncode

    def kill(self) -> None:
        if self.returncode is None:
            self.returncode = self._child.end()
            remove_when_free(self._private)


def start_bot(
    reaper: Reaper, folder: str, command: Command, is_stdio: bool, memory_mb: int, packages: str
) -> UnconfinedProcess:
    private = tempfile.mkdtemp(prefix="", dir=reaper.folder)
    scratch = os.path.join(private, "tmp")
    os.mkdir(scratch)
    variables = command.variables | {"HOME": scratch, "TMPDIR": scratch}
    endpoint = None if is_stdio else _free_endpoint(private)
    if endpoint:
        variables["ARENA_ENDPOINT"] = str(endpoint)

    if command.argv:
        variables |= runtime_variables(memory_mb, scratch) | {"PYTHONDONTWRITEBYTECODE": "1"}
        child = Child(reaper, command.argv, folder, variables, has_pipes=is_stdio)
    else:
        argv = python_command("arena.sandbox.python_bot", [paths.checkout()], packages)
        child = Child(reaper, argv, folder, variables, has_pipes=True)
        _wait_for_python(child)

    stdin = cast(FileIO, child.process.stdin)
    stdout = cast(FileIO, child.process.stdout)
    if not endpoint:
        return UnconfinedProcess(child, Pipes(_socket_to(stdin), _socket_from(stdout)), private)
    if not command.argv:
        stdin.close()
        stdout.close()
    return UnconfinedProcess(child, endpoint, private)


def _wait_for_python(child: Child) -> None:
    """Until it has imported the SDK, which is not on the bot's clock."""
    with suppress(OSError):
        cast(FileIO, child.process.stdin).write(b".")
        if STARTED in iter(cast(FileIO, child.process.stdout).readline, b""):
            return
    child.end()
    with child.log:
        reason = last_line((child.log.read() or b"it died").decode(errors="replace"))
    raise MachineTrouble(f"a bot's process could not be set up: {reason}")


def _environment(variables: Mapping[str, str]) -> dict[str, str]:
    environment = bare_environment() | dict(variables)
    environment |= {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    for name, synonyms in _SYNONYMS.items():
        environment |= dict.fromkeys(synonyms, environment[name])
    environment["PATH"] += os.pathsep + paths.search_path()  # where Windows finds libraries too
    return environment


def _free_endpoint(private: str) -> Endpoint:
    if HAS_UNIX_SOCKETS:
        return Endpoint(socket.AF_UNIX, f"{private}/s")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return Endpoint(socket.AF_INET, probe.getsockname())


def _socket_to(pipe: FileIO) -> RawIOBase:
    ours, theirs = _socket_pair()

    def relay() -> None:
        with suppress(OSError), theirs, pipe:
            while data := theirs.recv(_CHUNK):
                while data:
                    data = data[pipe.write(data) :]

    threading.Thread(target=relay, daemon=True).start()
    return ours


def _socket_from(pipe: FileIO) -> RawIOBase:
    ours, theirs = _socket_pair()

    def relay() -> None:
        with suppress(OSError), theirs, pipe:
            while data := pipe.read(_CHUNK):
                theirs.sendall(data)

    threading.Thread(target=relay, daemon=True).start()
    return ours


def _socket_pair() -> tuple[RawIOBase, socket.socket]:
    """The referee's end, which does not block, and a thread's."""
    ours, theirs = socket.socketpair()
    if ours.family == socket.AF_INET:  # as on Windows, where a short message would be held back
        for end in (ours, theirs):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with ours:  # which stays open for as long as its file does
        ours.setblocking(False)
        return ours.makefile("rwb", buffering=0), theirs
