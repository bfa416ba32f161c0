"""Stand-in names, for pages that must not say who is who."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from arena.parsing.names import split_version
from arena.store.match_log import MatchLog
from swoop.dealer import derive, table_secret


def as_shown(event: MatchLog, aliases: Mapping[str, str], real_names: bool) -> MatchLog:
    """The view of it that is published."""
    if aliases:
        return event.with_aliases(aliases)
    return event if real_names else event.as_public()


def make_aliases(event: MatchLog) -> dict[str, str]:
    names = _shuffled(event)
    digits = len(str(len(names)))
    return {name: f"Bot {number:0{digits}}" for number, name in enumerate(names, 1)}


def term_aliases(
    events: Sequence[MatchLog], earlier: Mapping[str, str], samples: Collection[str]
) -> dict[str, str]:
    """Each bot gets one alias for all of the events, and keeps any that it had `earlier`.

    A baseline gets none. In an event with submitted bots, the baselines are the other bots. In an
    event with none, any bot may be a student's, so only those whose hash is in `samples` are.
    """
    aliases = dict(earlier)
    free = (f"Bot {n}" for n in count(1) if f"Bot {n}" not in earlier.values())
    for event in events:
        entrants = {entrant.name: entrant for entrant in event.entrants()}
        has_submitted = any(entrant.version for entrant in entrants.values())
        for name in _shuffled(event):
            entrant = entrants[name]
            base, version = split_version(name)
            is_baseline = not entrant.version and (has_submitted or entrant.program.hash in samples)
            if is_baseline:
                continue
            alias = aliases.get(base) or aliases.setdefault(base, next(free))
            aliases[name] = f"{alias}@{version}" if version else alias
    return aliases


def _shuffled(event: MatchLog) -> list[str]:
    """In an order that only the event's secret gives, so a site made again keeps it."""
    secret = table_secret(event.seed, 0)
    played_as = {name: row.name for name, row in event.entrant_rows().items()}
    names = [entrant.name for entrant in event.entrants()]
    return sorted(names, key=lambda name: derive(secret, f"as/{played_as.get(name, name)}"))
