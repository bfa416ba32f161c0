"""The public surface, a line for each thing that a program may rely on.

It looks only through public names, so that it runs on any release.
"""

import inspect
import json
import subprocess
import sys

import click

import swoop
import swoop.testing
from arena.cli import arena

EVENTS = ("league", "gauntlet", "swiss")
QUESTIONS = [
    *(f"export {event} --format {form}" for event in EVENTS for form in ("jsonl", "csv")),
    *(f"results {event} --format {form}" for event in EVENTS for form in ("json", "csv")),
    *(f"matches --event {event} --format json" for event in EVENTS),
    *(f"verify {event}" for event in EVENTS),
    *(f"logs {bot} --event league" for bot in ("slip", "quits", "broken")),
    "logs Zoë --event gauntlet",
    "results swiss --sort points --format json",
    "results league --all --format json",
    "results league --bot ada --format json",
    "results league --bot ada --format csv",
    "results league --head-to-head --format json",
    "results league --head-to-head --format csv",
    "bots --withdrawn --format json",
]
_COMPARE = "compare sample:greedy sample:random --max-matches 16 --format json"
_KEYED_BY_DATA = ("opponents", "head_to_head", "head_to_head.*", "places", "faults")


def ask(folder, words):
    command = [sys.executable, "-P", "-m", "arena", "--home", ".arena", *words.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def surface(folder, answers):
    """`answers` holds the output for each of QUESTIONS, from the home in `folder`."""
    lines = {*_commands("arena", arena), *_sdk()}
    for words, text in (answers | {_COMPARE: ask(folder, _COMPARE)}).items():
        if words.endswith("csv"):
            header = text.lstrip("\ufeff").splitlines()[0].split(",")
            lines |= {f"{words}: column {n} is {name}" for n, name in enumerate(header, 1)}
        elif words.endswith(("json", "jsonl")):
            values = map(json.loads, text.splitlines())
            lines |= {f"{words}: {path}" for value in values for path in _fields(value, "")}
    return lines


def _commands(name, command):
    yield name
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for number, argument in enumerate(arguments, 1):
        yield f"{name} argument {number}"
        yield from [f"{name} argument {number} may be left out"] * (not argument.required)
        yield from [f"{name} argument {number} may be repeated"] * (argument.nargs == -1)
    for option in (one for one in command.params if isinstance(one, click.Option)):
        for flag in option.opts:
            yield f"{name} {flag}" + " VALUE" * (not option.is_flag)
            yield from (f"{name} {flag} {word}" for word in getattr(option.type, "choices", ()))
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _fields(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{'*' if path in _KEYED_BY_DATA else key}".removeprefix(".")
            yield inner
            yield from _fields(item, inner)


def _sdk():
    for module in (swoop, swoop.testing):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            yield from _arguments(path, thing)
            if isinstance(thing, type):
                yield f"{path} is defined in {thing.__module__}"  # pickles name the module
                yield from _members(path, thing)
    game = swoop.Game(3, seed=1)
    for thing in (game, game.deal):
        yield from _members(f"swoop.{type(thing).__name__}()", thing)
    for move in map(swoop.Move.parse, ("7", "flip", "pickup", "done")):
        yield f"a {move.kind} is a {type(move).__module__}.{type(move).__name__}"


def _members(path, thing):
    for name in set(dir(thing)) - set(dir(int)) - set(dir(ValueError)):
        if not name.startswith("_"):
            yield f"{path}.{name}"
            yield from _arguments(f"{path}.{name}", getattr(thing, name))


def _arguments(path, thing):
    if isinstance(thing, type):
        fields = getattr(thing, "__struct_fields__", ())
        yield from (f"{path} field {n} is {name}" for n, name in enumerate(fields, 1))
        thing = thing.__init__
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        for number, one in enumerate(inspect.signature(thing).parameters.values(), 1):
            yield f"{path}({one.name}=)"
            if one.kind == one.POSITIONAL_OR_KEYWORD:
                yield f"{path} argument {number} is {one.name}"
            if one.default is not one.empty:
                yield f"{path}({one.name}=) may be left out"
