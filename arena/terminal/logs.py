"""A bot's faults, and what it printed."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from arena.records import Fault, Log, Record
from arena.results.bot_results import BotLogs
from arena.results.replay.playback import play_back
from arena.terminal.console import indented
from arena.wording import place_in_match


def show_logs(out: Console, logs: BotLogs) -> bool:
    """Whether there was anything to show."""
    entrant = logs.entrant
    shown = False
    if entrant.broken is not None:
        shown = True
        heading = f"{entrant.name}: startup fault in its trial, so it forfeits every match"
        out.print(heading, style="bold red", soft_wrap=True)
        indented(out, entrant.broken)
        show_log(out, logs.start_log)
    for record, seat, log in logs.matches:
        shown = True
        out.print(f"== match {record.match}, seat {seat}", style="bold")
        show_faults(out, record, (fault for fault in record.faults if fault.seat == seat))
        show_log(out, log, record, seat)
    return shown


def show_faults(out: Console, record: Record, faults: Iterable[Fault]) -> None:
    """Each fault, with the position that the bot was asked about."""
    wanted = set(faults)
    if not wanted:
        return
    for moment in play_back(record):
        for fault in moment.faults:
            if fault not in wanted:
                continue
            name = record.seats[fault.seat].name
            in_play = fault.kind != "startup"
            where = f" at {place_in_match(fault.deal, fault.move)}" if in_play else ""
            out.print(Text(f"{name}: {fault.kind} fault{where}", "bold red"), soft_wrap=True)
            if in_play:
                indented(out, f"position: {moment.game.view()}")
            indented(out, fault.detail)


def show_log(out: Console, log: Log, record: Record | None = None, seat: int = 0) -> None:
    """A bot's output, under the moment at which it was written."""
    deals = record.deals if record else ()
    turns = [
        place_in_match(index, number)
        for index, deal in enumerate(deals)
        for number, (mover, _) in enumerate(deal.steps())
        if mover == seat
    ]
    moments = ["start-up", *turns, "the end"]
    for chunk in log:
        out.print(f"output at {moments[min(chunk.request, len(moments) - 1)]}:", style="dim")
        indented(out, chunk.text)
