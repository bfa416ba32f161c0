"""Read what the rule of what counts needs: for everyone, or for one author."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from arena.counting.facts import Departure, Facts, HandIn
from arena.store.database import Database, to_json
from arena.store.hand_ins import HandIns
from arena.store.milestones import Milestones

# The author, anyone who has been in it if it is a team, their teams, everyone who is in those, and
# the groups of all of them.
_RELATED = """WITH
    own AS (SELECT ?1 UNION SELECT person FROM memberships WHERE team = ?1
        UNION SELECT person FROM departures WHERE team = ?1),
    teams AS (SELECT team FROM memberships WHERE person IN own),
    people AS (SELECT person FROM memberships WHERE team IN teams UNION SELECT * FROM own)
    SELECT * FROM people UNION SELECT team FROM memberships WHERE person IN people
    UNION SELECT team FROM departures WHERE person IN people"""


def read_facts(database: Database) -> Facts:
    return database.kept("facts", lambda: _read(database, None))


def read_facts_of(database: Database, author: int | None) -> Facts:
    """Enough for the rows of one person, or of all who have been in a team, and no others."""
    with database.snapshot():
        return _read(database, [number for (number,) in database.rows(_RELATED, author or 0)])


def _read(database: Database, authors: Collection[int] | None) -> Facts:
    def rows(query: str, column: str) -> list[Any]:
        if authors is None:
            return database.rows(query)
        among = f"{query} AND {column} IN (SELECT value FROM json_each(?))"
        return database.rows(among, to_json(authors))

    stored = Milestones(database)
    milestones = stored.all()
    names = {milestone.id: milestone.name for milestone in milestones}
    teams: dict[str | None, dict[int, int]] = {name: {} for name in (None, *names.values())}
    groups = defaultdict[int, list[int]](list)
    memberships = """SELECT team, person, milestone, listed
        FROM memberships JOIN authors ON number = team WHERE true"""
    for team, person, milestone, is_on_roster in sorted(
        rows(memberships, "person"), key=lambda row: row[:2]
    ):
        if is_on_roster:
            teams[names.get(milestone)][person] = team
        else:
            groups[person].append(team)
    departures = defaultdict[int, list[Departure]](list)
    for person, milestone, team, last in rows(
        "SELECT person, milestone, team, last_hand_in FROM departures WHERE true", "person"
    ):
        departures[person].append(Departure(names.get(milestone), team, last))
    by_hand = "SELECT author FROM bots WHERE withdrawn NOT NULL AND withdrawn_for IS NULL"
    return Facts(
        milestones=milestones,
        people=dict(rows("SELECT number, name FROM authors WHERE NOT is_team", "number")),
        teams=teams,
        groups=dict(groups),
        departures=dict(departures),
        hand_ins=_by_author(HandIns(database), authors),
        extensions=stored.extensions(),
        disqualifications=stored.disqualifications(),
        withdrawn={author for (author,) in rows(f"{by_hand} AND NOT is_former", "author")},
    )


def _by_author(stored: HandIns, authors: Collection[int] | None) -> dict[int | None, list[HandIn]]:
    found = defaultdict[int | None, list[HandIn]](list)
    for hand_in in stored.all() if authors is None else [*stored.of(authors), *stored.of_nobody()]:
        found[hand_in.author].append(hand_in)
    return dict(found)
