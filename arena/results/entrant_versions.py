"""Which submitted version an entrant is, and what to call it beside its other versions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from arena.parsing.names import name_key, split_version
from arena.records import Entrant
from arena.store.events import StoredEvent
from arena.store.registry import BotVersion, Registry


def with_versions(event: StoredEvent) -> list[Entrant]:
    """Its entrants. Where the store is too old to say, the version follows from name and hash."""
    entrants = event.entrants()
    if all(entrant.version is not None for entrant in entrants):
        return entrants
    registry = Registry(event.database)
    former_names = registry.former_names()
    numbers = {}
    for version in registry.versions():
        if version.submitted <= event.created:
            names = [
                version.name,
                *(old for old in former_names if former_names[old] == version.name),
            ]
            for word in (*names, *(f"{name}@{version.version}" for name in names)):
                numbers[word, version.program.hash] = version.version
    return [
        replace(entrant, version=numbers.get((name_key(entrant.name), entrant.program.hash), 0))
        for entrant in entrants
    ]


def submitted_name(entrant: Entrant, former_names: Mapping[str, str]) -> str:
    """The name that an entrant would have in the registry now, if it came from there."""
    name, _ = split_version(name_key(entrant.name))
    return former_names.get(name, name) if entrant.version != 0 else name


def submitted_as(
    entrant: Entrant, versions: Sequence[BotVersion], former_names: Mapping[str, str]
) -> BotVersion | None:
    """Which submitted version an entrant is, even under another name, if that can be told."""
    same = [
        version
        for version in versions
        if version.version == entrant.version and version.program.hash == entrant.program.hash
    ]
    for version in same:
        if version.name == submitted_name(entrant, former_names):
            return version
    return same[0] if len(same) == 1 else None


def version_labels(events: Sequence[StoredEvent]) -> dict[tuple[str, str], str]:
    """What to call each entrant, by its name and hash.

    Where one name played with different code, each gets its version, or the start of its hash.
    """
    registry = Registry(events[0].database)
    submitted = registry.versions()
    former_names = registry.former_names()
    numbers = {(version.name, version.program.hash): version.version for version in submitted}
    bases = {}  # each entrant's name, without any @version
    hashes = defaultdict[str, set[str]](set)
    for event in events:
        for entrant in event.entrants():
            content = entrant.program.hash
            base = submitted_name(entrant, former_names)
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
