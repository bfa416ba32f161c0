"""`arena backup`, `delete` and `erase`: back a home up, or take things out of it."""

import sys
from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import FILE, why_option
from arena.errors import Invalid, printable
from arena.terminal.console import console, wrapped
from arena.wording import plural, some

_yes_option = click.option("--yes", is_flag=True, help="Do not ask.")


@click.command()
@click.argument("file", metavar="FILE.zip", type=FILE)
def backup(file: Path) -> None:
    """
    Unzipped, it is a home. It holds the events' secrets and everyone's code, so keep it private.

    \b
    Example:
      arena backup term.zip
    """
    with open_arena() as arena:
        arena.back_up(file)
    click.echo(
        printable(f"Wrote {file}: {file.stat().st_size / 1e6:.1f} MB. Unzipped, it is a home.")
    )


@click.command()
@click.argument("event_name", metavar="EVENT")
@_yes_option
@why_option
def delete(event_name: str, yes: bool) -> None:
    """
    \b
    Example:
      arena delete rehearsal --yes
    """
    with open_arena() as arena:
        event = arena.event(event_name)
        _confirm(f"delete {event.name} with all its matches", yes)
        copies = event.delete()
    code = f"the code of {plural(copies, 'bot')} that nothing else needed"
    click.echo(printable(f"Deleted {event.name}, and {code}."))


@click.command()
@click.argument("author")
@_yes_option
@why_option
def erase(author: str, yes: bool) -> None:
    """
    AUTHOR is an id or a name. Their matches stay, under no name, so that nobody else's rating
    changes. Backups, exports and pages that were already written are not touched.

    \b
    Example:
      arena erase 20260417 --yes
    """
    with open_arena() as arena:
        person = arena.author(author)
        _confirm(f"erase {person.name} (id {person.id})", yes)
        erased = arena.erase(author)
    with_bots = f", with the code and logs of {some(erased.bots)}" if erased.bots else ""
    lines = [f"Erased {person.name}{with_bots}."]
    for name in erased.renamed.values():
        lines.append(f"Their team's bot stays, and is now called {name}.")
    if erased.house:
        lines.append(
            f"House bots with their code stay, under the same names: {some(erased.house)}. To "
            "remove those, stop the server, and `arena delete` ladder, challenges and any final."
        )
    elif erased.shared:
        lines.append("Code that is also another's stays.")
    for event, (before, after) in erased.digests.items():
        if before != after:
            lines.append(f"The digest of {event} has changed.\n  was {before}\n  now {after}")
    if erased.mentions:
        lines.append(f"Others' code still names them: {some(list(map(str, erased.mentions)))}.")
    for line in lines:
        wrapped(console(), printable(line))


def _confirm(deed: str, yes: bool) -> None:
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty()):
        raise Invalid(f"This would {deed}, for good. To go ahead, add --yes.")
    click.confirm(printable(f"This will {deed}, for good. Go ahead?"), abort=True, err=True)
