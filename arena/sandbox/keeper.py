"""The keeper: a fork server that is the parent of confined bots, and ends them with its referee.

Children inherit its memory, so it is a fresh process that is never told a secret or a name.
It reaps a child only when asked, so a pid that the referee holds is never someone else's.
"""

import gc
import os
import resource
import select
import signal
import socket
import sys
from contextlib import suppress

import msgspec
import zmq  # noqa: F401 (so that every child has it)

from arena.folders import remove_tree
from arena.sandbox import confinement, linux, python_bot, seccomp
from arena.sandbox.allowance import LARGEST_FILE, Allowance
from arena.sandbox.child import become_bot
from arena.sandbox.gate import HeldCall, answer_call, install_gate
from arena.sandbox.orders import Fork, Order, Reap, scratch_in
from arena.sandbox.preloading import preload
from arena.sandbox.temp_folders import held_folder

_decode = msgspec.json.Decoder(Order).decode


class _Keeper:
    def __init__(self, referee: socket.socket, gate: int | None) -> None:
        self._referee = referee
        self._gate = gate
        self._folders: dict[int, str] = {}  # of each child
        self._allowances: dict[int, Allowance] = {}

    def serve(self) -> None:
        sources = select.poll()
        sources.register(self._referee, select.POLLIN)
        if self._gate is not None:
            sources.register(self._gate, select.POLLIN)
        try:
            while True:
                source, _ = sources.poll()[0]  # one at a time, as an order may end a caller
                if source == self._gate:
                    answer_call(source, self._decide)
                elif not self._obey():
                    return
        finally:
            for pid in list(self._folders):
                self._reap(pid, kill=True)

    def _decide(self, call: HeldCall) -> int:
        return self._allowances[os.getpgid(call.thread)].decide(call)  # it cannot leave its group

    def _obey(self) -> bool:
        """Carry out one order. False once the referee has gone."""
        data, descriptors, _, _ = socket.recv_fds(self._referee, 4096, 5)
        if not data:
            return False
        order = _decode(data)
        answer: int | None = None
        if isinstance(order, Fork):
            answer = self._fork(order, descriptors)
        elif isinstance(order, Reap):
            answer = self._reap(order.pid, order.kill)
        self._referee.sendall(msgspec.json.encode(answer))
        return True

    def _fork(self, order: Fork, descriptors: list[int]) -> int:
        pid = os.fork()
        if pid == 0:
            become_bot(descriptors[0], descriptors[1:])
        self._folders[pid] = order.folder
        if self._gate is not None:
            self._allowances[pid] = Allowance(pid, scratch_in(order.folder), order.data_mb)
        for descriptor in descriptors:
            os.close(descriptor)
        return pid

    def _reap(self, pid: int, kill: bool) -> int | None:
        if kill:
            os.kill(pid, signal.SIGKILL)
        reaped, status = os.waitpid(pid, 0 if kill else os.WNOHANG)
        if not reaped:
            return None
        self._allowances.pop(pid, None)
        with suppress(OSError):
            remove_tree(self._folders.pop(pid))
        return os.waitstatus_to_exitcode(status)


def main(descriptor: str, guard: str, hidden_root: str, temp: str, *modules: str) -> None:
    """`guard` is "sandbox", or "gate" for the sandbox with its gate."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with (
        suppress(ConnectionError),
        socket.socket(fileno=int(descriptor)) as referee,
        held_folder(temp) as folder,
    ):
        variables = dict(os.environ)
        os.environ.update(HOME=folder, TMPDIR=folder)  # for whatever an import may write
        greeting = preload(modules, folder)
        for name in os.environ.keys() - variables.keys():
            if folder in os.environ[name]:
                del os.environ[name]
        os.environ["HOME"] = variables["HOME"]
        gate = _prepare_sandbox(guard == "gate")
        python_bot.prepare(hidden_root)
        compile("", "", "exec")  # the first call sets up the compiler
        referee.sendall(msgspec.json.encode(greeting) + b"\n")
        gc.freeze()  # or each child's first collection would copy every page that it shares
        _Keeper(referee, gate).serve()
    os._exit(0)  # without waiting for a thread that an import may have started


def _prepare_sandbox(with_gate: bool) -> int | None:
    """Do once the work that every child would repeat. Gives the gate's listener."""
    confinement.prepare({resource.RLIMIT_FSIZE: LARGEST_FILE})
    for may_exec in (False, True):
        seccomp.bot_filter(linux.MACHINE, 0, may_exec, with_gate)
    return install_gate(seccomp.bot_gate_filter(linux.MACHINE)) if with_gate else None
