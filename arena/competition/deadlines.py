"""When each milestone is due for each author. It does no I/O."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.errors import NotFound, suggest
from arena.events.spec import Milestone
from arena.parsing.names import person_key
from arena.store.authors import Author


class Due(NamedTuple):
    """One milestone, for one author."""

    milestone: Milestone
    deadline: datetime | None

    @property
    def is_extended(self) -> bool:
        return self.deadline != self.milestone.deadline

    @property
    def last_chance(self) -> datetime | None:
        """Until then they may hand in for it by asking."""
        return max(filter(None, [self.deadline, self.milestone.late_until]), default=None)

    def has_passed(self, now: float) -> bool:
        return self.deadline is not None and now > self.deadline.timestamp()

    def is_closed(self, now: float) -> bool:
        return self.last_chance is not None and now > self.last_chance.timestamp()


class Deadlines:
    def __init__(
        self, milestones: Sequence[Milestone], extensions: Mapping[str, Mapping[int, datetime]]
    ) -> None:
        """`extensions` is by milestone, and then by author."""
        self.milestones = milestones
        self._extensions = extensions

    def named(self, word: str) -> Milestone:
        for milestone in self.milestones:
            if person_key(milestone.name) == person_key(word):
                return milestone
        advice = suggest(word, [milestone.name for milestone in self.milestones])
        raise NotFound(f'There is no milestone "{word}". {advice}')

    def due(self, milestone: Milestone, author: Author | None) -> Due:
        """A member's extension is their team's too."""
        given = self.extensions(milestone)
        numbers = (author.number, *author.members) if author else ()
        moments = filter(None, [milestone.deadline, *map(given.get, numbers)])
        latest = max(moments) if milestone.deadline else None
        return Due(milestone, latest)

    def of(self, author: Author | None) -> list[Due]:
        return [self.due(milestone, author) for milestone in self.milestones]

    def next_due(self, author: Author | None, now: float) -> Due | None:
        """What an upload of theirs is towards. None once uploads are closed."""
        return next((due for due in self.of(author) if not due.has_passed(now)), None)

    def open_late(self, author: Author | None, now: float) -> list[Due]:
        return [due for due in self.of(author) if due.has_passed(now) and not due.is_closed(now)]

    def extensions(self, milestone: Milestone) -> Mapping[int, datetime]:
        return self._extensions.get(milestone.name, {})

    def open_until(self, milestone: Milestone, now: float) -> datetime | None:
        """The last moment at which anyone may hand in for it, if that is still to come."""
        moments = [milestone.deadline, milestone.late_until, *self.extensions(milestone).values()]
        return max((one for one in moments if one and one.timestamp() >= now), default=None)
