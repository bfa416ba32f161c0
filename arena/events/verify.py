"""Hold a stored match against the engine, the event's secret and its schedule.

An export has neither of the last two, and is held against the engine alone.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, takewhile
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.errors import BadInput
from arena.events.plans import stored_plans
from arena.events.schedule import field_of, stage_format, stage_so_far
from arena.records import Plan, Record, Summary
from arena.referee.faults import is_forfeit, plain_move
from arena.results.exports import digest_line, export_record
from arena.results.reading_exports import ExportedMatch, read_export
from arena.results.standings.ranking import Played
from arena.store.match_log import MatchLog
from arena.wording import place_in_match
from swoop import IllegalMove
from swoop.cards import HAND_SIZE, SLOTS
from swoop.dealer import deal_cards
from swoop.game import Game, game_with, places, recorded_game
from swoop.messages import Limits


class Verification(NamedTuple):
    agreeing: int
    problems: dict[int, str]  # by match
    unplayed: int
    digest: str  # of the matches that agree
    public_digest: str | None  # of those in a public export, if it has other names
    earlier: dict[str, tuple[int, str]]  # matches and digest, at the end of each stage but the last
    wrong_cuts: list[str]  # the stages and rounds whose field is not the one that the results give


def verify_event(event: MatchLog) -> Verification:
    event = event.as_played()
    public_names = event.names_in(event.as_public())
    digest, public_digest = hashlib.sha256(), hashlib.sha256()
    agreeing = 0
    problems = {}
    earlier = {}
    stages = event.settings.stages
    # Each stage but the last, by the number of its last match.
    ends = {cut.matches: stages[cut.stage - 2].name for cut in event.cuts()[1:]}
    for number, verdict in _verdicts(event):
        if isinstance(verdict, str):
            problems[number] = verdict
        else:
            agreeing += 1
            digest.update(digest_line(export_record("", verdict)))
            if public_names:
                public_digest.update(digest_line(export_record("", verdict.renamed(public_names))))
        if number in ends:
            earlier[ends[number]] = number, f"sha256:{digest.hexdigest()}"
    differs = public_names and public_digest.digest() != digest.digest()
    return Verification(
        agreeing=agreeing,
        problems=problems,
        unplayed=max(0, event.planned - agreeing - len(problems)),
        digest=f"sha256:{digest.hexdigest()}",
        public_digest=f"sha256:{public_digest.hexdigest()}" if differs else None,
        earlier=earlier,
        wrong_cuts=[] if problems else list(wrong_fields(event)),
    )


def wrong_fields(event: Played) -> Iterator[str]:
    """The cuts, and the rounds of a knockout, that do not follow from the results before them."""
    cuts = event.cuts()
    stages = event.settings.stages
    for cut in cuts[1:]:
        if cut.field != field_of(event, cut.stage, cut.disqualified):
            yield stages[cut.stage - 1].name
    if not any(stage.by_tables for stage in stages):
        return
    last = None
    for (stage, number), in_round in groupby(event.tables(), lambda t: (t.stage, t.round)):
        tables = list(in_round)
        cut = cuts[stage - 1]
        if stages[stage - 1].by_tables:
            so_far = stage_so_far(event, cut, last, tables[0].disqualified)
            due = stage_format(event.settings, event.seed, stage).next(so_far).rounds
            if list(map(list, due)) != [[table.seating for table in tables]]:
                of_stage = f" of {stages[stage - 1].name}" if len(stages) > 1 else ""
                yield f"round {number - cut.rounds}{of_stage}"
        last = tables[-1]


def _verdicts(event: MatchLog) -> Iterator[tuple[int, Record | str]]:
    """Each match played, in order: its number, with its record or else what is wrong with it."""
    plans = stored_plans(event)
    # A server may be adding matches to an endless event meanwhile.
    last = event.planned if event.is_endless else math.inf
    for number in takewhile(lambda number: number <= last, event.numbers()):
        plan = next((plan for plan in plans if plan.match == number), None)
        try:
            record = event.record(number)
            summary = event.summary(number)
        except BadInput:
            yield number, "its record is missing or damaged"
        else:
            problem = disagreement(plan, record, summary) if plan else "it is not in the schedule"
            yield number, problem or record


def disagreement(plan: Plan, record: Record, summary: Summary) -> str | None:
    """The first way in which a record is not a true match of its plan."""
    scheduled = (plan.match, plan.table, plan.round, plan.stage)
    if (record.match, record.table, record.round, record.stage) != scheduled:
        return "its numbers are not those of the schedule"
    if record.rules != plan.rules:
        return "its rules are not the event's"
    seated = [(entrant.name, entrant.program.identity) for entrant in plan.seats]
    if [(seat.name, seat.hash) for seat in record.seats] != seated:
        return "its seats are not those of the schedule"
    players = len(plan.seats)
    game = game_with(
        partial(deal_cards, plan.secret, players=players, rules=plan.rules), players, plan.rules
    )
    if problem := _replay(game, record, [plan.limits] * players):
        return problem
    if summary != record.summary():
        return "the summary that the standings use differs from its record"
    return None


class CheckedExport(NamedTuple):
    matches: int
    wrong: int
    missing: int  # of the numbers below its last
    digest: str


def verify_export(path: Path, report: Callable[[int, str], None]) -> CheckedExport:
    """`report` is given each wrong match's number, and what is wrong with it."""
    digest = hashlib.sha256()
    matches = wrong = last = 0
    for exported in read_export(path):
        number = exported["match"]
        try:
            problem = _against_rules(msgspec.convert(exported, ExportedMatch).record())
        except (ValueError, msgspec.ValidationError) as error:
            problem = f"its record cannot be read: {error}"
        if number <= last:
            problem = "it is repeated, or out of order"
        if problem:
            wrong += 1
            report(number, problem)
        else:
            digest.update(digest_line(exported))
        matches += 1
        last = max(last, number)
    return CheckedExport(matches, wrong, last - matches, f"sha256:{digest.hexdigest()}")


def _against_rules(record: Record) -> str | None:
    players = len(record.seats)
    pack = Counter(record.rules.pack(players))
    if not record.deals:
        return "it has no deals"
    for number, deal in enumerate(record.deals, 1):
        parts = [part for held in deal.cards for part in (held.hand, held.face_up, held.mystery)]
        is_whole = list(map(len, parts)) == [HAND_SIZE, SLOTS, SLOTS] * players
        is_sorted = all(list(held.hand) == sorted(held.hand) for held in deal.cards)
        if not (is_whole and is_sorted and Counter(chain(*parts)) <= pack):
            return f"the cards of deal {number} are not a deal from the pack"
    # An export does not say how many strikes were allowed, so a forfeit came with the last.
    faults = Counter(fault.seat for fault in record.faults)
    limits = [Limits(strikes=faults[seat] - (seat in record.forfeits)) for seat in range(players)]
    game = recorded_game([deal.cards for deal in record.deals], players, record.rules)
    return _replay(game, record, limits)


def _replay(game: Game, record: Record, limits: Sequence[Limits]) -> str | None:
    """`game` has just begun, and `limits` are by seat."""
    players, rules = game.players, game.rules
    forfeited: dict[int, tuple[int, int]] = {}  # by seat: the deal and the move
    strikes = [0] * players
    for fault in record.faults:
        if fault.seat not in range(players):
            return "a fault names no seat"
        strikes[fault.seat] += 1
        if is_forfeit(fault.kind, strikes[fault.seat], limits[fault.seat]):
            forfeited.setdefault(fault.seat, (fault.deal, fault.move))
    at_fault = {(fault.seat, fault.deal, fault.move) for fault in record.faults}

    for index, stored in enumerate(record.deals):
        deal = game.deal
        where = f"deal {index + 1}"
        if game.over:
            return f"{where} comes after the match had ended"
        dealt = tuple(map(deal.cards, range(players)))
        if stored.first != deal.to_move:
            return f"{where} starts with the wrong seat"
        if stored.cards != dealt:
            return f"the cards of {where} are not those that the secret gives"
        try:
            for number, (seat, move) in enumerate(stored.steps()):
                where = place_in_match(index, number)
                if deal.over or seat != deal.to_move:
                    return f"{where} is out of turn"
                has_forfeited = seat in forfeited and forfeited[seat] <= (index, number)
                by_referee = has_forfeited or (seat, index, number) in at_fault
                if by_referee and move != plain_move(deal.legal, rules):
                    return f"{where} should be the plain move"
                game.step(move)
        except IllegalMove as error:
            return f"{where}: {error}"
        except ValueError:
            return f"the moves of deal {index + 1} cannot be read"
        if not deal.over or (stored.points, stored.stalled) != (deal.points, deal.stalled):
            return f"the score of deal {index + 1} is not what its moves give"
    if record.totals != game.totals:
        return "its totals are not what its deals give"
    if max(game.totals) < rules.target:
        return "it ends before any total has reached the target"
    if record.places != places(game.totals, forfeited) or set(record.forfeits) != set(forfeited):
        return "its places are not what its totals and faults give"
    return None
