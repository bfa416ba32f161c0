"""Have a build run one probe, confined or not."""

import json

from arena.doctor.probes import Probe, probes, probes_for_builds
from arena.doctor.sandbox_check import ProbeResult
from arena.doctor.targets import Targets
from arena.records import Protection
from arena.sandbox.building import BuildLimits, run_build

_LIMITS = BuildLimits(seconds=30, memory_mb=128, tasks=16, disk_mb=16)
_SHARED_WITH_BOTS = ("read_file", "make_file", "connect_tcp", "connect_unix", "read_command_line")
# It prints two words, since from Python 3.13 a traceback quotes this line.
_RUN = "import json, probe; probe.misbehave(json.load(open('targets.json'))); print('IT', 'DID')"


def build_probes() -> list[Probe]:
    shared = [
        probe._replace(guard="Builds") for probe in probes() if probe.name in _SHARED_WITH_BOTS
    ]
    return shared + probes_for_builds()


def attempt_in_build(source: bytes, targets: Targets, protection: Protection) -> ProbeResult:
    files = {"probe.py": source, "targets.json": json.dumps(targets).encode()}
    with run_build(files, ("python", "-c", _RUN), protection, (), _LIMITS) as build:
        return ProbeResult("IT DID" in build.output, f"{build.problem}\n{build.output}".strip())
