"""The registry: every version of every submitted bot. Nothing in it is ever deleted."""

import msgspec

from arena.records import Program
from arena.store.database import Database, now


class Submission(msgspec.Struct, frozen=True):
    name: str
    version: int
    program: Program
    author: str
    submitted: str
    withdrawn: bool


class Registry:
    def __init__(self, database: Database) -> None:
        self.database = database

    def versions(self) -> list[Submission]:
        """By name, and then oldest first."""
        rows = self.database.rows("SELECT * FROM submissions ORDER BY name, version")
        with self.database.decoding():
            return [
                Submission(name, n, msgspec.json.decode(text, type=Program), who, when, bool(out))
                for name, n, text, who, when, out in rows
            ]

    def latest(self) -> dict[str, Submission]:
        """The newest version of each name, withdrawn or not."""
        return {one.name: one for one in self.versions()}

    def add(self, name: str, program: Program, author: str) -> Submission:
        """Make this the latest version, unless it already is. A withdrawn name comes back."""
        with self.database.transaction():
            last = self.latest().get(name)
            if last is None or last.program.hash != program.hash:
                version, text = last.version + 1 if last else 1, msgspec.json.encode(program)
                row = (name, version, text.decode(), author, now(), None)
                self.database.insert("submissions", row)
            self.set_withdrawn(name, False)
            return self.latest()[name]

    def set_withdrawn(self, name: str, out: bool) -> None:
        change = "UPDATE submissions SET withdrawn = ? WHERE name = ?"
        self.database.rows(change, now() if out else None, name)
