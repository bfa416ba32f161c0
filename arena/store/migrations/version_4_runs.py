"""For version 4: runs, teams and disqualifications, from the answers that each event kept."""

import json
import math
from datetime import datetime

from arena.parsing.moments import read_deadline
from arena.store.migrations.tables import Row, Tables
from arena.store.migrations.version_4_milestones import Term, from_words, to_end_of_minute, written


class Runs:
    def __init__(self, tables: Tables, term: Term) -> None:
        self._tables = tables
        self._term = term
        self._milestones_of = dict[int, list[str]]()  # by event

    def copy_runs(self) -> None:
        of_server = {
            name: milestone
            for milestone, run in self._term.state.get("runs", {}).items()
            for name in (run.get("event"), *run.get("earlier", ()))
        }
        published = {
            run.get("event")
            for run in self._term.state.get("runs", {}).values()
            if run.get("published")
        }
        for event in self._term.scheduled:
            id = event["id"]
            terms = json.loads(event["terms"])
            selections = terms.get("selections") or []
            if event["name"] in of_server and not selections:  # version 2's final
                selections = [{"milestone": of_server[event["name"]]}]
            entries = self._tables.rows("SELECT * FROM old_event_entries WHERE event = ?", id)
            self._milestones_of[id] = [
                one["milestone"] for one in selections if one.get("milestone") in self._term.ids
            ]
            self._tables.insert(
                "runs",
                event=id,
                deadline=written(from_words(terms.get("deadline"))),
                late_per_day=terms.get("late_per_day", 0),
                file=terms.get("file"),
                last_hand_in=self._last_hand_in(event, entries),
                published=event["name"] in published,
                decks_seen=1,  # nothing says that its cards were not
            )
            for one in selections:
                milestone = self._term.ids.get(one.get("milestone"))
                self._tables.insert(
                    "selections", run=id, milestone=milestone, section=one.get("section")
                )
            for author, until in terms.get("extensions", ()):
                until = to_end_of_minute(datetime.fromisoformat(until)).isoformat()
                self._tables.insert(
                    "extensions", run=id, author=author, until=until, from_file=True
                )
            self._copy_class(id, terms, {entry["number"]: entry for entry in entries})

    def _last_hand_in(self, event: Row, entries: list[Row]) -> int:
        [(by_then,)] = self._tables.execute(
            "SELECT max(number) FROM hand_ins WHERE received < ?", [event["created"]]
        )
        named = [self._term.numbers.get(entry["last_hand_in"], 0) for entry in entries]
        played = [self._brought(entry) or 0 for entry in entries if entry["entrant"]]
        return max([by_then or 0, *named, *played])

    def _brought(self, entry: Row) -> int | None:
        """The hand-in of the version that an entry holds."""
        query = """SELECT number FROM hand_ins JOIN versions ON versions.id = hand_ins.version
            WHERE author = ? AND hash = ?
            ORDER BY number = ? DESC, versions.version = ? DESC, number"""
        values = [
            entry["author"],
            entry["hash"],
            self._term.numbers.get(entry["hand_in"]),
            entry["version"],
        ]
        return next((number for (number,) in self._tables.execute(query, values)), None)

    def _copy_class(self, event: int, terms: Row, entries: dict[int, Row]) -> None:
        tables = self._tables
        entrants = {
            one["name"]: one for one in tables.rows("SELECT * FROM entrants WHERE event = ?", event)
        }
        people = tables.rows(
            "SELECT * FROM old_event_people WHERE event = ? AND person NOT NULL", event
        )
        for member in {one["person"]: one for one in people if one["entry"] in entries}.values():
            entry = entries[member["entry"]]
            own = {"run": event, "person": member["person"]}
            tables.insert(
                "run_people",
                **own,
                section=member["section"],
                place=member["place"],
                author=entry["author"],
                hand_in=self._brought(entry),
                was_withdrawn=entry["status"] == "withdrawn",
            )
            if self._milestones_of[event] and member["place"] == "graded":
                entrant = entrants.get(entry["entrant"], {})
                status = "disqualified" if entrant.get("disqualified") else entry["status"]
                penalty = self._penalty(entry, terms)
                tables.insert(
                    "grades_before_upgrade",
                    **own,
                    status=status,
                    entrant=entrant.get("id"),
                    penalty=penalty,
                )

    def _penalty(self, entry: Row, terms: Row) -> float:
        """As version 3 had it."""
        rows = self._tables.rows("SELECT sent FROM old_hand_ins WHERE number = ?", entry["hand_in"])
        if not (rows and rows[0]["sent"] and terms.get("deadline")):
            return 0
        deadline = read_deadline(terms["deadline"], "A stored deadline")
        sent = datetime.fromisoformat(rows[0]["sent"])
        due = datetime.fromisoformat(entry["due"]) if entry["due"] else deadline
        late = sent.replace(tzinfo=sent.tzinfo or deadline.tzinfo).timestamp() - due.timestamp()
        return float(min(1, max(0, math.ceil(late / 86_400)) * terms.get("late_per_day", 0)))

    # Teams and disqualifications

    def copy_teams(self) -> None:
        """Version 3 had only today's. A milestone's runs say what its teams were."""
        tables = self._tables
        listed = tables.pairs("SELECT number, listed FROM authors WHERE is_team")
        today = {
            one: team
            for team, people in self._term.members.items()
            if listed.get(team)
            for one in people
        }
        for name, id in self._term.ids.items():
            teams = dict(today)
            for event in (event for event, names in self._milestones_of.items() if name in names):
                graded = "SELECT person, author FROM run_people WHERE run = ?"
                graded += " AND place != 'other section'"
                for person, author in tables.pairs(graded, event).items():
                    if listed.get(author):
                        teams[person] = author
                    elif self._has_handed_in(author, id):
                        teams.pop(person, None)
            for person, team in teams.items():
                tables.insert("memberships", milestone=id, team=team, person=person)

    def _has_handed_in(self, author: int | None, milestone: int) -> bool:
        query = "SELECT 1 FROM hand_ins WHERE author = ? AND milestone = ? AND version NOT NULL"
        return bool(self._tables.rows(query, author, milestone))

    def copy_disqualifications(self) -> None:
        """From a run's entrant to its people. The rule now says who is replaced."""
        tables = self._tables
        on_ladder = tables.rows(
            """SELECT bot, author, why FROM entrants JOIN bots ON bots.id = bot
            WHERE event = ? AND disqualified NOT NULL AND author NOT NULL""",
            self._term.ladder and self._term.ladder["id"],
        )
        out_bots = {one["author"]: one["bot"] for one in on_ladder}
        query = """SELECT person, entries.author, entries.why, entrants.why AS shown
            FROM grades_before_upgrade AS old
            JOIN old_event_people AS people USING (person)
            JOIN old_event_entries AS entries ON entries.event = run AND entries.number = entry
            LEFT JOIN entrants ON entrants.id = old.entrant
            WHERE run = ?1 AND people.event = ?1 AND old.status = 'disqualified'"""
        for event, names in self._milestones_of.items():
            for name in names[:1]:
                if not self._is_superseded(event, name):
                    for one in tables.rows(query, event):
                        why = one["shown"] or one["why"]
                        self._disqualify(
                            one["person"],
                            out_bots.get(one["author"]),
                            name,
                            False,
                            why,
                            bool(one["shown"]),
                        )
                owned = """event = ? AND baseline IS NULL
                    AND bot IN (SELECT id FROM bots WHERE author NOT NULL)"""
                change = "disqualified = NULL, why = NULL, replaced = NULL"
                tables.execute(f"UPDATE entrants SET {change} WHERE {owned}", [event])
        runs = self._term.state.get("runs", {})
        unplayed = [name for name in self._term.deadlines if not runs.get(name, {}).get("event")]
        for one in on_ladder:
            for person in sorted(self._term.members[one["author"]] or [one["author"]]):
                for name in unplayed:
                    self._disqualify(
                        person, one["bot"], name, name == unplayed[-1], one["why"], False
                    )

    def _is_superseded(self, event: int, milestone: str) -> bool:
        """Whether a server has played its milestone again since."""
        earlier = self._term.state.get("runs", {}).get(milestone, {}).get("earlier", ())
        return any(self._term.events.get(name, {}).get("id") == event for name in earlier)

    def _disqualify(
        self,
        person: int,
        bot: int | None,
        milestone: str,
        onward: bool,
        why: str | None,
        is_shown: bool,
    ) -> None:
        self._tables.insert(
            "disqualifications",
            person=person,
            bot=bot,
            milestone=self._term.ids[milestone],
            onward=onward,
            why=why,
            is_shown=is_shown,
        )
