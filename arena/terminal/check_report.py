"""What an author is told when their bot has been checked."""

from collections.abc import Sequence

from rich.console import Console

from arena.records import Fault, Outcome
from arena.results.playback import play_back
from arena.terminal.console import indented
from arena.terminal.logs import show_log
from arena.wording import place_in_match, plural
from swoop import Rules
from swoop.messages import Limits
from swoop.rules import PRESETS

_HEADLINES = {
    "startup": "could not start",
    "timeout": "ran out of time",
    "illegal": "made an illegal move",
    "error": "raised an error",
    "protocol": "broke the protocol",
    "crash": "crashed",
}
_LAST_PRINTS = 2  # turns


def show_pass(out: Console, played: Sequence[tuple[Outcome, int]], limits: Limits) -> None:
    """`played` has each match, with the bot's seat in it."""
    seats = [outcome.record.seats[seat] for outcome, seat in played]
    deals = [deal for outcome, _ in played for deal in outcome.record.deals]
    turns = sum(seat.usage.turns for seat in seats)
    mean = sum(seat.usage.mean_ms * seat.usage.turns for seat in seats) / max(1, turns)
    worst, peak = max(s.usage.worst_ms for s in seats), max(s.usage.peak_mb for s in seats)
    places = [f"{o.record.places[seat]} of {len(o.record.seats)}" for o, seat in played]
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
    record, in_play = outcome.record, fault.kind != "startup"
    where = f" at {place_in_match(fault.deal, fault.move)}" if in_play else ""
    headline = f"FAIL: {record.seats[fault.seat].name} {_HEADLINES[fault.kind]}{where}."
    out.print(f"{headline} ({fault.kind} fault)", style="bold red", soft_wrap=True)
    indented(out, fault.detail)
    turn = 0
    for moment in play_back(record) if in_play else ():
        turn += moment.game.to_move == fault.seat
        if fault in moment.faults:
            view = moment.game.view()
            if not is_python:
                indented(out, f"position: {view}")
                break
            out.print("\nThe position, for a test:", style="bold")
            indented(out, "from swoop import Rules\n" * (record.rules != Rules()))
            indented(out, "from swoop.testing import position")
            indented(out, f'view = position("{view}"{_rules_argument(record.rules)})')
            indented(out, f"# legal: {' '.join(map(str, view.legal))}")
            break
    if log := [chunk for chunk in outcome.logs[fault.seat] if chunk.request <= turn]:
        out.print("\nThe last that it printed:", style="bold")
        show_log(out, tuple(log[-_LAST_PRINTS:]), record, fault.seat)


def _rules_argument(rules: Rules) -> str:
    for preset in PRESETS:
        if rules == Rules.preset(preset):
            return "" if rules == Rules() else f', Rules.preset("{preset}")'
    options = {name: getattr(rules, name) for name in rules.__struct_fields__}
    changed = {name: value for name, value in options.items() if value != getattr(Rules(), name)}
    if "swoop_ranks" in changed:
        changed["swoop_ranks"] = tuple(map(int, rules.swoop_ranks))
    return f", Rules({', '.join(f'{name}={value}' for name, value in changed.items())})"
