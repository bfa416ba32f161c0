"""Commands that show single matches, and the one that publishes an event."""

import os
import re
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import (
    FILE,
    entrant_named,
    event_argument,
    event_option,
    home,
    match_argument,
    notice,
    open_event,
)
from arena.errors import BadInput, printable

if TYPE_CHECKING:
    from arena.records import Record, Summary
    from arena.store.events import Event


@click.command()
@event_option
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="With this bot. May be repeated.")
@click.option("--winner", metavar="BOT", help="Won by this bot.")
@click.option("--round", "in_round", type=click.IntRange(1), metavar="N", help="Of this round.")
@click.option("--table", type=click.IntRange(1), metavar="N", help="Of this table.")
@click.option("--faults", is_flag=True, help="With a fault; with --bot, by one of those bots.")
@click.option("--stalled", is_flag=True, help="With a stalled deal.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def matches(
    event_name: str | None,
    bots: tuple[str, ...],
    winner: str | None,
    in_round: int | None,
    table: int | None,
    faults: bool,
    stalled: bool,
    form: str,
) -> None:
    """List an event's matches, or those that pass every filter.

    \b
    Example:
      arena matches --bot ada --faults
    """
    from arena.report.scoresheet import print_matches

    event = open_event(event_name)
    names = {entrant_named(event, word).name for word in bots}
    first = winner and entrant_named(event, winner).name

    def passes(match: "Summary") -> bool:
        seats = match.seats
        return (
            names <= {seat.name for seat in seats}
            and (not first or any(seat.name == first and seat.place == 1 for seat in seats))
            and in_round in (None, match.round)
            and table in (None, match.table)
            and (not faults or any(s.faults for s in seats if s.name in names or not names))
            and (not stalled or match.stalled > 0)
        )

    if not print_matches(filter(passes, event.summaries()), form):
        notice(f"No match of {event.name} fits.")


@click.command()
@match_argument
@event_option
@click.option("--seat", metavar="SEAT", help="Show only what this seat knew: from 0, or its bot.")
def replay(number: int, event_name: str | None, seat: str | None) -> None:
    """Step through a match.

    The arrow keys go by move and by deal. Piped, it prints a transcript.

    \b
    Example:
      arena replay 17 --seat ada
    """
    from arena.report.narration import transcript
    from arena.report.replayer import Replayer
    from arena.report.scoresheet import show_scoresheet
    from arena.report.terminal import console

    event, out = open_event(event_name), console()
    record, title = event.record(number), f"{event.name}, match {number}"
    viewer = None if seat is None else _seat(event, record, seat)
    if not (out.is_interactive and sys.stdout.isatty() and sys.stdin.isatty()) or os.name == "nt":
        out.print(title + "\n", style="bold")
        for line in transcript(record, viewer):
            out.print(line, soft_wrap=True)
        show_scoresheet(out, record)
        return

    from arena.cli.keyboard import key_presses

    replayer = Replayer(title, record, viewer)
    with out.screen() as screen, closing(key_presses()) as presses:
        for keys in presses:
            if "q" in keys:
                return
            for key in keys:
                replayer.press(key)
            screen.update(replayer.screen(*out.size))


def _seat(event: "Event", record: "Record", word: str) -> int:
    names = [seat.name for seat in record.seats]
    if word in map(str, range(len(names))):
        return int(word)
    if (word in names or not word.isdigit()) and entrant_named(event, word).name in names:
        return names.index(entrant_named(event, word).name)
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(names))
    raise BadInput(f'Match {record.match} has no seat "{word}". Its seats are {seats}.')


@click.command()
@event_argument
@click.option("--out", type=FILE, required=True, metavar="DIR", help="The site's folder.")
@click.option(
    "--replays",
    metavar="WHICH",
    help="all, none, or numbers such as 3,17-20.  [default: a selection of up to 200]",
)
@click.option("--anonymise", "--anonymize", is_flag=True, help="Replace the bots' names.")
@click.option(
    "--key", type=FILE, metavar="FILE", help="Where the real names go.  [default: DIR-key.csv]"
)
def site(
    event_name: str | None, out: Path, replays: str | None, anonymise: bool, key: Path | None
) -> None:
    """Write an event's web site, with replays.

    It is static, loads nothing from elsewhere, and opens from disk. It overwrites only the files
    that it wrote before.

    \b
    Example:
      arena site autumn-cup --out public
    """
    from arena.report.site.aliases import make_aliases, write_key
    from arena.report.site.folder import publish
    from arena.report.site.pages import site_files
    from arena.report.terminal import counted

    event, folder = open_event(event_name), out.resolve()
    if home().resolve().is_relative_to(folder):
        raise BadInput(f"{out} holds the arena's home, with its secrets. Choose another --out.")
    if key and not anonymise:
        raise BadInput("--key goes with --anonymise. Add that, or leave --key out.")
    chosen = None if replays is None else _numbers(event, replays)
    aliases = make_aliases(event) if anonymise else {}
    if anonymise:
        key = key or folder.with_name(f"{folder.name}-key.csv")
        if key.resolve().is_relative_to(folder):
            raise BadInput(f"{key} would be published with the site. Choose a --key outside {out}.")
        write_key(key, event, aliases)
    sizes = publish(out, site_files(event, aliases, chosen))
    included = counted(sum(name.startswith("replays/") for name in sizes), "replay")
    size = f"{sum(sizes.values()) / 1e6:.1f} MB"
    click.echo(
        printable(f"Wrote {out / 'index.html'}, with {included} of {event.played():,}: {size}.")
    )
    if key:
        click.echo(printable(f"The real names are in {key}. Keep it private."))


def _numbers(event: "Event", text: str) -> list[int]:
    played = list(event.numbers())
    if text.lower() in ("all", "none"):
        return played if text.lower() == "all" else []
    chosen = set[int]()
    for part in text.replace(",", " ").split() or [text]:
        if not (found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            raise BadInput(f'--replays takes all, none, or numbers such as 3,17-20; not "{part}".')
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
        chosen.update([event.summary(low).match], (n for n in played if low <= n <= high))
    return sorted(chosen)
