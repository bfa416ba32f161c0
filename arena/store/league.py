"""An author's league: a log with no end, in which every version of their bots is an entrant."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import NotFound, suggest
from arena.parsing.names import split_version
from arena.records import Entrant, Outcome, Table
from arena.store.match_log import MatchLog


class LeagueVersion(NamedTuple):
    entrant: Entrant  # whose name is NAME@N
    note: str | None
    is_own: bool


class League(MatchLog):
    is_endless = True

    def versions(self) -> list[LeagueVersion]:
        """Oldest first."""
        facts = {id: rest for id, *rest in self.database.rows("SELECT * FROM league_versions")}
        rows = self.entrant_rows()
        found = ((entrant, facts.get(rows[entrant.name].id)) for entrant in self.entrants())
        return [LeagueVersion(entrant, its[0], bool(its[1])) for entrant, its in found if its]

    @property
    def is_own(self) -> bool:
        """Whether all that still play were the user's own files."""
        left_out = self.disqualified()
        return all(one.is_own or one.entrant.name in left_out for one in self.versions())

    def versions_of(self, name: str) -> list[LeagueVersion]:
        return [one for one in self.versions() if split_version(one.entrant.name)[0] == name]

    def find(self, word: str) -> LeagueVersion:
        """`ada@2`; or `ada`, for its latest."""
        name, number = split_version(word)
        for version in reversed(self.versions_of(name)):
            if number in ("", "latest") or version.entrant.name == word:
                return version
        names = [version.entrant.name for version in reversed(self.versions())]
        raise NotFound(f'The league has no version "{word}". {suggest(word, names)}')

    def add_version(self, name: str, entrant: Entrant, note: str | None, is_own: bool) -> str:
        """Gives NAME@N."""
        with self.database.transaction():
            numbers = [int(split_version(one.entrant.name)[1]) for one in self.versions_of(name)]
            numbered = f"{name}@{max(numbers, default=0) + 1}"
            suffix = numbered.removeprefix(name) if entrant.bot else None
            id = self.add_entrant(replace(entrant, name=numbered), suffix=suffix)
            self.database.insert("league_versions", entrant=id, note=note, is_own=is_own)
        return numbered

    def set_note(self, name: str, note: str | None) -> None:
        change = "UPDATE league_versions SET note = ? WHERE entrant = ?"
        self.database.rows(change, note, self._id_of(name))

    def add_played_table(self, table: Table, outcomes: Sequence[Outcome]) -> None:
        """All of it or none, since a part of a table is not fair to those who sat there."""
        with self.database.transaction():
            self.add_tables([table], table.first_match - 1 + len(outcomes))
            for outcome in outcomes:
                self.add_match(outcome)
