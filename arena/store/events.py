"""Find a home's events, and add one."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from arena import __version__
from arena.errors import NotFound, Remedy, suggest
from arena.naming import first_free_name
from arena.records import Entrant, Log, Settings
from arena.store.database import Database, to_json
from arena.store.ladder import Ladder
from arena.store.league import League
from arena.store.match_log import EventRow, MatchLog
from arena.store.scheduled import ScheduledEvent
from arena.wording import some

LadderKind = Literal["ladder", "challenges"]
SCHEDULED = "scheduled"
LEAGUE = "league"
_Log = TypeVar("_Log", bound=MatchLog)
# Any other kind is the command of an author's trial.
_KINDS = {SCHEDULED: ScheduledEvent, "ladder": Ladder, "challenges": Ladder, LEAGUE: League}


def _select(database: Database, where: str = "", *values: object) -> list[MatchLog]:
    rows = database.select(EventRow, f"SELECT * FROM events {where} ORDER BY id", *values)
    return [_KINDS.get(row.kind, MatchLog)(database, row) for row in rows]


def list_events(database: Database, kind: type[_Log]) -> list[_Log]:
    """Oldest first."""
    return [event for event in _select(database) if isinstance(event, kind)]


def kept_events(database: Database) -> list[MatchLog]:
    """All but authors' trials, which are not listed, and keep no secret and no code."""
    return [event for event in _select(database) if event.kind in _KINDS]


def scheduled_event(database: Database, id: int | None) -> ScheduledEvent | None:
    found = _select(database, "WHERE id = ?", id)
    return found[0] if found and isinstance(found[0], ScheduledEvent) else None


def event_with_id(database: Database, id: int) -> MatchLog:
    for event in _select(database, "WHERE id = ?", id):
        return event
    raise NotFound("That event has been deleted.")


def find_ladder(database: Database, kind: LadderKind = "ladder") -> Ladder:
    for event in _select(database, "WHERE kind = ?", kind):
        if isinstance(event, Ladder):
            return event
    raise NotFound(f"There is no {kind} here. Start the server.")


def find_league(database: Database) -> League:
    for league in list_events(database, League):
        return league
    raise NotFound(f"There is no league in {database.home}.", Remedy.START_A_LEAGUE)


def find_event(database: Database, name: str | None) -> MatchLog:
    """The event of that name, or else the latest scheduled one."""
    events = {event.name: event for event in _select(database)}
    if name and name not in events and name.lower().endswith((".yaml", ".yml")):
        stored = f"This home has: {some(list(events))}." if events else "This home has none yet."
        raise NotFound(f'"{name}" is an event file, but a stored event\'s name is wanted. {stored}')
    if name and name not in events and "://" in name:
        raise NotFound(
            f'"{name}" is an address, but a stored event\'s name is wanted.', Remedy.PULL
        )
    if not events:
        raise NotFound(f"There are no events in {database.home}.", Remedy.START_AN_EVENT)
    if name is not None and name not in events:
        raise NotFound(f'There is no event "{name}". {suggest(name, reversed(events))}')
    if name:
        return events[name]
    if scheduled := list_events(database, ScheduledEvent):
        return scheduled[-1]
    raise NotFound(
        f"Say which event you mean. In {database.home}, one must be named: {some(list(events))}.",
        Remedy.NAME_THE_EVENT,
    )


def find_events(database: Database, names: str | None) -> list[MatchLog]:
    """Those named with commas between them, which a name may hold too; or all scheduled ones."""
    if names is None:
        find_event(database, None)  # which says so if there is none
        return [*list_events(database, ScheduledEvent)]
    known = {event.name for event in _select(database)}
    parts = names.split(",")
    found = []
    while parts:  # take the most parts that together name an event, or else one
        lengths = (n for n in range(len(parts), 0, -1) if ",".join(parts[:n]).strip() in known)
        length = next(lengths, 1)
        if name := ",".join(parts[:length]).strip():
            found.append(name)
        del parts[:length]
    return [find_event(database, name) for name in dict.fromkeys(found or [""])]


def add_event(
    database: Database,
    name: str,
    kind: str,
    seed: str,
    settings: Settings,
    entrants: Mapping[Entrant, Log],
    planned: int = 0,
) -> MatchLog:
    """Store a new event, with what each entrant wrote as it started. A name in use gets -2..."""
    baselines = {one.name: (place, one.marks) for place, one in enumerate(settings.baselines, 1)}
    with database.transaction():
        for old in _select(database, "WHERE name = ?", name):
            if kind == SCHEDULED and old.kind not in _KINDS:  # an author's trial gives up its name
                old.rename(f"{name} #{old.id}")
        taken = {row[0] for row in database.rows("SELECT name FROM events")}
        id = database.insert(
            "events",
            name=first_free_name(name, lambda one: one in taken),
            kind=kind,
            created=database.now(),
            version=__version__,
            seed=seed,
            settings=to_json(settings),
            planned=planned,
        )
        [event] = _select(database, "WHERE id = ?", id)
        for entrant, log in entrants.items():
            place, marks = baselines.get(entrant.name, (None, None))
            is_ranked = entrant.name not in settings.unranked
            event.add_entrant(entrant, log, baseline=place, marks=marks, is_ranked=is_ranked)
        event.as_played().set_settings(settings)
        return _select(database, "WHERE id = ?", id)[0]
