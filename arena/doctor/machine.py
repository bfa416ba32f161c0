"""What this machine offers a bot, and whether each guard holds on it."""

import platform
from importlib.metadata import distributions
from typing import NamedTuple

from arena.doctor.build_check import attempt_in_build, build_probes
from arena.doctor.probes import Probe, probes
from arena.doctor.sandbox_check import SandboxCheck, open_sandbox_check
from arena.doctor.targets import Targets
from arena.records import Protection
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

    @property
    def shortfalls(self) -> list[str]:
        """What an honest bot or build cannot do here, and could on another machine."""
        found = []
        if self.protection.landlock == 1:
            found.append(
                "A build cannot move a file to another folder here, so cargo cannot build a "
                "library crate. That needs Landlock ABI 2, from Linux 5.19."
            )
        if self.protection.landlock and not self.protection.gate:
            found.append(
                "An outer sandbox keeps the gate from working here. So bots have no scratch "
                "folder, `chmod` does nothing in a build, and .NET cannot build."
            )
        return found


def check_machine() -> Machine:
    installed = distributions(path=list(paths.package_folders()))
    packages = {f"{package.name}=={package.version}" for package in installed}
    obstacle = support.obstacle()
    return Machine(
        protection=support.protection(),
        obstacle=obstacle,
        attempts=[] if obstacle else _try_guards(),
        python=platform.python_version(),
        packages=sorted(packages, key=str.lower),
    )


def _try_guards() -> list[Attempt]:
    with open_sandbox_check() as check:
        by_bots = [_try_as_bot(probe, check) for probe in probes()]
        by_builds = [_try_as_build(probe, check.targets) for probe in build_probes()]
    return by_bots + by_builds


def _try_as_bot(probe: Probe, check: SandboxCheck) -> Attempt:
    as_python = check.attempt(probe.source, support.protection(), as_command=False)
    as_command = check.attempt(probe.source, support.protection(), as_command=True)
    control = check.attempt(probe.source, support.unprotected(), as_command=False)
    return Attempt(
        guard=probe.guard,
        what=probe.attempt,
        held=not as_python.done and not as_command.done,
        possible=control.done,
        account=as_python.account,
    )


def _try_as_build(probe: Probe, targets: Targets) -> Attempt:
    confined = attempt_in_build(probe.source, targets, support.protection())
    control = attempt_in_build(probe.source, targets, support.unprotected())
    return Attempt(
        guard=probe.guard,
        what=probe.attempt,
        held=not confined.done,
        possible=control.done,
        account=confined.account,
    )
