"""Commands that show single matches, and the one that publishes an event."""

import re
from pathlib import Path

import click

from arena.cli.options import (
    FILE,
    event_argument,
    event_option,
    format_option,
    match_argument,
    notice,
    open_arena,
)
from arena.errors import Invalid, printable
from arena.wording import plural


@click.command()
@event_option
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="With this bot. May be repeated.")
@click.option("--winner", metavar="BOT", help="Won by this bot.")
@click.option("--round", "in_round", type=click.IntRange(1), metavar="N", help="Of this round.")
@click.option("--table", type=click.IntRange(1), metavar="N", help="Of this table.")
@click.option("--stage", metavar="STAGE", help="Of this stage: its name, or its number.")
@click.option("--faults", is_flag=True, help="With a fault; with --bot, by one of those bots.")
@click.option("--stalled", is_flag=True, help="With a stalled deal.")
@format_option
def matches(
    event_name: str | None,
    bots: tuple[str, ...],
    winner: str | None,
    in_round: int | None,
    table: int | None,
    stage: str | None,
    faults: bool,
    stalled: bool,
    form: str,
) -> None:
    """List an event's matches, or those that pass every filter.

    \b
    Example:
      arena matches --bot ada --faults
    """
    from arena.results.matches import MatchFilter
    from arena.terminal.matches import print_matches

    wanted = MatchFilter(
        bots=bots,
        winner=winner,
        round=in_round,
        table=table,
        stage=stage,
        faults=faults,
        stalled=stalled,
    )
    with open_arena() as arena:
        event = arena.event(event_name)
        if not print_matches(event.matches(wanted), form, event.settings.is_staged):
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
    from arena.terminal.console import console
    from arena.terminal.replay import show_replay

    with open_arena() as arena:
        event = arena.event(event_name)
        record, viewer, logs = event.replay(number, seat)
    show_replay(
        console(),
        f"{event.name}, match {number}",
        record,
        viewer,
        logs,
        not event.settings.kind.is_kept,
    )


@click.command()
@event_argument
@click.option("--events", "chosen", metavar="A,B", help="Publish these events under one index.")
@click.option("--all", "everything", is_flag=True, help="Publish every event under one index.")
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
    event_name: str | None,
    chosen: str | None,
    everything: bool,
    out: Path,
    replays: str | None,
    anonymise: bool,
    key: Path | None,
) -> None:
    """Write an event's web site, with replays.

    It is static, loads nothing from elsewhere, and opens from disk. It overwrites only the files
    that it wrote before.

    \b
    Example:
      arena site autumn-cup --out public
    """
    from arena.site.key_file import read_term_key
    from arena.site.publish import key_path, publish, publish_term

    if key and not anonymise:
        raise Invalid("--key goes with --anonymise. Add that, or leave --key out.")
    if (event_name is not None) + (chosen is not None) + everything > 1:
        raise Invalid("Name one event, or use --events, or use --all.")
    spans = None if replays is None else _spans(replays)
    with open_arena() as arena:
        if everything or chosen is not None:
            key = key_path(out, key) if anonymise else None
            aliases, events = arena.term(chosen, read_term_key(key) if key else None, spans)
            done = publish_term(events, aliases, out, key, arena.home)
        else:
            done = publish(
                arena.event(event_name).publication(anonymise, spans), out, key, arena.home
            )
    included = f"{plural(done.replays, 'replay')} of {done.matches:,}"
    click.echo(printable(f"Wrote {out / 'index.html'}, with {included}: {done.size / 1e6:.1f} MB."))
    if done.key:
        click.echo(printable(f"The real names are in {done.key}. Keep it private."))
    if done.named:
        click.echo(printable(f"Left named, as baselines: {', '.join(done.named)}."))


def _spans(text: str) -> list[range]:
    from arena.results.publication import EVERY_MATCH

    if text.lower() in ("all", "none"):
        return [EVERY_MATCH] if text.lower() == "all" else []
    spans = []
    for part in text.replace(",", " ").split() or [text]:
        if not (found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            raise Invalid(f'--replays takes all, none, or numbers such as 3,17-20; not "{part}".')
        low, high = sorted((int(found[1]), int(found[2] or found[1])))
        spans.append(range(low, high + 1))
    return spans
