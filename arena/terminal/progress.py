"""Progress while matches are played: a live panel in a terminal, and a few plain lines without."""

import math
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import accumulate
from time import monotonic

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.text import Text

from arena.results.comparison import Evidence
from arena.results.progress import Progress
from arena.terminal.comparison import figures
from arena.terminal.console import grid
from arena.wording import duration, plural

_PLAIN_LINES = 4  # for an event, after the one that starts it
_PLAIN_EVERY = 30  # seconds between a comparison's lines
_LEADERS = 8


def follow_event(err: Console, steps: Iterator[Progress]) -> None:
    """`steps` gives one object again and again: before the first match, and after each."""
    progress = next(steps)
    if err.is_interactive:
        with Live(
            console=err,
            transient=True,
            refresh_per_second=3,
            get_renderable=lambda: _panel(progress, *err.size),
        ):
            for _ in steps:
                pass  # the panel redraws itself
        return
    # A line is printed at even steps through the event, and at the end of each stage.
    marks = {
        math.ceil(progress.planned * step / _PLAIN_LINES) for step in range(1, _PLAIN_LINES + 1)
    }
    marks.update(accumulate(outline.matches for outline in progress.stages[:-1]))
    left = plural(progress.planned - progress.played, "match")
    err.print(f"{progress.name}: {left} to play", soft_wrap=True)
    for _ in steps:
        if progress.played in marks:
            err.print(_facts(progress), soft_wrap=True)


def follow_matches(err: Console, played: Iterable[object], wanted: int) -> None:
    began = monotonic()
    due = began + (0 if err.is_interactive else _PLAIN_EVERY)
    with Live(console=err, transient=True) if err.is_interactive else nullcontext() as live:
        for count, _ in enumerate(played, 1):
            if monotonic() >= due and count < wanted:
                left = duration((monotonic() - began) * (wanted - count) / count)
                facts = f"{count:,}/{wanted:,} matches, {left} left"
                if live:
                    live.update(Group(ProgressBar(wanted, count, width=40), Text(f"\n{facts}")))
                else:
                    err.print(facts, soft_wrap=True)
                due = monotonic() + (0.5 if live else _PLAIN_EVERY)


def follow_comparison(err: Console, steps: Iterable[Evidence]) -> Evidence:
    """Show how a comparison stands as it goes, and give all of its evidence."""
    due = monotonic() + (0 if err.is_interactive else _PLAIN_EVERY)
    with Live(console=err, transient=True) if err.is_interactive else nullcontext() as live:
        for evidence in steps:
            if monotonic() >= due:
                lines = figures(evidence.result())
                if live:
                    live.update(Group(Spinner("dots", Text("Comparing")), *map(Text, lines)))
                else:
                    err.print("; ".join(" ".join(line.split()) for line in lines), soft_wrap=True)
                due = monotonic() + (0.5 if live else _PLAIN_EVERY)
    return evidence


def _facts(progress: Progress) -> str:
    played, planned = progress.played, progress.planned
    outline = progress.stages[progress.stage - 1]
    facts = [f"{played:,}/{planned:,} matches"]
    if len(progress.stages) > 1:
        facts.append(f"{outline.stage.name} ({progress.stage}/{len(progress.stages)})")
    facts.append(f"{outline.round_word} {progress.round}/{outline.rounds}")
    if rate := progress.rate:
        digits = 1 if rate >= 1 else 3
        facts.append(f"{rate:.{digits}f} a second")
        if played < planned:
            facts.append(f"{duration((planned - played) / rate)} left")
    return ", ".join([*facts, plural(progress.faults, "fault")])


def _panel(progress: Progress, width: int, height: int) -> RenderableType:
    room = max(0, min(_LEADERS, height - 9))
    rows = [
        (leader.name, f"{leader.share:.1%}", f"{leader.matches:,}", f"{leader.faults:,}")
        for leader in progress.leaders()[:room]
    ]
    heading = "<Leaders of this stage" if len(progress.stages) > 1 else "<Leaders"
    stalled = f"  {plural(progress.stalled, 'deal')} stalled" if progress.stalled else ""
    return Group(
        Text.assemble((progress.name, "bold"), (stalled, "dim")),
        ProgressBar(progress.planned, progress.played, width=min(width, 72)),
        Text(f"\n{_facts(progress)}\n"),
        grid((heading, "Rivals beaten", "Matches", "Faults"), rows) if rows else "",
    )
