"""A command imports only what it needs, so that it starts quickly."""

import subprocess
import sys

import pytest

IMPORTS = """
import sys
from arena.cli import arena
arena(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
SLOW = {"httpx", "jinja2", "numpy", "scipy", "starlette", "trio", "uvicorn"}


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("--help", SLOW | {"arena.api", "msgspec", "rich", "swoop"}),
        ("new --help", SLOW | {"arena.api", "rich"}),
        ("results --help", SLOW | {"arena.pools", "arena.sandbox", "arena.competition", "yaml"}),
        ("play --help", SLOW),
        ("push --help", {"arena.api", "starlette", "uvicorn"}),
    ],
)
def test_a_command_leaves_out_the_slow_imports_of_others(words, unwanted):
    command = [sys.executable, "-c", IMPORTS, *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not unwanted.intersection(done.stderr.split())
