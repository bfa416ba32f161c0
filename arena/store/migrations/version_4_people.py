"""For version 4: people and teams, and their bots, which get ids."""

import json

from arena.store.migrations.tables import Tables

_AUTHOR = (
    "number",
    "is_team",
    "id",
    "name",
    "listed",
    "signed_up",
    "email",
    "username",
    "section",
    "dropped",
)


def copy_people(tables: Tables) -> None:
    authors = tables.rows("SELECT * FROM old_authors ORDER BY number")
    for old in authors:
        lists = json.loads(old["lists"])
        tables.insert(
            "authors",
            **{key: old[key] for key in _AUTHOR},
            **{key: lists.get(key, []) for key in ("other_ids", "aliases", "senders")},
        )
        tables.insert("bots", name=old["bot"], author=old["number"])
        for name in lists.get("former_bots", ()):
            tables.insert("bots", name=name, author=old["number"], is_former=True)
        for team in lists.get("former_teams", ()):  # one who was dropped now stays in their team
            tables.insert("memberships", team=team, person=old["number"])
        for person in lists.get("former_members", ()):
            tables.insert("departures", team=old["number"], person=person, last_hand_in=0)
    tables.copy("memberships", "team, person")
    tables.copy("author_keys", "kind, key, author")
    [(highest,)] = tables.execute("SELECT max(number) FROM old_former_authors")
    tables.never_reuse("authors", highest or 0)
    tables.execute(
        "INSERT OR IGNORE INTO bots (name) SELECT name FROM old_submissions ORDER BY rowid"
    )
    tables.execute("""UPDATE bots SET (withdrawn, withdrawn_for) =
        (SELECT withdrawn, withdrawn_for FROM old_submissions WHERE name = bots.name
        ORDER BY behind IS NULL DESC, version DESC)""")
    tables.execute("""INSERT INTO versions
        (bot, version, hash, program, signed_as, submitted, source, dropped)
        SELECT id, version, json_extract(program, '$.hash'), program,
        CASE WHEN bots.author IS NULL THEN old.author ELSE '' END, submitted, source, dropped
        FROM old_submissions AS old JOIN bots USING (name)""")
    tables.execute("""INSERT INTO former_names (name, bot)
        SELECT old.name, id FROM old_former_names AS old JOIN bots ON bots.name = old.bot""")
