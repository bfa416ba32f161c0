"""A review of a bot's habits, and its progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from arena.results.review.habits import Review
from arena.results.review.words import NO_HABIT, YARDSTICK, as_code, headline
from arena.terminal.console import wrapped
from arena.wording import plural
from swoop import Rules


@contextmanager
def showing_progress(err: Console) -> Iterator[Callable[[str, int, int], None]]:
    """A bar in a terminal; without one, a line as each part begins."""
    begun = set[str]()
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), "deals")
    with Progress(*columns, console=err, transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def show(doing: str, done: int, deals: int) -> None:
            bar.update(task, description=doing, completed=done, total=deals)
            if doing not in begun and not err.is_interactive:
                err.print(f"{doing} {plural(deals, 'deal')}.")
            begun.add(doing)

        yield show


def show_review(out: Console, review: Review, rules: Rules) -> None:
    wrapped(out, headline(review), style="bold")
    for number, habit in enumerate(review.habits, 1):
        out.print()
        wrapped(out, f"{number}. {habit.says}", style="bold")
        cost = f"{habit.loss:.1f} points a deal ({habit.low:.1f} to {habit.high:.1f})"
        out.print(f"   That costs {cost}, in {plural(habit.count, 'move')}.", soft_wrap=True)
        for one in habit.examples[:2]:
            out.print(f"   {as_code(one.position, rules)}", soft_wrap=True)
            out.print(f"     played {one.played}; {one.better} is better by about {one.loss:.0f}")
    out.print()
    if not review.habits:
        wrapped(out, NO_HABIT)
    wrapped(out, YARDSTICK, style="dim")
    if review.habits:
        wrapped(out, "In a test, `position` comes from swoop.testing.", style="dim")
