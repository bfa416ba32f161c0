"""What an author is told of the fault that failed a check."""

from textwrap import indent
from typing import NamedTuple

from arena.records import Fault, Log, Outcome
from arena.results.replay.playback import play_back
from arena.wording import place_in_match
from swoop import Rules, View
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


class FaultReport(NamedTuple):
    headline: str
    detail: str
    test: str  # code that makes the position; only for a Python bot
    log: Log  # the last that it printed

    def __str__(self) -> str:
        parts = {
            self.headline: self.detail,
            "The position, for a test:": self.test,
            "The last that it printed:": "".join(chunk.text for chunk in self.log),
        }
        return "\n\n".join(f"{head}\n{indent(text, '  ')}" for head, text in parts.items() if text)


def fault_report(outcome: Outcome, fault: Fault, is_python: bool) -> FaultReport:
    record = outcome.record
    headline = f"{record.seats[fault.seat].name} {_HEADLINES[fault.kind]}"
    detail = fault.detail
    test = ""
    turn = 0  # how many the bot had had by then
    if fault.kind != "startup":
        headline += f" at {place_in_match(fault.deal, fault.move)}"
        for moment in play_back(record):
            if moment.game.to_move == fault.seat:
                turn += 1
            if fault in moment.faults:
                view = moment.game.view()
                if is_python:
                    test = _test_code(view, record.rules)
                else:
                    detail = f"{detail.rstrip()}\nposition: {view}"
                break
    log = [chunk for chunk in outcome.logs[fault.seat] if chunk.request <= turn]
    return FaultReport(
        f"{headline}. ({fault.kind} fault)", detail, test, tuple(log[-_LAST_PRINTS:])
    )


def _test_code(view: View, rules: Rules) -> str:
    lines = [
        "from swoop.testing import position",
        f'view = position("{view}"{_rules_argument(rules)})',
        f"# legal: {' '.join(map(str, view.legal))}",
    ]
    if rules != Rules():
        lines.insert(0, "from swoop import Rules")
    return "\n".join(lines)


def _rules_argument(rules: Rules) -> str:
    for preset in PRESETS:
        if rules == Rules.preset(preset):
            return "" if rules == Rules() else f', Rules.preset("{preset}")'
    options = {name: getattr(rules, name) for name in rules.__struct_fields__}
    changed = {name: value for name, value in options.items() if value != getattr(Rules(), name)}
    if "swoop_ranks" in changed:
        changed["swoop_ranks"] = tuple(map(int, rules.swoop_ranks))
    return f", Rules({', '.join(f'{name}={value}' for name, value in changed.items())})"
