"""Results as a JSON object on each line: psyleague's games, or the arena's own export."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from arena.errors import Invalid
from arena.parsing.names import check_name, name_key
from arena.parsing.result_shapes import MAX_AT_TABLE, MAX_BOTS
from arena.parsing.text import Text
from arena.records import Finish

_FORM = 'Each line is one match, such as {"players": ["ann", "bob"], "ranks": [0, 1]}.'


class _Line(msgspec.Struct):
    """In both, the lower number is the better."""

    players: tuple[str, ...] = ()
    ranks: tuple[float, ...] = ()
    seats: tuple[str, ...] = ()
    places: tuple[float, ...] = ()
    event: str = ""
    table: int | None = None


def is_json(text: Text) -> bool:
    start = "".join(text.lines().read(100).split())
    return start.startswith(('{"', '[{"'))


def read_json_results(path: Path, text: Text) -> Iterator[Finish]:
    """The matches of one table come together."""
    tables = defaultdict[object, list[tuple[tuple[str, ...], tuple[float, ...]]]](list)
    names = dict[str, str]()  # each as it was first spelt, by its key
    for number, written in enumerate(text.lines(), 1):
        if not written.strip():
            continue
        try:
            line = msgspec.json.decode(written.lstrip("\ufeff"), type=_Line)
            bots, places = _bots_and_places(line, names)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Invalid(f"{path}, line {number}: {error}. {_FORM}") from None
        except Invalid as error:
            raise Invalid(f"{path}, line {number}: {error}") from None
        tables[number if line.table is None else (line.event, line.table)].append((bots, places))
    if any(len({bot for bots, _ in one for bot in bots}) > MAX_AT_TABLE for one in tables.values()):
        raise Invalid(f"{path}: a table has more than the limit of {MAX_AT_TABLE} bots.")
    return (Finish(at, *match) for at, matches in enumerate(tables.values()) for match in matches)


def _bots_and_places(
    line: _Line, names: dict[str, str]
) -> tuple[tuple[str, ...], tuple[float, ...]]:
    written, places = (line.players, line.ranks) if line.players else (line.seats, line.places)
    if len(written) < 2 or len(places) != len(written):
        raise Invalid(f"it needs two players or more, and a rank for each. {_FORM}")
    for name in written:
        if name_key(name) not in names:
            names[name_key(name)] = check_name(name)
    bots = tuple(names[name_key(name)] for name in written)
    if len(set(bots)) < len(bots):
        raise Invalid("a bot plays against itself.")
    if len(names) > MAX_BOTS:
        raise Invalid(f"the limit is {MAX_BOTS:,} bots.")
    return bots, places
