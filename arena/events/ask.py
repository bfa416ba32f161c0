"""Ask a bot for one move of a stored match, having told it all that the seat was told."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.bots.debuggers import debugger_commands
from arena.bots.lineup import Lineup
from arena.errors import CheckFailed, Invalid, Remedy, printable
from arena.events.requests import requests
from arena.records import Record
from arena.referee.asking import ask_confined, ask_in_debugger
from arena.referee.faults import BotFault
from arena.referee.in_process_bot import InProcessBot
from arena.results.replay.asked import Asked, Debugging
from arena.results.replay.playback import Place, moment_at, play_back
from arena.store.match_log import MatchLog
from arena.wording import place_in_match
from swoop import IllegalMove, Move
from swoop.messages import Request

_LOG_SIZE = 1 << 20


class Question(NamedTuple):
    event: MatchLog
    record: Record
    seat: int
    place: Place

    def turns(self) -> dict[Place, Move]:
        """The seat's moves, up to this one."""
        return {
            Place(moment.deal, moment.number): moment.move
            for moment in play_back(self.record)
            if moment.game.to_move == self.seat and (moment.deal, moment.number) <= self.place
        }

    def requests_for(self, lineup: Lineup) -> list[Request]:
        values = lineup.entrants[0].program.values
        sent = list(requests(self.event, self.record, self.seat, self.place, values))
        if len(sent) <= len(self.turns()):
            name = self.record.seats[self.seat].name
            raise Invalid(
                f"{name} had forfeited by then, so it was not asked. Name an earlier move."
            )
        return sent


def question(event: MatchLog, record: Record, seat: int | None, place: Place) -> Question:
    """With no `seat`, it is of whoever made that move."""
    place.require_in(record)
    movers = [mover for mover, _ in record.deals[place.deal].steps()]
    if place.move >= 0 and seat in (None, movers[place.move]):
        return Question(event, record, movers[place.move], place)
    if seat is None:
        raise Invalid("A deal's moves count from 1.")
    own = [number for number, mover in enumerate(movers) if mover == seat]
    near = sorted(sorted(own, key=lambda number: abs(number - place.move))[:2])
    advice = " or ".join(f"{place.deal + 1}:{number + 1}" for number in near) or "another deal"
    name = record.seats[seat].name
    raise Invalid(f"{name} did not make {place_in_match(*place)}. Try {advice}.")


def ask(question: Question, lineup: Lineup, debug: bool, trusts_all: bool) -> Asked:
    """The lineup's one bot. With `debug`, it runs in this process, and stops in pdb."""
    [bot] = lineup.bots
    runner = lineup.runner
    sent = question.requests_for(lineup)
    if debug:
        if not (bot.is_own or trusts_all):
            raise Invalid(
                f"{bot.entrant.name} is a zip, a URL or a submitted bot, and a debugger has no "
                "sandbox.",
                Remedy.TRUST_THE_BOTS,
            )
        copy = runner.copies.folder / bot.entrant.program.copy
        original = copy if bot.origin == "submitted" else bot.path
        bank_ms = lineup.conditions.limits.bank_ms
        answers = ask_in_debugger(
            InProcessBot(copy, original, bank_ms, runner.packages, True), sent
        )
    else:
        plan = replace(lineup.plan("", lineup.entrants), log_size=_LOG_SIZE)
        answers = ask_confined(runner.complete(plan), sent)

    turns = question.turns()
    *earlier, last = answers.moves
    if isinstance(last, BotFault) and len(answers.moves) < len(sent):
        where = (
            f"at {place_in_match(*list(turns)[len(earlier) - 1])}" if earlier else "as it started"
        )
        raise CheckFailed(f"{bot.entrant.name} failed {where}:\n{printable(last.detail)}")
    game = moment_at(question.record, *question.place).game
    fault = last.detail if isinstance(last, BotFault) else None
    if isinstance(last, Move):
        try:
            game.copy().step(last)
        except IllegalMove as error:
            fault = str(error)
    return Asked(
        bot=bot.entrant.name,
        position=str(game.view()),
        move=last if isinstance(last, Move) else None,
        fault=fault and printable(fault),
        printed="".join(chunk.text for chunk in answers.log if chunk.request == sent[-1].id),
        mover=question.record.seats[question.seat].name,
        played=turns[question.place],
        earlier=len(turns) - 1,
        differing=sum(one != made for one, made in zip(earlier[1:], turns.values(), strict=False)),
    )


def prepare_debugging(question: Question, lineup: Lineup, home: Path) -> Debugging:
    """It writes the requests in the home."""
    [bot] = lineup.bots
    program = bot.entrant.program
    if not (bot.path.is_dir() and bot.is_own) or bot.path.is_relative_to(
        lineup.runner.copies.folder
    ):
        raise Invalid(f"A debugger needs the folder of {bot.entrant.name}. Name that.")
    if program.transport != "stdio":
        raise Invalid(
            f"{bot.entrant.name} cannot read requests from a file without `transport: stdio`."
        )
    sent = question.requests_for(lineup)
    file = home.resolve() / "requests.jsonl"
    file.write_bytes(b"".join(msgspec.json.encode(request) + b"\n" for request in sent))
    earlier = len(sent) - 2
    return Debugging(debugger_commands(program, bot.path, file, earlier), earlier)
