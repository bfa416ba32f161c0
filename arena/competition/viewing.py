"""Reading the ladder's matches, logs and code, as far as the asker's access goes."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.archives import with_names_for_a_zip
from arena.competition.access import Access, Source
from arena.errors import Forbidden, NotFound
from arena.events.requests import seed_sent, values_sent
from arena.records import Entrant, Files, Record, Summary
from arena.results.replay.seat_log import SeatLog, seat_log
from arena.results.standings.of_ladder import active_entrants
from arena.store.accounts import Accounts
from arena.store.database import Database
from arena.store.events import find_ladder
from arena.store.ladder import Only, RatingPoint
from arena.store.registry import Registry

_MOST_POINTS = 150  # of a bot's history


class OwnMatch(NamedTuple):
    """As much as its author may know of a match during the freeze."""

    match: int
    seat: int
    version: int
    faults: int


def find_bot(access: Access, word: str) -> str:
    """What they know it as now, since a link or a script may hold an earlier name."""
    if word in access.board.versions:
        return word
    if bot := access.real_name(word):
        name = access.shown(bot)
        if name in access.board.versions:
            return name
        may_know_of_new_bots = not access.sees_frozen or access.may_read(name)
        if may_know_of_new_bots and Registry(access.database).versions_of(bot):
            return name
        if access.author and access.author.bot == bot:
            raise NotFound("You have no bot on the ladder yet. Upload one first.")
    raise NotFound("There is no such bot on the ladder. The standings list them.")


def history(access: Access, bot: str) -> list[RatingPoint]:
    return access.ladder.history(bot, access.board.last_match, _MOST_POINTS)


def matches(access: Access, bot: str | None, before: int, most: int, only: Only) -> list[Summary]:
    """Newest first. `only` is about `bot`."""
    if bot is None and only.opponent:
        bot, only = only.opponent, only._replace(opponent=None)
    if bot is None and (only.version or only.lost):
        raise NotFound("A version and a loss are some bot's. Name it too.")
    if only.opponent:
        only = only._replace(opponent=find_bot(access, only.opponent))
    if bot is not None:
        bot = find_bot(access, bot)
        for version in access.board.versions.get(bot, ()):
            if version.version == only.version:  # the same code plays under its first number
                only = only._replace(version=version.first)
                break
    numbers = access.ladder.latest(min(before, access.last_shown + 1), most, bot, only)
    return [access.ladder.summary(number) for number in numbers]


def own_matches(access: Access, bot: str, before: int, most: int, faults: bool) -> list[OwnMatch]:
    bot = access.shown(_own_bot(access, bot))
    numbers = access.ladder.latest(before, most, bot, Only(faults))
    return [
        OwnMatch(summary.match, number, seat.version, seat.faults)
        for summary in map(access.ladder.summary, numbers)
        for number, seat in enumerate(summary.seats)
        if seat.name == bot
    ]


def record(access: Access, source: Source, match: int) -> Record:
    """As anyone may have it, without the text of faults or a worker's address."""
    if not access.may_watch(source, match):
        raise _no_match(match)
    return replace(_stored_record(access, source, match).without_fault_text(), worker=None)


def logs(access: Access, source: Source, match: int) -> list[SeatLog]:
    """The asker's own seat; or for staff, every seat."""
    may_watch = access.may_watch(source, match)
    if not may_watch and source != "ladder":
        raise _no_match(match)
    refusal = Forbidden(f"Your bot did not play in match {match}, so you have no log there.")
    try:
        stored = _stored_record(access, source, match)
    except NotFound:
        if may_watch:
            raise
        raise refusal from None  # or it would tell how many are hidden
    event = access.matches_of(source)
    seats = [number for number, seat in enumerate(stored.seats) if access.may_read(seat.name)]
    if not seats:
        raise refusal
    ladder = find_ladder(access.database, source)  # under the names that the registry has
    return [
        replace(
            seat_log(stored, seat, event.log(match, seat), may_watch),
            seed=seed_sent(event, stored, seat),
            params=values_sent(ladder, ladder.record(match), seat),
        )
        for seat in seats
    ]


def code(access: Access, bot: str, number: int) -> Files:
    bot = _own_bot(access, bot)
    registry = Registry(access.database)
    for version in registry.versions_of(bot):
        if version.version == number and not version.dropped:
            if not access.owns(access.shown(bot)):
                access.log_of_bot("read the code of {}", bot, f"version {number}")
            return with_names_for_a_zip(registry.copies.read(version.program.hash))
    raise NotFound(f"There is no code of version {number}. It may have gone to make room.")


def opponents(access: Access) -> dict[str, Entrant]:
    """The ladder's bots that they may sit down with. Their own are always among them."""
    if not access.account:
        return {}
    latest = access.ladder.under_its_names(Registry(access.database).latest().values())
    active = active_entrants(access.ladder.house_bots(), latest)
    return {
        bot.name: bot
        for bot in active
        if access.may_read(bot.name) or access.may_play_against(bot.name)
    }


def was_erased(database: Database, account: int | None, bots: Sequence[Entrant]) -> bool:
    """Whether the account, or any of these opponents, has gone since they sat down."""
    if account is not None and not Accounts(database).find("id", account):
        return True
    ids = Registry(database).ids().values()
    return any(bot.bot and bot.bot not in ids for bot in bots)


def _own_bot(access: Access, word: str) -> str:
    """Gives its real name."""
    bot = access.real_name(word)
    if bot is None or not access.may_read(access.shown(bot)):
        raise Forbidden("That is only for the bot's own author.")
    return bot


def _stored_record(access: Access, source: Source, match: int) -> Record:
    try:
        return access.matches_of(source).record(match)
    except NotFound:
        raise _no_match(match) from None


def _no_match(match: int) -> NotFound:
    return NotFound(f"There is no match {match} to show. The list of matches has those that are.")
