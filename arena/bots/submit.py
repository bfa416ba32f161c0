"""Submit bots by their paths. Each goes under the name that it, or the organiser, gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from arena.bots.entry import Entry, default_name, path_of, read_entry
from arena.bots.intake import Receipt, refusing, take_in
from arena.bots.layout import refuse_several_archives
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
) -> Iterator[Receipt]:
    """Only the organiser's own `name` can give an entry to an author."""
    receipts = [_receipt(word, runner) for word in dict.fromkeys(words)]
    if name is not None:
        name = check_name(name)
    owners = Authors(registry.database).owners()
    house = {bot for event in list_events(registry.database) for bot in event.settings.house}
    for receipt in receipts:  # every name first, so that two of one name are both refused
        with refusing(receipt):
            receipt.name = name_key(name or "")
            _name(receipt, name, receipt.read())
            if receipt.name in house:
                raise Invalid(
                    f'"{receipt.name}" is a house bot of the ladder.', Remedy.NAME_THE_BOT
                )
            if receipt.name in owners and name is None:
                raise Invalid(
                    f'the name "{receipt.name}" belongs to an author.', Remedy.NAME_THE_BOT
                )
        if name and receipt.name in owners:
            receipt.author = owners[receipt.name]
            receipt.hand_in = HandIn()
    _refuse_namesakes(receipts)
    for receipt in take_in(receipts, conditions, runner, registry, notice):
        if not receipt.author:
            _warn_of_new_source(receipt)
        yield receipt


def submitted_name(word: str, registry: Registry) -> str:
    known = registry.latest()
    if name_key(word) not in known:
        advice = suggest(word, known) if known else "Nothing has been submitted."
        raise NotFound(f'There is no submitted bot "{word}". {advice}')
    return name_key(word)


def _receipt(word: str, runner: Runner) -> Receipt:
    if word.startswith(SAMPLE):
        return Receipt(word, None, lambda: read_entry(sample(word)))
    path = path_of(word, Path())
    return Receipt(word, path, partial(read_entry, path, runner.private))


def _name(receipt: Receipt, name: str | None, entry: Entry) -> None:
    refuse_several_archives(entry.files)
    receipt.name = name_key(check_name(name or entry.name))
    receipt.plays = entry.plays
    if split_version(receipt.name)[1] or receipt.name.startswith(SAMPLE):
        raise Invalid(
            f'"{receipt.name}" would be read as a version or a sample.', Remedy.NAME_THE_BOT
        )


def _refuse_namesakes(receipts: Iterable[Receipt]) -> None:
    by_name = defaultdict[str, list[Receipt]](list)
    for receipt in receipts:
        if not receipt.problem:
            by_name[receipt.name].append(receipt)
    for name, namesakes in by_name.items():
        if len(namesakes) == 1:
            continue
        for receipt in namesakes:
            other = next(other for other in namesakes if other is not receipt)
            reason = f'{other.word} would be called "{name}" too.'
            receipt.problem = Invalid(reason, Remedy.NAME_EACH_BOT)


def _warn_of_new_source(receipt: Receipt) -> None:
    """Anyone's bot.yaml can claim any name, so a replacement from elsewhere may be another's."""
    before = receipt.before
    if not before or receipt.status != "accepted" or before.source == receipt.source:
        return
    name_of_file = default_name(receipt.path or sample(receipt.word))
    if before.source or name_key(name_of_file) != receipt.name:
        earlier = f"came from {before.source}" if before.source else "may be another author's"
        receipt.remarks.append(f"The source changed: {before.name}@{before.version} {earlier}.")
