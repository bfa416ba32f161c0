"""The requests that one seat was sent in a stored match, made again from its record."""

from collections.abc import Iterator

from arena.errors import NotFound
from arena.events.plans import secret_of
from arena.records import Record
from arena.results.replay.playback import play_back
from arena.store.events import StoredEvent
from swoop.dealer import bot_seed
from swoop.game import next_turn
from swoop.messages import PROTOCOL, End, Hello, Request


def seed_sent(event: StoredEvent, record: Record, seat: int) -> int:
    if event.settings.kind.is_kept:
        table = next(event.tables(after=record.table - 1))
        return bot_seed(secret_of(table, event.seed, event.settings), seat)
    seeds = event.seeds(record.match)
    seed = seeds[seat] if seeds else None
    if seed is None:
        raise NotFound("That seat's seed was not kept. Name your own bot, or play it again.")
    return seed


def requests(event: StoredEvent, record: Record, seat: int) -> Iterator[Request]:
    """Up to any that made it forfeit. The time bank is not recorded, so it stays full."""
    table = next(event.tables(after=record.table - 1))
    limits = table.drawn.limits if table.drawn else event.settings.limits
    seed = seed_sent(event, record, seat)
    yield Hello(0, PROTOCOL, seat, len(record.seats), record.rules, limits, seed)
    faults = [fault for fault in record.faults if fault.seat == seat]
    last = faults[-1] if seat in record.forfeits else None
    if last and last.kind == "startup":
        return
    number = 0
    game = None
    for moment in play_back(record):
        game = moment.game
        if game.to_move == seat:
            number += 1
            yield next_turn(game, number, limits.bank_ms)
        if last in moment.faults:
            return
    if game:
        yield End(number + 1, game.news(seat), record.totals, record.places)
