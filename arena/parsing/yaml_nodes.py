"""YAML as a tree of text with line numbers.

PyYAML only parses here. Its loaders would turn `no` into False and `007` into 7, keep the last
of two equal keys in silence, and expand aliases without limit.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

import yaml

from arena.errors import Invalid, suggest
from arena.parsing.text import as_text
from arena.records import Notice
from swoop.params import TRUTHS

MAX_BYTES = 256 * 1024
MAX_DEPTH = 10
MAX_VALUES = 20_000  # counting an alias as all that it stands for

_NO_CHARACTER = "an escape here stands for no character. Type the character itself."
_WHOLE = re.compile(r"\+?(-?[0-9]{1,15}|[0-9]{1,3}(?:[_, ][0-9]{3}){1,4})(?:\.0{1,2})?")
_DECIMAL = re.compile(r"([0-9]{0,9}\.[0-9]{1,9}|[0-9]{1,9}(?:,[0-9]{1,2})?) ?(%?)")
Word = TypeVar("Word", bound=str)


@dataclass(frozen=True)
class Node:
    """One value of a file. Each way of reading it raises Invalid with the line and the mend."""

    source: str
    line: int
    value: "str | list[Node] | list[tuple[Node, Node]]"
    is_mapping: bool = False
    quoted: bool = False
    size: int = 1
    column: int = 0

    def error(self, message: str) -> Invalid:
        return Invalid(f"{self.source}, line {self.line}: {message}")

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.value in ("", "~", "null", "Null", "NULL")

    def text(self, what: str) -> str:
        if not isinstance(self.value, str):
            raise self.error(
                f"{what} must be one value, not a {'mapping' if self.is_mapping else 'list'}. "
                "If it is meant as text, put it in quotes."
            )
        return self.value

    def whole(self, what: str, low: int, high: int) -> int:
        text = self.text(what).strip()
        if digits := _WHOLE.fullmatch(text):
            number = int(re.sub("[_, ]", "", digits[1]))
            if low <= number <= high:
                return number
        raise self.error(f'{what} must be a whole number from {low} to {high}, not "{text}".')

    def decimal(self, what: str, high: float) -> float:
        """From 0. It may have a comma for its point, or be a percentage."""
        text = self.text(what).strip()
        if parts := _DECIMAL.fullmatch(text):
            number = float(parts[1].replace(",", ".")) / (100 if parts[2] else 1)
            if number <= high:
                return number
        raise self.error(f'{what} must be a number from 0 to {high:g}, not "{text}".')

    def truth(self, what: str) -> bool:
        text = self.text(what)
        truth = TRUTHS.get(text.strip().lower())
        if truth is None:
            raise self.error(f'{what} must be true or false, not "{text}".')
        return truth

    def choice(self, what: str, words: Collection[Word]) -> Word:
        """One of `words`, whatever the case, and with spaces, hyphens or underscores."""
        text = self.text(f"the {what}")
        for word in words:
            if _bare(word) == _bare(text):
                return word
        raise self.error(f'unknown {what} "{text}". {suggest(text.lower(), words)}')

    def items(self, what: str) -> "list[Node]":
        if self.is_mapping or isinstance(self.value, str):
            raise self.error(f'{what} must be a list: [a, b], or lines that start with "- ".')
        return [item for item in self.value if isinstance(item, Node)]

    def pairs(self, what: str) -> "list[tuple[Node, Node]]":
        """For a mapping whose keys are the user's own."""
        if not self.is_mapping:
            raise self.error(f'{what} must be lines of "key: value".')
        return [pair for pair in self.value if isinstance(pair, tuple)]

    def fields(self, what: str, keys: Collection[str]) -> "dict[str, Node]":
        """The mapping's values under their proper keys. A key with no value is left out."""
        if not self.is_mapping:
            raise self.error(
                f'{what} must be lines of "key: value". Keys: {", ".join(keys)}. '
                "If it looks like that already, its encoding was misread: save it as UTF-8."
            )
        lines: dict[str, int] = {}
        fields = {}
        for key, value in (pair for pair in self.value if isinstance(pair, tuple)):
            name = key.choice("key", keys)
            if name in lines:
                raise key.error(f'"{name}" was already set on line {lines[name]}. Keep only one.')
            lines[name] = key.line
            is_called_null = name in ("name", "challenger") and value.value != ""
            if not value.is_null or is_called_null:
                fields[name] = value
        return fields


def _bare(word: str) -> str:
    return re.sub(r"[\s_\-–]", "", word).lower()


def parse(data: bytes, source: str, notice: Notice) -> Node:
    """The one document in a file's bytes."""
    file = as_text(data, source, MAX_BYTES)
    if file.assumed:
        notice(f"{file.assumed} If that is wrong, save it as UTF-8.")
    text = file.lines().read()
    # Text pasted from a page or a word processor may be indented with no-break spaces.
    text = re.sub("(?m)^[ \xa0]+|(?<=[:-])\xa0", lambda spaces: " " * len(spaces[0]), text)
    if "\t" in text:  # one at the end of a line does no harm
        text = re.sub(r"(?m)[ \t]+(?=\r?$)", "", text)
    try:
        loader = yaml.SafeLoader(text)
        return _Builder(iter(loader.get_event, None), source).document()
    except (ValueError, OverflowError):  # from an escape such as \U00110000
        raise Invalid(f"{source}, line {loader.line + 1}: {_NO_CHARACTER}") from None
    except yaml.MarkedYAMLError as error:
        line = (error.problem_mark.line if error.problem_mark else loader.line) + 1
        raise Invalid(f"{source}, line {line}: {_advice(error)}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Invalid(f"{source}, line {line}: there is a control character. Delete it.") from None


def _advice(error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or ""
    if "'\\t'" in problem:
        return "there is a tab, which YAML does not allow. Use spaces."
    if "escape" in problem:
        return "inside double quotes, a backslash is special. Use / in paths, or single quotes."
    start = error.context_mark
    since = f" ({error.context} from line {start.line + 1})" if start else ""
    return f"this is not valid YAML: {problem}{since}. Check the indents, quotes and brackets."


def _joined(text: str, where: Node) -> str:
    """JSON writes an emoji as two escapes, which PyYAML leaves as two halves."""
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise where.error(_NO_CHARACTER) from None


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], source: str) -> None:
        self._events = events
        self._source = source
        self._anchors: dict[str | None, Node] = {}
        self._count = 0

    def document(self) -> Node:
        documents = [
            self._node(next(self._events), 1)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [document for document in documents if not document.is_null]
        if not documents:
            raise Invalid(f'{self._source} is empty. It needs lines of "key: value".')
        if len(documents) > 1:
            raise documents[1].error('a second document begins here. Delete the "---" above it.')
        return documents[0]

    def _node(self, event: yaml.Event, depth: int) -> Node:
        if not isinstance(event, yaml.NodeEvent) or event.start_mark is None:
            raise TypeError(f"PyYAML gave {event!r} where a value was due.")
        node = Node(self._source, event.start_mark.line + 1, "")
        before = self._count
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(
                    f'"*{event.anchor}" refers to nothing above. If it is text, put it in quotes.'
                )
            self._spend(self._anchors[event.anchor].size, node)
            return self._anchors[event.anchor]
        self._spend(1, node)
        if isinstance(event, yaml.ScalarEvent):
            text = _joined(event.value, node)
            column = event.start_mark.column
            node = Node(node.source, node.line, text, quoted=bool(event.style), column=column)
        elif depth > MAX_DEPTH:
            raise node.error(f"this is nested more than {MAX_DEPTH} deep. Is it the right file?")
        else:
            children = []
            for inner in self._events:
                if isinstance(inner, yaml.CollectionEndEvent):
                    break
                children.append(self._node(inner, depth + 1))
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            value = (
                list(zip(children[::2], children[1::2], strict=True)) if is_mapping else children
            )
            node = Node(node.source, node.line, value, is_mapping, size=self._count - before)
        self._anchors[event.anchor] = node
        return node

    def _spend(self, values: int, where: Node) -> None:
        self._count += values
        if self._count > MAX_VALUES:
            raise where.error(
                f"the file holds more than {MAX_VALUES} values, with its aliases expanded. "
                "Make it smaller."
            )
