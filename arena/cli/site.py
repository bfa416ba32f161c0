"""`arena site`: publish an event, or a term's events."""

import re
from pathlib import Path

import click

from arena.cli.application import open_arena
from arena.cli.options import FILE, event_argument, real_names_option
from arena.errors import Invalid, printable
from arena.results.publication import EVERY_MATCH
from arena.wording import plural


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
@real_names_option
def site(
    event_name: str | None,
    chosen: str | None,
    everything: bool,
    out: Path,
    replays: str | None,
    anonymise: bool,
    key: Path | None,
    real_names: bool,
) -> None:
    """
    It is static, loads nothing from elsewhere, and opens from disk. It overwrites only the files
    that it wrote before.

    \b
    Example:
      arena site autumn-cup --out public
    """
    if key and not anonymise:
        raise Invalid("--key goes with --anonymise. Add that, or leave --key out.")
    if anonymise and real_names:
        raise Invalid("Give --anonymise or --real-names, and not both.")
    if [event_name is not None, chosen is not None, everything].count(True) > 1:
        raise Invalid("Name one event, or use --events, or use --all.")
    spans = None if replays is None else _spans(replays)
    with open_arena() as arena:
        if everything or chosen is not None:
            published = arena.write_term_site(chosen, out, spans, anonymise, key, real_names)
        else:
            published = arena.event(event_name).write_site(out, spans, anonymise, key, real_names)
    included = f"{plural(published.replays, 'replay')} of {published.matches:,}"
    click.echo(
        printable(f"Wrote {out / 'index.html'}, with {included}: {published.size / 1e6:.1f} MB.")
    )
    if published.key:
        click.echo(printable(f"The real names are in {published.key}. Keep it private."))
    if published.named:
        click.echo(printable(f"Left named, as baselines: {', '.join(published.named)}."))


def _spans(text: str) -> list[range]:
    """The matches that --replays names."""
    if text.lower() == "all":
        return [EVERY_MATCH]
    if text.lower() == "none":
        return []
    spans = []
    for part in text.replace(",", " ").split() or [text]:
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not ends:
            raise Invalid(f'--replays takes all, none, or numbers such as 3,17-20; not "{part}".')
        low, high = sorted((int(ends[1]), int(ends[2] or ends[1])))
        spans.append(range(low, high + 1))
    return spans
