"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_sdk_example(capsys):
    [code] = [code for language, code in blocks("docs/sdk.md") if language == "python"]
    exec(code, {})
    assert max(map(int, re.findall(r"\d+", capsys.readouterr().out))) >= 500


@pytest.mark.slow
def test_the_tutorial(arena):
    arena.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{arena.env['PATH']}"
    said = ""
    for language, code in blocks("docs/writing-a-bot.md"):
        if language == "python":
            arena.write(code.splitlines()[0].removeprefix("# "), code)
            continue
        seeded = re.sub(r"arena compare .*", r"\g<0> --seed tutorial", code)
        done = subprocess.run(
            ["sh", "-ec", seeded], cwd=arena.folder, env=arena.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        said += done.stdout
    assert "ada is better than ada-old." in said
    assert "ada is better than greedy." in said
    arena("submit", "ada.zip")
    assert re.search(r"\b[0-9a-f]{12}\b", arena("bots").stdout)[0] in said
