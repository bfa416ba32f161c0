"""The manual's examples run, and its links lead somewhere."""

import re

import pytest
from harness import ROOT
from pages import blocks, follow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    seeded = {r"arena compare .*": r"\g<0> --seed tutorial"}
    said = "".join(printed for _, printed in follow("docs/writing-a-bot.md", arena, seeded))
    assert "ada is better than ada-old." in said
    assert "ada is better than greedy." in said
    arena("submit", "ada.zip")
    assert re.search(r"\b[0-9a-f]{12}\b", arena("bots").stdout)[0] in said


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [code] = [code for language, code in blocks("docs/python.md") if language == "python"]
    exec(code.replace('"cycles"', '"seed": "the same cards in every run", "cycles"'), {})
    assert capsys.readouterr().out.startswith("1 greedy")
