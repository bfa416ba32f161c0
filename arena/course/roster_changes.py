"""What a change to the roster did: it is logged and told, and bots follow their authors."""

from collections.abc import Iterator, Mapping, Sequence

from arena.store.actions import Actions, Actor
from arena.store.authors import Author, Authors
from arena.store.registry import Registry

Before = Mapping[int, Author]  # every author, as they were


def report_changes(before: Before, registry: Registry, actor: Actor) -> list[str]:
    authors = Authors(registry.database).all()
    changes = [*_changes(authors, before), *_follow_departures(authors, registry)]
    for author, change in changes:
        log = Actions(registry.database)
        log.add(actor, "changed the roster for {}", author.name, author.number, change)
    return [change for _, change in changes]


def _changes(members: Sequence[Author], before: Before) -> Iterator[tuple[Author, str]]:
    old_teams = {
        person: team
        for team in before.values()
        if team.listed
        for person in (*team.members, *team.absent)
    }
    teams = {
        person: team for team in members if team.listed for person in (*team.members, *team.absent)
    }
    for author in members:
        old = before.get(author.number)
        if not old or (author.is_team and not old.listed):
            continue
        if not old.listed and old.dropped == author.dropped:
            continue
        who = f"The team {old.name}" if author.is_team else f"{old.name} (id {old.id})"
        if old.name != author.name:
            bot = f", and the bot is {author.bot}" if old.bot != author.bot else ""
            yield author, f"{who} is now called {author.name}{bot}."
        if author.is_team:
            continue
        if old.id != author.id:
            yield author, f"{who} now has the id {author.id}."
        if bool(old.dropped) != bool(author.dropped):
            yield author, f"{who} is dropped." if author.dropped else f"{who} is back."
        if old.section and old.section != author.section:
            yield (
                author,
                f"{who} moves from the section {old.section} to {author.section or 'none'}.",
            )
        left = old_teams.get(author.number)
        joined = teams.get(author.number)
        if left and (not joined or joined.number != left.number):
            yield author, f"{who} leaves the team {left.name}."
        if joined and (not left or joined.number != left.number):
            yield author, f"{who} joins the team {joined.name}."


def _follow_departures(
    members: Sequence[Author], registry: Registry
) -> Iterator[tuple[Author, str]]:
    """The bot of one who has left plays no more, until they are back."""
    latest = registry.latest()
    for author in members:
        version = latest.get(author.bot)
        if version and author.has_left and not version.withdrawn:
            registry.set_withdrawn(author.bot, True, "drop")
            yield author, f"The bot {author.bot} is withdrawn, since nobody on the roster owns it."
        elif version and not author.has_left and version.withdrawn_for == "drop":
            registry.set_withdrawn(author.bot, False)
            yield author, f"The bot {author.bot} is back."
