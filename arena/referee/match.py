"""One match from `hello` to `end`: the authoritative game, and what each fault costs."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import lru_cache
from typing import Protocol

from arena.errors import printable
from arena.records import (
    DealRecord,
    Fault,
    FaultKind,
    Log,
    Plan,
    Record,
    SeatRecord,
    Usage,
)
from arena.referee.advised import as_function
from arena.referee.faults import BotFault, is_forfeit, plain_move
from swoop import Cards, Deal, Game, IllegalMove, Move, Moved
from swoop.dealer import bot_seed, deal_cards
from swoop.game import game_with, next_turn, places
from swoop.messages import PROTOCOL, Choice, End, Failure, Hello, Ready, Reply, Request

_MAX_DETAIL = 10_000  # characters
# Told of each deal and each move: the move, every fault so far, and whether the referee moved.
Watch = Callable[[Game, Deal, Moved | None, Sequence[Fault], bool], None]


class SeatedBot(Protocol):
    """A bot, as a match needs it."""

    @property
    def bank_ms(self) -> int: ...
    async def ask(self, request: Request) -> Reply: ...
    def pause(self) -> None: ...
    def note_fault(self) -> None: ...
    def close(self) -> None: ...
    def log(self) -> Log: ...
    def usage(self) -> Usage: ...


class Match:
    def __init__(
        self, plan: Plan, start: Callable[[int], SeatedBot], watch: Watch | None = None
    ) -> None:
        players = len(plan.seats)
        self._plan = plan
        self._start = start
        self._watch = watch
        self._players = players
        self._game = game_with(self._deal, players, plan.rules)
        self._bots: dict[int, SeatedBot] = {}
        self._requests = [0] * players
        self._strikes = [0] * players
        self._swoops = [0] * players
        self._pickups = [0] * players
        self._forfeits: set[int] = set()
        self._faults: list[Fault] = []
        self._deals: list[DealRecord] = []
        self._moves: list[Moved] = []  # of the deal in progress

    async def play(self) -> tuple[Record, tuple[Log, ...]]:
        extent = self._plan.extent
        with ExitStack() as processes:
            # One at a time, so that no bot's start-up takes the core from another's.
            for seat in range(1 if extent == "start" else self._players):
                await self._seat(seat, processes)
            if extent == "first deal":
                await self._play_deal()
            elif extent == "match":
                while not self._game.over:
                    await self._play_deal()
                await self._say_end()
        logs = [
            self._bots[seat].log() if seat in self._bots else () for seat in range(self._players)
        ]
        return self._record(), tuple(logs)

    def _deal(self, number: int) -> tuple[Cards, ...]:
        return deal_cards(self._plan.secret, number, self._players, self._plan.rules)

    async def _seat(self, seat: int, processes: ExitStack) -> None:
        plan = self._plan
        entrant = plan.seats[seat]
        if entrant.broken is not None:
            self._fault(seat, "startup", entrant.broken)
            return
        bot = processes.enter_context(closing(self._start(seat)))
        self._bots[seat] = bot
        hello = Hello(
            id=0,
            protocol=PROTOCOL,
            seat=seat,
            players=self._players,
            rules=plan.rules,
            limits=plan.limits,
            seed=bot_seed(plan.secret, seat),
            params=entrant.program.values,
        )
        try:
            reply = await bot.ask(hello)
            if not isinstance(reply, Ready):
                raise unwanted(reply, "ready")
        except BotFault as fault:
            self._fault(seat, "startup", fault.detail)
        bot.pause()

    async def _play_deal(self) -> None:
        game = self._game
        deal = game.deal
        first = deal.to_move
        cards = tuple(deal.cards(seat) for seat in range(self._players))
        if self._watch:
            self._watch(game, deal, None, self._faults, False)
        while not deal.over:
            seat = deal.to_move
            moved = None if seat in self._forfeits else await self._turn(seat)
            by_referee = moved is None
            if moved is None:
                moved = game.step(plain_move(deal.legal, game.rules))
            self._moves.append(moved)
            if self._watch:
                self._watch(game, deal, moved, self._faults, by_referee)
        for moved in self._moves:
            if moved.cleared:
                self._swoops[moved.seat] += 1
            if moved.taken:
                self._pickups[moved.seat] += 1
        moves = " ".join([_written(moved.seat, moved.move) for moved in self._moves])
        self._deals.append(DealRecord(first, cards, moves, deal.points, deal.stalled))
        self._moves.clear()

    async def _turn(self, seat: int) -> Moved | None:
        """Ask for a move and make it; or note the fault, and return None."""
        game = self._game
        bot = self._bots[seat]
        deal = game.deal
        advice = self._plan.advice
        if advice and advice[0] == seat and (move := as_function(advice[1])(game.view())):
            bot.pause()
            return game.step(move)
        self._requests[seat] += 1
        turn = next_turn(game, self._requests[seat], bot.bank_ms)
        try:
            reply = await bot.ask(turn)
            if not isinstance(reply, Choice):
                raise unwanted(reply, "move")
            moved = game.step(reply.move)
            is_asked_again_at_once = deal.to_move == seat and not (deal.over or self._watch)
            if not is_asked_again_at_once:
                bot.pause()
            return moved
        except IllegalMove as error:
            self._fault(seat, "illegal", str(error))
        except BotFault as fault:
            self._fault(seat, fault.kind, fault.detail)
        return None

    def _fault(self, seat: int, kind: FaultKind, detail: str) -> None:
        if seat in self._bots:
            self._bots[seat].pause()
        detail = printable(detail)[:_MAX_DETAIL]
        self._faults.append(
            Fault(seat=seat, deal=len(self._deals), move=len(self._moves), kind=kind, detail=detail)
        )
        self._strikes[seat] += 1
        if seat in self._bots:
            self._bots[seat].note_fault()
        if is_forfeit(kind, self._strikes[seat], self._plan.limits):
            self._forfeits.add(seat)
            if seat in self._bots:
                self._bots[seat].close()

    async def _say_end(self) -> None:
        totals = self._game.totals
        final = places(totals, self._forfeits)
        for seat, bot in self._bots.items():
            if seat not in self._forfeits:
                end = End(self._requests[seat] + 1, self._game.news(seat), totals, final)
                with suppress(BotFault):
                    await bot.ask(end)
                bot.close()

    def _record(self) -> Record:
        plan = self._plan
        return Record(
            match=plan.match,
            table=plan.table,
            round=plan.round,
            stage=plan.stage,
            rules=plan.rules,
            seats=tuple(
                SeatRecord(
                    name=entrant.name,
                    hash=entrant.program.identity,
                    swoops=self._swoops[seat],
                    pickups=self._pickups[seat],
                    usage=self._bots[seat].usage() if seat in self._bots else Usage(),
                    version=entrant.version or 0,
                )
                for seat, entrant in enumerate(plan.seats)
            ),
            deals=tuple(self._deals),
            totals=self._game.totals,
            places=places(self._game.totals, self._forfeits),
            faults=tuple(self._faults),
            forfeits=tuple(sorted(self._forfeits)),
        )


@lru_cache(maxsize=8192)
def _written(seat: int, move: Move) -> str:
    return f"{seat}:{move}"


def unwanted(reply: Reply, wanted: str) -> BotFault:
    if isinstance(reply, Failure):
        return BotFault("error", reply.message)
    sent = reply.__struct_config__.tag
    return BotFault("protocol", f'it sent a reply of type "{sent}" where "{wanted}" was due')
