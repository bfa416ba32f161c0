"""Start a bot's process, and then signal it, look at it and end it."""

import os
import pickle
import signal
import socket
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import NamedTuple

from arena.errors import BadInput, MachineTrouble
from arena.records import Program, Protection
from arena.sandbox import meter, paths
from arena.sandbox.commands import Command, resolve_command, runtime_variables, with_packages
from arena.sandbox.keeper_handles import PATIENCE, Keeper, Keepers
from arena.sandbox.orders import STARTED, Fork, Launch, Reap, scratch_in
from arena.sandbox.sources import Source, read_source
from arena.sandbox.temp_folders import remove_tree


class Process:
    """One bot's process. Once it has ended, no signal is sent to its pid.

    Whoever starts it closes `output`, a pipe from its log, and the `pipes` of the stdio transport.
    """

    def __init__(self, keeper: Keeper, order: Fork, pid: int, confined: bool) -> None:
        self.pid = pid
        self.confined = confined
        self.output = -1
        self.pipes: tuple[int, int] | None = None  # to it, and from it
        self.socket_path = f"{order.folder}/s/s"
        self.returncode: int | None = None
        self.resources = ExitStack()  # which last as long as it does
        self._keeper = keeper
        self._data_mb = order.data_mb
        self._oom_kills = meter.out_of_memory_kills()
        keeper.children += 1

    def signal(self, number: int) -> None:
        if self.confined and self.returncode is None:
            try:
                os.kill(self.pid, number)
            except ProcessLookupError:
                raise MachineTrouble("the process that starts bots died") from None

    def keeper_delay(self, longest: float) -> float:
        return self._keeper.delay(longest) if self.confined else 0.0

    def fit_data_limit(self) -> None:
        if self._data_mb and self.returncode is None:
            from arena.sandbox.allowance import fit_data_limit

            with suppress(ProcessLookupError):
                fit_data_limit(self.pid, self._data_mb)

    def remove_socket(self) -> None:
        """Once the referee has connected, the bot may make no other."""
        with suppress(OSError):
            remove_tree(os.path.dirname(self.socket_path))

    def poll(self) -> int | None:
        """Its return code, if it has ended by itself."""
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

    def _ended(self, returncode: int | None) -> None:
        if returncode is not None:
            self.returncode = returncode
            self._keeper.children -= 1
            self.resources.close()


class _Pipe(NamedTuple):
    ours: int
    theirs: int


class Launcher:
    def __init__(self) -> None:
        self._keepers = Keepers()
        self._read = lru_cache(256)(_read_bot)

    def start(
        self,
        folder: str,
        program: Program,
        memory_mb: int,
        protection: Protection,
        packages: str = "",
    ) -> Process:
        """`folder` is its frozen copy, and `packages` any that its event has installed."""
        command, source = self._read(folder, program.command, packages)
        keeper = self._keepers.for_bot(source, protection, packages)
        confined = bool(protection.landlock)
        is_stdio = program.transport == "stdio"
        private = f"{keeper.greeting.folder}/{os.urandom(8).hex()}"  # which no other bot can guess
        order = Fork(private, data_mb=memory_mb if confined and not command.argv else 0)
        with ExitStack() as on_failure, ExitStack() as always:

            def pipe(we_read: bool) -> _Pipe:
                reading, writing = os.pipe()
                ends = _Pipe(reading, writing) if we_read else _Pipe(writing, reading)
                on_failure.callback(os.close, ends.ours)
                always.callback(os.close, ends.theirs)
                return ends

            output = pipe(we_read=True)
            stdio = [pipe(we_read=False), pipe(we_read=True)] if is_stdio else []
            channel, their_channel = socket.socketpair()
            always.enter_context(channel)
            always.enter_context(their_channel)
            rules = None
            if confined:
                from arena.sandbox import landlock

                rules = landlock.Ruleset(protection.landlock)
                always.callback(os.close, rules.descriptor)
                on_failure.callback(rules.close)

            ruleset = rules.descriptor if rules else output.theirs  # any will do to hold its place
            descriptors = [output.theirs, their_channel.fileno(), ruleset]
            descriptors += [ends.theirs for ends in stdio]
            pid = keeper.order(order, *descriptors)
            if not pid:
                raise MachineTrouble("the process that starts bots gave no process")
            their_channel.close()
            process = Process(keeper, order, pid, confined)
            on_failure.callback(process.kill)
            process.output = output.ours
            if is_stdio:
                requests, replies = stdio
                process.pipes = (requests.ours, replies.ours)

            variables = dict(command.variables)
            scratch = scratch_in(private)
            socket_folder = os.path.dirname(process.socket_path)
            os.mkdir(private, 0o700)
            has_scratch = protection.gate or not confined  # only the gate can bound it
            if has_scratch:
                os.mkdir(scratch, 0o700)
                variables |= {"HOME": scratch, "TMPDIR": scratch}
            if not is_stdio:
                os.mkdir(socket_folder, 0o700)
                variables["ARENA_ENDPOINT"] = f"ipc://{process.socket_path}"
            if command.argv:
                variables |= runtime_variables(memory_mb, scratch)
            if rules:
                process.resources.callback(rules.close)
                facts = (f"/proc/{pid}/{name}" for name in paths.OWN_FACTS)
                rules.allow([*command.readable, folder, *facts], landlock.READ)
                if has_scratch:
                    rules.allow([scratch], landlock.WRITE)
                rules.allow([socket_folder], landlock.LISTEN)

            launch = Launch(
                folder=folder,
                argv=command.argv,
                variables=variables,
                confined=confined,
                gate=protection.gate,
                code=source.code,
            )
            _launch(channel, launch)
            process.fit_data_limit()
            on_failure.pop_all()
        return process

    def close(self) -> None:
        self._keepers.close()


def _read_bot(folder: str, words: tuple[str, ...], packages: str) -> tuple[Command, Source]:
    try:
        command = with_packages(resolve_command(words, folder), folder, packages)
    except BadInput as error:
        raise MachineTrouble(f"a bot cannot be started here: {error}") from None
    if words:
        return command, Source()
    trusted = [packages] if packages else []
    trusted += paths.package_folders()
    return command, read_source(folder, trusted)


def _launch(channel: socket.socket, launch: Launch) -> None:
    channel.settimeout(PATIENCE)
    channel.sendall(pickle.dumps(launch))  # JSON cannot hold a path that is not UTF-8
    answer = channel.recv(4096)
    if answer != STARTED:
        reason = answer.decode(errors="replace") or "it died before the bot's code ran"
        raise MachineTrouble(f"a bot's process could not be set up: {reason}")
