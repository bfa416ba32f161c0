"""The parent of a build: it confines it, holds it to its limits, and ends all of it.

A confined build cannot leave its process group, so one signal ends it.
"""

import os
import pickle
import resource
import select
import signal
import socket
import struct
import sys
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from arena.sandbox import confinement, gate, landlock, linux, meter, seccomp
from arena.sandbox.build_gate import BuildGate
from arena.sandbox.building import BuildOrder, BuildOutput, failure, overtime
from arena.sandbox.disk_use import disk_use

_LOOK = 0.05  # seconds between looks at its memory and its disk
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    """Writes the build's group; and then its problem and its output, or else our own trouble."""
    order: BuildOrder = pickle.load(sys.stdin.buffer)
    linux.prctl(_PR_SET_CHILD_SUBREAPER, 1)  # so that all of the build stays below this process
    output, their_output = os.pipe()
    channel, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        _become_build(order, their_output, theirs)
    os.close(their_output)
    theirs.close()
    try:
        _tell(pid)
        _, gates, _, _ = socket.recv_fds(channel, 1, 1)
        trouble = channel.recv(4096).decode(errors="replace")
        result = trouble or _Watch(order, pid, output, gates).until_it_ends()
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                os.wait()
    _tell(result)


def _tell(value: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(value))
    sys.stdout.buffer.flush()


class _Watch:
    def __init__(self, order: BuildOrder, pid: int, output: int, gates: list[int]) -> None:
        self._order = order
        self._pid = pid
        self._output = output
        self._gates = gates  # its gate's listener, if it has one
        self._gate = BuildGate(pid, order.own_folders, order.limits.tasks)
        self._text = BuildOutput()
        self._status: int | None = None

    def until_it_ends(self) -> tuple[str | None, str]:
        limits = self._order.limits
        sources = select.poll()
        for source in (sys.stdin.fileno(), self._output, *self._gates):
            sources.register(source, select.POLLIN)
        deadline = monotonic() + limits.seconds
        next_look = 0.0
        problem = None
        while self._status is None and not problem:
            for source, events in sources.poll(1000 * _LOOK):
                if source == sys.stdin.fileno():
                    return "it was called off", ""
                if source in self._gates and events & select.POLLIN:
                    gate.answer_call(source, self._gate.decide)
                elif source in self._gates or not self._read():
                    sources.unregister(source)
            self._reap()
            if monotonic() > deadline:
                problem = overtime(limits)
            elif monotonic() > next_look:
                began = monotonic()
                problem = self._excess()
                next_look = monotonic() + max(_LOOK, monotonic() - began)
        for _ in range(4):  # its last words; a process that it left may write for ever
            if select.select([self._output], [], [], 0)[0]:
                self._read()
        return problem or failure(self._status or 0), self._text.text()

    def _read(self) -> bool:
        """Take in some of its output. False at the end of that."""
        data = os.read(self._output, 1 << 16)
        self._text.add(data)
        return bool(data)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if pid == 0:
                    return
                if pid == self._pid:
                    self._status = os.waitstatus_to_exitcode(status)

    def _excess(self) -> str | None:
        limits = self._order.limits
        tasks = meter.threads_of_group(self._pid)
        if sum(map(len, tasks.values())) > 2 * limits.tasks:  # only where there is no gate
            return f"it ran more than {limits.tasks} processes and threads"
        if sum(meter.size(pid).resident_mb for pid in tasks) > limits.memory_mb:
            return f"it used more than {limits.memory_mb} MB of memory"
        try:
            use = disk_use(
                self._order.folder, tasks.values(), _largest_file(self._order), limits.names
            )
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return "it made a folder or a process that cannot be looked into"
        if use.size > limits.disk_mb << 20 or use.files + use.folders > limits.names:
            return f"it wrote more than {limits.disk_mb} MB, or {limits.names:,} files"
        return None


def _largest_file(order: BuildOrder) -> int:
    return (order.limits.disk_mb << 20) // 4


def _become_build(order: BuildOrder, output: int, channel: socket.socket) -> NoReturn:
    """Sends any gate's listener on `channel`, and then what went wrong, if anything did."""
    try:
        os.setpgid(0, 0)
        os.chdir(os.path.join(order.folder, "bot"))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        _confine(order, channel)
    except BaseException as error:
        channel.sendall(f".{error}".encode(errors="replace"))
        os._exit(1)
    try:
        os.execve(order.command.argv[0], order.command.argv, os.environ | order.command.variables)
    except OSError as error:
        message = f"cannot run {os.path.basename(order.command.argv[0])}: {error.strerror}"
        os.write(2, message.encode(errors="replace"))
    os._exit(127)


def _confine(order: BuildOrder, channel: socket.socket) -> None:
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[os.getpid() % len(cores)]})  # so that its threads are few
    confinement.prepare({resource.RLIMIT_FSIZE: _largest_file(order), resource.RLIMIT_NOFILE: 1024})
    rules = landlock.Ruleset(order.protection.landlock)
    rules.allow(order.command.readable, landlock.READ)
    rules.allow(order.own_folders, landlock.BUILD)
    for held in rules.held:
        os.set_inheritable(held, True)
    if order.protection.gate:
        listener = gate.install_gate(seccomp.build_gate_filter(linux.MACHINE))
        # Nobody answers at the gate yet, and `socket.send_fds` may open a module to import it.
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))
        channel.sendmsg([b"."], [rights])
    else:
        channel.sendall(b".")
    scoped = order.protection.landlock >= landlock.SCOPED_SIGNALS
    calls = seccomp.build_filter(linux.MACHINE, scoped, order.protection.gate)
    confinement.confine(rules.descriptor, calls)
