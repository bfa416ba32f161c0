"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import command_page
import pytest
from harness import ROOT, bot_source
from pages import blocks, follow

from arena.results.review.choices import HABITS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = ("arena", "sdk", "sample_bots", "tournaments", "benchmarks")
KINDS = (".py", ".html", ".js", ".yaml", ".c", ".cpp", ".cs", ".go", ".java", ".rs")


def anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


def said_by(page, arena, changes=()):
    return "".join(printed for _, printed in follow(page, arena, changes))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), (target, anchor)


def test_the_contents_list_every_page():
    listed = {target for target, _ in links(ROOT / "docs/README.md")}
    assert {page.resolve() for page in PAGES if page.name != "README.md"} == listed


def test_every_page_that_a_hint_a_template_or_a_comment_names_is_there():
    files = [file for top in SOURCES for file in (ROOT / top).rglob("*") if file.suffix in KINDS]
    text = "".join(file.read_text() for file in [*files, ROOT / "Dockerfile"])
    named = set(re.findall(r"docs/[\w/-]+\.md", text))
    assert len(named) > 10 and not [name for name in named if not (ROOT / name).exists()]


def test_the_reference_of_the_commands_is_up_to_date():
    assert (ROOT / command_page.PAGE).read_text() == command_page.page(), "Run: make docs"


def test_the_reference_of_reviews_has_every_habit():
    page = (ROOT / "docs/reference/review.md").read_text()
    assert dict(re.findall(r"(?m)^\| `([a-z]+-[a-z-]+)` \| (.*) \|$", page)) == HABITS


@pytest.mark.slow
def test_the_readme(arena):
    """CI's own steps run `make test`, and install it with pip."""
    make = f"make -C {shlex.quote(str(ROOT))}"
    changes = {
        "make demo": f'ARENA_HOME="$PWD/demo" {make} -o .venv/.runtime demo',
        "make test": f"{make} --dry-run test",
        r"\. \.venv": f". {shlex.quote(str(ROOT))}/.venv",
        "pip install --prefer-binary": "pip install --no-index",
        "--quick": "--quick --seed readme",
        "arena serve": "sh -c 'echo $$; exec arena serve --port 0' | "
        "{ read pid; read line; echo $line; kill $pid; cat; }",
    }
    said = said_by("README.md", arena, changes)
    for words in ("demo: round-robin", "cup: round-robin, 4 bots, 48 matches", "That costs"):
        assert words in said
    assert "than greedy." in said and "public/index.html" in said and "Serving Swoop" in said


@pytest.mark.slow
def test_the_first_tournament(arena):
    page = "docs/organisers/first-tournament.md"
    said = said_by(page, arena)
    for language, shown in blocks(page):
        assert language != "text" or shown.splitlines()[0] in said
    assert "all agree" in said


@pytest.mark.slow
def test_a_contest_with_prizes(arena):
    page = "docs/organisers/a-contest-with-prizes.md"
    shown_once = (
        "sh -c 'echo $$; exec \\g<0>' | { read pid; read line; echo $line; kill $pid; cat; }"
    )
    said = " ".join(said_by(page, arena, {r"arena show .*": shown_once}).split())
    for words in ("owls@1", "after qualifier", "http://127.0.0.1:", "3rd prize: "):
        assert words in said
    announced, of_the_export = re.findall(r"sha256:\w+", said)[-2:]
    assert announced == of_the_export


@pytest.mark.slow
def test_improving_a_bot(arena):
    page = "docs/authors/improving-a-bot.md"
    said = " ".join(said_by(page, arena).split())
    for language, shown in blocks(page):
        assert language != "text" or " ".join(shown.removesuffix("...\n").split()) in said
    [bot] = [code for language, code in blocks(page) if language == "python"]
    assert (
        " ".join(bot[bot.index("# When") : bot.index("\n\n", bot.index("# When"))].split()) in said
    )


@pytest.mark.slow
def test_restoring_a_backup(arena):
    arena.write("ada.py", bot_source())
    cup = "bots: [ada.py, sample:greedy, sample:random]\ncycles: 1\nrules: {target: 1}"
    arena("run", arena.write("cup.yaml", cup))
    assert "cup" in list(follow("docs/hosting/for-it.md", arena))[-1][1]
    assert "identical" in arena("--home", "restored", "rerun", 1).stdout


def test_the_sdk_example(capsys):
    [code] = [code for language, code in blocks("docs/reference/sdk.md") if language == "python"]
    exec(code, {})
    assert max(map(int, re.findall(r"\d+", capsys.readouterr().out))) >= 500


@pytest.mark.slow
def test_the_tutorial(arena):
    seeded = {r"arena (compare|tune) .*": r"\g<0> --seed tutorial"}
    said = "".join(printed for _, printed in follow("docs/authors/writing-a-bot.md", arena, seeded))
    assert "ada is better than ada@1." in said and "The tuned values are better" in said
    assert re.search(r"ada@2 +tuned", said)
    arena("submit", "ada.zip")
    assert re.search(r"\b[0-9a-f]{12}\b", arena("bots").stdout)[0] in said


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [code] = [code for language, code in blocks("docs/reference/python.md") if language == "python"]
    exec(code.replace('"cycles"', '"seed": "the same cards in every run", "cycles"'), {})
    assert capsys.readouterr().out.startswith("1 greedy")
