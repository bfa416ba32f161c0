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
    numbers = {}
    for version in Registry(event.database).versions():
        if version.submitted <= event.created:
            for word in (version.name, f"{version.name}@{version.version}"):
                numbers[word, version.program.hash] = version.version
    return [
        replace(entrant, version=numbers.get((name_key(entrant.name), entrant.program.hash), 0))
        for entrant in entrants
    ]


def version_labels(events: Sequence[StoredEvent]) -> dict[tuple[str, str], str]:
    """What to call each entrant, by its name and hash.

    Where one name played with different code, each gets its version, or the start of its hash.
    """
    submitted = Registry(events[0].database).versions()
    numbers = {(version.name, version.program.hash): version.version for version in submitted}
    bases = {}  # each entrant's name, without any @version
    hashes = defaultdict[str, set[str]](set)
    for event in events:
        for entrant in event.entrants():
            content = entrant.program.hash
            base, _ = split_version(name_key(entrant.name))
            if (base, content) not in numbers:
                base = entrant.name
            bases[entrant.name, content] = base
            hashes[base].add(content)

    def label(base: str, content: str) -> str:
        if len(hashes[base]) == 1:
            return base
        number = numbers.get((base, content))
        return f"{base}@{number}" if number else f"{base}#{content[:7]}"

    return {(name, content): label(base, content) for (name, content), base in bases.items()}
