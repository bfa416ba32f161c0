"""The fair clock: charge a bot for what it did, and not for a busy machine. Pure.

A turn costs the larger of the bot's CPU time, and the wall time less the time that it waited for
a core. Wall time is counted only at a *look* that finds no reply waiting, so a referee that
comes late never costs the bot anything. Where a reading leaves doubt, the bot has the benefit.
"""

from collections.abc import Mapping

from arena.sandbox.meter import Thread

_LONGEST_GAP = 0.05  # seconds between looks, beyond which the whole machine may have stood still
# Two hard limits end all doubt, as multiples of the allowance plus a grace in seconds: one on
# wall time less the waits that were measured, and one on wall time whatever the readings say.
_DOUBT_FACTOR, _WALL_FACTOR, _GRACE = 10, 100, 2.0
_NOISE = 50e-6
_NEW = Thread(True, 0.0, 0.0)


class Stopwatch:
    """Times one request after another for one process. All times are in seconds."""

    def __init__(self) -> None:
        self._threads: Mapping[int, Thread] = {}  # as last seen, perhaps many turns ago
        self.start(0.0, 0.0)

    def start(self, now: float, cpu: float) -> None:
        self._began = self._looked = self._settled = now
        self._cpu = cpu
        self._wall = self._waited = self._excused = self._seen = 0.0
        self._marks: dict[int, float] | None = None  # the time up to which each wait is known
        self._cpu_of_the_dead = 0.0

    def used(self, cpu: float) -> float:
        """The charge so far, given the process's CPU time now."""
        return max(cpu - self._cpu, self._seen)

    def thought(self, now: float, cpu: float) -> float:
        """The same for the record, with the time that a sleeper has spent since the last look."""
        asleep = self._marks is not None and self._settled == self._looked
        return max(cpu - self._cpu, self._seen + asleep * min(now - self._looked, 0.01))

    def overdue(self, allowance: float, cpu: float) -> bool:
        return (
            self.used(cpu) > allowance
            or self._wall - self._waited > allowance * _DOUBT_FACTOR + _GRACE
            or self._wall > allowance * _WALL_FACTOR + _GRACE
        )

    def surcharge(self, seconds: float) -> None:
        """Add work that the bot caused the referee, so that a flood of bytes is not free."""
        self._cpu -= seconds

    def look(self, now: float, cpu: float, threads: Mapping[int, Thread]) -> None:
        """Take in readings that were begun at `now`, after which the bot had still not replied."""
        gap = now - self._looked
        earlier = self._marks or {}
        marks, waited = {}, 0.0
        for tid, thread in threads.items():
            before = self._threads.get(tid, _NEW)
            waited += thread.waited - before.waited
            # The kernel reports a wait once it is over, so one in progress is not yet known.
            if not thread.runnable:
                marks[tid] = now
            elif thread.ran > before.ran:
                marks[tid] = self._looked
            else:
                marks[tid] = earlier.get(tid, self._looked)

        # No more time was spent waiting than was spent off the core. This trims the waits of
        # earlier turns, and those of a bot's threads for one another.
        off_core = max(0.0, now - self._began - (cpu - self._cpu))
        self._waited = min(self._waited + waited, off_core)
        cpu_of_the_dead = cpu - sum(thread.ran for thread in threads.values())
        if self._marks is None:
            self._cpu_of_the_dead = cpu_of_the_dead
        elif cpu_of_the_dead > self._cpu_of_the_dead + _NOISE:
            # A thread has ended, and taken the count of its waits with it.
            waited = max(waited, now - self._settled)
            self._cpu_of_the_dead = cpu_of_the_dead

        self._wall += min(gap, _LONGEST_GAP)
        self._excused = min(self._excused + max(waited, gap - _LONGEST_GAP), off_core)
        self._threads, self._marks, self._looked = threads, marks, now
        self._settled = min(marks.values(), default=now)
        self._seen = max(self._seen, self._settled - self._began - self._excused)
