"""For version 4: give each entrant an id and its bot, and each event its kind."""

import json
from collections import defaultdict

from arena.parsing.names import name_key, split_version
from arena.store.migrations.tables import Row, Tables

_ERASED = "0" * 32
_OF_A_STAGE = ("format", "table_size", "rounds", "challenger")
_KEPT = ("duplicate", "rules", "limits", "environment")
# A summary is an array whose sixth item is its seats. Of a seat, 1 is its place and 4 its forfeit.
_OF_SEAT = "json_extract(CAST(summary AS TEXT), '$[5][' || seat || '][{}]')"
_SEATS = f"""INSERT INTO seats (entrant, match, seat, version, faults, place)
    SELECT id, match, seat, old.version, faults, CASE
        WHEN NOT json_valid(CAST(summary AS TEXT)) THEN 1
        WHEN {_OF_SEAT.format(1)} = 1 AND {_OF_SEAT.format(4)}
            THEN json_array_length(CAST(summary AS TEXT), '$[5]')
        ELSE {_OF_SEAT.format(1)} END
    FROM old_seats AS old JOIN entrants USING (event, name)
    JOIN matches ON matches.event = old.event AND number = match"""


def copy_events(tables: Tables) -> None:
    bots = _Bots(tables)
    for event in tables.rows("SELECT * FROM old_events"):
        settings = json.loads(event["settings"])
        ids = _copy_entrants(tables, event, settings, bots)
        stages = settings.get("stages") or [
            {key: settings[key] for key in _OF_A_STAGE if key in settings}
        ]
        for stage in stages:
            if stage.get("challenger") in ids:
                stage["challenger"] = str(ids[stage["challenger"]])
        tables.insert(
            "events",
            **{key: event[key] for key in ("id", "name", "created", "version", "seed", "planned")},
            kind=settings.get("trial") or settings.get("standing") or "scheduled",
            settings={"stages": stages} | {key: settings[key] for key in _KEPT if key in settings},
        )
        _copy_schedule(tables, event["id"], ids)
        _copy_freezes(tables, event["id"], bots)
    tables.copy("protections", "event, protection")
    tables.copy("matches", "event, number, summary")
    tables.copy("records", "event, match, record, seeds")
    tables.copy("logs", "event, match, seat, log")
    tables.copy("costly_moves", "event, match, seat, moves")
    tables.execute(_SEATS)
    tables.execute("""INSERT INTO rating_history (entrant, match, point)
        SELECT id, match, facts FROM old_rating_history JOIN entrants USING (event, name)""")


class _Bots:
    """Which submitted bot an entrant was. Version 3 told by its name, its version and its hash."""

    def __init__(self, tables: Tables) -> None:
        self.ids = tables.pairs("SELECT name, id FROM bots")
        self._former = tables.pairs("SELECT name, bot FROM former_names")
        self._by_hash = defaultdict[str, list[Row]](list)
        for version in tables.rows("SELECT * FROM versions ORDER BY version"):
            self._by_hash[version["hash"]].append(version)

    def called(self, name: str) -> int | None:
        return self.ids.get(name) or self._former.get(name)

    def version_of(self, entrant: Row, in_class: str | None, created: str) -> Row | None:
        alike = self._by_hash[json.loads(entrant["program"])["hash"]]
        base, number = split_version(name_key(entrant["name"]))
        bot = self.called(in_class or base)
        if entrant["version"] is None:  # version 1 did not record it
            by_then = [one for one in alike if one["bot"] == bot and one["submitted"] <= created]
            return next((one for one in by_then[::-1] if number in ("", str(one["version"]))), None)
        same = [one for one in alike if one["version"] == entrant["version"]]
        named = [one for one in same if one["bot"] == bot]
        return (named or same)[0] if named or len(same) == 1 else None

    def suffix(self, entrant: Row, version: Row) -> str | None:
        base, number = split_version(name_key(entrant["name"]))
        if entrant["replaced"]:
            return ""
        if self.called(base) != version["bot"] or number not in ("", str(version["version"])):
            return None
        return f"@{number}" if number else ""


def _copy_entrants(tables: Tables, event: Row, settings: Row, bots: _Bots) -> dict[str, int]:
    house = settings.get("house", [])
    baselines = {
        one["name"]: (at, one.get("marks"))
        for at, one in enumerate(settings.get("baselines", []), 1)
    }
    in_class = tables.pairs(
        "SELECT entrant, bot FROM old_event_entries WHERE event = ?", event["id"]
    )
    ids = {}
    for old in tables.rows(
        "SELECT * FROM old_entrants WHERE event = ? ORDER BY position", event["id"]
    ):
        name = old["name"]
        is_erased = json.loads(old["program"])["hash"].startswith(_ERASED)
        origin = {"version": old["version"] or 0, "program": old["program"]}
        if is_erased or name in house:
            pass
        elif settings.get("standing") and bots.called(name):
            origin = {"bot": bots.called(name), "suffix": ""}
        elif version := bots.version_of(old, in_class.get(name), event["created"]):
            origin |= {"bot": version["bot"], "version": version["version"]}
            origin["suffix"] = bots.suffix(old, version)
        place, marks = baselines.get(name, (None, None))
        ids[name] = tables.insert(
            "entrants",
            event=event["id"],
            name=name,
            start_log=old["trial_log"],
            house=house.index(name) + 1 if name in house else None,
            baseline=place,
            marks=marks,
            is_ranked=name not in settings.get("unranked", ()),
            **origin,
            **{
                key: old[key]
                for key in ("broken", "disqualified", "why", "stopped", "replaced", "benched")
            },
        )
    return ids


def _copy_schedule(tables: Tables, event: int, ids: dict[str, int]) -> None:
    def as_ids(names: list[str]) -> list[int]:
        return [ids[name] for name in names]

    for old in tables.rows("SELECT * FROM old_tables WHERE event = ?", event):
        tables.insert(
            "tables",
            **{
                key: old[key]
                for key in ("event", "number", "round", "stage", "first_match", "drawn")
            },
            seating=as_ids(json.loads(old["seating"])),
            disqualified=as_ids(json.loads(old["disqualified"])),
        )
    for old in tables.rows("SELECT * FROM old_cuts WHERE event = ?", event):
        cut = json.loads(old["facts"])
        tables.insert(
            "cuts",
            event=event,
            stage=old["stage"],
            field=as_ids(cut["field"]),
            disqualified=as_ids(cut.get("disqualified", [])),
            **{key: cut.get(key, 0) for key in ("rounds", "tables", "matches")},
        )


def _copy_freezes(tables: Tables, event: int, bots: _Bots) -> None:
    names = tables.pairs("SELECT position, name FROM old_entrants WHERE event = ?", event)
    ids = {position: bots.ids[name] for position, name in names.items() if name in bots.ids}
    for old in tables.rows("SELECT * FROM old_freezes WHERE event = ?", event):
        board = json.loads(old["facts"])
        versions = board["versions"].items()
        board["versions"] = {ids[int(at)]: number for at, number in versions if int(at) in ids}
        board["withdrawn"] = [ids[position] for position in board["withdrawn"] if position in ids]
        tables.insert("freezes", event=event, moment=old["moment"], board=board)
