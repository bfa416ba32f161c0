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

_LARGEST, _MOST_FILES = 128 << 10, 50  # bytes in a file that is read; files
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
    own: frozenset[str] = frozenset()  # the names of its own modules
    code: bytes = b""  # its bot.py, compiled


def read_source(folder: str, trusted: Sequence[str]) -> Source:
    """`trusted` holds the folders of installed packages, in the import path's order."""
    tops = (Path(folder), Path(folder, BUNDLED))
    own = frozenset(
        one.name.partition(".")[0] for top in tops if top.is_dir() for one in top.iterdir()
    )
    waiting, read, used, is_plain = [Path(folder, "bot.py")], set[Path](), set[str](), True
    while waiting and len(read) < _MOST_FILES:
        if (file := waiting.pop()) in read or not (tree := _parse(file)):
            continue
        read.add(file)
        nodes = list(_run_at_start(tree))
        is_plain &= not any(map(_changes_imports, nodes))
        for name in _dotted_names(nodes):
            used.add(name)
            for top in (Path(folder), file.parent):
                stem = top.joinpath(*name.split("."))
                waiting += filter(os.path.isfile, (stem.with_suffix(".py"), stem / "__init__.py"))
    foreign = (name for name in used if name.partition(".")[0] not in own and is_plain)
    packages = {package for name in foreign for package in _public_packages(name, trusted)}
    packages |= {late for name, late in _IMPORTED_LATE.items() if name in packages}
    return Source(frozenset(packages), own, _compiled(Path(folder, "bot.py")))


def _parse(file: Path) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"), suppress(*_UNREADABLE):
        if file.stat().st_size <= _LARGEST:
            return ast.parse(file.read_bytes())
    return None


def _compiled(file: Path) -> bytes:
    """Empty after any error or warning, so that the bot's own process meets it and shows it."""
    with warnings.catch_warnings(action="error"), suppress(*_UNREADABLE):
        if file.stat().st_size <= _LARGEST:
            return marshal.dumps(compile(file.read_bytes(), str(file), "exec", dont_inherit=True))
    return b""


def _run_at_start(tree: ast.Module) -> Iterator[ast.AST]:
    """Methods count. Plain functions, which may be for training, and conditional code do not."""
    waiting: list[ast.AST] = [node for node in tree.body if not isinstance(node, ast.FunctionDef)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.If) and node in tree.body:
            continue
        yield node
        is_branch = isinstance(node, ast.If)
        waiting += (
            one
            for one in ast.iter_child_nodes(node)
            if not (is_branch and isinstance(one, ast.Import | ast.ImportFrom))
        )


def _dotted_names(nodes: list[ast.AST]) -> Iterator[str]:
    """What is imported, and the attributes that are used of it, such as `scipy.stats`."""
    imported: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
            for alias in node.names:
                yield from (base[:-1], base + alias.name) if base else (alias.name,)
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
        target, key = (
            node.func if node.func.attr == "putenv" else node.func.value,
            (node.args or [node])[0],
        )
    else:
        return False
    name = getattr(target, "attr", None) or getattr(target, "id", None)
    return name in ("environ", "putenv") and not _HARMLESS_VARIABLE.fullmatch(
        str(getattr(key, "value", ""))
    )


def _public_packages(name: str, trusted: Sequence[str]) -> Iterator[str]:
    parts = name.split(".")[:DEPTH]
    if ".".join(parts[:2]) in _HEAVY_SDK:
        yield ".".join(parts[:2])
    home = next((one for one in trusted if os.path.isdir(os.path.join(one, parts[0]))), None)
    if home and parts[0] not in (*_IN_THE_KEEPER, *sys.stdlib_module_names):
        for depth, part in enumerate(parts, 1):
            if _NOT_A_LIBRARY.fullmatch(part) or not os.path.isfile(
                os.path.join(home, *parts[:depth], "__init__.py")
            ):
                return
            yield ".".join(parts[:depth])
