"""A Python bot, given by its path, in an author's own process."""

import os
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from swoop.bot import Bot, ask, give_values, observes, seat_bot
from swoop.events import Event
from swoop.loading import load_bot
from swoop.moves import Move
from swoop.params import MANIFESTS, params_in, read_values, split_values, values_of
from swoop.surroundings import Surroundings
from swoop.view import View


def maker_at(word: str) -> Callable[[], Bot]:
    """`word` is a folder or a .py file, and may end in values, as `ada,trust=2` does."""
    plain, texts = (word, []) if os.path.exists(word) else split_values(word)
    path = Path(plain).expanduser().resolve()
    file = path / "bot.py" if path.is_dir() else path
    if not (file.is_file() and file.suffix == ".py"):
        raise ValueError(
            f"{plain!r} is neither a .py file nor a folder with bot.py. Give one of those, or a "
            'name such as "sample:greedy". For other languages, use `arena compare`'
        )
    beside = [*file.parent.glob("*.py"), *(file.with_name(name) for name in MANIFESTS)]
    edited = max(other.stat().st_mtime_ns for other in beside if other.exists())
    return _loaded(file, tuple(texts), edited)


@lru_cache(maxsize=16)
def _loaded(file: Path, texts: tuple[tuple[str, str], ...], edited: int) -> Callable[[], Bot]:
    """It is loaded again once it has been edited."""
    params = params_in(file.parent)
    values = values_of(params) | read_values(params, texts)
    surroundings = Surroundings(file.parent)
    with surroundings.entered():
        kind = load_bot(str(file.parent), file.name)
    give_values(kind, values)
    return partial(_Guest, kind, surroundings)


class _Guest(Bot):
    """It plays as the author's bot does, among that bot's own modules and files."""

    def __init__(self, kind: type[Bot], surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        with surroundings.entered():
            self._bot = seat_bot(kind, self.seat, self.players, self.rules, self.rng)

    def choose(self, view: View) -> Move:
        with self._surroundings.entered():
            return ask(self._bot, view)

    def observe(self, event: Event) -> None:
        if observes(self._bot):
            with self._surroundings.entered():
                self._bot.observe(event)


give_values(_Guest, {})
