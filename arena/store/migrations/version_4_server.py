"""For version 4: accounts and the log, and a server's queues as jobs."""

import json

from arena.store.migrations.tables import Row, Tables

_STATES = {
    **dict.fromkeys(("queued",), "waiting"),
    **dict.fromkeys(("checking", "playing", "judging"), "working"),
    **dict.fromkeys(("accepted", "done", "played"), "done"),
    **dict.fromkeys(("refused", "failed"), "failed"),
}
_ACCOUNT = "id, login, author, admin, staff, password, subject, signed_in"


def old_state(tables: Tables) -> Row:
    """Version 2 had one run, of the final, and version 3 read that as it was."""
    rows = tables.rows("SELECT facts FROM old_server")
    state: Row = json.loads(rows[0]["facts"]) if rows else {}
    if state.get("final") or state.get("final_wanted"):
        run = {"event": state.get("final"), "wanted": state.get("final_wanted")}
        state["runs"] = {"final": run | {"published": state.get("published")}}
    return state


def copy_server(tables: Tables) -> None:
    state = old_state(tables)
    tables.execute(
        "UPDATE server SET url = ?, lifted = ?", [state.get("url", ""), state.get("lifted")]
    )
    tables.copy("accounts", _ACCOUNT)
    tables.copy("credentials", "id, hash, account, kind, label, expires")
    for table in ("accounts", "credentials"):
        highest = tables.pairs("SELECT name, seq FROM sqlite_sequence").get(f"old_{table}", 0)
        tables.never_reuse(table, highest)
    tables.copy("drafts", "author, text")
    tables.copy(
        "actions",
        "number, at, who, what, whom, author, details, why",
        "rowid, at, admin, what, whom, author, details, why",
    )
    _copy_uploads(tables)
    _copy_tries_and_reviews(tables)
    _copy_challenges(tables)


def _add_job(tables: Tables, kind: str, old: Row, request: Row, **columns: object) -> int:
    state = _STATES[old["status"]]
    defaults = {"state": state, "attempts": old.get("attempts", state == "working")}
    return tables.insert(
        "jobs",
        kind=kind,
        number=old["id"],
        author=old["author"],
        asked=old.get("asked") or old["arrived"],
        request=request,
        reason=old["reason"],
        seconds=old.get("seconds", 0),
        **defaults | columns,
    )


def _copy_file(tables: Tables, job: int, name: str, source: str, id: int) -> None:
    """`source` is a column, and the table and key that it is found by."""
    column, _, rest = source.partition(" ")
    query = f"INSERT INTO job_files SELECT ?, ?, {column} {rest} = ? AND {column} NOT NULL"
    tables.execute(query, [job, name, id])


def _copy_uploads(tables: Tables) -> None:
    """One that its check refused is done. Only one that was not its author's fault has failed."""
    for old in tables.rows("SELECT * FROM old_uploads ORDER BY id"):
        was_checked = old["status"] == "refused" and (old["counts"] or old["sent"])
        state = {"state": "done"} if was_checked else {}
        request = {"filename": old["filename"], "size": old["size"]}
        job = _add_job(tables, "upload", old, request, **state)
        _copy_file(tables, job, "sent", "data FROM old_upload_files WHERE upload", old["id"])


def _copy_tries_and_reviews(tables: Tables) -> None:
    columns = (
        "id, author, asked, filename, against, status, reason, seconds, deals, margin, low, high"
    )
    for old in tables.rows(f"SELECT {columns} FROM old_tries ORDER BY id"):
        request = {"filename": old["filename"], "against": old["against"]}
        figures = {key: old[key] for key in ("deals", "margin", "low", "high")}
        job = _add_job(tables, "try", old, request, result=figures)
        for name, column in (("sent", "file"), ("replays", "replays"), ("records", "records")):
            _copy_file(tables, job, name, f"{column} FROM old_tries WHERE id", old["id"])
    for old in tables.rows("SELECT * FROM old_reviews ORDER BY id"):
        job = _add_job(tables, "review", old, {key: old[key] for key in ("try_id", "last_match")})
        _copy_file(tables, job, "findings", "findings FROM old_reviews WHERE id", old["id"])


def _copy_challenges(tables: Tables) -> None:
    ids = tables.pairs("SELECT name, id FROM bots WHERE id IN (SELECT bot FROM versions)")
    for old in tables.rows("SELECT * FROM old_challenges ORDER BY id"):
        seating = [ids.get(name, name) for name in json.loads(old["seating"])]
        _add_job(tables, "challenge", old, {"seating": seating}, result=old["first_match"])
