"""Who sent what and when, by Gradescope's submission_metadata.yml."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import yaml

from arena.bots.archive_members import Member
from arena.bots.archives import read_members
from arena.errors import Invalid, printable
from arena.parsing.moments import read_moment
from arena.parsing.names import name_key
from arena.store.authors import Sender

METADATA = "submission_metadata.yml"
_DEEPEST = 50


class Submission(NamedTuple):
    senders: tuple[Sender, ...]
    sent: datetime | None


def submissions(file: Member) -> dict[str, Submission]:
    """By each submission's folder."""
    facts = defaultdict[str, defaultdict[str, dict[str, str]]](lambda: defaultdict(dict))
    times = dict[str, datetime]()
    try:
        for path, value in _values(read_members([file], "zip")[METADATA]):
            if len(path) == 4 and path[1] == "submitters" and value not in ("", "~", "null"):
                folder, _, person, key = path
                facts[folder][person][key] = name_key(printable(value)).strip()[:300]
            elif path[1:] == ["created_at"]:
                with suppress(Invalid):
                    times[path[0]] = read_moment(value, "a time").replace(microsecond=0)
    except yaml.YAMLError as error:
        raise Invalid(
            f"its {METADATA} cannot be read: {error!s:.200}. Download it again."
        ) from None
    return {
        folder: Submission(tuple(map(_sender, people.values())), times.get(folder))
        for folder, people in facts.items()
    }


def _sender(facts: dict[str, str]) -> Sender:
    keys = tuple(facts[key] for key in ("sid", "email") if key in facts)
    return Sender("gradescope", facts.get("name", ""), keys)


def _values(data: bytes) -> Iterator[tuple[list[str], str]]:
    """Each value under its keys. It is streamed, since it may hold every attempt's test output."""
    path: list[str | None] = []  # None where a mapping awaits its next key
    counts: list[int | None] = []  # of each open list's items; None for a mapping
    for event in yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            counts.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            path.append(None if counts[-1] is None else "0")
            if len(path) > _DEEPEST:
                raise yaml.YAMLError(f"it is nested more than {_DEEPEST} deep")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            del path[-1], counts[-1]
        elif not (path and isinstance(event, yaml.NodeEvent)):
            continue
        elif path[-1] is None:
            path[-1] = getattr(event, "value", "").removeprefix(":")  # Ruby's symbols
            continue
        elif isinstance(event, yaml.ScalarEvent):
            yield list(map(str, path)), event.value
        # A value has ended, so move on to the next item of its list, or key of its mapping.
        if not path:
            continue
        items = counts[-1]
        if items is None:
            path[-1] = None
        else:
            counts[-1] = items + 1
            path[-1] = str(items + 1)
