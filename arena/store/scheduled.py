"""A scheduled event: a log of matches with stages, an end, and a class to grade."""

from collections.abc import Iterable
from typing import cast

from arena.counting.classes import Member, RunClass
from arena.counting.entrants import LeftOut, left_out
from arena.counting.facts import Played, Run
from arena.counting.rule import Row
from arena.errors import NotFound
from arena.records import Cut, Settings, Table
from arena.store.database import to_json
from arena.store.facts import read_facts
from arena.store.match_log import EntrantRow, MatchLog
from arena.store.runs import read_members, read_run, read_selections

_THE_END = float(1 << 40)  # a time after every deadline


class ScheduledEvent(MatchLog):
    def cuts(self) -> list[Cut]:
        known = len(self.settings.stages)  # it may have been extended since it was opened
        columns = "stage, field, disqualified, rounds, tables, matches FROM cuts"
        rows = self._rows(columns, "AND stage <= ? ORDER BY stage", known)
        names = self._names().by_id
        later = (
            Cut(stage, self._named(field, names), self._named(out, names), *counts)
            for stage, field, out, *counts in rows
        )
        return [*super().cuts(), *later]

    def schedule(
        self,
        tables: Iterable[Table],
        planned: int,
        cut: Cut | None = None,
        settings: Settings | None = None,
    ) -> None:
        """With a `cut` they begin a stage, which may be one that new `settings` add."""
        with self.database.transaction():
            if settings:
                self.set_settings(settings)
            if cut:
                self._insert(
                    "cuts",
                    stage=cut.stage,
                    field=to_json(list(map(self._id_of, cut.field))),
                    disqualified=to_json(list(map(self._id_of, cut.disqualified))),
                    rounds=cut.rounds,
                    tables=cut.tables,
                    matches=cut.matches,
                )
            self.add_tables(tables, planned)

    @property
    def is_finished(self) -> bool:
        return self.played() >= self.planned

    def _no_match(self, match: int) -> NotFound:
        return NotFound(
            f"{self.name} has no match {match}. "
            f"It has played {self.played()} of its {self.planned}, which count from 1."
        )

    # Its class

    def run(self) -> Run:
        is_benchmark = self.database.decode(self._stored_settings, Settings).is_benchmark
        rows = self._rows_of_entrants()
        played = [_as_played(row) for row in rows if _stands_for_someone(row, is_benchmark)]
        return read_run(self.database, self.id, played, is_benchmark)

    def milestones(self) -> list[str]:
        return [one.milestone for one in read_selections(self.database, self.id) if one.milestone]

    def run_class(self) -> RunClass:
        selections = read_selections(self.database, self.id)
        return RunClass(self.run(), selections, read_members(self.database, self.id, selections))

    def rows(self) -> list[tuple[Member, Row]]:
        with self.database.snapshot():
            return self.run_class().rows(read_facts(self.database), self.database.clock())

    def late_entries(self) -> list[tuple[Member, Row]]:
        """Those with code that counts, and has not played in it."""
        return [
            (member, row)
            for member, row in self.rows()
            if row.can_play and member.place != "other section" and not member.is_dropped
        ]

    def disqualified(self) -> dict[str, str]:
        names = self._names().by_id
        by_rule = {names[id]: why for id, why in self._left_out().disqualified.items()}
        return by_rule | super().disqualified()

    def replaced(self) -> set[str]:
        names = self._names().by_id
        return {names[id] for id in self._superseded()}

    def _superseded(self) -> set[int]:
        return super()._superseded() | self._left_out().replaced

    def _left_out(self) -> LeftOut:
        def work_out() -> LeftOut:
            if not self.milestones():
                return LeftOut({}, set())
            whole = self.run_class()
            rows = whole.rows(read_facts(self.database), _THE_END)
            return left_out(whole.run.played, [row for _, row in rows])

        return self.database.kept(("left out", self.id), work_out)

    # What others may have seen of it

    def run_fact(self, column: str) -> object:
        return self.database.value(f"SELECT {column} FROM runs WHERE event = ?", self.id)

    @property
    def is_published(self) -> bool:
        return bool(self.run_fact("published"))

    def set_published(self, published: bool) -> None:
        self.database.update("runs", self.id, published=published)
        if published:
            self.note_cards_seen()

    def note_cards_seen(self) -> None:
        decks = 1 + max((entrant.deck for entrant in self.entrants()), default=0)
        if self.settings.is_benchmark and self.run_fact("decks_seen") != decks:
            self.database.update("runs", self.id, decks_seen=decks)

    def deck_for(self, content: str) -> int:
        """Code that has played keeps its cards. Other code gets some that nobody has seen."""
        decks = {entrant.program.identity: entrant.deck for entrant in self.entrants()}
        return decks.get(content, cast(int, self.run_fact("decks_seen")))


def _stands_for_someone(row: EntrantRow, is_benchmark: bool) -> bool:
    """A submitted bot does, unless it is a baseline that others are marked against."""
    is_a_yardstick = row.baseline is not None and (is_benchmark or row.marks is not None)
    return row.bot is not None and not (is_a_yardstick or row.replaced)


def _as_played(row: EntrantRow) -> Played:
    return Played(
        entrant=row.id,
        bot=row.bot_name or "",
        author=row.author,
        hash=row.program.identity if row.program else "",
        is_named=row.suffix != "",
        why_out=(row.why or "") if row.disqualified else None,
    )
