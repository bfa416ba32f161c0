"""For version 4: a row for each milestone, from the several places that held a part of it."""

import json
from collections import defaultdict
from datetime import datetime

from arena.parsing.moments import read_deadline, write_moment
from arena.store.migrations.tables import Row, Tables
from arena.store.migrations.version_4_server import old_state


class Term:
    """What version 3 knew of a term, and the ids that its parts have been given so far."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.state = old_state(tables)
        self.events = {
            one["name"]: one for one in tables.rows("SELECT * FROM old_events ORDER BY id")
        }
        kinds = tables.pairs("SELECT id, kind FROM events")
        self.scheduled = [one for one in self.events.values() if kinds[one["id"]] == "scheduled"]
        self.ladder = next(
            (one for one in self.events.values() if kinds[one["id"]] == "ladder"), None
        )
        self.is_team = tables.pairs("SELECT number, is_team FROM authors")
        self.members = defaultdict[int, set[int]](set)
        for row in tables.rows("SELECT * FROM memberships"):
            self.members[row["team"]].add(row["person"])
        self.ids = dict[str, int]()  # of the milestones, in order
        self.deadlines = dict[str, datetime | None]()  # of those that are served
        self.numbers = dict[int, int]()  # of each hand-in, by the one that it had
        self.extensions = tables.rows("SELECT * FROM old_extensions")
        first = (
            "SELECT milestone, min(number) FROM old_hand_ins WHERE route = 'deadline' GROUP BY 1"
        )
        self.closed_at = tables.pairs(first)

    def copy_milestones(self) -> None:
        """A server kept its milestones' times only in words, and each run its own."""
        tables = self._tables
        runs = self.state.get("runs", {})
        served = self.state.get("milestones") or ({"final": "none"} if self.ladder else {})
        known = tables.pairs("SELECT name, position FROM old_milestones ORDER BY position")
        for name in [*(one for one in {**known, **runs} if one not in served), *served]:
            event = self.events.get(runs.get(name, {}).get("event"))
            columns: Row = {"run": event and event["id"]}
            if name in served:
                terms = json.loads((event or self.ladder or {"terms": "{}"})["terms"])
                columns |= self._terms(name, served[name], terms)
            self.ids[name] = tables.insert(
                "milestones", name=name, position=len(self.ids), **columns
            )
            if step := self._step(runs.get(name, {}), event):
                tables.insert(
                    "jobs",
                    kind="run",
                    number=self.ids[name],
                    milestone=self.ids[name],
                    asked=0,
                    request={"step": step},
                )
        for old in self.extensions:
            if old["milestone"] in self.ids:
                tables.insert(
                    "extensions",
                    milestone=self.ids[old["milestone"]],
                    author=old["author"],
                    until=to_end_of_minute(datetime.fromisoformat(old["deadline"])).isoformat(),
                    from_file=old["from_file"],
                )

    def _terms(self, name: str, words: str, of_run: Row) -> Row:
        """The server's file sets them again, as it starts."""
        deadline, _, late_until = words.partition(", and late until ")
        moment, exact = from_words(deadline), from_words(of_run.get("deadline"))
        if moment and exact and abs(moment.timestamp() - exact.timestamp()) < 60:
            moment = exact
        self.deadlines[name] = moment
        return {
            "is_served": True,
            "deadline": written(moment),
            "late_until": written(from_words(late_until)),
            "late_per_day": of_run.get("late_per_day", 0),
        }

    def _step(self, run: Row, event: Row | None) -> str | None:
        if run.get("wanted"):
            return "make"
        if not event:
            return None
        if run.get("wants_late_entries"):
            return "add"
        [(played,)] = self._tables.execute(
            "SELECT count(*) FROM matches WHERE event = ?", [event["id"]]
        )
        return "play" if played < event["planned"] and not run.get("stopped") else None


def from_words(words: str | None) -> datetime | None:
    if not words or words == "none":
        return None
    return to_end_of_minute(read_deadline(words, "A stored deadline"))


def to_end_of_minute(moment: datetime) -> datetime:
    return moment.replace(second=moment.second or 59)


def written(moment: datetime | None) -> str | None:
    return write_moment(moment) if moment else None
