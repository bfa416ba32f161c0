"""The manual's reference of the commands, made from click. `make docs` writes it."""

from pathlib import Path

import click

from arena.cli import _SECTIONS, arena

PAGE = "docs/reference/commands.md"
_TOP = """\
# Commands

This page is made from the commands themselves, and `arena COMMAND --help` says the same.

A BOT is a `.py` file, a folder, a zip or a tar; a sample, such as `sample:greedy`; or a submitted
bot, such as `ada` or `ada@2`. [Exports](formats.md) has the exit statuses and the JSON.

These come before the command:
"""


def _options(command):
    context = click.Context(command)
    records = (
        one.get_help_record(context) for one in command.params if isinstance(one, click.Option)
    )
    rows = []
    for flags, says in filter(None, records):
        cells = [cell.replace("|", r"\|") for cell in (f"`{flags}`", " ".join(says.split()))]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows]) if rows else ""


def _command(name):
    command = arena.commands[name]
    usage = " ".join(filter(None, command.collect_usage_pieces(click.Context(command))))
    prose, *examples = command.help.split("\b\n")
    shown = "\n".join(example.strip("\n") for example in examples)
    parts = [f"### `arena {name}`", f"`arena {name} {usage}`", prose.strip(), _options(command)]
    return "\n\n".join([*filter(None, parts), f"```text\n{shown}\n```"])


def page():
    parts = [_TOP.rstrip(), _options(arena)]
    for title, section in _SECTIONS.items():
        parts += [f"## {title}", *map(_command, section)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(PAGE).write_text(page(), encoding="utf-8")
