"""What an organiser asks for: an event, before its bots are read or its defaults settled."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from arena.bots.samples import bundled
from arena.counting.facts import FINAL
from arena.errors import ArenaError, Invalid
from arena.records import Conditions, Entrant, Environment
from swoop import Rules
from swoop.messages import Limits


@dataclass(frozen=True)
class BotSpec:
    word: str  # a path, a sample or a submitted name
    name: str | None = None
    line: int | None = None
    entrant: Entrant | None = None  # in place of the word: one whose code the home holds
    is_baseline: bool = False  # as `ranked: false` makes it
    marks: float | None = None
    values: tuple[tuple[str, str], ...] = ()  # of its parameters, as they were typed
    is_filler: bool = False  # a sample that a server added, which is not ranked either


@dataclass(frozen=True)
class ClassSpec:
    """What counts for a milestone, or each latest version of a section, or both."""

    milestone: str | None
    section: str | None
    line: int | None = None


@dataclass(frozen=True)
class ExtensionSpec:
    author: str
    deadline: datetime
    line: int | None = None


@dataclass(frozen=True)
class TopSpec:
    """The best of an earlier event, in the versions that played there."""

    top: int
    of: str
    line: int | None = None


Wanted = BotSpec | ClassSpec | TopSpec


@dataclass(frozen=True, kw_only=True)
class StageSpec:
    name: str | None = None
    format: str = "round-robin"
    table_size: int | None = None
    rounds: int | None = None  # or cycles
    challenger: str | None = None
    keep: int | None = None
    carry: bool = True
    lines: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class MilestoneSpec:
    name: str
    deadline: datetime | None  # only a server's one final may have none
    late_until: datetime | None = None
    event: str | None = None  # a file, relative to the server's
    was: str | None = None  # the name that it had


@dataclass(frozen=True)
class SignOnSpec:
    """An OpenID Connect provider."""

    issuer: str
    client_id: str
    claim: str = "email"


@dataclass(frozen=True, kw_only=True)
class ServerSpec:
    """docs/reference/server.md describes the fields."""

    signup: str = "invite"
    deadline: datetime | None = None
    milestones: tuple[MilestoneSpec, ...] = ()  # in place of `deadline`, the earliest first
    freeze: datetime | None = None
    uploads_per_day: int = 20
    upload_mb: int = 64
    storage_mb: int = 512
    challenges_per_day: int = 10
    try_minutes_per_day: float = 20
    url: str | None = None
    proxy: tuple[str, ...] = ("127.0.0.1", "::1")
    sso: SignOnSpec | None = None

    @property
    def all_milestones(self) -> tuple[MilestoneSpec, ...]:
        return self.milestones or (MilestoneSpec(FINAL, self.deadline),)

    @property
    def zone(self) -> tzinfo:
        """In which its pages give every time."""
        moments = (*(one.deadline for one in self.all_milestones), self.freeze)
        return next((moment.tzinfo for moment in moments if moment and moment.tzinfo), UTC)


@dataclass(frozen=True, kw_only=True)
class EventSpec:
    """The fields are in docs/reference/events.md. None is a default that depends on the bots."""

    name: str = "event"
    bots: tuple[Wanted, ...] | None = ()  # None stands for all that are submitted
    format: str = "round-robin"
    table_size: int | None = None
    rounds: int | None = None  # or cycles
    challenger: str | None = None
    stages: tuple[StageSpec, ...] = ()  # in place of `format` and `rounds`
    follows_a_stage: bool = False
    duplicate: bool = True
    rules: Rules = field(default_factory=Rules)
    limits: Limits = field(default_factory=Limits)
    environment: Environment = field(default_factory=Environment)
    python: str | None = None
    seed: str = field(default_factory=lambda: secrets.token_hex(16))
    deadline: datetime | None = None
    extensions: tuple[ExtensionSpec, ...] = ()
    late_per_day: float = 0.0
    prizes: int = 0
    names: str = "public"  # or "real"
    server: ServerSpec = ServerSpec()
    # Where it was written, if anywhere: for relative paths, and to point at a mistake.
    file: Path | None = None
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def all_stages(self) -> tuple[StageSpec, ...]:
        return self.stages or (StageSpec(format=self.format),)

    @property
    def stage_names(self) -> list[str]:
        return [one.name or f"stage {number}" for number, one in enumerate(self.all_stages, 1)]

    @property
    def folder(self) -> Path:
        return self.file.parent if self.file else Path()

    @property
    def private(self) -> tuple[Path, ...]:
        """Its file may hold the seed, so no bot may read that. The shipped examples are public."""
        return (self.file,) if self.file and self.folder != bundled("tournaments") else ()

    def conditions(self) -> Conditions:
        return Conditions(
            rules=self.rules,
            limits=self.limits,
            table_size=self.table_size,
            private=self.private,
            environment=self.environment,
            python=self.python,
        )

    def error(self, key: str, message: str) -> ArenaError:
        return self.located(Invalid(message), self.lines.get(key))

    def located(self, error: ArenaError, line: int | None) -> ArenaError:
        if self.file is None:
            return error
        return error.within(f"{self.file}, line {line}" if line else self.file)
