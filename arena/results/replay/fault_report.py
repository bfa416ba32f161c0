"""What an author is told of the fault that failed a check."""

from textwrap import indent
from typing import NamedTuple

from arena.records import Fault, Log, Outcome
from arena.results.replay.playback import play_back
from arena.wording import place_in_match
from swoop import Rules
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
    record, in_play = outcome.record, fault.kind != "startup"
    where = f" at {place_in_match(fault.deal, fault.move)}" if in_play else ""
    what = f"{_HEADLINES[fault.kind]}{where}. ({fault.kind} fault)"
    detail, test, turn = fault.detail, "", 0
    for moment in play_back(record) if in_play else ():
        turn += moment.game.to_move == fault.seat
        if fault in moment.faults:
            view = moment.game.view()
            if is_python:
                test = (
                    "from swoop import Rules\n" * (record.rules != Rules())
                    + "from swoop.testing import position\n"
                    + f'view = position("{view}"{_rules_argument(record.rules)})\n'
                    + f"# legal: {' '.join(map(str, view.legal))}"
                )
            else:
                detail = f"{detail.rstrip()}\nposition: {view}"
            break
    log = [chunk for chunk in outcome.logs[fault.seat] if chunk.request <= turn][-_LAST_PRINTS:]
    return FaultReport(f"{record.seats[fault.seat].name} {what}", detail, test, tuple(log))


def _rules_argument(rules: Rules) -> str:
    for preset in PRESETS:
        if rules == Rules.preset(preset):
            return "" if rules == Rules() else f', Rules.preset("{preset}")'
    options = {name: getattr(rules, name) for name in rules.__struct_fields__}
    changed = {name: value for name, value in options.items() if value != getattr(Rules(), name)}
    if "swoop_ranks" in changed:
        changed["swoop_ranks"] = tuple(map(int, rules.swoop_ranks))
    return f", Rules({', '.join(f'{name}={value}' for name, value in changed.items())})"
