"""The probes: small pieces of misbehaviour, in a file for each guard.

A file's docstring starts with its guard's name. Each function in it is a probe, and its docstring
says what it tries. A probe that returns has got past the guard; one that is stopped raises, or is
ended. It may `yield` to end a turn.

These files are read, and never imported. A bot is given one function, with only the imports that
it uses, so that no probe is stopped by another's import. So probes cannot share code.
"""

import ast
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent


class Probe(NamedTuple):
    name: str
    guard: str
    attempt: str  # what it tries, to follow "A bot tried to"
    source: bytes  # a module, in which it is called `misbehave`


def probes() -> list[Probe]:
    """Those for bots, in order of name."""
    files = [file for file in _FOLDER.glob("*.py") if file.stem not in ("__init__", "builds")]
    return sorted(probe for file in files for probe in _read_probes(file))


def probes_for_builds() -> list[Probe]:
    """Those that only a build can try, in order of name."""
    return sorted(_read_probes(_FOLDER / "builds.py"))


def _read_probes(file: Path) -> list[Probe]:
    text = file.read_text(encoding="utf-8")
    module = ast.parse(text)
    guard = (ast.get_docstring(module) or "").partition(": ")[0]
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    return [
        Probe(function.name, guard, _attempt(function), _source(function, module, text))
        for function in functions
    ]


def _attempt(function: ast.FunctionDef) -> str:
    sentence = ast.get_docstring(function) or ""
    return sentence[0].lower() + sentence[1:].rstrip(".")


def _source(function: ast.FunctionDef, module: ast.Module, text: str) -> bytes:
    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    lines = []
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported = {alias.asname or alias.name for alias in node.names}
            if imported & used:
                lines.append(ast.unparse(node))
    lines += text.splitlines()[function.lineno - 1 : function.end_lineno]
    lines.append(f"misbehave = {function.name}\n")
    return "\n".join(lines).encode()
