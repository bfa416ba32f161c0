"""What an author is told when their bot has been checked."""

from collections.abc import Sequence

from rich.console import Console

from arena.records import Fault, Outcome
from arena.results.replay.fault_report import fault_report
from arena.terminal.console import indented
from arena.terminal.logs import show_log
from arena.wording import plural
from swoop.messages import Limits


def show_pass(out: Console, played: Sequence[tuple[Outcome, int]], limits: Limits) -> None:
    """`played` has each match, with the bot's seat in it."""
    seats = [outcome.record.seats[seat] for outcome, seat in played]
    deals = [deal for outcome, _ in played for deal in outcome.record.deals]
    turns = sum(seat.usage.turns for seat in seats)
    mean = sum(seat.usage.mean_ms * seat.usage.turns for seat in seats) / max(1, turns)
    worst = max(seat.usage.worst_ms for seat in seats)
    peak = max(seat.usage.peak_mb for seat in seats)
    places = [
        f"{outcome.record.places[seat]} of {len(outcome.record.seats)}" for outcome, seat in played
    ]
    stalled = sum(deal.stalled for deal in deals)

    out.print(f"PASS: {seats[0].name} played {plural(len(seats), 'match')}.", style="bold green")
    out.print(
        f"Thinking  {mean:.2f} ms a turn, {worst:.1f} ms at worst; turn_ms is {limits.turn_ms}"
    )
    used = f"{peak:.0f} MB at most" if peak else "not measured on this system"
    out.print(f"Memory    {used}; memory_mb is {limits.memory_mb}")
    out.print(f"Stalled   {stalled} of {plural(len(deals), 'deal')}")
    out.print(f"Places    {', '.join(places[:4])}, against greedy and random")
    if worst > limits.turn_ms / 2:
        out.print("That is near the time limit, and the organiser's machine may be slower.")
    if stalled > len(deals) / 10:
        out.print("A deal stalls when the same cards go round. Play face-up cards, and flip.")


def show_failure(out: Console, outcome: Outcome, fault: Fault, is_python: bool) -> None:
    report = fault_report(outcome, fault, is_python)
    out.print(f"FAIL: {report.headline}", style="bold red", soft_wrap=True)
    indented(out, report.detail)
    if report.test:
        out.print("\nThe position, for a test:", style="bold")
        indented(out, report.test)
    if report.log:
        out.print("\nThe last that it printed:", style="bold")
        show_log(out, report.log, outcome.record, fault.seat)
