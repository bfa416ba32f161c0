"""A bot that cannot win, in each format and wherever results are shown."""

import csv
import re

import pytest

pytestmark = pytest.mark.slow
FORMATS = {
    "round-robin": "cycles: 3",
    "swiss": "format: swiss\nrounds: 3",
    "knockout": "format: knockout",
    "gauntlet": "format: gauntlet\nchallenger: staff\ncycles: 3",
    "stages": "stages: [{cycles: 2}, {keep: 3, cycles: 1}]",
}
EVENT = """
rules: {target: 60}
transport: stdio
seed: a long enough secret
bots:
  - {name: staff, bot: "sample:greedy", ranked: RANKED}
  - {name: ann, bot: "sample:random"}
  - {name: ben, bot: "sample:random"}
  - {name: cy, bot: "sample:random"}
"""


def play(arena, form, ranked):
    text = FORMATS[form] + EVENT.replace("RANKED", ranked)
    return arena("run", arena.write("cup.yaml", text)).stdout


def test_a_ranked_one_wins(arena):
    assert "Winner: staff" in play(arena, "round-robin", "true")


@pytest.mark.parametrize("form", FORMATS)
def test_it_is_rated_but_has_no_rank_or_title(arena, form):
    assert "Winner: staff" not in play(arena, form, "false")
    for words in ([], ["--all"]):
        rows = {row["bot"]: row for row in arena.standings(*words)}
        staff = rows.pop("staff")
        assert staff["rank"] is None and staff["elo"] > 1500
        assert min(row["rank"] for row in rows.values()) == 1
    sheet = csv.DictReader(arena("results", "--format", "csv").stdout.lstrip("\ufeff").splitlines())
    assert [row["rank"] for row in sheet if row["bot"] == "staff"] == [""]
    arena("site", "--out", "site")
    for page in (arena.folder / "site").rglob("*.html"):
        words = re.sub(r"<[^>]+>|\s+", " ", page.read_text())
        assert not re.search(r"Winner:? +staff|\bNone\b", words), page
