"""All that an author is told of their own bot, in one place."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.competition import challenges
from arena.competition.access import Access
from arena.competition.challenges import Challenge
from arena.competition.quotas import challenge_quota, upload_quota
from arena.competition.runs import written_mark
from arena.competition.uploads import Upload, own_uploads
from arena.counting import rule
from arena.counting.effects import effect_of, if_accepted, row_in_words
from arena.counting.facts import Facts, HandIn, Milestone
from arena.course.public_names import choose_public_name
from arena.errors import Invalid
from arena.results.standings.rows import Row
from arena.store.authors import Author, Authors
from arena.store.database import as_stored_time
from arena.store.drafts import Drafts
from arena.store.events import scheduled_event
from arena.store.facts import read_facts_of
from arena.store.frozen import content_hash
from arena.store.hand_ins import HandIns
from arena.store.public_names import public_names
from arena.store.registry import BotVersion, Registry, first_versions

_SHOWN = 10  # of their uploads, and of their challenges


class OwnVersion(NamedTuple):
    stored: BotVersion
    first: int  # the first version with this content
    row: Row | None


class OwnMilestone(NamedTuple):
    counts: rule.Row
    in_words: str
    other_team: str | None  # their team for it, if that is not today's; "" for none
    has_passed: bool
    is_open_late: bool
    if_late: str | None  # what a late hand-in would do now
    is_published: bool
    has_result: bool  # these two only for one who may see it
    mark: str | None  # in words


class OwnBot(NamedTuple):
    author: Author
    name: str  # as they know it
    public_name: str | None  # if they may choose one
    milestones: list[OwnMilestone]
    is_resting: bool  # the ladder
    why_not_playing: str | None
    from_before: list[str]  # their bots that still play, from before they joined this team
    has_unentered_draft: bool
    uploads: list[Upload]
    uploads_left: int
    versions: list[OwnVersion]  # newest first
    challenges: list[Challenge]
    challenges_left: int
    rivals: list[str]


def own_bot(access: Access) -> OwnBot:
    database = access.database
    author = access.require_author()
    versions = Registry(database).versions_of(author.bot)
    firsts = first_versions(versions)
    name = access.shown(author.bot)
    rows = {rated.hash: rated.row for rated in access.board.versions.get(name, ())}
    return OwnBot(
        author=author,
        name=name,
        public_name=public_name(access),
        milestones=own_milestones(access, access.person or 0),
        is_resting=access.report.is_resting and not access.sees_frozen,
        why_not_playing=_why_not_playing(access, author.bot, versions),
        from_before=[
            access.shown(one.bot) for one in access.own_authors[1:] if _plays(one, access)
        ],
        has_unentered_draft=_has_unentered_draft(access, author, versions),
        uploads=own_uploads(access, _SHOWN),
        uploads_left=upload_quota(access, database.clock()).left,
        versions=[
            OwnVersion(one, firsts[one.name, one.program.hash], rows.get(one.program.hash))
            for one in reversed(versions)
        ],
        challenges=challenges.own_challenges(access, _SHOWN),
        challenges_left=challenge_quota(access, database.clock()).left,
        rivals=challenges.rivals(access),
    )


def _has_unentered_draft(access: Access, author: Author, versions: Sequence[BotVersion]) -> bool:
    """One that was saved after their last hand-in, and is not the code of any version."""
    draft = Drafts(access.database).current(author.number)
    if not draft:
        return False
    uploads = own_uploads(access, 1)
    if uploads and uploads[0].status != "refused" and uploads[0].arrived >= (draft.saved or 0):
        return False
    content = content_hash({"bot.py": draft.text.encode()})
    return all(version.program.hash != content for version in versions)


def public_name(access: Access) -> str | None:
    """Of their bot, unless others see its own."""
    return public_names(access.database).by_id.get(access.require_author().bot_id)


def set_public_name(access: Access, wanted: str) -> None:
    with access.transaction():
        author, before = access.require_author(), public_name(access)
        if not before:
            raise Invalid("Everyone sees your bot's own name. The organiser can change that.")
        name = choose_public_name(author, wanted, access.database)
        if name != before:
            access.log("chose a public name for {}", author, f"{before} is now {name}.")


def own_milestones(access: Access, person: int) -> list[OwnMilestone]:
    facts = access.facts if person == access.person else read_facts_of(access.database, person)
    return [_own_milestone(access, facts, milestone, person) for milestone in facts.served]


def _own_milestone(access: Access, facts: Facts, milestone: Milestone, person: int) -> OwnMilestone:
    event = scheduled_event(access.database, milestone.run)
    run = event.run() if event else rule.NO_RUN
    counts = rule.what_counts(facts, milestone, access.now, run)[person]
    is_published = bool(event and event.is_published)
    may_see_mark = access.is_admin or (is_published and person == access.person)
    mark = written_mark(event, counts) if event and may_see_mark else None
    is_open_late = counts.due.is_open_late(access.now)
    return OwnMilestone(
        counts=counts,
        in_words=row_in_words(counts, access.spec.server.zone),
        other_team=_other_team(access, facts, counts),
        has_passed=counts.due.has_passed(access.now),
        is_open_late=is_open_late,
        if_late=_if_late(access, facts, counts) if is_open_late else None,
        is_published=is_published,
        has_result=mark is not None,
        mark=mark,
    )


def _other_team(access: Access, facts: Facts, row: rule.Row) -> str | None:
    if row.author == facts.teams[None].get(row.person, row.person):
        return None
    author = Authors(access.database).find(row.author)
    return author.name if author and author.is_team else ""


def _if_late(access: Access, facts: Facts, row: rule.Row) -> str | None:
    milestone = row.due.milestone
    hand_in = HandIn(
        number=HandIns(access.database).last_number() + 1,
        author=row.author,
        milestone=milestone.name,
        is_named=True,
        route="upload",
        sent=as_stored_time(access.now),
    )
    after = rule.what_counts(if_accepted(facts, hand_in), milestone, access.now)[row.person]
    effect = effect_of(hand_in, row, after)
    if row.is_awaiting_a_check and after.hand_in != row.hand_in:
        return f"{effect} It replaces the one that is being checked."
    return effect


def _plays(author: Author, access: Access) -> bool:
    versions = Registry(access.database).versions_of(author.bot)
    return bool(versions) and not (author.is_team or versions[-1].withdrawn)


def _why_not_playing(access: Access, bot: str, versions: Sequence[BotVersion]) -> str | None:
    disqualified = access.ladder.disqualified()
    name = access.shown(bot)
    if disqualified.get(name):
        return f"Your bot is disqualified: {disqualified[name]}"
    if name in disqualified:
        return "Your bot is disqualified."
    if name in access.ladder.benched():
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
