"""Submit bots by their paths. Each goes under the name that it, or the organiser, gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from arena.bots.bundle import Bundle, default_name, read_bundle
from arena.bots.intake import Entry, refusing, take_in
from arena.bots.layout import refuse_several_archives
from arena.bots.resolve import path_of
from arena.bots.samples import SAMPLE, sample
from arena.errors import Invalid, NotFound, Remedy, suggest
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Notice
from arena.store.authors import Authors, HandIn
from arena.store.events import list_events
from arena.store.registry import Registry


def submit_bots(
    words: Sequence[str],
    name: str | None,
    conditions: Conditions | None,
    runner: Runner,
    registry: Registry,
    notice: Notice,
) -> Iterator[Entry]:
    """Only the organiser's own `name` can give an entry to an author."""
    entries = [_entry(word, runner) for word in dict.fromkeys(words)]
    name = name if name is None else check_name(name)
    authors = Authors(registry.database)
    owners = authors.owners()
    house = {bot for event in list_events(registry.database) for bot in event.settings.house}
    for entry in entries:  # every name first, so that two of one name are both refused
        with refusing(entry):
            entry.name = name_key(name or "")
            _name(entry, name, entry.read())
            if entry.name in house:
                raise Invalid(f'"{entry.name}" is a house bot of the ladder.', Remedy.NAME_THE_BOT)
            if entry.name in owners and name is None:
                raise Invalid(f'the name "{entry.name}" belongs to an author.', Remedy.NAME_THE_BOT)
        entry.owner = owners[entry.name].name if name and entry.name in owners else ""
    _refuse_namesakes(entries)
    for entry in take_in(entries, conditions, runner, registry, notice):
        if entry.owner:
            hand_in = HandIn(version=entry.version, reason=entry.reason)
            authors.add_hand_in(owners[entry.name].number, hand_in)
        else:
            _warn_of_new_source(entry)
        yield entry


def submitted_name(word: str, registry: Registry) -> str:
    known = registry.latest()
    if name_key(word) not in known:
        advice = suggest(word, known) if known else "Nothing has been submitted."
        raise NotFound(f'There is no submitted bot "{word}". {advice}')
    return name_key(word)


def _entry(word: str, runner: Runner) -> Entry:
    if word.startswith(SAMPLE):
        return Entry(word, None, lambda: read_bundle(sample(word)))
    path = path_of(word, Path())
    return Entry(word, path, partial(read_bundle, path, runner.private))


def _name(entry: Entry, name: str | None, bundle: Bundle) -> None:
    refuse_several_archives(bundle.files)
    entry.name = name_key(check_name(name or bundle.name))
    entry.plays = bundle.plays
    if split_version(entry.name)[1] or entry.name.startswith(SAMPLE):
        raise Invalid(
            f'"{entry.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
        )


def _refuse_namesakes(entries: Iterable[Entry]) -> None:
    by_name = defaultdict[str, list[Entry]](list)
    for entry in entries:
        if not entry.problem:
            by_name[entry.name].append(entry)
    for shared, rivals in by_name.items():
        for entry in rivals if len(rivals) > 1 else ():
            other = next(rival for rival in rivals if rival is not entry)
            reason = f'{other.word} would be called "{shared}" too.'
            entry.problem = Invalid(reason, Remedy.NAME_EACH_BOT)


def _warn_of_new_source(entry: Entry) -> None:
    """Anyone's bot.yaml can claim any name, so a replacement from elsewhere may be another's."""
    if not (before := entry.before) or entry.status != "accepted" or before.source == entry.source:
        return
    own = default_name(entry.path or sample(entry.word))
    if before.source or name_key(own) != entry.name:
        earlier = f"came from {before.source}" if before.source else "may be another author's"
        entry.remarks.append(f"The source changed: {before.name}@{before.version} {earlier}.")
