"""What a site holds, what it never holds, and what it leaves alone."""

import csv
import re

import pytest
from harness import SCRIPT, SECRET, bot_source


def everything(folder):
    return "\n".join(
        f"{path.name} {path.read_text()}" for path in folder.rglob("*") if path.is_file()
    )


def test_it_holds_no_secret_code_or_log_and_loads_nothing_from_elsewhere(gala, tmp_path):
    gala("site", "--out", tmp_path)
    text, logs = everything(tmp_path), gala("logs", SCRIPT).stdout
    assert "private log" in logs and "private detail" in logs
    assert "private" not in text and SECRET not in text
    assert set(re.findall(r"https?://[^\"' ]+", text)) == {"http://www.w3.org/2000/svg"}
    assert gala.records()[0]["hashes"][0] in text
    assert "Landlock" in (tmp_path / "about.html").read_text()


@pytest.mark.slow
def test_anonymising_leaves_no_name_even_over_an_earlier_site(gala, tmp_path):
    site, names = tmp_path / "site", ("greedy", "lowest", "Zoë", "Zo\\u00eb", "alert(1)", "1+1")
    gala("site", "--out", site)
    assert all(name in everything(site) for name in names)
    gala("site", "--out", site, "--anonymise", "--replays", "2,4-5")
    assert {path.stem for path in (site / "replays").iterdir()} == {"2", "4", "5"}
    key = list(csv.DictReader((tmp_path / "site-key.csv").read_text("utf-8-sig").splitlines()))
    for private in (*names, *(row["hash"][:12] for row in key)):
        assert private not in everything(site)
    leader = next(row["alias"] for row in key if row["bot"] == gala.standings()[0]["bot"])
    assert re.search(r"Bot \d", (site / "index.html").read_text())[0] == leader
    gala("site", "--out", site, "--anonymise", "--key", site / "key.csv", status=2)


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.slow
def test_it_overwrites_nothing_that_it_did_not_write(gala, tmp_path, rebuilt):
    (tmp_path / "CNAME").write_text("mine")
    if rebuilt:
        gala("site", "--out", tmp_path)
    (tmp_path / "site.css").write_text("mine")
    before = everything(tmp_path)
    assert "site.css is in the way" in gala("site", "--out", tmp_path, status=2).stderr
    assert everything(tmp_path) == before
    (tmp_path / "site.css").unlink()
    gala("site", "--out", tmp_path)
    assert (tmp_path / "CNAME").read_text() == "mine"


@pytest.mark.slow
def test_it_follows_no_link_and_does_not_publish_the_home(gala, tmp_path):
    for name in ("site", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "site/replays").symlink_to(tmp_path / "elsewhere")
    gala("site", "--out", tmp_path / "site", status=2)
    assert not list((tmp_path / "elsewhere").iterdir())
    assert "secrets" in gala("site", "--out", ".", status=2).stderr


@pytest.mark.slow
def test_a_terms_anonymous_names_last_and_its_baselines_are_named(arena):
    def week(number, *names):
        arena("submit", *(arena.write(f"{name}.py", bot_source()) for name in names))
        arena(
            "run",
            arena.write(
                f"week-{number}.yaml",
                "bots: [submitted, sample:greedy]\ncycles: 1\nrules: {target: 1}",
            ),
        )
        said = arena("site", "--all", "--anonymise", "--out", "term").stdout
        assert "Left named, as baselines: greedy." in said
        return {
            row["bot"]: row["alias"]
            for row in csv.DictReader((arena.folder / "term-key.csv").open())
        }

    first, second = week(1, "wilhelmina", "xerxes"), week(2, "aloysius")
    assert first.items() < second.items() and len(set(second.values())) == 3
    text = everything(arena.folder / "term")
    assert "greedy" in text and not any(name in text for name in second)
    assert second["xerxes"] in (arena.folder / "term/event-1/index.html").read_text()
    arena("site", "--events", "week-2", "--anonymise", "--out", "term")
    assert not (arena.folder / "term/event-1/index.html").exists()
    assert second["aloysius"] in (arena.folder / "term/event-2/index.html").read_text()
