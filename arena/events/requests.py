"""The requests that one seat was sent in a stored match, made again from its record."""

from collections.abc import Iterator

from arena.errors import NotFound
from arena.events.plans import seating_of, secret_of
from arena.records import Record
from arena.results.replay.playback import Place, play_back
from arena.store.match_log import MatchLog
from swoop.dealer import bot_seed
from swoop.game import next_turn
from swoop.messages import PROTOCOL, End, Hello, Request
from swoop.params import Number


def seed_sent(event: MatchLog, record: Record, seat: int) -> int:
    if event.seed:
        table = event.table(record.table)
        entrants = (
            {one.name: one for one in event.entrants()} if event.settings.is_benchmark else {}
        )
        return bot_seed(secret_of(table, event.seed, event.settings, entrants), seat)
    seeds = event.seeds(record.match)
    seed = seeds[seat] if seeds else None
    if seed is None:
        raise NotFound("That seat's seed was not kept. Name your own bot, or play it again.")
    return seed


def values_sent(event: MatchLog, record: Record, seat: int) -> dict[str, Number]:
    played = record.seats[seat]
    program = seating_of(event)(event.table(record.table))[played.name].program
    if program.values and program.identity != played.hash:  # of matches that were pulled together
        raise NotFound("The params of that version were not kept. Pull that match alone.")
    return program.values


def requests(
    event: MatchLog,
    record: Record,
    seat: int,
    until: Place | None = None,
    values: dict[str, Number] | None = None,
) -> Iterator[Request]:
    """Up to any that made it forfeit, or to the move `until`; with `values` in place of its own.

    The time bank is not recorded, so it stays full.
    """
    table = event.table(record.table)
    limits = table.drawn.limits if table.drawn else event.settings.limits
    seed = seed_sent(event, record, seat)
    values = values_sent(event, record, seat) if values is None else values
    yield Hello(0, PROTOCOL, seat, len(record.seats), record.rules, limits, seed, values)
    faults = [fault for fault in record.faults if fault.seat == seat]
    last = faults[-1] if seat in record.forfeits else None
    if last and last.kind == "startup":
        return
    number = 0
    game = None
    for moment in play_back(record):
        if until and (moment.deal, moment.number) > until:
            return
        game = moment.game
        if game.to_move == seat:
            number += 1
            yield next_turn(game, number, limits.bank_ms)
        if last in moment.faults:
            return
    if game and not until:
        yield End(number + 1, game.news(seat), record.totals, record.places)
