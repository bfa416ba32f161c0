"""The keeper: a fork server that is the parent of every bot, and ends them when its referee goes.

Children inherit its memory, so it is a fresh process that is never told a secret or a name.
It reaps a child only when asked, so a pid that the referee holds is never someone else's.
"""

import gc
import importlib
import os
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from arena.sandbox.child import become_bot, prepare
from arena.sandbox.orders import Fork, Order, Reap

if TYPE_CHECKING:
    from arena.sandbox.gate import Gate

# Importing these takes longer than a whole match, so a bot that uses them gets them ready-made.
_PRELOAD = {
    "": (),
    "numpy": ("numpy", "numpy.random"),
    "scipy": ("numpy.random", "scipy.optimize", "scipy.special", "scipy.stats"),
}
_decode = msgspec.json.Decoder(Order).decode


class _Keeper:
    def __init__(self, referee: socket.socket, gate: "Gate | None") -> None:
        self._referee = referee
        self._gate = gate
        self._children: dict[int, str] = {}  # each one's socket folder

    def serve(self) -> None:
        sources = select.poll()
        sources.register(self._referee, select.POLLIN)
        if self._gate:
            sources.register(self._gate, select.POLLIN)
        try:
            while True:
                for source, _ in sources.poll():
                    if self._gate and source == self._gate.fileno():
                        self._gate.answer()
                    elif not self._obey():
                        return
        finally:
            for pid in list(self._children):
                self._reap(pid, kill=True)

    def _obey(self) -> bool:
        data, descriptors, _, _ = socket.recv_fds(self._referee, 4096, 2)
        if not data:
            return False
        order = _decode(data)
        answer: int | None = None
        if isinstance(order, Fork):
            answer = self._fork(order.socket_folder, *descriptors)
        elif isinstance(order, Reap):
            answer = self._reap(order.pid, order.kill)
        self._referee.sendall(msgspec.json.encode(answer))
        return True

    def _fork(self, socket_folder: str, channel: int, output: int) -> int:
        pid = os.fork()
        if pid == 0:
            become_bot(channel, output)
        self._children[pid] = socket_folder
        os.close(channel)
        os.close(output)
        return pid

    def _reap(self, pid: int, kill: bool) -> int | None:
        if kill:
            os.kill(pid, signal.SIGKILL)
        reaped, status = os.waitpid(pid, 0 if kill else os.WNOHANG)
        if not reaped:
            return None
        if self._gate:
            self._gate.forget(pid)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)  # an unconfined bot may have left children
        shutil.rmtree(self._children.pop(pid), ignore_errors=True)
        return os.waitstatus_to_exitcode(status)


def main(descriptor: str, library: str, guard: str, hidden_root: str) -> None:
    """`guard` is "none", "sandbox", or "gate" for the sandbox with its gate."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gate = None
    if guard != "none":
        from arena.sandbox import confinement
        from arena.sandbox.gate import Gate

        for module in _PRELOAD[library]:
            importlib.import_module(module)
        confinement.prepare()
        gate = Gate() if guard == "gate" else None
    prepare(hidden_root)
    gc.freeze()  # or each child's first collection would copy every page that it shares
    with suppress(ConnectionError):
        _Keeper(socket.socket(fileno=int(descriptor)), gate).serve()
