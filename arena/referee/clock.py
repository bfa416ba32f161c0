"""The fair clock: charge a bot for what it did, and not for a busy machine. Pure.

A turn costs the largest of three measures, none of which is more than the bot really took:

- its CPU time, which is exact;
- the wall time, less every wait for a core that it may have had;
- its CPU time, plus the time between looks at which it was found asleep.

Wall time is counted only at a *look* that finds no reply waiting, so a late referee costs the bot
nothing. The second measure is the closer one, but a thread that ends takes the count of its waits
with it, and threads can wait for one another. A bot could hide its sleep behind either. It cannot
hide it from the third, since it does not know when the looks will come.
"""

from collections.abc import Mapping

from arena.sandbox.meter import Thread

LONGEST_TICK = 0.015  # seconds between looks, when the referee is on time
_LONGEST_GAP = 0.05  # seconds between looks, beyond which the whole machine may have stood still
_SAMPLING_ERROR = 0.03  # seconds of sleep that the third measure forgives
# Two hard limits end a request whatever it is charged: one on wall time less the waits that were
# measured, and one on all wall time. Each is a multiple of its own time, plus a grace in seconds,
# plus whatever is left of the same multiple of the bank.
_FACTORS = (10, 100)
_GRACE = 2.0
_NOISE = 50e-6  # seconds by which two readings of the same CPU time may differ
_NEW_THREAD = Thread(runnable=True, ran=0.0, waited=0.0)


class Stopwatch:
    """Times one request after another for one process. All times are in seconds."""

    def __init__(self, bank: float = 0.0) -> None:
        self._threads: Mapping[int, Thread] = {}  # as last seen, perhaps many turns ago
        self._reserves = [factor * bank for factor in _FACTORS]  # the bank's part of each limit
        self._wall = 0.0
        self.start(0.0, 0.0, 0.0)

    def start(self, now: float, cpu: float, own_time: float) -> None:
        """`own_time` is what this request may take before it draws on the bank."""
        if self._wall > _GRACE:
            self._reserves = [max(0.0, left) for left in self._reserves_left()]
        self._own_time = own_time
        self._began = now
        self._cpu_at_start = cpu
        self._last_look = now
        self._cpu_at_last_look = cpu
        self._wall = 0.0  # between looks, with long gaps cut short
        self._measured_waits = 0.0  # for a core, as the kernel has reported them
        self._excused = 0.0  # those, and all the time in which it may have waited unseen
        # For each thread, the time up to which its waits are known.
        self._known_until: dict[int, float] | None = None
        self._all_known_until = now  # the earliest of those
        self._cpu_of_ended_threads = 0.0
        self._wall_charge = 0.0  # the second measure
        self.was_asleep = False  # every thread, at the last look
        self._sleep_seen = 0.0  # the sleep in the third measure

    def used(self, cpu: float) -> float:
        """The charge so far, given the process's CPU time now."""
        sleep = max(0.0, self._sleep_seen - _SAMPLING_ERROR)
        return max(cpu - self._cpu_at_start + sleep, self._wall_charge)

    def recorded(self, now: float, cpu: float) -> float:
        """The same for the record, with the time that a sleeper has spent since the last look."""
        unseen = min(now - self._last_look, LONGEST_TICK) if self.was_asleep else 0.0
        return max(self.used(cpu), self._wall_charge + unseen)

    def overdue(self, allowance: float, cpu: float) -> bool:
        return self.used(cpu) > allowance or min(self._reserves_left()) < 0

    def surcharge(self, seconds: float) -> None:
        """Add work that the bot caused the referee, so that a flood of bytes is not free."""
        self._cpu_at_start -= seconds

    def look(self, now: float, cpu: float, threads: Mapping[int, Thread]) -> None:
        """Take in readings that were begun at `now`, after which the bot had still not replied."""
        gap = now - self._last_look
        waits = [
            thread.waited - self._threads.get(tid, _NEW_THREAD).waited
            for tid, thread in threads.items()
        ]
        asleep = not any(thread.runnable for thread in threads.values())
        if asleep and self.was_asleep:
            awake = cpu - self._cpu_at_last_look + max(waits, default=0.0)
            self._sleep_seen += max(0.0, min(gap - awake, LONGEST_TICK))
        self._charge_wall_time(now, cpu, threads, sum(waits))
        self._wall += min(gap, _LONGEST_GAP)
        self._threads = threads
        self.was_asleep = asleep
        self._last_look = now
        self._cpu_at_last_look = cpu

    def _charge_wall_time(
        self, now: float, cpu: float, threads: Mapping[int, Thread], waited: float
    ) -> None:
        earlier = self._known_until or {}
        known_until = {}
        for tid, thread in threads.items():
            # The kernel reports a wait once it is over, so one in progress is not yet known.
            if not thread.runnable:
                known_until[tid] = now
            elif thread.ran > self._threads.get(tid, _NEW_THREAD).ran:
                known_until[tid] = self._last_look
            else:
                known_until[tid] = earlier.get(tid, self._last_look)

        # No more time was spent waiting than was spent off the core. This trims the waits of
        # earlier turns, and those of a bot's threads for one another.
        off_core = max(0.0, now - self._began - (cpu - self._cpu_at_start))
        self._measured_waits = min(self._measured_waits + waited, off_core)
        cpu_of_ended_threads = cpu - sum(thread.ran for thread in threads.values())
        if self._known_until is None:
            self._cpu_of_ended_threads = cpu_of_ended_threads
        elif cpu_of_ended_threads > self._cpu_of_ended_threads + _NOISE:
            waited = max(waited, now - self._all_known_until)  # for all we know, it waited so long
            self._cpu_of_ended_threads = cpu_of_ended_threads

        standstill = now - self._last_look - _LONGEST_GAP
        self._excused = min(self._excused + max(waited, standstill), off_core)
        self._known_until = known_until
        self._all_known_until = min(known_until.values(), default=now)
        self._wall_charge = max(
            self._wall_charge, self._all_known_until - self._began - self._excused
        )

    def _reserves_left(self) -> list[float]:
        taken = (self._wall - self._measured_waits, self._wall)
        return [
            reserve - max(0.0, time - factor * self._own_time - _GRACE)
            for reserve, time, factor in zip(self._reserves, taken, _FACTORS, strict=True)
        ]
