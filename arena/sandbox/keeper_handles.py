"""The referee's handle on its keepers: a plain one, and a few that have packages preloaded."""

import socket
import subprocess
import sys
from contextlib import suppress
from time import monotonic

import msgspec

from arena.errors import MachineTrouble
from arena.folders import remove_tree
from arena.records import Protection
from arena.sandbox import meter, paths
from arena.sandbox.orders import Greeting, Order, Ping
from arena.sandbox.python import bare_environment, start_python
from arena.sandbox.sources import Source
from arena.sandbox.temp_folders import remove_abandoned, temp_root

PATIENCE = 120  # seconds for our own code to answer
MOST_KEEPERS = 6  # for one referee; the least recently used makes way for another


class Keeper:
    def __init__(self, protection: Protection, packages: str, modules: list[str]) -> None:
        self.setting = (protection, packages)
        self.children = 0
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(PATIENCE)
        self._last_lines: list[str] = []
        self._waited = 0.0
        # Unless a greeting comes, the last module is blamed for the keeper's death.
        self.greeting = Greeting(
            folder="", unfit=modules[-1] if modules else None, needed=[], loaded=[]
        )
        with theirs:
            self._process = start_python(
                "arena.sandbox.keeper",
                str(theirs.fileno()),
                "gate" if protection.gate else "sandbox",
                paths.checkout(),
                temp_root(),
                *modules,
                environment=bare_environment(),
                packages=packages,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        try:
            with self._socket.makefile("rb") as lines:
                self.greeting = msgspec.json.decode(lines.readline(), type=Greeting)
        except (OSError, msgspec.DecodeError):
            self._process.kill()
            if not modules:
                raise MachineTrouble(f"the process that starts bots died: {self.close()}") from None
        self.loaded = frozenset(self.greeting.loaded)

    def suits(self, packages: frozenset[str]) -> bool:
        """Whether it has loaded just what a bot that imports these would have loaded."""
        return packages.issuperset(self.greeting.needed) and packages <= self.loaded

    def order(self, order: Order, *descriptors: int) -> int | None:
        try:
            socket.send_fds(self._socket, [msgspec.json.encode(order)], descriptors)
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
        if self.greeting.folder:
            with suppress(OSError):
                remove_tree(self.greeting.folder)  # in case it was killed
        return self._last_lines[-1] if self._last_lines else "it was killed"

    def delay(self, longest: float) -> float:
        """For how long, since the last call, a bot may have been waiting for it at the gate.

        If it is not idle, this waits for it. `longest` is the time since the bot was last timed.
        """
        began = monotonic()
        pid = self._process.pid
        state = meter.state(pid)
        if state != "S":
            self.order(Ping())
        waited_before = self._waited
        self._waited = meter.waited(pid)
        longest += monotonic() - began
        return min(self._waited - waited_before, longest) if state in "SR" else longest


class Keepers:
    def __init__(self) -> None:
        self._keepers: list[Keeper] = []  # the one that was used last comes last
        self._unfit: set[tuple[str, str]] = set()  # by folder of packages: what cannot be preloaded
        remove_abandoned(temp_root())

    def for_bot(self, source: Source, protection: Protection, packages: str) -> Keeper:
        wanted = source.packages
        while True:
            wanted = frozenset(name for name in wanted if not self._is_unfit(name, packages))
            keeper = self._find_or_start(wanted, protection, packages)
            if unfit := keeper.greeting.unfit:
                self._unfit.add((packages, unfit))
                self._keepers.remove(keeper)
                keeper.close()
            elif (source.own_modules & keeper.loaded) - sys.stdlib_module_names:
                wanted = frozenset()  # its own module would have been imported in place of that one
            else:
                return keeper

    def close(self) -> None:
        while self._keepers:
            self._keepers.pop().close()

    def _is_unfit(self, name: str, packages: str) -> bool:
        """Whether this module, or a package that holds it, could not be preloaded."""
        return any(
            folder == packages and f"{name}.".startswith(f"{unfit}.")
            for folder, unfit in self._unfit
        )

    def _find_or_start(
        self, wanted: frozenset[str], protection: Protection, packages: str
    ) -> Keeper:
        alike = (keeper for keeper in self._keepers if keeper.setting == (protection, packages))
        keeper = next((keeper for keeper in alike if keeper.suits(wanted)), None)
        if keeper:
            self._keepers.remove(keeper)
        else:
            idle = [other for other in self._keepers if not other.children]
            is_full = len(self._keepers) >= MOST_KEEPERS
            if is_full and wanted and not idle:
                return self._find_or_start(frozenset(), protection, packages)
            if is_full and idle:
                self._keepers.remove(idle[0])
                idle[0].close()
            # numpy comes last, since most others import it, and a keeper then suits more bots.
            order = sorted(wanted, key=lambda name: (name.startswith("numpy"), name))
            keeper = Keeper(protection, packages, order)
        self._keepers.append(keeper)
        return keeper
