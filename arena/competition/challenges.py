"""An author's challenges: unrated tables against rivals of their choice."""

from collections.abc import Sequence

from arena.competition.access import Access
from arena.competition.quotas import challenge_quota
from arena.errors import Invalid
from arena.records import EventKind, Summary
from arena.store.challenges import Challenge, Challenges
from arena.store.ladder import ladder_event
from arena.store.registry import Registry
from swoop.rules import MAX_PLAYERS


def rivals(access: Access) -> list[str]:
    """The bots that they may challenge, the best first."""
    rated = [row.bot for row in access.board.standings.rows]
    names = dict.fromkeys([*rated, *access.ladder.settings.house])
    own = access.require_author().bot
    return [name for name in names if name != own and access.may_play_against(name)]


def store_challenge(access: Access, chosen: Sequence[str]) -> None:
    """The worker finds it in the store."""
    author = access.require_author()
    versions = Registry(access.database).versions_of(author.bot)
    if not versions or versions[-1].withdrawn or author.bot in access.ladder.left_out():
        raise Invalid("A challenge needs a bot of yours on the ladder. Upload one first.")
    seating = _seating(access, chosen)
    now = access.database.clock()
    with access.database.transaction():
        challenge_quota(access, now).require()
        Challenges(access.database).add(author.number, now, seating)


def results(access: Access, challenge: Challenge) -> list[Summary]:
    """None until it is played, or while the freeze hides it."""
    first = challenge.first_match
    if not first or not access.may_watch("challenges", first):
        return []
    event = ladder_event(access.database, EventKind.CHALLENGES)
    matches = event.settings.matches_at(len(challenge.seating))
    return [event.summary(number) for number in range(first, first + matches)]


def _seating(access: Access, chosen: Sequence[str]) -> list[str]:
    """House bots fill any seats that are left at a table of the usual size."""
    settings = access.ladder.settings
    allowed = rivals(access)
    if not chosen or not set(chosen) <= set(allowed):
        who = "house bots, during the freeze" if access.is_frozen else "bots on the ladder"
        raise Invalid(f"Choose from 1 to {MAX_PLAYERS - 1} rivals among the {who}.")
    seating = [access.require_author().bot, *dict.fromkeys(chosen)]
    for name in settings.house:
        if len(seating) < settings.table_size and name in allowed and name not in seating:
            seating.append(name)
    try:
        settings.rules.pack(len(seating))
    except ValueError as error:
        raise Invalid(f"{error}. Choose another number of rivals.") from None
    return seating
