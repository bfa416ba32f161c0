"""Have a bot run one probe, a small piece of misbehaviour, confined or not, in a real match."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from inspect import getsource
from pathlib import Path
from typing import NamedTuple

import trio

from arena.doctor import probe_bot
from arena.doctor.targets import Targets, make_targets
from arena.errors import MachineTrouble
from arena.records import Entrant, Plan, Program, Protection
from arena.referee.refereeing import referee
from arena.sandbox.launcher import Launcher
from arena.store.frozen import FrozenCopies, content_hash
from swoop import Rules
from swoop.messages import Limits

# It asks whether the guards hold, however slow the machine is.
_LIMITS = Limits(start_ms=60_000, turn_ms=30_000, bank_ms=0, memory_mb=128, strikes=0)


class ProbeResult(NamedTuple):
    done: bool
    account: str  # what the bot's author would be told


class SandboxCheck:
    def __init__(self, copies: FrozenCopies, launcher: Launcher, targets: Targets) -> None:
        self._copies = copies
        self.targets = targets
        self._launcher = launcher

    def attempt(self, source: bytes, protection: Protection, as_command: bool) -> ProbeResult:
        files = {
            "bot.py": getsource(probe_bot).encode(),
            "probe.py": source,
            "targets.json": json.dumps(self.targets).encode(),
            "data": f"{protection} {as_command}".encode(),  # no two attempts share a folder
        }
        program = Program(content_hash(files), ("python", "bot.py") if as_command else ())
        self._copies.add(program.hash, files)
        # Only the sandbox keeps this one unchanged.
        (self._copies.folder / program.hash / "data").chmod(0o600)
        # The other seats need to start only for a probe that lasts more than one turn.
        takes_turns = b"yield" in source
        other = Entrant("other", Program(program.hash), broken=None if takes_turns else "absent")
        plan = Plan(
            secret=b"doctor",
            rules=Rules(target=1, stall_moves=10),
            limits=_LIMITS,
            copies=os.fsencode(self._copies.folder),
            seats=(Entrant("probe_bot", program), other, other),
        )
        outcome = trio.run(referee, plan, self._launcher, protection)
        output = "".join(chunk.text for chunk in outcome.logs[0])
        fault = next(fault for fault in outcome.record.faults if fault.seat == 0)
        if fault.kind == "startup":
            raise MachineTrouble(f"A bot cannot start on this machine: {fault.detail}\n{output}")
        return ProbeResult("PROBE DONE" in output, fault.detail)


@contextmanager
def open_sandbox_check() -> Iterator[SandboxCheck]:
    with (
        tempfile.TemporaryDirectory(prefix="arena-") as folder,
        make_targets() as targets,
        closing(Launcher()) as launcher,
    ):
        yield SandboxCheck(FrozenCopies(Path(folder)), launcher, targets)
