"""The application layer, used as a front end other than the command line would use it."""

import ast
import os
import re
from contextlib import closing
from functools import cache

import pytest
from harness import ROOT, SHORT
from pool_contract import PoolContract

from arena import cli
from arena.api.application import Application
from arena.cli.errors import explained
from arena.errors import Conflict, Invalid, NotFound, Remedy
from arena.events.formats import FORMATS
from arena.events.formats.format import Format, Next
from arena.events.spec import BotSpec, EventSpec
from arena.pools.local import LocalPool
from arena.referee.refereeing import referee_here

SAMPLES = tuple(BotSpec(f"sample:{name}") for name in ("greedy", "lowest", "random", "counter"))


class TestLocalPool(PoolContract):
    @pytest.fixture
    def pool(self):
        with closing(LocalPool(1)) as pool:
            yield pool

    @pytest.fixture
    def root(self):
        return os.getpid()


def test_an_event_needs_no_file_and_prints_nothing(tmp_path, capfd):
    with Application(tmp_path) as arena:
        event = arena.create(EventSpec(name="cup", bots=SAMPLES, rounds=1, rules=SHORT))
        assert [progress.played for progress in event.play()] == [0, 1, 2, 3, 4]
        assert event.finished and len(event.standings().rows) == len(list(event.records())) == 4
    assert capfd.readouterr() == ("", "")


def test_errors_have_kinds(tmp_path):
    with Application(tmp_path) as arena, Application(tmp_path) as other:
        with pytest.raises(NotFound):
            arena.event()
        with pytest.raises(Invalid, match=r"^a table of 5 needs 5 bots"):
            arena.create(EventSpec(bots=SAMPLES, table_size=5))
        with closing(arena.create(EventSpec(bots=SAMPLES)).play()) as playing:
            next(playing)
            with pytest.raises(Conflict):
                next(other.event().play())


class LoserLeaves(Format):
    """Its length, and the field of each round, depend on the results."""

    name = "loser-leaves"

    def table_sizes(self, bots):
        return [bots]

    def default_rounds(self, names):
        return 1

    def next(self, so_far):
        played = list(so_far.summaries(0))
        if not played:
            return Next([[tuple(so_far.names)]], later=1)
        seats = sorted(played[-1].seats, key=lambda seat: seat.place)[:-1]
        return Next([[tuple(seat.name for seat in seats)]], later=1) if len(seats) > 2 else Next()


def test_a_format_need_not_know_its_length_or_field_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setitem(FORMATS, LoserLeaves.name, LoserLeaves)
    with Application(tmp_path) as arena:
        event = arena.create(EventSpec(format=LoserLeaves.name, bots=SAMPLES, rules=SHORT))
        with closing(event.play()) as playing:
            next(progress for progress in playing if progress.played == 4)
        assert not arena.event().finished
        *_, progress = arena.event().play()
        assert arena.event().finished and progress.planned == 4 + 3
        assert not arena.event().verify().problems


def test_refereeing_here_leaves_the_caller_its_cores(table):
    cores = os.sched_getaffinity(0)
    assert not referee_here(table.plan(), {}).record.faults
    assert os.sched_getaffinity(0) == cores


@cache
def constants():
    """Each constant in the arena's source, as text, with its file."""
    return [
        (path.relative_to(ROOT / "arena").as_posix(), str(node.value))
        for path in (ROOT / "arena").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant)
    ]


def files_with_text(pattern):
    return {file for file, text in constants() if re.search(pattern, text)}


def test_only_the_commands_name_a_flag_and_they_word_every_remedy():
    commands = [cli.arena, *cli.arena.commands.values()]
    words = {word for one in commands for option in one.params for word in option.opts}
    flags = "|".join(word for word in words if word.startswith("--"))
    naming = files_with_text(f"({flags})\\b(?!-)") - {"store/packages.py"}  # which are pip's
    assert {name.split("/")[0] for name in naming} == {"cli"}
    assert all(len(explained(Invalid("", remedy))) > 5 for remedy in Remedy)


def test_only_a_format_knows_its_name():
    assert files_with_text("^(swiss|gauntlet|knockout)$") == {
        "events/formats/gauntlet.py",
        "events/formats/knockout.py",
        "events/formats/swiss.py",
    }
