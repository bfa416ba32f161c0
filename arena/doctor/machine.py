"""What this machine offers a bot, and whether each guard holds on it."""

import platform
from importlib.metadata import distributions
from typing import NamedTuple

from arena.doctor.build_check import attempt_in_build, build_probes
from arena.doctor.sandbox_check import open_sandbox_check, probes
from arena.records import Protection
from arena.referee.requirements import require_unix
from arena.sandbox import paths, support


class Attempt(NamedTuple):
    guard: str
    what: str
    held: bool
    possible: bool  # whether it succeeds unconfined, which is the control
    account: str  # what the bot's author would be told


class Machine(NamedTuple):
    protection: Protection
    obstacle: str | None  # why there is no sandbox
    attempts: list[Attempt]
    python: str
    packages: list[str]

    @property
    def is_sound(self) -> bool:
        return not self.obstacle and all(attempt.held for attempt in self.attempts)


def check_machine() -> Machine:
    require_unix()
    found = distributions(path=list(paths.package_folders()))
    packages = sorted({f"{one.name}=={one.version}" for one in found}, key=str.lower)
    attempts = [] if support.obstacle() else _try_guards()
    return Machine(
        support.protection(), support.obstacle(), attempts, platform.python_version(), packages
    )


def _try_guards() -> list[Attempt]:
    attempts, protection = [], support.protection()
    with open_sandbox_check() as check:
        for probe in probes():
            tries = [check.attempt(probe.source, protection, kind) for kind in (False, True)]
            control = check.attempt(probe.source, support.unprotected(), as_command=False)
            held = not any(result.done for result in tries)
            attempts.append(
                Attempt(probe.guard, probe.attempt, held, control.done, tries[0].account)
            )
        for probe in build_probes():
            tried, control = (
                attempt_in_build(probe.source, check.targets, one)
                for one in (protection, support.unprotected())
            )
            attempts.append(
                Attempt(probe.guard, probe.attempt, not tried.done, control.done, tried.account)
            )
    return attempts
