"""What the SDK promises to a bot in a real process."""

import zlib

from harness import bot_source, kinds, printed, write

from swoop import Rules
from swoop.game import game_with


def test_print_is_safe_and_kept_with_its_turn(table, bot):
    outcome = table.play(bot(bot_source("print('turn', self.turn, '\\x1b[2J')", "print('loaded')")))
    assert kinds(outcome) == []
    assert [(chunk.request, chunk.text) for chunk in outcome.logs[0][:2]] == [
        (0, "loaded\n"),
        (1, "turn 1 \\x1b[2J\n"),
    ]


def test_the_view_over_the_wire_is_the_engines(table, bot):
    source = bot_source(
        "print(zlib.crc32(repr(msgspec.structs.replace(view, bank_ms=None)).encode()))",
        "import msgspec, zlib",
    )
    outcome = table.play(bot(source), rules=Rules.preset("open", target=150))
    record = outcome.record
    assert len(record.deals) > 1
    game = game_with(lambda number: record.deals[number].cards, 3, record.rules)
    expected = []
    for seat, move in (step for deal in record.deals for step in deal.steps()):
        if seat == 0:
            expected.append(str(zlib.crc32(repr(game.view()).encode())))
        game.step(move)
    assert printed(outcome).split() == expected


def test_every_generator_is_seeded_before_the_bots_code_runs(table, bot):
    source = """
        import random, swoop
        print(random.random(), list({"a", "b", "c", "d"}))
        class Seeded(swoop.Bot):
            def __init__(self):
                print(self.rng.random(), __import__("numpy.random").random.rand())
            def choose(self, view):
                return view.legal[0]
    """
    lazy = bot(source, "lazy.py")
    eager = bot("        import numpy" + source, "eager.py")
    first = table.play(lazy, lazy)
    second = table.play(eager, eager)
    assert kinds(first) == kinds(second) == []
    assert printed(first) == printed(second)
    assert not set(printed(first, 0).split()[-2:]) & set(printed(first, 1).split()[-2:])


def test_a_move_may_hold_numpy_integers(table, bot):
    choose = """
        if view.plays:
            play = view.plays[-1]
            return Move.play(np.int64(play.rank), np.int32(play.hand), np.uint8(play.face_up))
    """
    assert kinds(table.play(bot(bot_source(choose, "import numpy as np")))) == []


def test_bots_have_their_own_modules_and_the_standard_library(table, tmp_path):
    for name in ("one", "two"):
        top = "import random, statistics, utils\nprint(utils.NAME, statistics.mean([1, 3]))"
        write(tmp_path / name / "bot.py", bot_source("random.random()", top))
        write(tmp_path / name / "utils.py", f"NAME = {name!r}")
        write(tmp_path / name / "statistics.py", "raise ImportError")
    named_random = write(tmp_path / "random.py", bot_source("random.random()", "import random"))
    outcome = table.play(tmp_path / "one", tmp_path / "two", named_random)
    assert kinds(outcome) == []
    assert [printed(outcome, seat) for seat in (0, 1)] == ["one 2\n", "two 2\n"]


def test_a_bot_may_have_a_base_class_of_its_own(table, bot):
    source = (
        bot_source() + "class Final(Tested):\n    def __init__(self):\n        print('final')\n"
    )
    assert printed(table.play(bot(source))) == "final\n"


def test_a_bot_answers_through_pyzmq(table, bot):
    look = """
        caller = sys._getframe()
        while caller and not isinstance(caller.f_locals.get("socket"), zmq.Socket):
            caller = caller.f_back
        print(caller.f_locals["socket"].type == zmq.REP)
    """
    assert set(printed(table.play(bot(bot_source(look, "import sys, zmq")))).split()) == {"True"}
