"""Start a bot's process in the sandbox, and then signal it, look at it and end it."""

import os
import pickle
import signal
import socket
from contextlib import ExitStack, suppress
from functools import lru_cache
from io import FileIO, RawIOBase
from typing import NamedTuple

from arena.errors import MachineTrouble
from arena.folders import remove_tree
from arena.records import Protection
from arena.sandbox import landlock, meter, paths
from arena.sandbox.allowance import fit_data_limit
from arena.sandbox.commands import Command, runtime_variables
from arena.sandbox.keeper_handles import PATIENCE, Keeper, Keepers
from arena.sandbox.orders import STARTED, Fork, Launch, Reap, scratch_in
from arena.sandbox.process import Endpoint, Pipes
from arena.sandbox.sources import Source, read_source


class ConfinedProcess:
    """Once it has ended, no signal is sent to its pid."""

    confined = True

    def __init__(
        self, keeper: Keeper, order: Fork, pid: int, output: RawIOBase, transport: Pipes | Endpoint
    ) -> None:
        self.pid = pid
        self.output = output
        self.transport = transport
        self.returncode: int | None = None
        self.resources = ExitStack()  # which last as long as it does
        self._keeper = keeper
        self._order = order
        self._oom_kills = meter.out_of_memory_kills()
        keeper.children += 1

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def ask_where(self) -> bool:
        is_python = bool(self._order.data_mb)
        if is_python:
            self._signal(signal.SIGURG)
        return is_python

    def keeper_delay(self, longest: float) -> float:
        return self._keeper.delay(longest)

    def fit_data_limit(self, size: meter.Size) -> None:
        if self._order.data_mb and self.returncode is None:
            with suppress(ProcessLookupError):
                fit_data_limit(self.pid, self._order.data_mb, size)

    def remove_socket(self) -> None:
        with suppress(OSError):
            remove_tree(_socket_folder(self._order.folder))

    def poll(self) -> int | None:
        if self.returncode is None:
            self._ended(self._keeper.order(Reap(self.pid, kill=False)))
            killed = self.returncode == -signal.SIGKILL
            if killed and meter.out_of_memory_kills() > self._oom_kills:
                raise MachineTrouble("the machine ran out of memory. Play fewer matches at once")
        return self.returncode

    def kill(self) -> None:
        if self.returncode is None:
            try:
                self._ended(self._keeper.order(Reap(self.pid, kill=True)))
            except MachineTrouble:
                # It should have died with its keeper, but `execve` in a thread undoes that.
                with suppress(ProcessLookupError):
                    os.kill(self.pid, signal.SIGKILL)
                self._ended(-signal.SIGKILL)
                raise

    def _signal(self, number: int) -> None:
        if self.returncode is None:
            try:
                os.kill(self.pid, number)
            except ProcessLookupError:
                raise MachineTrouble("the process that starts bots died") from None

    def _ended(self, returncode: int | None) -> None:
        if returncode is not None:
            self.returncode = returncode
            self._keeper.children -= 1
            self.resources.close()


class _Pipe(NamedTuple):
    ours: FileIO
    theirs: int


class ConfinedLauncher:
    def __init__(self) -> None:
        self._keepers = Keepers()
        self._source = lru_cache(256)(_source)

    def start(
        self,
        folder: str,
        command: Command,
        is_stdio: bool,
        memory_mb: int,
        protection: Protection,
        packages: str,
    ) -> ConfinedProcess:
        source = Source() if command.argv else self._source(folder, packages)
        keeper = self._keepers.for_bot(source, protection, packages)
        private = f"{keeper.greeting.folder}/{os.urandom(8).hex()}"  # which no other bot can guess
        scratch = scratch_in(private)
        socket_folder = _socket_folder(private)
        order = Fork(private, data_mb=0 if command.argv else memory_mb)
        with ExitStack() as on_failure, ExitStack() as always:

            def pipe(mode: str) -> _Pipe:
                reading, writing = os.pipe()
                ours, theirs = (reading, writing) if mode == "r" else (writing, reading)
                always.callback(os.close, theirs)
                os.set_blocking(ours, False)
                return _Pipe(on_failure.enter_context(FileIO(ours, mode)), theirs)

            output = pipe("r")
            stdio = [pipe("w"), pipe("r")] if is_stdio else []
            transport: Pipes | Endpoint = Endpoint(socket.AF_UNIX, f"{socket_folder}/s")
            if is_stdio:
                transport = Pipes(*(ends.ours for ends in stdio))
            channel, their_channel = socket.socketpair()
            always.enter_context(channel)
            always.enter_context(their_channel)
            rules = landlock.Ruleset(protection.landlock)
            always.callback(os.close, rules.descriptor)
            on_failure.callback(rules.close)

            descriptors = [output.theirs, their_channel.fileno(), rules.descriptor]
            descriptors += [ends.theirs for ends in stdio]
            pid = keeper.order(order, *descriptors)
            if not pid:
                raise MachineTrouble("the process that starts bots gave no process")
            their_channel.close()
            process = ConfinedProcess(keeper, order, pid, output.ours, transport)
            on_failure.callback(process.kill)
            process.resources.callback(rules.close)

            variables = dict(command.variables)
            facts = (f"/proc/{pid}/{name}" for name in paths.OWN_FACTS)
            rules.allow([*command.readable, folder, *facts], landlock.READ)
            os.mkdir(private, 0o700)
            if protection.gate:  # only the gate can bound a scratch folder
                os.mkdir(scratch, 0o700)
                rules.allow([scratch], landlock.WRITE)
                variables |= {"HOME": scratch, "TMPDIR": scratch}
            if not is_stdio:
                os.mkdir(socket_folder, 0o700)
                rules.allow([socket_folder], landlock.LISTEN)
                variables["ARENA_ENDPOINT"] = str(transport)
            if command.argv:
                variables |= runtime_variables(memory_mb, scratch)

            _launch(channel, Launch(folder, command.argv, variables, protection.gate, source.code))
            process.fit_data_limit(meter.size(pid))
            on_failure.pop_all()
        return process

    def close(self) -> None:
        self._keepers.close()


def _socket_folder(private: str) -> str:
    return f"{private}/s"


def _source(folder: str, packages: str) -> Source:
    trusted = [packages] if packages else []
    return read_source(folder, [*trusted, *paths.package_folders()])


def _launch(channel: socket.socket, launch: Launch) -> None:
    channel.settimeout(PATIENCE)
    channel.sendall(pickle.dumps(launch))  # JSON cannot hold a path that is not UTF-8
    answer = channel.recv(4096)
    if answer != STARTED:
        reason = answer.decode(errors="replace") or "it died before the bot's code ran"
        raise MachineTrouble(f"a bot's process could not be set up: {reason}")
