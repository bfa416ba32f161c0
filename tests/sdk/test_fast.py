"""The compiled engine, held to the referee's; and the arrays of `Batch`, held to `Codec`'s."""

import os
import random
import subprocess
import sys
from collections import Counter

import msgspec
import numpy as np
import pytest
import strategies
from harness import write
from hypothesis import given
from rule_cases import cases, deal_before

from swoop import Cards, Deal, Game, Rank, Rules, fast, rl
from swoop.fast import layout as at
from swoop.fast.engine import allows, seat_at
from swoop.game import game_with
from swoop.moves import AnyMove
from swoop.rl.codec import rewards
from swoop.testing import position

pytestmark = pytest.mark.slow


def legal(state):
    moves = np.empty(fast.MOST_MOVES, np.int64)
    return tuple(map(fast.to_move, moves[: fast.legal(state, moves)]))


def cards(state, seat):
    hand = tuple(rank for rank in Rank for _ in range(fast.hand(state, seat, rank)))
    slots = [Rank(card) if card else None for card in state[seat_at(seat) + at.ON_TOP :][:8]]
    return Cards(hand, tuple(slots[:4]), tuple(slots[4:]))


def assert_same(state, deal):
    seats = range(deal.players)
    assert legal(state) == deal.legal and fast.is_over(state) == deal.over
    assert deal.over or fast.seat_to_move(state) == deal.to_move
    assert [cards(state, seat) for seat in seats] == list(map(deal.cards, seats))
    assert [r for r in reversed(Rank) for _ in range(fast.pile(state, r))] == deal.pile
    assert tuple(fast.points(state, seat) for seat in seats) == deal.points
    marks = state[at.MUST_BEAT], state[at.MAY_JOIN], state[at.QUIET]
    assert marks == (deal.must_beat or 0, deal.may_join or 0, deal.quiet)


def step_both(state, deal, move):
    fast.step(state, fast.to_action(move))
    deal.step(move)
    assert_same(state, deal)


def test_every_rule_case():
    for case in cases("steps.jsonl"):
        deal = deal_before(case)
        state = fast.from_deal(deal)
        assert_same(state, deal)
        step_both(state, deal, msgspec.convert(case["move"], AnyMove))
    for match in cases("matches.jsonl"):
        for played in match["deals"]:
            dealt = msgspec.convert(played["cards"], list[Cards])
            deal = Deal(msgspec.convert(match["rules"], Rules), dealt, played["first"])
            state = fast.from_deal(deal)
            for move in played["moves"]:
                step_both(state, deal, msgspec.convert(move, AnyMove))
            assert list(deal.points) == played["points"]


@given(strategies.rules, strategies.players, strategies.seeds)
def test_random_play_under_random_options(rules, players, seed):
    rng = random.Random(seed)
    state = fast.new_state(players, rules)
    fast.deal(state, fast.make_rng(seed))
    dealt = [cards(state, seat) for seat in range(players)]
    held = Counter(card for seat in dealt for card in seat.hand + seat.face_up + seat.mystery)
    assert held.total() == 19 * players and held <= Counter(rules.pack(players))
    deal = Deal(rules, dealt, fast.seat_to_move(state))
    while not deal.over:
        assert fast.to_move(fast.choose(state, fast.WEIGHTS)) in deal.legal
        action = rng.randrange(150)
        assert allows(state, action) == (fast.to_move(action) in deal.legal)
        step_both(state, deal, rng.choice(deal.legal))


@given(strategies.rules, strategies.players, strategies.seeds)
def test_batch_and_codec_agree_and_a_guess_changes_nothing_that_the_seat_knows(
    rules, players, seed
):
    rules = msgspec.structs.replace(rules, target=1)
    batch = rl.Batch(1, players, rules, seed)
    rng = random.Random(seed)
    first = int(batch.to_move[0])
    codec = batch.codec
    dealt = [cards(batch.states[0], (first + seat) % players) for seat in range(players)]
    game = game_with(lambda _: dealt, players, rules)
    twin = rl.Batch(1, players, rules)
    for _ in range(80):
        view = game.view()
        assert np.array_equal(batch.observation[0], codec.observe(view))
        assert np.array_equal(batch.mask[0], codec.mask(view))
        twin.states[0] = fast.from_view(view)
        fast.resample(twin.states[0], view.seat, fast.make_rng(seed))
        twin._look()
        assert np.array_equal(twin.observation, batch.observation) and twin.observation.min() >= 0
        move = rng.choice(view.legal)
        game.step(move)
        batch.step([codec.action(move)])
        if batch.done[0] or game.over:
            assert batch.done[0] and batch.mask.any()
            assert np.allclose(np.roll(batch.rewards[0], -first), rewards(game.totals))
            return


def test_guesses_differ_and_respect_a_forced_pickup():
    game = Game(3, seed=1)
    rng = fast.make_rng(1)
    while not any(move.kind == "pickup" for move in game.legal) or not game.view().hand:
        game.step(game.legal[0])
    seat = game.to_move
    top = game.view().top
    hidden = len(game.view().hand)
    taken = game.step(game.legal[-1]).taken
    while game.to_move == seat:
        game.step(game.legal[-1])
    state = fast.from_view(game.view())
    guesses = set()
    for _ in range(30):
        fast.resample(state, game.to_move, rng)
        hand = cards(state, seat).hand
        guesses.add(hand)
        assert all(card > top for card in Counter(hand) - Counter(taken))
    assert hidden < 3 or len(guesses) > 1


def test_bad_input_is_refused():
    batch = rl.Batch(2, seed=1)
    before = batch.states.copy()
    for actions in ([batch.mask[0].argmax(), 2], [3], [0.5, 1], [-1, 10**9]):
        with pytest.raises(ValueError, match=r"not legal|2 whole numbers"):
            batch.step(actions)
    assert np.array_equal(batch.states, before)
    with pytest.raises(ValueError, match="more cards than the pack"):
        fast.from_view(position("KKKKKKKKK"))
    with pytest.raises(ValueError, match="for 4 players"):
        rl.Codec(4).observe(position("K"))


@pytest.mark.parametrize(
    ("call", "right", "wrong"),
    [
        (fast.step, (fast.play(Rank.KING, 1, 0),), [(fast.DONE,), (-1,), (10**12,)]),
        (fast.hand, (2, 14), [(3, 1), (-1, 1), (0, 0), (0, 15)]),
        (fast.face_up, (2, 14), [(3, 1), (0, 15)]),
        (fast.pile, (1,), [(0,), (15,)]),
        (fast.left, (2,), [(3,)]),
        (fast.margin, (2,), [(3,), (-1,)]),
        (fast.resample, (2, fast.make_rng(1)), [(3, fast.make_rng(1))]),
        (fast.legal, (np.empty(fast.MOST_MOVES, np.int64),), [(np.empty(1, np.int64),)]),
        (fast.play_out, (fast.WEIGHTS,), [(np.zeros(27),)]),
    ],
)
def test_a_wrong_argument_is_an_error_and_changes_nothing(call, right, wrong):
    before = fast.from_view(position("K"))
    for arguments in wrong:
        state = before.copy()
        with pytest.raises((ValueError, IndexError)):
            call(state, *arguments)
        assert np.array_equal(state, before)
    call(before, *right)


def test_with_numbas_compiler_off_it_plays_the_same(tmp_path):
    program = """if True:
        from swoop import Rules, play_match
        bots = ["sample:expert", "sample:greedy", "sample:random"]
        print(play_match(bots, Rules(target=1), seed=1).totals)
    """
    printed = {
        subprocess.run(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", program],
            env=os.environ | {"NUMBA_DISABLE_JIT": off},
            capture_output=True,
            check=True,
        ).stdout
        for off in "01"
    }
    assert len(printed) == 1


@pytest.mark.slow
def test_kept_code_never_holds_data_that_has_changed(tmp_path):
    write(
        tmp_path / "weights.py",
        "import numpy as np\nW = np.loadtxt('w.txt', ndmin=1)\nBIAS = float(open('b.txt').read())",
    )
    write(
        tmp_path / "bot.py",
        """
        import weights
        from weights import W
        from swoop import fast

        @fast.njit
        def weight():
            return W[0]

        @fast.njit
        def total():
            return weight() + weights.BIAS

        print(total(), sum(total.stats.cache_hits.values()))
        """,
    )

    def run(weight, bias):
        write(tmp_path / "w.txt", str(weight))
        write(tmp_path / "b.txt", str(bias))
        return subprocess.check_output([sys.executable, "bot.py"], cwd=tmp_path, text=True).split()

    answers = [run(1, 0), run(1, 0), run(2, 0), run(2, 5)]
    assert answers == [["1.0", "0"], ["1.0", "1"], ["2.0", "0"], ["7.0", "0"]]
