"""What happened in a term: all that the rule is given.

The store refers to everything by id. Here a milestone and a bot go by the names that they had when
the facts were read, and a person or a team by their number.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from typing import Literal, NamedTuple

from msgspec import Struct

FINAL = "final"  # the one milestone of a server whose file lists none
Route = Literal["submit", "import", "upload", "going back"]


class Terms(Struct, frozen=True):
    """A deadline is the last second that is in time."""

    deadline: datetime | None = None
    late_until: datetime | None = None
    late_per_day: float = 0.0

    @property
    def zone(self) -> tzinfo:
        return (self.deadline and self.deadline.tzinfo) or UTC


class Milestone(Struct, frozen=True):
    id: int
    name: str
    is_served: bool = False  # whether a server's file lists it. If not, its terms are each run's
    terms: Terms = Terms()
    run: int | None = None  # the event that the server shows for it

    @property
    def deadline(self) -> datetime | None:
        return self.terms.deadline

    @property
    def title(self) -> str:
        return "the final" if self.name == FINAL else self.name


class HandIn(Struct, frozen=True, kw_only=True):
    number: int = 0  # one that was taken in later has a greater
    author: int | None = None  # None where the sender could not be told from another
    sender: int | None = None  # the person, if that is known
    milestone: str | None = None
    is_named: bool = False  # whether it named its milestone, or was only towards it
    route: Route = "submit"
    sent: str | None = None  # if that is known. Some sites give no zone
    received: str = ""
    late: bool = False  # by the site's word
    batch: str | None = None  # shared by those of one import, which come in no order
    is_old: bool = False  # it was imported before, and other code has come since
    bot: str | None = None  # these five only if it was accepted
    version: int | None = None
    hash: str | None = None
    is_gone: bool = False  # its code was deleted to make room
    is_withdrawn: bool = False  # its version alone was, by the organiser
    reason: str | None = None  # why it was refused
    is_unclear: bool = False  # it was refused since it could mean two things
    name: str = ""  # the sender's, only if no author could be given it
    prefix: str = ""  # with which the site named its files

    @property
    def is_accepted(self) -> bool:
        return self.version is not None

    @property
    def is_waiting(self) -> bool:
        """For its verdict."""
        return self.version is None and self.reason is None

    @property
    def is_upload(self) -> bool:
        """Whether its author made it on a server, and not the organiser for them."""
        return self.route in ("upload", "going back")

    def time(self, zone: tzinfo = UTC) -> datetime:
        """When it was sent, or else taken in. A time with no zone is read in this one."""
        moment = datetime.fromisoformat(self.sent or self.received)
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)


class Extension(Struct, frozen=True):
    milestone: str
    author: int
    until: datetime
    from_file: bool = False


class Disqualification(Struct, frozen=True):
    person: int
    milestone: str
    onward: bool  # whether it holds for every later milestone too
    why: str | None
    is_shown: bool  # whether the standings may give the reason


class Departure(Struct, frozen=True):
    """A person left a team, and that held for this milestone."""

    milestone: str | None  # None is for today
    team: int
    last_hand_in: int  # the highest number by then


class Facts(NamedTuple):
    milestones: Sequence[Milestone]  # the earliest first
    people: Mapping[int, str]  # each with their name
    teams: Mapping[str | None, Mapping[int, int]]  # by milestone and person. None is for today
    groups: Mapping[int, Sequence[int]]  # by person: those they handed in with, the oldest first
    departures: Mapping[int, Sequence[Departure]]  # by person
    hand_ins: Mapping[int | None, Sequence[HandIn]]  # by author, as they were taken in
    extensions: Sequence[Extension]
    disqualifications: Sequence[Disqualification]
    withdrawn: Collection[int]  # authors, whose bots the organiser withdrew

    @property
    def order(self) -> dict[str | None, int]:
        return {milestone.name: place for place, milestone in enumerate(self.milestones)}

    @property
    def served(self) -> list[Milestone]:
        return [milestone for milestone in self.milestones if milestone.is_served]

    def milestone(self, name: str) -> Milestone:
        """One that is not known yet has no facts."""
        return next((one for one in self.milestones if one.name == name), Milestone(0, name))

    def extensions_for(self, milestone: Milestone) -> list[Extension]:
        return [one for one in self.extensions if one.milestone == milestone.name]

    def teams_for(self, milestone: str | None) -> Mapping[int, int]:
        """By person. A milestone that is not known yet would have today's."""
        return self.teams[milestone] if milestone in self.teams else self.teams[None]


class Played(Struct, frozen=True):
    """An entrant of a run that stands for an author."""

    entrant: int
    bot: str
    author: int | None
    hash: str
    is_named: bool = False  # whether the event's file asked for this very version
    why_out: str | None = None  # if it is disqualified from this event alone; "" for no reason


class Run(NamedTuple):
    """One event of a milestone, or one that is about to be made."""

    terms: Terms = Terms()  # these two are its file's, and count only with no server
    extensions: Sequence[Extension] = ()
    played: Sequence[Played] = ()
    is_benchmark: bool = False
    last_hand_in: int | None = None  # when it was made
