"""An author's challenges: unrated tables against rivals of their choice."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.access import Access
from arena.competition.quotas import challenge_quota
from arena.errors import Invalid
from arena.records import Summary
from arena.store.jobs import ChallengeRequest, Job, Jobs
from arena.store.registry import Registry
from swoop.rules import MAX_PLAYERS


class Challenge(NamedTuple):
    job: Job[ChallengeRequest]
    seating: list[str]
    matches: list[Summary]  # none until it is played, or while the freeze hides it


def rivals(access: Access) -> list[str]:
    """The bots that they may challenge, the best first."""
    rated = [row.bot for row in access.board.standings.rows]
    names = dict.fromkeys([*rated, *access.ladder.settings.house])
    own = access.shown(access.require_author().bot)
    return [name for name in names if name != own and access.may_play_against(name)]


def store_challenge(access: Access, chosen: Sequence[str]) -> None:
    """The worker finds it in the store."""
    with access.transaction():
        author = access.require_author()
        versions = Registry(access.database).versions_of(author.bot)
        is_left_out = access.shown(author.bot) in access.ladder.left_out()
        if not versions or versions[-1].withdrawn or is_left_out:
            raise Invalid("A challenge needs a bot of yours on the ladder. Upload one first.")
        ids = access.ladder.bots()
        seating = tuple(ids.get(name) or name for name in _seating(access, chosen))
        challenge_quota(access, access.database.clock()).require()
        Jobs(access.database, ChallengeRequest).add(ChallengeRequest(seating), author.number)


def own_challenges(access: Access, most: int) -> list[Challenge]:
    """Newest first."""
    jobs = Jobs(access.database, ChallengeRequest).of([access.require_author().number], most)
    names = {id: name for name, id in access.ladder.bots().items()} if jobs else {}
    return [Challenge(job, job.request.named(names), _matches(access, job)) for job in jobs]


def _matches(access: Access, job: Job[ChallengeRequest]) -> list[Summary]:
    first = job.result
    if not first or not access.may_watch("challenges", first):
        return []
    event = access.matches_of("challenges")
    matches = event.settings.matches_at(len(job.request.seating))
    return [event.summary(number) for number in range(first, first + matches)]


def _seating(access: Access, chosen: Sequence[str]) -> list[str]:
    """House bots fill any seats that are left at a table of the usual size."""
    settings = access.ladder.settings
    allowed = rivals(access)
    chosen = [access.shown(access.real_name(word) or "") for word in chosen]
    if not chosen or not set(chosen) <= set(allowed):
        who = "house bots, during the freeze" if access.is_frozen else "bots on the ladder"
        raise Invalid(f"Choose from 1 to {MAX_PLAYERS - 1} rivals among the {who}.")
    seating = [access.shown(access.require_author().bot), *dict.fromkeys(chosen)]
    for name in settings.house:
        if len(seating) < settings.table_size and name in allowed and name not in seating:
            seating.append(name)
    try:
        settings.rules.pack(len(seating))
    except ValueError as error:
        raise Invalid(f"{error}. Choose another number of rivals.") from None
    return seating
