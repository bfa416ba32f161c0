"""One bot's process through one match: ask it, time it, and pause it between its turns."""

import os
import random
import re
import signal
from collections.abc import Callable
from time import monotonic, thread_time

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
from arena.sandbox.launcher import Process
from swoop.messages import Hello, Limits, Reply, Request, Turn

_QUICK = 0.002  # seconds
_PATIENCE = 5  # ms; most replies come sooner, and so cost no timer and no wait in trio
_TICK = 0.01  # seconds between looks at a bot that is still thinking, on average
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
    ) -> None:
        """`hint` is given its log, and whether it opened the link, when it fails."""
        self._hint = hint
        self._process, self._limits = process, limits
        self._output = Output(log_size)
        self._link: Link
        if process.pipes:
            self._link = StdioLink(process.output, self._keep, *process.pipes)
        else:
            self._link = ZeromqLink(
                process.output, self._keep, process.socket_path, process.remove_socket
            )
        self._turn, self._bank = limits.turn_ms / 1000, limits.bank_ms / 1000
        self._watch = Stopwatch(self._bank)
        self._held_up = 0.0  # by us, in all; the stopwatch never sees this time
        self._own_waits = 0.0  # the referee's for a core, when last read
        self._request = 0
        self._cpu = self._cpu_when_sized = meter.cpu_seconds(process.pid)
        self._turn_seconds: list[float] = []
        self._peak_mb = 0.0
        self._closed = False

    @property
    def bank_ms(self) -> int:
        return int(self._bank * 1000)

    async def ask(self, request: Request) -> Reply:
        """The bot's reply to this request, or a BotFault."""
        process, watch = self._process, self._watch
        is_turn = type(request) is Turn
        if is_turn:
            own_time, allowance = self._turn, self._turn + self._bank
        else:
            is_hello = type(request) is Hello
            own_time = allowance = self._limits.start_ms / 1000 if is_hello else _END_SECONDS
        self._request = request.id
        self._link.send(_encode(request))
        began = monotonic()
        # A paused bot's CPU time is counted from its last turn, in case any got past the pause.
        cpu = self._cpu if process.confined else meter.cpu_seconds(process.pid)
        watch.start(began - self._held_up, cpu, own_time)
        process.signal(signal.SIGCONT)
        patience = max(1, min(_PATIENCE, int(250 * allowance))) if self._link.connected else 1
        try:
            reply = self._collect(began + _QUICK, patience) or await self._await_reply(
                began, allowance
            )
        except HungUp as closed:
            raise BotFault("crash", self._with_hint(await self._cause_of_death(closed))) from None
        finally:
            process.signal(signal.SIGSTOP)

        self._cpu = cpu = meter.cpu_seconds(process.pid)
        used = watch.used(cpu)
        if is_turn:
            self._turn_seconds.append(watch.recorded(monotonic() - self._held_up, cpu))
            if used > self._turn or reply is None:
                self._bank = max(0.0, allowance - used) if reply else 0.0
        if cpu - self._cpu_when_sized > _TICK:
            self._check_size(cpu)
        if reply is None or used > allowance:
            advice = self._link.advice() if watch.was_asleep and not reply else None
            detail = self._lateness(request, allowance)
            raise BotFault(
                "timeout", detail if is_turn and not advice else self._with_hint(detail, advice)
            )
        return reply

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
        mean_ms, worst_ms = 1000 * sum(times) / len(times), 1000 * max(times)
        return Usage(
            len(self._turn_seconds), round(mean_ms, 3), round(worst_ms, 3), round(self._peak_mb, 1)
        )

    def _keep(self, data: bytes) -> None:
        self._output.add(self._request, _JVM_NOTICE.sub(b"", data) if not self._request else data)

    def _with_hint(self, detail: str, advice: str | None = None) -> str:
        self._link.drain()
        log = "".join(chunk.text for chunk in self._output.log())[-20_000:]
        hint = self._hint(log, self._link.connected) or advice
        return f"{detail}\nHint: {hint}" if hint else detail

    def _collect(self, until: float = 0.0, patience: int = 0) -> Reply | None:
        """Take in what the bot sends until then, and at least what comes in `patience` ms."""
        link = self._link
        while (messages := link.receive(patience)) is not None:
            for message in messages:
                reply = read_reply(message)
                if reply.id == self._request:
                    return reply
                if reply.id > self._request:  # a smaller id is a late reply, and is dropped
                    detail = f"it answered request {self._request} with the id {reply.id}"
                    raise BotFault("protocol", detail)
            if monotonic() > until:
                break
        return None

    async def _await_reply(self, began: float, allowance: float) -> Reply | None:
        """Wait until the reply comes or the bot's time is up, looking at it now and then."""
        watch, link, pid = self._watch, self._link, self._process.pid
        due, woke, looked, held_up = monotonic() + min(_QUICK, allowance), began, began, 0.0
        while True:
            wake_by, was_connecting = (
                min(due, monotonic() + self._longest_wait()),
                not link.is_open,
            )
            await link.wait(max(0.0, wake_by - monotonic()))
            now, readings = monotonic(), None
            if now >= due:  # readings first: they count only if there is still no reply after them
                readings = meter.cpu_seconds(pid), meter.threads(pid)
            started_reading, link.was_blocked = thread_time(), was_connecting
            if reply := self._collect():
                return reply
            watch.surcharge(thread_time() - started_reading)
            if link.was_blocked:  # it could not go on until we came, so our lateness is not its
                before, self._own_waits = self._own_waits, meter.waited(os.getpid())
                held_up += max(now - wake_by, min(self._own_waits - before, now - woke))
            woke = now
            if readings:
                cpu, threads = readings
                held_up += self._process.keeper_delay(now - looked)
                self._held_up += min(held_up, now - looked)
                watch.look(now - self._held_up, cpu, threads)
                self._check_size(cpu)
                if not link.connected and self._process.poll() is not None:
                    raise HungUp
                if watch.overdue(allowance, cpu):
                    return None
                looked, held_up = now, max(0.0, held_up - (now - looked))
                tick = random.uniform(2 * _TICK - LONGEST_TICK, LONGEST_TICK)
                due = monotonic() + min(tick, allowance - watch.used(cpu) + 0.001)

    def _longest_wait(self) -> float:
        return _TICK if self._link.connected else _QUICK  # nothing tells us when it has bound

    def _check_size(self, cpu: float) -> None:
        self._cpu_when_sized = cpu
        size = meter.size(self._process.pid)
        self._peak_mb = max(self._peak_mb, size.peak_mb)
        if not self._process.confined:
            return
        self._process.fit_data_limit()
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
            left = f", of which {bank_ms} ms were left" * (bank_ms < self._limits.bank_ms)
            limits = f"turn_ms ({self._limits.turn_ms}) and bank_ms ({self._limits.bank_ms}{left})"
            return f"no move within {limits}"
        return f"{self._link.silence()} within start_ms ({self._limits.start_ms})"
