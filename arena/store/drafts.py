"""Each author's one draft, as the editor last saved it."""

from typing import NamedTuple

from arena.store.database import Database


class Draft(NamedTuple):
    text: str
    revision: int  # 0 until it is first saved


def find_draft(database: Database, author: int) -> Draft | None:
    rows = database.rows("SELECT text, revision FROM drafts WHERE author = ?", author)
    return Draft(*rows[0]) if rows else None


def store_draft(database: Database, author: int, draft: Draft) -> None:
    database.rows("REPLACE INTO drafts (author, text, revision) VALUES (?, ?, ?)", author, *draft)
