"""The manual's reference of the commands, made from click. `make docs` writes it."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import click

from arena.cli import _SECTIONS, arena

PAGE = "docs/reference/commands.md"
_TOP = """\
# Commands

This page is made from the commands themselves, and `arena COMMAND --help` adds examples.

A BOT is a `.py` file, a folder, a zip or a tar; a sample, such as `sample:greedy`; or a submitted
bot, such as `ada` or `ada@2`. [Exports](formats.md) has the exit statuses and the JSON.

These come before the command:
"""


def _help(command):
    """Each option's flags, with what it says."""
    context = click.Context(command)
    records = (
        one.get_help_record(context) for one in command.params if isinstance(one, click.Option)
    )
    return [(flags, " ".join(says.split())) for flags, says in filter(None, records)]


def _table(options):
    rows = [f"| `{flags}` | {says} |" for flags, says in (_escaped(one) for one in options)]
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows]) if rows else ""


def _escaped(cells):
    return [cell.replace("|", r"\|") for cell in cells]


@cache
def _shared():
    """Those that several commands have, in the same words. Of a flag's meanings, the commonest."""
    names = (name for section in _SECTIONS.values() for name in section)
    times = Counter(option for name in names for option in _help(arena.commands[name]))
    by_flag = {_flag(option): option for option, n in reversed(times.most_common()) if n > 1}
    return sorted(by_flag.values())


def _flag(option):
    return re.search(r"--[\w-]+", option[0])[0]


def _command(name):
    command = arena.commands[name]
    usage = " ".join(filter(None, command.collect_usage_pieces(click.Context(command))))
    prose = command.help.split("\b\n")[0]
    options = _help(command)
    shared = ", ".join(f"`{_flag(one)}`" for one in options if one in _shared())
    parts = [
        f"### `arena {name}{usage.removeprefix('[OPTIONS]')}`",
        prose.strip(),
        _table(one for one in options if one not in _shared()),
        shared and f"Shared: {shared}.",
    ]
    return "\n\n".join(filter(None, parts))


def page():
    parts = [_TOP.rstrip(), _table(_help(arena)), "These are shared by several:", _table(_shared())]
    for title, section in _SECTIONS.items():
        parts += [f"## {title}", *map(_command, section)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(PAGE).write_text(page(), encoding="utf-8")
