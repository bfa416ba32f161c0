"""The referee's handle on its keepers, and on the bots' processes that they fork."""

import os
import pickle
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from time import monotonic

import msgspec

from arena.errors import (
    BadInput,
    MachineTrouble,
)
from arena.records import Library, Program, Protection
from arena.sandbox import meter, paths
from arena.sandbox.orders import STARTED, Fork, Launch, Order, Ping, Reap
from arena.sandbox.python import bare_environment, python_command

_PATIENCE = 120  # seconds for our own code to answer
_LONGEST_TEMP = 80  # bytes; a socket's whole path may have 104 on macOS and 107 on Linux


class _Keeper:
    def __init__(self, library: Library, protection: Protection) -> None:
        guard = "gate" if protection.gate else "sandbox" if protection.landlock else "none"
        root = paths.package_root("arena")
        hidden = "" if root in paths.package_folders() else root
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_PATIENCE)
        self._last_lines: list[str] = []
        self._waited = 0.0
        with theirs:
            self._process = subprocess.Popen(
                python_command(
                    "arena.sandbox.keeper", str(theirs.fileno()), library, guard, hidden
                ),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env=bare_environment(),
                start_new_session=True,  # it must survive a signal to our group, to clear up
            )

    def order(self, order: Order, *descriptors: int) -> int | None:
        try:
            if descriptors:
                socket.send_fds(self._socket, [msgspec.json.encode(order)], descriptors)
            else:  # older macOS refuses an empty list of them
                self._socket.sendall(msgspec.json.encode(order))
            answer: int | None = msgspec.json.decode(self._socket.recv(64))
        except (OSError, msgspec.DecodeError):
            self._process.kill()
            raise MachineTrouble(f"the process that starts bots died: {self.close()}") from None
        return answer

    def close(self) -> str:
        """End it, with any bots that it still has, and give the last line that it wrote."""
        self._socket.close()
        if self._process.stderr and not self._process.stderr.closed:
            self._last_lines = self._process.communicate()[1].decode(errors="replace").splitlines()
        return self._last_lines[-1] if self._last_lines else "it was killed"

    def delay(self, longest: float) -> float:
        """For how long, since the last call, a bot may have been waiting for it at the gate.

        If it is not idle, this waits for it. `longest` is the time since the bot was last timed.
        """
        began, pid = monotonic(), self._process.pid
        if (state := meter.state(pid)) != "S":
            self.order(Ping())
        before, self._waited = self._waited, meter.waited(pid)
        longest += monotonic() - began
        return min(self._waited - before, longest) if state in "SR" else longest


class Process:
    """One bot's process. Once it has ended, no signal is sent to its pid."""

    def __init__(self, keeper: _Keeper, launch: Launch, pid: int, output: int) -> None:
        self.pid = pid
        self.output = output  # a pipe from its stdout and stderr
        self.socket_path = launch.socket_path
        self.confined = bool(launch.landlock)
        self.returncode: int | None = None
        self._keeper = keeper
        self._socket_folder = launch.socket_folder
        self._oom_kills = meter.out_of_memory_kills()

    def signal(self, number: int) -> None:
        if self.confined and self.returncode is None:
            try:
                os.kill(self.pid, number)
            except ProcessLookupError:
                raise MachineTrouble("the process that starts bots died") from None

    def keeper_delay(self, longest: float) -> float:
        return self._keeper.delay(longest) if self.confined else 0.0

    def remove_socket(self) -> None:
        """Once the referee has connected, the bot may make nothing anywhere."""
        shutil.rmtree(self._socket_folder, ignore_errors=True)

    def poll(self) -> int | None:
        """Its return code, if it has ended by itself."""
        if self.returncode is None:
            self.returncode = self._keeper.order(Reap(self.pid, kill=False))
            killed = self.returncode == -signal.SIGKILL
            if killed and meter.out_of_memory_kills() > self._oom_kills:
                raise MachineTrouble("the machine ran out of memory. Play fewer matches at once")
        return self.returncode

    def kill(self) -> None:
        if self.returncode is None:
            try:
                self.returncode = self._keeper.order(Reap(self.pid, kill=True))
            except MachineTrouble:
                # It should have died with its keeper, but `execve` in a thread undoes that.
                with suppress(ProcessLookupError):
                    os.kill(self.pid, signal.SIGKILL)
                self.returncode = -signal.SIGKILL
                self.remove_socket()
                raise


class Launcher:
    """Starts frozen bots."""

    def __init__(self) -> None:
        self._keepers: dict[tuple[Library, Protection], _Keeper] = {}

    def start(
        self, folder: str, program: Program, memory_mb: int, protection: Protection
    ) -> Process:
        try:
            file = paths.executable(program.command[0], folder) if program.command else None
        except BadInput as error:
            raise MachineTrouble(f"a bot cannot be started here: {error}") from None
        key = (program.library, protection)
        if key not in self._keepers:
            self._keepers[key] = _Keeper(*key)

        with ExitStack() as undo, ExitStack() as always:
            launch = Launch(
                folder,
                _socket_folder(),
                (file, *program.command[1:]) if file else (),
                tuple(paths.readable(file, folder)),
                memory_mb,
                protection.landlock,
            )
            undo.callback(shutil.rmtree, launch.socket_folder, ignore_errors=True)
            output, their_output = os.pipe()
            undo.callback(os.close, output)
            always.callback(os.close, their_output)
            channel, theirs = map(always.enter_context, socket.socketpair())
            pid = self._keepers[key].order(
                Fork(launch.socket_folder), theirs.fileno(), their_output
            )
            assert pid
            theirs.close()
            process = Process(self._keepers[key], launch, pid, output)
            undo.callback(process.kill)
            channel.settimeout(_PATIENCE)
            channel.sendall(pickle.dumps(launch))  # JSON cannot hold a path that is not UTF-8
            if (answer := channel.recv(4096)) != STARTED:
                reason = answer.decode(errors="replace") or "it died before the bot's code ran"
                raise MachineTrouble(f"a bot's process could not be set up: {reason}")
            undo.pop_all()
        return process

    def close(self) -> None:
        while self._keepers:
            self._keepers.popitem()[1].close()


def _socket_folder() -> str:
    temp = tempfile.gettempdir()
    fits = len(os.fsencode(temp)) <= _LONGEST_TEMP and temp.isascii()
    return tempfile.mkdtemp(prefix="arena-", dir=temp if fits else "/tmp")
