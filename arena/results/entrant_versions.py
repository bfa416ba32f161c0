"""Which submitted version an entrant is, and what to call it beside its other versions."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from arena.parsing.names import name_key, split_version
from arena.records import Entrant
from arena.store.events import StoredEvent
from arena.store.registry import Registry


def with_versions(event: StoredEvent) -> list[Entrant]:
    """Its entrants. Where the store is too old to say, the version follows from name and hash."""
    entrants = event.entrants()
    if all(entrant.version is not None for entrant in entrants):
        return entrants
    known = {}
    for one in Registry(event.database).versions():
        if one.submitted <= event.created:
            for word in (one.name, f"{one.name}@{one.version}"):
                known[word, one.program.hash] = one.version
    return [replace(e, version=known.get((name_key(e.name), e.program.hash), 0)) for e in entrants]


def version_labels(events: Sequence[StoredEvent]) -> dict[tuple[str, str], str]:
    """By (name, hash). A name with several contents gets its version, or the start of the hash."""
    submitted = Registry(events[0].database).versions()
    numbers = {(one.name, one.program.hash): one.version for one in submitted}
    bases, hashes = {}, defaultdict[str, set[str]](set)
    for entrant in (entrant for event in events for entrant in event.entrants()):
        base, content = split_version(name_key(entrant.name))[0], entrant.program.hash
        bases[entrant.name, content] = base if (base, content) in numbers else entrant.name
        hashes[bases[entrant.name, content]].add(content)

    def label(base: str, content: str) -> str:
        if len(hashes[base]) == 1:
            return base
        number = numbers.get((base, content))
        return f"{base}@{number}" if number else f"{base}#{content[:7]}"

    return {key: label(base, key[1]) for key, base in bases.items()}
