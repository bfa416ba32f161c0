"""A bot's bot.yaml: reading it, and writing other values for its parameters."""

import codecs
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from arena.errors import BadInput, Invalid
from arena.parsing.names import check_name
from arena.parsing.text import as_text
from arena.parsing.yaml_nodes import MAX_BYTES, Node, parse
from arena.records import TRANSPORTS, Files, Notice, Transport
from swoop.params import KEYS, MANIFESTS, MOST_PARAMS, Number, Param, declare, values_of

_KEYS = ("command", "build", "transport", "name", "author", "params")


class Manifest(NamedTuple):
    command: tuple[str, ...]
    build: tuple[str, ...]
    transport: Transport | None
    name: str | None
    author: str
    params: dict[str, Param]


def read_manifest(files: Files, notice: Notice = lambda _: None) -> Manifest:
    fields = _fields(files, notice)
    transport = fields.get("transport")
    return Manifest(
        command=_command(fields["command"], "command") if "command" in fields else (),
        build=_command(fields["build"], "build") if "build" in fields else (),
        transport=transport.choice("transport", TRANSPORTS) if transport else None,
        name=fields["name"].text("name") if "name" in fields else None,
        author=_author(fields["author"]) if "author" in fields else "",
        params=_params(fields["params"]) if "params" in fields else {},
    )


def _fields(files: Files, notice: Notice) -> dict[str, Node]:
    for name in MANIFESTS:
        if name in files:
            return parse(files[name], name, notice).fields(name, _KEYS)
    return {}


def _command(node: Node, key: str) -> tuple[str, ...]:
    if isinstance(node.value, str):
        try:
            words = shlex.split(node.value)
        except ValueError:
            words = []
    else:
        words = [item.text(f"each word of {key}") for item in node.items(key)]
    text = "".join(words)
    if not words or not words[0] or len(text) > 4096 or not text.isprintable():
        raise node.error(f"{key} must be a short list of words, such as [node, bot.js].")
    if key == "build" and {"&&", ";", "|", ">"}.intersection(words):
        raise node.error('no shell reads this. For one, write [sh, -c, "first && second"].')
    return tuple(words)


def _author(node: Node) -> str:
    people = [node] if isinstance(node.value, str) else node.items("author")
    try:
        return ", ".join([check_name(person.text("author")) for person in people[:8]])
    except BadInput as error:
        raise node.error(str(error)) from None


def _params(section: Node) -> dict[str, Param]:
    pairs = section.pairs("params")
    if len(pairs) > MOST_PARAMS:
        raise section.error(f"a bot may have {MOST_PARAMS} parameters. Put weights in a file.")
    params = {}
    for key, node in pairs:
        name = key.text("a parameter's name")
        if name in params:
            raise key.error(f'"{name}" is declared twice. Keep only one.')
        texts = {what: part.text(what) for what, part in _parts(node).items()}
        try:
            params[name] = declare(name, texts)
        except ValueError as error:
            raise key.error(f"{error}.") from None
    return params


def _parts(param: Node) -> dict[str, Node]:
    return param.fields("a parameter", KEYS) if param.is_mapping else {"value": param}


def with_values_written(name: str, data: bytes, values: Mapping[str, Number]) -> bytes:
    """The file with those numbers changed, and its comments, layout and encoding as they were."""
    before = values_of(read_manifest({name: data}).params)
    if gone := values.keys() - before.keys():
        raise Invalid(f"{name} no longer declares {min(gone)}.")
    file = as_text(data, name, MAX_BYTES)
    text = file.lines().read()
    lines = text.splitlines(keepends=True)
    for key, node in reversed(_fields({name: data}, lambda _: None)["params"].pairs("params")):
        param, old = key.text("a name"), _parts(node)["value"]
        if values.get(param, before[param]) != before[param]:
            line = lines[old.line - 1]
            rest = line[old.column :].replace(old.text("a value"), repr(values[param]), 1)
            lines[old.line - 1] = line[: old.column] + rest
    # Whatever marks the encoding at the file's two ends stays.
    encoding = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else file.encoding
    written = data.replace(_bare(text, encoding), _bare("".join(lines), encoding), 1)
    if values_of(read_manifest({name: written}).params) != {**before, **values}:
        raise Invalid(f"{name} cannot be changed one value at a time. Does it use YAML's aliases?")
    return written


def _bare(text: str, encoding: str) -> bytes:
    return text.encode(encoding).removeprefix("".encode(encoding))
