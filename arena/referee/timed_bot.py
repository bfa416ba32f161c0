"""One bot's process through one match: ask it, time it, and pause it between its turns."""

import math
import os
import random
import re
import signal
from collections.abc import Callable
from time import perf_counter, thread_time  # on Windows, `monotonic` moves in steps of 16 ms

import msgspec
import trio

from arena.records import Log, Usage
from arena.referee.clock import LONGEST_TICK, Stopwatch
from arena.referee.faults import BotFault
from arena.referee.link import HungUp, Link
from arena.referee.output import Output
from arena.referee.replies import read_reply
from arena.referee.stdio_link import StdioLink
from arena.referee.zeromq_link import ZeromqLink
from arena.sandbox import meter
from arena.sandbox.orders import WAS_AT
from arena.sandbox.process import Pipes, Process
from swoop.messages import Hello, Limits, Reply, Request, Turn

_QUICK = 0.002  # seconds
_PATIENCE_MS = 5  # most replies come sooner, and so cost no timer and no wait in trio
_TICK = 0.01  # seconds between looks at a bot that is still thinking, on average
_GIVE_WAY = 3  # times as long as it waited for a core, where it gives way
_WHERE_TICKS = 50
_END_SECONDS = 0.1  # seconds for a bot to take in the end of the match
_JVM_NOTICE = re.compile(rb"Picked up JAVA_TOOL_OPTIONS: .*\n")  # which is about our own options
_encode = msgspec.json.Encoder().encode


class TimedBot:
    def __init__(
        self,
        process: Process,
        limits: Limits,
        log_size: int,
        hint: Callable[[str, bool], str | None],
        gives_way_from: float = math.inf,
    ) -> None:
        """`hint` is given its log, and whether it opened the link, when it fails.

        From the time `gives_way_from`, it pauses between turns whenever it has had to share a core.
        """
        self._gives_way_from = gives_way_from
        self._owed = 0.0  # seconds of pause, before its next request
        self._start_seconds = 0.0
        self._hint = hint
        self._process = process
        self._limits = limits
        self._output = Output(log_size)
        self._link: Link
        if isinstance(process.transport, Pipes):
            self._link = StdioLink(process.output, self._keep, process.transport)
        else:
            self._link = ZeromqLink(
                process.output, self._keep, process.transport, process.remove_socket
            )
        self._turn = limits.turn_ms / 1000
        self._bank = limits.bank_ms / 1000
        self._stopwatch = Stopwatch(self._bank)
        self._held_up = 0.0  # seconds for which we have kept it waiting; the stopwatch omits them
        self._referee_waits = 0.0  # seconds that we had waited for a core, when that was last read
        self._request = 0
        self._cpu = meter.cpu_seconds(process.pid)
        self._cpu_when_sized = self._cpu
        self._turn_seconds: list[float] = []
        self._peak_mb = 0.0
        self._is_running = False  # since it was last asked
        self._was_asked_where = False
        self._closed = False

    @property
    def bank_ms(self) -> int:
        return int(self._bank * 1000)

    async def ask(self, request: Request) -> Reply:
        """The bot's reply to this request, or a BotFault. It runs on until `pause`."""
        if self._owed > _TICK:
            self.pause()
            await trio.sleep(self._owed)
            self._owed = 0.0
        process = self._process
        stopwatch = self._stopwatch
        is_turn = type(request) is Turn
        if is_turn:
            own_time = self._turn
            allowance = own_time + self._bank
        else:
            own_time = self._limits.start_ms / 1000 if type(request) is Hello else _END_SECONDS
            allowance = own_time
        self._request = request.id
        self._link.send(_encode(request))
        began = perf_counter()
        # A confined bot's CPU time is counted from its last reply, so none between turns is free.
        cpu_before = self._cpu if process.confined else meter.cpu_seconds(process.pid)
        if not self._is_running:
            self._is_running = True
            process.resume()
        patience_ms = 1
        if self._link.connected:  # block for a quarter of its allowance at most
            patience_ms = max(1, min(_PATIENCE_MS, int(250 * allowance)))
        try:
            reply = self._collect(began + _QUICK, patience_ms)
            is_prompt = reply is not None  # and then only its CPU time counts
            if not is_prompt:
                stopwatch.start(began - self._held_up, cpu_before, own_time)
                reply = await self._await_reply(began, allowance)
        except HungUp as closed:
            raise BotFault("crash", self._with_hint(await self._cause_of_death(closed))) from None

        cpu = meter.cpu_seconds(process.pid)
        self._cpu = cpu
        if is_prompt:
            used = recorded = max(0.0, cpu - cpu_before)
        else:
            used = stopwatch.used(cpu)
            recorded = stopwatch.recorded(perf_counter() - self._held_up, cpu)
        if is_turn:
            self._turn_seconds.append(recorded)
            if used > self._turn or reply is None:
                self._bank = max(0.0, allowance - used) if reply else 0.0
        elif type(request) is Hello:
            self._start_seconds = used
        if began >= self._gives_way_from:
            self._owed += _GIVE_WAY * max(0.0, perf_counter() - began - used - _QUICK)
        if cpu - self._cpu_when_sized > _TICK:
            self._check_size(cpu)
        if reply is None or used > allowance:
            advice = self._link.advice() if stopwatch.was_asleep and reply is None else None
            detail = self._lateness(request, allowance)
            if reply is None and is_turn:
                await self._log_where_it_is()
            if advice or not is_turn:
                detail = self._with_hint(detail, advice)
            raise BotFault("timeout", detail)
        return reply

    def pause(self) -> None:
        if self._is_running:
            self._is_running = False
            self._process.pause()

    def note_fault(self) -> None:
        self._link.drain()
        self._output.keep_last_lines()

    def close(self) -> None:
        """End the process, and collect the last of its output."""
        if not self._closed:
            self._closed = True
            try:
                if self._process.returncode is None:
                    self._peak_mb = max(self._peak_mb, meter.size(self._process.pid).peak_mb)
                self._process.kill()
            finally:
                self._link.close()

    def log(self) -> Log:
        return self._output.log()

    def usage(self) -> Usage:
        times = self._turn_seconds or [0.0]
        return Usage(
            turns=len(self._turn_seconds),
            mean_ms=round(1000 * sum(times) / len(times), 3),
            worst_ms=round(1000 * max(times), 3),
            peak_mb=round(self._peak_mb, 1),
            start_ms=round(1000 * self._start_seconds, 1),
        )

    def _keep(self, data: bytes) -> None:
        if self._request == 0:
            data = _JVM_NOTICE.sub(b"", data)
        self._output.add(self._request, data)

    def _with_hint(self, detail: str, advice: str | None = None) -> str:
        self._link.drain()
        log = "".join(chunk.text for chunk in self._output.log())[-20_000:]
        hint = self._hint(log, self._link.connected) or advice
        return f"{detail}\nHint: {hint}" if hint else detail

    def _collect(self, until: float = 0.0, patience_ms: int = 0) -> Reply | None:
        """Take in what the bot sends until then, and at least what comes in `patience_ms`."""
        link = self._link
        while (messages := link.receive(patience_ms)) is not None:
            for message in messages:
                reply = read_reply(message)
                if reply.id == self._request:
                    return reply
                if reply.id > self._request:  # a smaller id is a late reply, and is dropped
                    detail = f"it answered request {self._request} with the id {reply.id}"
                    raise BotFault("protocol", detail)
            if perf_counter() > until:
                break
        return None

    async def _await_reply(self, began: float, allowance: float) -> Reply | None:
        """Wait until the reply comes or the bot's time is up, looking at it now and then."""
        stopwatch = self._stopwatch
        link = self._link
        pid = self._process.pid
        next_look = perf_counter() + min(_QUICK, allowance)
        last_look = began
        last_wake = began
        held_up = 0.0  # by us, and not yet kept from the stopwatch
        while True:
            wake_by = min(next_look, perf_counter() + self._longest_wait())
            was_connecting = not link.is_open
            await link.wait(max(0.0, wake_by - perf_counter()))
            now = perf_counter()
            readings = None
            if now >= next_look:  # read first: they count only if there is no reply after them
                readings = meter.cpu_seconds(pid), meter.threads(pid)

            started_reading = thread_time()
            link.was_blocked = was_connecting
            if reply := self._collect():
                return reply
            stopwatch.surcharge(thread_time() - started_reading)
            if link.was_blocked:  # it could not go on until we came, so our lateness is not its
                waits_before = self._referee_waits
                self._referee_waits = meter.waited(os.getpid())
                waited_for_core = min(self._referee_waits - waits_before, now - last_wake)
                held_up += max(now - wake_by, waited_for_core)
            last_wake = now

            if readings:
                cpu, threads = readings
                since_last_look = now - last_look
                held_up += self._process.keeper_delay(since_last_look)
                self._held_up += min(held_up, since_last_look)
                stopwatch.look(now - self._held_up, cpu, threads)
                self._check_size(cpu)
                if not link.connected and self._process.poll() is not None:
                    raise HungUp
                if stopwatch.overdue(allowance, cpu):
                    return None
                last_look = now
                held_up = max(0.0, held_up - since_last_look)
                tick = random.uniform(2 * _TICK - LONGEST_TICK, LONGEST_TICK)
                next_look = perf_counter() + min(tick, allowance - stopwatch.used(cpu) + 0.001)

    async def _log_where_it_is(self) -> None:
        """Once in a match. It cannot say while it is in compiled code, which may never return."""
        if self._was_asked_where or not self._process.ask_where():
            return
        self._was_asked_where = True
        for _ in range(_WHERE_TICKS):
            await trio.sleep(_TICK)
            self._link.drain()
            has_said = any(WAS_AT in chunk.text for chunk in self._output.log()[-1:])
            if has_said or meter.cpu_seconds(self._process.pid) > self._cpu + 5 * _TICK:
                return

    def _longest_wait(self) -> float:
        return _TICK if self._link.connected else _QUICK  # nothing tells us when it has bound

    def _check_size(self, cpu: float) -> None:
        self._cpu_when_sized = cpu
        size = meter.size(self._process.pid)
        self._peak_mb = max(self._peak_mb, size.peak_mb)
        if not self._process.confined:
            return
        self._process.fit_data_limit(size)
        if size.peak_mb > self._limits.memory_mb:
            limit = self._limits.memory_mb
            raise BotFault("crash", f"ended for using {size.peak_mb:.0f} MB; memory_mb is {limit}")
        if size.threads > 2 * meter.MAX_THREADS:  # only where there is no gate to refuse them
            detail = f"ended for running {size.threads} threads; the limit is {meter.MAX_THREADS}"
            raise BotFault("crash", detail)

    async def _cause_of_death(self, closed: HungUp) -> str:
        for _ in range(100):  # its link closes a moment before its exit can be seen
            code = self._process.poll()
            if code is not None:
                if code >= 0:
                    return f"its process ended with exit status {code}"
                return f"its process was ended by signal {-code} ({signal.strsignal(-code)})"
            await trio.sleep(_QUICK)
        return f"it closed {closed}"

    def _lateness(self, request: Request, allowance: float) -> str:
        if isinstance(request, Turn):
            bank_ms = round(1000 * allowance) - self._limits.turn_ms
            left = f", of which {bank_ms} ms were left" if bank_ms < self._limits.bank_ms else ""
            limits = f"turn_ms ({self._limits.turn_ms}) and bank_ms ({self._limits.bank_ms}{left})"
            return f"no move within {limits}"
        return f"{self._link.silence()} within start_ms ({self._limits.start_ms})"
