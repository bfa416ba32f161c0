"""Stand-in names, for pages that must not say who is who."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from arena.parsing.names import split_version
from arena.results.entrant_versions import with_versions
from arena.store.events import StoredEvent
from swoop.dealer import derive, table_secret


def make_aliases(event: StoredEvent) -> dict[str, str]:
    names = _shuffled(event)
    return {name: f"Bot {n:0{len(str(len(names)))}}" for n, name in enumerate(names, 1)}


def term_aliases(
    events: Sequence[StoredEvent], earlier: Mapping[str, str], samples: Collection[str]
) -> dict[str, str]:
    """The same in every event, and as they were `earlier`. A baseline gets none.

    That is a bot which was not submitted, where others were. In an event of paths, any of them
    may be a student's, so there it is only one whose hash is among the `samples`.
    """
    aliases = dict(earlier)
    free = (f"Bot {n}" for n in count(1) if f"Bot {n}" not in earlier.values())
    for event in events:
        entrants = {entrant.name: entrant for entrant in with_versions(event)}
        has_submitted = any(entrant.version for entrant in entrants.values())
        for name in _shuffled(event):
            entrant, (base, version) = entrants[name], split_version(name)
            is_baseline = not entrant.version and (has_submitted or entrant.program.hash in samples)
            if not is_baseline:
                alias = aliases.get(base) or aliases.setdefault(base, next(free))
                aliases[name] = alias + f"@{version}" * bool(version)
    return aliases


def _shuffled(event: StoredEvent) -> list[str]:
    """In an order that only the event's secret gives, so a site made again keeps it."""
    secret = table_secret(event.seed, 0)
    return sorted((one.name for one in event.entrants()), key=lambda n: derive(secret, f"as/{n}"))
