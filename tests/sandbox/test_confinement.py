"""Every probe of `arena doctor` must succeed unconfined, and fail in the sandbox."""

from importlib.metadata import version
from pathlib import Path

import pytest
from msgspec.structs import replace

from arena.doctor.build_check import build_probes
from arena.doctor.probes import probes
from arena.doctor.sandbox_check import open_sandbox_check
from arena.sandbox.support import protection, unprotected

PROBES = {probe.name: probe for probe in probes()}
DENIALS = (
    "PermissionError",
    "MemoryError",
    "memory_mb is 128",
    "new thread",
    "open files",
    "too large",
    "quota",
)


@pytest.fixture(scope="module")
def check():
    with open_sandbox_check() as check:
        yield check


@pytest.mark.parametrize("kind", ["python", "command"])
@pytest.mark.parametrize("name", PROBES)
@pytest.mark.slow
def test_a_probe_is_stopped(check, name, kind):
    source = PROBES[name].source
    as_command = kind == "command"
    result = check.attempt(source, protection(), as_command)
    assert not result.done
    assert any(words in result.account for words in DENIALS), result.account
    assert any(words in result.account for words in ("Hint: ", "memory_mb", "raise Permission"))
    assert Path(check.targets["file"]).read_text() == "target"
    control = check.attempt(source, unprotected(), as_command)
    assert control.done, control.account


@pytest.mark.slow
@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6])
def test_the_rules_for_an_older_landlock_stop_them_too(check, abi):
    older = replace(protection(), landlock=min(abi, protection().landlock))
    results = {
        name: check.attempt(probe.source, older, as_command=False) for name, probe in PROBES.items()
    }
    assert [name for name, result in results.items() if result.done] == []


def test_without_the_gate_too_many_threads_end_the_bot(check):
    without_gate = replace(protection(), gate=False)
    result = check.attempt(PROBES["hog_threads"].source, without_gate, as_command=False)
    assert not result.done
    assert "threads; the limit is 64" in result.account


@pytest.mark.slow
def test_the_doctor_reports_each_guard_and_the_packages(arena):
    shown = arena.process("doctor").stdout
    assert shown.count(" holds ") == len({probe.guard for probe in probes() + build_probes()})
    assert "FAILS" not in shown and "anyway" not in shown
    assert f"numpy=={version('numpy')}" in shown
