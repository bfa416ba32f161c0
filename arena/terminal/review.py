"""A review of a bot: its progress, its advice and its habits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.text import Text

from arena.events.review import Reviewed
from arena.results.review import words
from arena.results.review.habits import Example
from arena.terminal.console import indented, wrapped
from arena.wording import place_in_match, plural
from swoop import Rank, Rules
from swoop.cards import spoken
from swoop.testing import position

_EXAMPLES = 2


class ReviewProgress:
    """A bar in a terminal; without one, a line as each part begins."""

    def __init__(self, err: Console) -> None:
        self._err = err
        self._begun = set[str]()
        self._bar = Progress("{task.description}", BarColumn(), MofNCompleteColumn(), "deals")
        self._task = self._bar.add_task("Starting", total=None)
        self.live = Live(self._bar, console=err, transient=True)

    def show(self, doing: str, done: int, deals: int) -> None:
        self._bar.update(self._task, description=doing, completed=done, total=deals)
        if doing not in self._begun and not self._err.is_interactive:
            self._err.print(f"{doing}: {plural(deals, 'deal')}.")
        self._begun.add(doing)

    def show_habits(self, found: Reviewed) -> None:
        """In short, while its advice is tried."""
        habits = [f"{one.loss:5.1f}  {one.says}" for one in found.review.habits]
        lines = [words.headline(found.review), *habits]
        if self._err.is_interactive:
            self.live.update(Group(*map(Text, lines), "", self._bar))
        elif found.candidates:
            self._err.print("\n".join(lines), soft_wrap=True)


@contextmanager
def showing_progress(err: Console) -> Iterator[ReviewProgress]:
    progress = ReviewProgress(err)
    with progress.live:
        yield progress


def show_review(out: Console, found: Reviewed) -> None:
    review = found.review
    for number, advice in enumerate(review.advice):
        wrapped(out, f"Or else: {advice.says}" if number else advice.says, style="bold")
        wrapped(out, words.what_it_gained(advice))
        if found.is_python and not number:
            out.print("Put these lines at the top of `choose`:\n")
            indented(out, advice.code)
        out.print()
    if not review.advice:
        wrapped(out, words.why_no_advice(found.tried), style="bold")
        out.print()

    wrapped(out, f"Where the points go. {words.headline(review)}", style="bold")
    wrapped(out, words.NOT_ADVICE if review.habits else words.NO_HABIT, style="dim")
    for habit in review.habits:
        out.print()
        wrapped(out, habit.says, style="bold")
        cost = f"{habit.loss:.1f} points a deal ({habit.low:.1f} to {habit.high:.1f})"
        wrapped(out, f"That costs {cost}, in {plural(habit.count, 'move')}.")
        for example in habit.examples[:_EXAMPLES]:
            wrapped(out, _in_words(example, found.rules), "  ")


def _in_words(example: Example, rules: Rules) -> str:
    view = position(example.position, rules)
    pile = f"the pile was {_cards(view.pile)}" if view.pile else "there was no pile"
    held = f"it held {_cards(view.hand)}"
    if view.me.face_up:
        held += f", with {_cards(view.me.face_up)} face up"
    played, better = words.move_in_words(example.played), words.move_in_words(example.better)
    return (
        f"In match {example.match}, {place_in_match(example.deal, example.move)}, {pile}, and "
        f"{held}. It chose to {played}. To {better} is better by about {example.loss:.0f}."
    )


def _cards(cards: Iterable[Rank]) -> str:
    return " ".join(map(spoken, cards)) or "nothing"
