"""Store version 3 gives authors and hand-ins real tables, and fixes each event's class.

This reads what versions 1 and 2 stored, and works out each gradebook as they did. So it uses none
of today's structs, and is never edited.
"""

import json
import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple

from arena.parsing.names import name_key, person_key, same_name, split_version

Facts = dict[str, Any]

_TABLES = {
    "authors": """(
        number INTEGER PRIMARY KEY,  -- a person's or a team's identity, which is never used again
        is_team INTEGER NOT NULL,
        id TEXT NOT NULL,
        name TEXT NOT NULL,
        bot TEXT NOT NULL,
        listed INTEGER NOT NULL,
        signed_up INTEGER NOT NULL,
        email TEXT NOT NULL,
        username TEXT NOT NULL,
        section TEXT NOT NULL DEFAULT '',
        dropped TEXT,  -- when, or NULL
        lists TEXT NOT NULL  -- JSON: its other ids, aliases and the like
    )""",
    "memberships": """(
        team INTEGER NOT NULL,
        person INTEGER NOT NULL,
        PRIMARY KEY (team, person)
    ) WITHOUT ROWID""",
    "author_keys": """(  -- so that a request reads only the few authors that it needs
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        author INTEGER NOT NULL,
        PRIMARY KEY (kind, key, author)
    ) WITHOUT ROWID""",
    "hand_ins": """(
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        author INTEGER,  -- NULL where the sender could not be told from another
        milestone TEXT,
        sent TEXT,
        received TEXT NOT NULL,
        route TEXT NOT NULL DEFAULT '',
        late INTEGER NOT NULL,
        bot TEXT,
        version INTEGER,
        hash TEXT,
        reason TEXT,
        name TEXT NOT NULL,
        prefix TEXT NOT NULL
    )""",
    "event_entries": """(
        event INTEGER NOT NULL,
        number INTEGER NOT NULL,
        author INTEGER,  -- NULL for a bot with no owner
        status TEXT NOT NULL,
        entrant TEXT,
        bot TEXT,
        version INTEGER,
        hash TEXT,
        hand_in INTEGER,
        last_hand_in INTEGER,
        hand_ins TEXT NOT NULL,
        due TEXT,
        why TEXT,
        has_page INTEGER NOT NULL,
        PRIMARY KEY (event, number)
    ) WITHOUT ROWID""",
    "event_people": """(
        event INTEGER NOT NULL,
        number INTEGER NOT NULL,
        person INTEGER,  -- NULL for a bot with no owner
        entry INTEGER NOT NULL,
        section TEXT NOT NULL,
        place TEXT NOT NULL,
        PRIMARY KEY (event, number)
    ) WITHOUT ROWID""",
}
_INDEXES = {
    "memberships_by_person": "memberships (person)",
    "author_keys_by_author": "author_keys (author)",
    "hand_ins_by_author": "hand_ins (author, number)",
}
_LISTS = ("former_bots", "other_ids", "aliases", "senders")


class _Version(NamedTuple):
    bot: str
    version: int
    hash: str
    submitted: str
    withdrawn: str | None


class _Old(NamedTuple):
    authors: list[Facts]
    hand_ins: defaultdict[int | None, list[Facts]]  # by author, oldest first
    versions: list[_Version]


def rebuild(connection: sqlite3.Connection) -> None:
    old = _read(connection)
    for table, columns in _TABLES.items():
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"CREATE TABLE {table} {columns}")
    for index, columns in _INDEXES.items():
        connection.execute(f"CREATE INDEX {index} ON {columns}")

    def insert(table: str, **columns: object) -> None:
        marks = ", ".join("?" * len(columns))
        query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
        connection.execute(query, list(columns.values()))

    for author in old.authors:
        number = author["number"]
        insert("authors", **_author_row(author))
        for person in author.get("members", ()):
            insert("memberships", team=number, person=person)
        for kind, key in _keys(author):
            insert("author_keys", kind=kind, key=key, author=number)
    for row in _hand_in_rows(old):
        insert("hand_ins", **row)
    events = connection.execute("SELECT id, created, settings FROM events").fetchall()
    for event, created, settings in events:
        kind = json.loads(settings)
        if not (kind.get("standing") or kind.get("trial")):
            played = _played(connection, event, created, old.versions)
            entries = _entries(played, created, old)
            for entry in entries:
                insert("event_entries", event=event, **entry)
            for number, person in enumerate(_people(entries, old), 1):
                insert("event_people", event=event, number=number, section="", **person)


def _read(connection: sqlite3.Connection) -> _Old:
    old = _Old([], defaultdict(list), [])
    if connection.execute("SELECT 1 FROM main.sqlite_master WHERE name = 'authors'").fetchone():
        for (facts,) in connection.execute("SELECT facts FROM main.authors ORDER BY number"):
            old.authors.append(json.loads(facts))
        query = "SELECT number, author, facts FROM main.hand_ins ORDER BY number"
        for number, author, facts in connection.execute(query):
            old.hand_ins[author].append({"number": number, "at": "", **json.loads(facts)})
    query = "SELECT name, version, program, submitted, withdrawn FROM submissions ORDER BY 1, 2"
    for bot, version, program, submitted, withdrawn in connection.execute(query):
        content = json.loads(program)["hash"]
        old.versions.append(_Version(bot, version, content, submitted, withdrawn))
    return old


def _author_row(author: Facts) -> Facts:
    row = {key: author[key] for key in ("number", "id", "name", "bot")}
    row |= {key: author.get(key, False) for key in ("is_team", "listed", "signed_up")}
    row |= {key: author.get(key, "") for key in ("email", "username")}
    return row | {"lists": json.dumps({key: author[key] for key in _LISTS if key in author})}


def _bots(author: Facts) -> list[str]:
    return [author["bot"], *author.get("former_bots", ())]


def _keys(author: Facts) -> list[tuple[str, str]]:
    keys = [("id", author["id"]), *(("bot", bot) for bot in _bots(author))]
    keys += [("login", author[key]) for key in ("email", "username") if author.get(key)]
    return sorted({(kind, person_key(word)) for kind, word in keys})


def _hand_in_rows(old: _Old) -> list[Facts]:
    """Only an import had a prefix, and its time was that of the import."""
    bots = {author["number"]: _bots(author) for author in old.authors}
    by_number = {(version.bot, version.version): version for version in old.versions}
    rows = []
    for author, hand_ins in old.hand_ins.items():
        for hand_in in hand_ins:
            number: Any = hand_in.get("version")
            known = (by_number.get((bot, number)) for bot in bots.get(author, ()))
            versions = [version for version in known if version]
            # Of two authors who were joined, it is the bot that had this version by then.
            by_then = [version for version in versions if version.submitted <= hand_in["at"]]
            version = max(by_then or versions, key=lambda one: one.submitted, default=None)
            rows.append(
                {
                    "number": hand_in["number"],
                    "author": author,
                    "sent": None if hand_in.get("prefix") else hand_in["at"] or None,
                    "received": hand_in["at"],
                    "late": hand_in.get("late", False),
                    "bot": version.bot if version else None,
                    "version": number,
                    "hash": version.hash if version else None,
                    "reason": hand_in.get("reason"),
                    "name": hand_in.get("name", ""),
                    "prefix": hand_in.get("prefix", ""),
                }
            )
    return rows


def _played(
    connection: sqlite3.Connection, event: int, created: str, versions: list[_Version]
) -> list[tuple[str, _Version]]:
    """Each entrant that was a submitted bot, the lowest version first."""
    by_hash = defaultdict[str, list[_Version]](list)
    for version in versions:
        by_hash[version.hash].append(version)
    query = "SELECT name, program, version FROM entrants WHERE event = ? ORDER BY position"
    played = []
    for name, program, number in connection.execute(query, [event]).fetchall():
        alike = by_hash[json.loads(program)["hash"]]
        if number is None:  # version 1 did not record it
            for version in alike:
                words = (version.bot, f"{version.bot}@{version.version}")
                if version.submitted <= created and name_key(name) in words:
                    number = version.version
        same = [version for version in alike if version.version == number]
        named = [version for version in same if version.bot == split_version(name_key(name))[0]]
        if named or len(same) == 1:
            played.append((name, (named or same)[0]))
    return sorted(played, key=lambda pair: pair[1].version)


def _entries(played: list[tuple[str, _Version]], created: str, old: _Old) -> list[Facts]:
    """First one for each author; or, with no authors, for each submitted bot."""
    latest = {version.bot: version for version in old.versions}
    authors = old.authors or [{"number": None, "name": bot, "bot": bot} for bot in latest]
    in_teams = {
        person
        for team in old.authors
        if old.hand_ins[team["number"]] or team.get("listed")
        for person in team.get("members", ())
    }
    entries = []
    others = []
    for number, author in enumerate(authors, 1):
        own = [pair for pair in played if pair[1].bot in _bots(author)]
        entrant, version = own[-1] if own else (None, latest.get(author["bot"]))
        hand_ins = old.hand_ins[author["number"]] if author["number"] else []
        counted = [hand_in for hand_in in hand_ins if hand_in["at"] <= created] or hand_ins
        last = counted[-1]["number"] if counted else None
        if entrant:
            status = "accepted"
        elif version:
            status = "withdrawn" if version.withdrawn else "not in event"
        elif hand_ins:
            status = "refused"
        elif any(same_name(one.get("name", ""), author["name"]) for one in old.hand_ins[None]):
            status = "unclear"
        else:
            status = "no entry"
        is_empty_team = author.get("is_team") and not author.get("members")
        entries.append(
            {
                "number": number,
                "author": author["number"],
                "status": status,
                "entrant": entrant,
                "bot": version.bot if version else None,
                "version": version.version if version else None,
                "hash": version.hash if version else None,
                "hand_in": last,
                "last_hand_in": last,
                "hand_ins": json.dumps([hand_in["number"] for hand_in in hand_ins]),
                "has_page": bool(hand_ins) or not (author["number"] in in_teams or is_empty_team),
            }
        )
        for earlier, _ in own[:-1]:  # so that it is known to be no baseline
            others.append({"author": author["number"], "entrant": earlier})
    for number, other in enumerate(others, len(entries) + 1):
        entries.append(
            other | {"number": number, "status": "accepted", "hand_ins": "[]", "has_page": 0}
        )
    return entries


def _people(entries: list[Facts], old: _Old) -> list[Facts]:
    if not old.authors:
        own = (entry for entry in entries if entry["has_page"])
        return [{"person": None, "entry": entry["number"], "place": "graded"} for entry in own]
    times = {one["number"]: one["at"] for hand_ins in old.hand_ins.values() for one in hand_ins}
    of_author = {entry["author"]: entry for entry in reversed(entries)}
    of_teams = defaultdict[int, list[Facts]](list)
    for team in old.authors:
        for person in team.get("members", ()):
            of_teams[person].append(of_author[team["number"]])
    has_roster = any(author.get("listed") for author in old.authors)
    people = []
    for person in old.authors:
        if not person.get("is_team"):
            entry = max(
                [*of_teams[person["number"]], of_author[person["number"]]],
                key=lambda entry: (bool(entry["entrant"]), times.get(entry["hand_in"], "")),
            )
            place = "stranger" if has_roster and not person.get("listed") else "graded"
            people.append({"person": person["number"], "entry": entry["number"], "place": place})
    return people
