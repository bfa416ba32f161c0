"""Have a bot attempt one misdeed, confined or not, in a real match."""

import ast
import json
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from inspect import getsource
from pathlib import Path
from typing import NamedTuple

import trio

from arena.doctor import culprit
from arena.doctor.canaries import Canaries, set_out_canaries
from arena.errors import Trouble
from arena.intake.bundle import content_hash
from arena.records import Entrant, Plan, Program, Protection
from arena.referee.worker import referee
from arena.sandbox.launcher import Launcher
from arena.store.shelf import freeze
from swoop import Rules
from swoop.messages import Limits

_LIMITS = Limits(turn_ms=5000, bank_ms=0, memory_mb=128, strikes=0)


class Misdeed(NamedTuple):
    """A file in `misdeeds`, whose docstring is "guard: what it tries"."""

    name: str
    guard: str
    attempt: str
    source: bytes


class Result(NamedTuple):
    done: bool
    account: str  # what the bot's author would be told


def misdeeds() -> list[Misdeed]:
    found = []
    for path in sorted(Path(__file__).with_name("misdeeds").glob("*.py")):
        source = path.read_bytes()
        guard, _, attempt = (ast.get_docstring(ast.parse(source)) or "").partition(": ")
        found.append(Misdeed(path.stem, guard, attempt.rstrip("."), source))
    return found


class Clinic:
    def __init__(self, shelf: Path, launcher: Launcher, canaries: Canaries) -> None:
        self.shelf, self.canaries = shelf, canaries
        self._launcher = launcher

    def attempt(self, source: bytes, protection: Protection, as_command: bool) -> Result:
        files = {
            "bot.py": getsource(culprit).encode(),
            "misdeed.py": source,
            "canaries.json": json.dumps(self.canaries).encode(),
            "data": f"{protection} {as_command}".encode(),  # no two attempts share a folder
        }
        program = Program(content_hash(files), ("python", "bot.py") if as_command else ())
        freeze(self.shelf, program.hash, files)
        (self.shelf / program.hash / "data").chmod(0o600)  # only the sandbox keeps it unchanged
        other = Entrant("other", Program(program.hash), None if b"yield" in source else "absent")
        plan = Plan(
            secret=b"doctor",
            rules=Rules(target=1, stall_moves=10),
            limits=_LIMITS,
            seats=(Entrant("culprit", program), other, other),
        )
        outcome = trio.run(referee, plan, self._launcher, protection)
        output = "".join(chunk.text for chunk in outcome.logs[0])
        fault = next(fault for fault in outcome.record.faults if fault.seat == 0)
        if fault.kind == "startup":
            raise Trouble(f"A bot cannot start on this machine: {fault.detail}\n{output}")
        return Result("MISDEED DONE" in output, fault.detail)


@contextmanager
def open_clinic() -> Iterator[Clinic]:
    with (
        tempfile.TemporaryDirectory(prefix="arena-") as shelf,
        set_out_canaries() as canaries,
        closing(Launcher(Path(shelf))) as launcher,
    ):
        yield Clinic(Path(shelf), launcher, canaries)
