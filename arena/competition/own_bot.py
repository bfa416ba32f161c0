"""All that an author is told of their own bot, in one place."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.competition import challenges
from arena.competition.access import Access
from arena.competition.deadlines import Due
from arena.competition.quotas import challenge_quota, upload_quota
from arena.records import Summary
from arena.results.marks import lateness
from arena.results.standings.rows import Row
from arena.store.authors import Author
from arena.store.challenges import Challenge, Challenges
from arena.store.hand_ins import HandIn, HandIns, last_accepted
from arena.store.registry import BotVersion, Registry, first_versions
from arena.store.uploads import Upload, Uploads

_SHOWN = 10  # of their uploads, and of their challenges


class OwnVersion(NamedTuple):
    stored: BotVersion
    first: int  # the first version with this content
    row: Row | None


class OwnMilestone(NamedTuple):
    due: Due
    has_passed: bool
    is_open_late: bool
    hand_in: HandIn | None  # the one that counts, once it has passed
    is_published: bool

    @property
    def is_late(self) -> bool:
        return lateness(self.hand_in, self.due.deadline, None).is_late


class OwnBot(NamedTuple):
    author: Author
    milestones: list[OwnMilestone]
    is_resting: bool  # the ladder
    why_not_playing: str | None
    from_before: list[str]  # their bots that still play, from before they joined this team
    uploads: list[Upload]
    uploads_left: int
    versions: list[OwnVersion]  # newest first
    challenges: list[tuple[Challenge, list[Summary]]]
    challenges_left: int
    rivals: list[str]


def own_bot(access: Access) -> OwnBot:
    database = access.database
    author = access.require_author()
    versions = Registry(database).versions_of(author.bot)
    firsts = first_versions(versions)
    rows = {rated.hash: rated.row for rated in access.board.versions.get(author.bot, ())}
    return OwnBot(
        author=author,
        milestones=own_milestones(access, author),
        is_resting=access.report.is_resting and not access.sees_frozen,
        why_not_playing=_why_not_playing(access, author.bot, versions),
        from_before=[one.bot for one in access.own_authors[1:] if _plays(one, access)],
        uploads=Uploads(database).of(author.number, _SHOWN),
        uploads_left=upload_quota(access, database.clock()).left,
        versions=[
            OwnVersion(one, firsts[one.name, one.program.hash], rows.get(one.program.hash))
            for one in reversed(versions)
        ],
        challenges=[
            (challenge, challenges.results(access, challenge))
            for challenge in Challenges(database).of(author.number, _SHOWN)
        ],
        challenges_left=challenge_quota(access, database.clock()).left,
        rivals=challenges.rivals(access),
    )


def own_milestones(access: Access, author: Author) -> list[OwnMilestone]:
    """One from before they joined a team may have been handed in alone."""
    stored = HandIns(access.database)
    hand_ins = stored.of(author.number)
    person = access.account.author if access.account and access.owns(author.bot) else None
    alone = stored.of(person) if person and author.is_team else []
    return [
        OwnMilestone(
            due=due,
            has_passed=due.has_passed(access.now),
            is_open_late=due.has_passed(access.now) and not due.is_closed(access.now),
            hand_in=last_accepted([*alone, *hand_ins], due.milestone.name),
            is_published=access.state.run(due.milestone.name).published,
        )
        for due in access.deadlines.of(author)
    ]


def _plays(author: Author, access: Access) -> bool:
    versions = Registry(access.database).versions_of(author.bot)
    return bool(versions) and not (author.is_team or versions[-1].withdrawn)


def _why_not_playing(access: Access, bot: str, versions: Sequence[BotVersion]) -> str | None:
    disqualified = access.ladder.disqualified()
    if disqualified.get(bot):
        return f"Your bot is disqualified: {disqualified[bot]}"
    if bot in disqualified:
        return "Your bot is disqualified."
    if bot in access.ladder.benched():
        return "The organiser has benched your bot, so it is not playing."
    if versions and versions[-1].withdrawn:
        return "Your bot is withdrawn. The organiser can bring it back."
    if bot in access.report.forfeiting:
        return (
            "This version forfeited most of its recent matches, so it is benched. Read its faults "
            "below; then upload a mended one, or go back to an earlier one."
        )
    if bot in access.report.unplayable:
        return (
            "The server keeps failing at this version's tables, and the organiser has been told. "
            "It will try again. Another version may fare better."
        )
    return None
