"""The formats: each is one file, and one name in this list. Nothing else tests a format's name."""

from arena.errors import Invalid, suggest
from arena.events.formats.benchmark import Benchmark
from arena.events.formats.format import Format
from arena.events.formats.gauntlet import Gauntlet
from arena.events.formats.knockout import Knockout
from arena.events.formats.round_robin import RoundRobin
from arena.events.formats.swiss import Swiss

FORMATS: dict[str, type[Format]] = {
    form.name: form for form in (RoundRobin, Swiss, Gauntlet, Knockout, Benchmark)
}
PLAYING_ON = Swiss  # the format of an extension


def format_named(name: str) -> type[Format]:
    if name not in FORMATS:
        raise Invalid(f'there is no format "{name}". {suggest(name, FORMATS)}')
    return FORMATS[name]
