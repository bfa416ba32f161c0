"""Run the code of a page of the manual, block by block."""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness import ROOT


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def follow(page, arena, changes=()):
    """Yields each shell block with its output. `changes` maps patterns to replacements."""
    env = arena.env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{arena.env['PATH']}"}
    for language, code in blocks(page):
        for old, new in dict(changes).items():
            code = re.sub(old, new, code)
        if language in ("python", "yaml") and code.startswith("# "):
            arena.write(code.splitlines()[0].removeprefix("# "), code)
        elif language == "sh":
            done = subprocess.run(
                ["sh", "-ec", code], cwd=arena.folder, env=env, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
            yield code, done.stdout
