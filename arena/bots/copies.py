"""Point out bots whose code is the same but for comments, layout and names."""

import ast
import hashlib
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from arena.bots.samples import SAMPLE, sample, sample_names
from arena.bots.template import LANGUAGES, SEARCHING, template
from arena.records import Files
from arena.store.frozen import FrozenCopies
from swoop.loading import BUNDLED

_CODE = re.compile(r"(?s).*\.(py|[cm]?js|ts|java|kt|scala|cs|c|h|cc|cpp|hpp|rs|go|sh|ya?ml)")
_NOT_ITS_OWN = re.compile(
    rf"(?s)(.*/)?(({BUNDLED}|node_modules|tests?)/.*|test_[^/]*|[^/]*\.ya?ml)"
)
_LARGEST = 1 << 20  # bytes of a bot's source; its largest files past that are compared as they are
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"?|[A-Za-z_]\w*|\d[\w.]*|::|\S)""", re.DOTALL
)
_KEYWORDS = re.compile("if|else|for|while|do|return|break|continue|true|false|null|new|min|max")


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def find_copies(marks: Mapping[str, bytes]) -> dict[str, list[str]]:
    """For each bot, given with its fingerprint: the others, samples and templates like it."""
    alike = defaultdict[bytes, list[str]](list)
    for label, known in _bundled_fingerprints().items():
        alike[known].append(label)
    for bot, mark in marks.items():
        alike[mark].append(bot)
    alike.pop(b"", None)  # bots that have no source are not alike
    return {bot: [other for other in alike[mark] if other != bot] for bot, mark in marks.items()}


def stored_fingerprint(content: str, copies: FrozenCopies) -> bytes:
    return fingerprint(copies.read(content, _is_compared))


def fingerprint(files: Files) -> bytes:
    """Empty if there is no source to compare."""
    modules = {part.removesuffix(".py") for name in files for part in name.split("/")}
    sources = {name: data for name, data in files.items() if _is_compared(name)}
    bytes_left = _LARGEST
    shapes = []
    for name, data in sorted(sources.items(), key=lambda item: len(item[1])):
        bytes_left -= len(data)
        shapes.append(_shape(name, data, modules) if bytes_left >= 0 else data)
    return b"".join(sorted(hashlib.sha256(shape).digest() for shape in shapes if shape))


def _is_compared(name: str) -> bool:
    return is_code(name) and not _NOT_ITS_OWN.fullmatch(name)


@cache
def _bundled_fingerprints() -> dict[str, bytes]:
    ours = {
        SAMPLE + name: {"bot.py": sample(SAMPLE + name).read_bytes()} for name in sample_names()
    }
    for language in sorted(LANGUAGES):
        ours[f"the {language} template"] = template(language)
    for language in SEARCHING:
        ours[f"the searching {language} template"] = template(language, searches=True)
    return {label: fingerprint(files) for label, files in ours.items()}


def _shape(name: str, data: bytes, modules: set[str]) -> bytes:
    if name.endswith(".py"):
        unreadable = (SyntaxError, ValueError, RecursionError, MemoryError)
        with warnings.catch_warnings(action="ignore"), suppress(*unreadable):
            return "".join(_python_words(ast.parse(data), modules)).encode()
    return " ".join(_tokens(data.decode(errors="replace").removeprefix("\ufeff"))).encode()


def _python_words(tree: ast.Module, modules: set[str]) -> Iterator[str]:
    """Only the names that the bot itself gives are numbered, so `min` stays unlike `max`."""
    own_names = set(modules)
    numbers: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            own_names.add(getattr(node, "id", "") or getattr(node, "attr", ""))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.arg):
            own_names.add(node.arg if isinstance(node, ast.arg) else node.name)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            own_names.update(alias.asname or alias.name for alias in node.names)

    def words(value: object) -> Iterator[str]:
        if isinstance(value, ast.Constant):
            yield ascii(value.value)
        elif isinstance(value, ast.AST):
            yield f"{type(value).__name__}("
            for field, inner in ast.iter_fields(value):
                if field not in ("annotation", "returns"):
                    yield from words(inner)
            yield ")"
        elif isinstance(value, list):
            for item in value:
                if not _says_nothing(item):
                    yield from words(item)
        elif value in own_names:
            yield numbers.setdefault(str(value), f"#{len(numbers)},")
        else:
            yield f"{value!a},"

    return words(tree.body)


def _says_nothing(node: object) -> bool:
    """A docstring; or an import, which shows in the names that are then used."""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Import | ast.ImportFrom)


def _tokens(text: str) -> Iterator[str]:
    """Of a language like C. A word that is first met after a dot is taken for a library's."""
    names: dict[str, str] = {}
    last = ""
    for token in filter(None, _TOKEN.findall(text)):
        if token.isidentifier() and not _KEYWORDS.fullmatch(token):
            token = names.setdefault(token, token if last in (".", "::") else f"#{len(names)}")
        last = token
        yield token
