"""Read a Python bot's source, without running it, for what would make its start quicker."""

import ast
import marshal
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.sandbox.preloading import DEPTH
from swoop.loading import BUNDLED

_LARGEST = 128 << 10  # bytes in a file that is read
_MOST_IN_ALL = 256 << 10  # since this is the referee's time, before any clock
_MOST_FILES = 50
# A bot's word must not run anything with a side effect. So only public packages are preloaded:
# never a plain module, which may be a script, and never a package such as these.
_NOT_A_LIBRARY = re.compile(
    r"_.*|.*tests?|testing|conftest|setup|examples?|benchmarks?|scripts?|cli|tools"
)
_IN_THE_KEEPER = ("arena", "swoop", "zmq", "msgspec")
_HEAVY_SDK = ("swoop.fast", "swoop.rl")  # which no bot should have to compile or import
_IMPORTED_LATE = {"torch.optim": "torch._dynamo", "numpy": "numpy.random"}  # slowly, on first use
_HARMLESS_VARIABLE = re.compile(r"\w+_NUM_THREADS|CUDA_VISIBLE_DEVICES|TF_CPP_MIN_LOG_LEVEL")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError, Warning, OSError)


class Source(NamedTuple):
    packages: frozenset[str] = frozenset()  # the trusted ones that it uses as it starts
    own_modules: frozenset[str] = frozenset()
    code: bytes = b""  # its bot.py, compiled


def read_source(folder: str, trusted: Sequence[str]) -> Source:
    """`trusted` holds the folders of installed packages, in the import path's order."""
    own_modules: set[str] = set()
    for top in (Path(folder), Path(folder, BUNDLED)):
        if top.is_dir():
            own_modules.update(entry.name.partition(".")[0] for entry in top.iterdir())
    packages: set[str] = set()
    for name in _names_to_preload(Path(folder)):
        if name.partition(".")[0] not in own_modules:
            packages.update(_public_packages(name, trusted))
    packages |= {late for name, late in _IMPORTED_LATE.items() if name in packages}
    return Source(frozenset(packages), frozenset(own_modules), _compiled(Path(folder, "bot.py")))


def _names_to_preload(folder: Path) -> set[str]:
    """The dotted names that bot.py uses as it starts, and the files that it imports likewise.

    There are none if the bot may change what an import does.
    """
    waiting = [folder / "bot.py"]
    met = set(waiting)
    names: set[str] = set()
    bytes_left = _MOST_IN_ALL
    for _ in range(_MOST_FILES):
        if not waiting:
            break
        file = waiting.pop()
        source = _read(file, min(_LARGEST, bytes_left))
        bytes_left -= len(source)
        tree = _parse(source)
        if tree is None:
            continue
        nodes = list(_run_at_start(tree))
        if any(map(_changes_imports, nodes)):
            return set()
        for name in dict.fromkeys(_dotted_names(nodes)):
            names.add(name)
            for module in _own_modules_named(name, {folder, file.parent}):
                if module not in met:
                    met.add(module)
                    waiting.append(module)
    return names


def _own_modules_named(name: str, folders: set[Path]) -> Iterator[Path]:
    for folder in sorted(folders):
        stem = os.path.join(folder, *name.split("."))
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if os.path.isfile(path):
                yield Path(path)


def _read(file: Path, most: int) -> bytes:
    """Empty if it is larger than that."""
    with suppress(OSError):
        if file.stat().st_size <= most:
            return file.read_bytes()
    return b""


def _parse(source: bytes) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
        return ast.parse(source)
    return None


def _compiled(file: Path) -> bytes:
    """Empty after any error or warning, so that the bot's own process meets it and shows it."""
    with warnings.catch_warnings(action="error"), suppress(*_UNREADABLE):
        if file.stat().st_size <= _LARGEST:
            return marshal.dumps(compile(file.read_bytes(), str(file), "exec", dont_inherit=True))
    return b""


def _run_at_start(tree: ast.Module) -> Iterator[ast.AST]:
    """Methods count. Plain functions, which may be for training, and conditional code do not."""
    waiting: list[ast.AST] = [
        node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.If)
    ]
    while waiting:
        node = waiting.pop()
        yield node
        for child in ast.iter_child_nodes(node):
            is_import = isinstance(child, ast.Import | ast.ImportFrom)
            if not (is_import and isinstance(node, ast.If)):
                waiting.append(child)


def _dotted_names(nodes: list[ast.AST]) -> Iterator[str]:
    """What is imported, and the attributes that are used of it, such as `scipy.stats`."""
    imported: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
            for alias in node.names:
                if base:
                    yield base.removesuffix(".")
                yield base + alias.name
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                imported[alias.asname or name] = base + name
    for node in nodes:
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.value, ast.Name)
            and node.value.id in imported
        ):
            yield f"{imported[node.value.id]}.{node.attr}"


def _changes_imports(node: ast.AST) -> bool:
    """Setting a variable of the environment may change what a later import does."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        target, key = node.value, node.slice
    elif (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr in ("setdefault", "update", "putenv")
    ):
        target = node.func if node.func.attr == "putenv" else node.func.value
        key = node.args[0] if node.args else node
    else:
        return False
    name = getattr(target, "attr", None) or getattr(target, "id", None)
    if name not in ("environ", "putenv"):
        return False
    variable = str(getattr(key, "value", ""))
    return not _HARMLESS_VARIABLE.fullmatch(variable)


def _public_packages(name: str, trusted: Sequence[str]) -> Iterator[str]:
    parts = name.split(".")[:DEPTH]
    if ".".join(parts[:2]) in _HEAVY_SDK:
        yield ".".join(parts[:2])
    if parts[0] in _IN_THE_KEEPER or parts[0] in sys.stdlib_module_names:
        return
    site = next((site for site in trusted if os.path.isdir(os.path.join(site, parts[0]))), None)
    if not site:
        return
    for depth, part in enumerate(parts, 1):
        is_package = os.path.isfile(os.path.join(site, *parts[:depth], "__init__.py"))
        if not is_package or _NOT_A_LIBRARY.fullmatch(part):
            return
        yield ".".join(parts[:depth])
