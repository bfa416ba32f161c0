"""The public surface, a line for each thing that a program may rely on.

It looks only through public names, so that it runs on any release.
"""

import inspect
import json
import re

import click
from asking import ask

import swoop
import swoop.fast
import swoop.rl
import swoop.testing
from arena import Arena
from arena.cli import arena

_COMPARE = "compare sample:greedy sample:random --max-matches 16 --format json"
_KEYED_BY_DATA = ("opponents", "head_to_head", "head_to_head.*", "places", "faults")


def surface(folder, answers):
    """`answers` holds the output for each question, from the home in `folder`."""
    fields = answered_fields(answers | {_COMPARE: ask(folder, _COMPARE)})
    return {*_commands("arena", arena), *_sdk(), *_scripting(folder), *fields}


def server_surface(admin):
    """A line for each route and field that the API's document gives, and for each metric."""
    document = admin.api("openapi.json")
    metrics = admin.get("/metrics").text
    lines = {f"metric {name}" for name in re.findall(r"^# TYPE (\w+)", metrics, re.MULTILINE)}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} /api/v1{path}"
            lines.add(f"{name} is called {operation['operationId']}")
            lines |= {f"{name} takes {one['name']}" for one in operation["parameters"]}
            for status, response in operation["responses"].items():
                schema = response["content"]["application/json"]["schema"]
                fields = _documented(schema, document["components"]["schemas"], "")
                lines |= {f"{name} {status}: {field}" for field in fields}
    return lines


def answered_fields(answers):
    lines = set()
    for words, text in answers.items():
        if words.endswith("csv"):
            header = text.lstrip("\ufeff").splitlines()[0].split(",")
            lines |= {f"{words}: column {n} is {name}" for n, name in enumerate(header, 1)}
        elif words.endswith(("json", "jsonl")):
            values = map(json.loads, text.splitlines())
            lines |= {f"{words}: {path}" for value in values for path in _fields(value, "")}
    return lines


def _documented(schema, schemas, path):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", ()):
        yield from _documented(choice, schemas, path)
    if isinstance(schema.get("items"), dict):
        yield from _documented(schema["items"], schemas, f"{path}[]")
    for name, field in schema.get("properties", {}).items():
        inner = f"{path}.{name}".removeprefix(".")
        yield inner
        yield from _documented(field, schemas, inner)


def _commands(name, command):
    yield name
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for number, argument in enumerate(arguments, 1):
        yield f"{name} argument {number}"
        if not argument.required:
            yield f"{name} argument {number} may be left out"
        if argument.nargs == -1:
            yield f"{name} argument {number} may be repeated"
    for option in (one for one in command.params if isinstance(one, click.Option)):
        for flag in option.opts:
            yield f"{name} {flag}" if option.is_flag else f"{name} {flag} VALUE"
            yield from (f"{name} {flag} {word}" for word in getattr(option.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from _commands(f"{name} {word}", command.get_command(context, word))


def _scripting(folder):
    yield from _arguments("arena.Arena", Arena)
    yield from _members("arena.Arena", Arena)
    with Arena(folder / ".arena") as opened:
        yield from _members("arena.Arena().event()", opened.event("league"))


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
    for module in (swoop.fast, swoop.rl):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            yield from _arguments(path, getattr(thing, "py_func", thing))
            if isinstance(thing, type):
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
