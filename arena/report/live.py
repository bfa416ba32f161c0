"""Progress while matches are played: a live panel in a terminal, and a few plain lines without."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from time import monotonic

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.text import Text

from arena.records import Record, Summary, share_beaten
from arena.report.terminal import counted, duration, grid
from arena.report.verdict import Finding, figures
from arena.store.events import Event

_PLAIN_LINES = 4  # for an event, after the one that starts it
_PLAIN_EVERY = 30  # seconds between a comparison's lines
_LEADERS = 8


class _Progress:
    """Running sums only, so that following an event costs no more as it grows."""

    def __init__(self, event: Event) -> None:
        self._event, self._out = event, event.disqualified()
        self._names = [one.name for one in event.entrants() if one.name not in self._out]
        self._matches, self._faults = Counter[str](), Counter[str]()
        self._score = dict.fromkeys(self._names, 0.0)
        self.played = self._all_faults = self._stalled = 0
        self._round = 1
        for summary in event.summaries():
            self.add(summary)
        self._before, self._began = self.played, monotonic()

    def add(self, summary: Summary) -> None:
        self.played += 1
        self._round = max(self._round, summary.round)
        self._stalled += summary.stalled
        seats = summary.without(self._out).seats if self._out else summary.seats
        for seat in seats if len(seats) > 1 else ():
            self._score[seat.name] += share_beaten(seat.place, [one.place for one in seats])
            self._matches[seat.name] += 1
            self._faults[seat.name] += seat.faults
            self._all_faults += seat.faults

    def facts(self) -> list[str]:
        settings, planned = self._event.settings, self._event.planned
        unit = "round" if settings.format == "swiss" else "cycle"
        facts = [f"{self.played:,}/{planned:,} matches", f"{unit} {self._round}/{settings.rounds}"]
        if rate := (self.played - self._before) / max(1e-9, monotonic() - self._began):
            facts.append(f"{rate:.{1 if rate >= 1 else 3}f} a second")
            if self.played < planned:
                facts.append(f"{duration((planned - self.played) / rate)} left")
        return [*facts, counted(self._all_faults, "fault")]

    def panel(self, width: int, height: int) -> RenderableType:
        played = [name for name in self._names if self._matches[name]]
        share = {name: self._score[name] / self._matches[name] for name in played}
        leaders = sorted(played, key=lambda name: -share[name])[: max(0, min(_LEADERS, height - 9))]
        rows = [
            (name, f"{share[name]:.1%}", f"{self._matches[name]:,}", f"{self._faults[name]:,}")
            for name in leaders
        ]
        stalled = f"{counted(self._stalled, 'deal')} stalled"
        return Group(
            Text.assemble(
                (self._event.name, "bold"), (f"  {stalled}" * bool(self._stalled), "dim")
            ),
            ProgressBar(self._event.planned, self.played, width=min(width, 72)),
            Text("\n" + ", ".join(self.facts()) + "\n"),
            grid(("<Leaders", "Rivals beaten", "Matches", "Faults"), rows) if rows else "",
        )


def follow(err: Console, event: Event, records: Iterable[Record]) -> None:
    """Show the progress of an event as its records come."""
    progress = _Progress(event)
    if err.is_interactive:
        with Live(
            console=err,
            transient=True,
            refresh_per_second=3,
            get_renderable=lambda: progress.panel(*err.size),
        ):
            for record in records:
                progress.add(record.summary())
        return
    marks = {-(-event.planned * line // _PLAIN_LINES) for line in range(1, _PLAIN_LINES + 1)}
    left = counted(event.planned - progress.played, "match")
    err.print(f"{event.name}: {left} to play", soft_wrap=True)
    for record in records:
        progress.add(record.summary())
        if progress.played in marks:
            err.print(", ".join(progress.facts()), soft_wrap=True)


def follow_comparison(err: Console, steps: Iterable[None], found: Callable[[], Finding]) -> None:
    """Show how a comparison stands as it goes."""
    due = monotonic() + (0 if err.is_interactive else _PLAIN_EVERY)
    with Live(console=err, transient=True) if err.is_interactive else nullcontext() as live:
        for _ in steps:
            if monotonic() >= due:
                lines = figures(found())
                if live:
                    live.update(Group(Spinner("dots", Text("Comparing")), *map(Text, lines)))
                else:
                    err.print("; ".join(" ".join(line.split()) for line in lines), soft_wrap=True)
                due = monotonic() + (0.5 if live else _PLAIN_EVERY)
