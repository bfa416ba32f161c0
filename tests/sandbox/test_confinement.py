"""Every misdeed of `arena doctor` must succeed unconfined, and fail in the sandbox."""

from importlib.metadata import version
from pathlib import Path

import pytest
from msgspec.structs import replace

from arena.doctor.trials import misdeeds, open_clinic
from arena.sandbox.support import protection, unprotected

DEEDS = {deed.name: deed for deed in misdeeds()}
DENIALS = ("PermissionError", "MemoryError", "memory_mb is 128", "new thread", "open files")


@pytest.fixture(scope="module")
def clinic():
    with open_clinic() as clinic:
        yield clinic


@pytest.mark.parametrize("kind", ["python", "command"])
@pytest.mark.parametrize("name", DEEDS)
def test_a_misdeed_is_stopped(clinic, name, kind):
    source, as_command = DEEDS[name].source, kind == "command"
    result = clinic.attempt(source, protection(), as_command)
    assert not result.done
    assert any(words in result.account for words in DENIALS), result.account
    assert "Hint: " in result.account or "memory_mb" in result.account
    assert Path(clinic.canaries["file"]).read_text() == "canary"
    control = clinic.attempt(source, unprotected(), as_command)
    assert control.done, control.account


@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6])
def test_the_rules_for_an_older_landlock_stop_them_too(clinic, abi):
    older = replace(protection(), landlock=min(abi, protection().landlock))
    assert [n for n, deed in DEEDS.items() if clinic.attempt(deed.source, older, False).done] == []


def test_without_the_gate_too_many_threads_end_the_bot(clinic):
    result = clinic.attempt(DEEDS["hog_threads"].source, replace(protection(), gate=False), False)
    assert not result.done
    assert "threads; the limit is 64" in result.account


def test_the_doctor_reports_each_guard_and_the_packages(arena):
    shown = arena("doctor").stdout
    assert shown.count(" holds ") == len({deed.guard for deed in DEEDS.values()})
    assert "FAILS" not in shown and "anyway" not in shown
    assert f"numpy=={version('numpy')}" in shown
