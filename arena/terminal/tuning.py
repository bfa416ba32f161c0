"""A tuning, as it goes and once it has ended."""

from collections.abc import Iterator
from contextlib import nullcontext
from time import monotonic

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from arena.results.tuning import Tuned, Tuning
from arena.terminal.comparison import margin_line
from arena.terminal.console import grid, wrapped
from arena.wording import duration, plural, some
from swoop.params import Param, write_number

_PLAIN_EVERY = 30  # seconds between lines, where there is no panel
_NEAR_END = 0.1  # of a range


def follow_tuning(err: Console, tuning: Tuning, steps: Iterator[Tuning]) -> None:
    began = monotonic()
    due = began + (0 if err.is_interactive else _PLAIN_EVERY)
    with Live(console=err, transient=True) if err.is_interactive else nullcontext() as live:
        for _ in steps:
            if monotonic() >= due:
                facts = _facts(tuning, monotonic() - began)
                if live:
                    live.update(_panel(err, tuning, facts))
                else:
                    err.print(facts, soft_wrap=True)
                due = monotonic() + (0.5 if live else _PLAIN_EVERY)


def _facts(tuning: Tuning, seconds: float) -> str:
    if tuning.evidence:
        played = plural(len(tuning.evidence.summaries), "match")
        return f"Comparing on fresh deals: {tuning.evidence.estimate.mean:+.2f} after {played}"
    left = duration(seconds * (tuning.planned - tuning.played) / tuning.played)
    faulty = f", {tuning.faulty_tries:,} with faults" if tuning.faulty_tries else ""
    return (
        f"{tuning.played:,}/{tuning.planned:,} matches, {tuning.tries:,} tries{faulty}, {left} left"
    )


def _panel(err: Console, tuning: Tuning, facts: str) -> RenderableType:
    bar = ProgressBar(tuning.planned, tuning.played, width=min(err.width, 72))
    return Group(bar, Text(f"\n{facts}\n"), _table(err, tuning, [], max(1, err.height - 7)))


def _table(
    out: Console, tuning: Tuning, idle: list[str], most: int | None = None
) -> RenderableType:
    """A path runs from left to right, and is as high as it was in the parameter's range."""
    search = tuning.search
    answer = search.answer()
    blocks = "_.-~^" if out.options.ascii_only else "▁▂▃▄▅▆▇█"
    paths = search.paths(max(8, min(32, out.width - 55 - max(map(len, answer)))))
    rows = [
        (
            name,
            f" {param.min:g} to {param.max:g}",
            f" {write_number(param.value)}",
            f" {write_number(answer[name])}",
            Text(
                " " + "".join(blocks[round(at * (len(blocks) - 1))] for at in paths[name]), "cyan"
            ),
            "no difference seen" if name in idle else "",
        )
        for name, param in search.params.items()
    ]
    return grid(("<Parameter", "Range", "Start", "Tuned", "< Path", "<"), rows[:most])


def show_tuning(out: Console, tuning: Tuning, tuned: Tuned) -> None:
    out.print(_table(out, tuning, tuned.no_difference))
    out.print()
    if tuned.no_difference:
        note = "Where no difference was seen, the value may be chance. More matches may show one."
        wrapped(out, note, style="dim")
    params = tuning.search.params
    effective = [name for name in params if name not in tuned.no_difference]
    if cramped := [name for name in effective if _is_at_an_end(tuned.params[name], params[name])]:
        wrapped(
            out, f"At an end of its range, which you could widen: {some(cramped)}.", style="dim"
        )
    wrapped(out, _headline(tuned), style="bold")
    played = f"Played  {plural(tuned.matches, 'match')} of tries"
    if tuning.evidence and tuned.margin is not None:
        out.print(margin_line(tuned.margin, tuned.margin_low, tuned.margin_high))
        played += f", and {len(tuning.evidence.summaries):,} on fresh deals"
    out.print(played)


def _is_at_an_end(value: float, param: Param) -> bool:
    return min(value - param.min, param.max - value) < _NEAR_END * (param.max - param.min)


def _headline(tuned: Tuned) -> str:
    if tuned.margin is None:
        return "These values have not been compared with the start."
    return {
        "better": "The tuned values are better than the start.",
        "worse": "The tuned values are worse than the start.",
        "same": "No difference that matters between the tuned values and the start.",
        "undecided": "The tuned values are not measurably better than the start.",
    }[tuned.verdict]
