"""Standings that settle an argument: prizes, tie-breaks, authors, and each stage's own table."""

import csv
import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest
from harness import Shell, bot_source, play_of

from arena.results import exports
from arena.results.standings.tie_breaks import by_points_a_deal, by_points_at_table

# Copies of one bot that uses no chance are exactly level, since each has every seat's cards.
TWINS = """
rules: {target: 1}
transport: stdio
seed: a long and well kept secret
bots:
  - {name: ann, bot: "sample:lowest"}
  - {name: ben, bot: "sample:lowest"}
  - {name: cy, bot: "sample:lowest"}
  - {name: di, bot: "sample:lowest"}
"""
CONTEST = """
prizes: 2
stages:
  - {name: heats, cycles: 1}
  - {name: final, keep: 3, cycles: 6, carry: false}
rules: {target: 1}
transport: stdio
seed: a long and well kept secret
bots: [sample:greedy, sample:lowest, sample:random, sample:counter, ada]
"""
AUTHOR = "=Ada <b>Lovelace"


def run(arena, text):
    return json.loads(arena("run", arena.write("cup.yaml", text), "--format", "json").stdout)


def column(rows, key):
    return [row[key] for row in rows]


def words(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.read_text()).split())


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """It was stopped after its heats, and then played to its end."""
    arena = Shell(tmp_path_factory.mktemp("contest"))
    arena.write("ada/bot.py", bot_source())
    arena.write("ada/bot.yaml", f"author: '{AUTHOR}'")
    arena.stopped = arena("run", arena.write("cup.yaml", CONTEST), "--until", "heats")
    arena.at_the_cut, arena.heats = arena.standings(), arena.records()
    arena.too_soon = arena("resume", "--until", "heats").stdout
    arena.ended = arena("resume", "--until", "final").stdout
    return arena


@pytest.fixture
def copy(contest, arena):
    shutil.copytree(contest.folder, arena.folder, dirs_exist_ok=True)
    return arena


@pytest.mark.parametrize(
    ("prizes", "ranks", "decided"),
    [(0, [1, 1, 1, 1], [None] * 4), (2, [1, 2, 3, 3], ["lot", "lot", None, None])],
)
def test_a_prize_is_never_shared(arena, prizes, ranks, decided):
    found = run(arena, f"prizes: {prizes}\ncycles: 3{TWINS}")
    rows, notes = found["standings"], found["notes"]
    assert (column(rows, "rank"), column(rows, "decided_by")) == (ranks, decided)
    first, second = column(rows, "bot")[:2]
    figure = f"both had {rows[0]['points_per_deal']:.1f} points a deal"
    assert (f"{first} was level with {second}, and is ahead by lot: {figure}." in notes) == bool(
        prizes
    )
    assert (f"1st prize: {first}. It cannot be told apart from {second}." in notes) == bool(prizes)


@pytest.mark.slow
def test_a_bot_that_is_not_ranked_takes_no_prize(arena):
    found = run(arena, f'prizes: 9\ncycles: 1{TWINS}  - {{bot: "sample:greedy", ranked: false}}')
    assert column(found["standings"], "rank") == [None, 1, 2, 3, 4]
    awards = [note for note in found["notes"] if " prize: " in note]
    assert len(awards) == 4 and "greedy" not in "".join(awards)


def test_a_knockout_says_what_parted_equal_scores(arena):
    found = run(arena, f"format: knockout{TWINS}")
    assert column(found["standings"], "decided_by") == ["seed", "seed", "seed", None]
    told = "ann was level with ben, and is ahead by seed: 1 against 2, with equal points."
    assert told in found["notes"]


@pytest.mark.slow
def test_a_tie_across_a_cut_is_broken_and_no_other(arena):
    run(arena, f"stages: [{{cycles: 1}}, {{keep: 3, cycles: 1}}]{TWINS}")
    rows = arena.standings("--stage", 1)
    assert column(rows, "rank") == [1, 1, 1, 4]
    assert column(rows, "decided_by") == [None, None, "lot", None]
    assert column(rows, "through") == [True, True, True, False]


def test_the_figures_of_a_tie_break_differ_as_shown():
    assert by_points_a_deal(12.341, 12.344) == ("points", "12.341 a deal, against 12.344")
    assert by_points_at_table(-3, 4.5, (2, 1)).figures == "-3.0 from its table's mean, against +4.5"


def test_until_stops_at_the_cut_and_shows_it(contest):
    assert {record["stage"] for record in contest.heats} == {1}
    shown = contest.stopped.stdout
    assert shown == contest.too_soon == contest("results", "--stage", "heats").stdout
    assert "Through to final" in shown and "Winner" not in shown and "prize" not in shown
    assert re.search(r"\n3 .* yes .*\n─+\n4 ", shown)
    assert "12/12 matches" in contest.stopped.stderr and "resume cup" in contest.stopped.stderr
    assert "2nd prize" in contest.ended and "3rd prize" not in contest.ended


@pytest.mark.slow
def test_a_stop_changes_no_match(contest, copy):
    copy("run", "cup.yaml")
    assert play_of(copy.records()) == play_of(contest.records())


def test_a_stage_that_is_not_there_is_refused_before_anything_is_stored(copy):
    assert 'Did you mean "heats"' in copy("run", "cup.yaml", "--until", "heat", status=2).stderr
    assert "cup-2" not in copy("events").stdout
    assert 'no stage "3"' in copy("results", "--stage", 3, status=2).stderr


def test_a_stages_standings_stay_as_they_were(contest, copy):
    heats = copy.standings("--stage", "heats")
    assert column(heats, "elo") == column(contest.at_the_cut, "elo")
    assert column(heats, "through") == [True] * 3 + [False] * 2
    assert set(column(heats[:3], "bot")) == set(copy.records()[-1]["seats"])
    copy("disqualify", heats[0]["bot"])
    assert copy.standings("--stage", "heats") == heats
    assert "Disqualified since" in copy("results", "--stage", "heats").stdout
    assert heats[0]["bot"] not in column(copy.standings("--stage", "final"), "bot")


def test_the_author_is_that_of_bot_yaml(copy):
    def authors():
        return {row["bot"]: row["author"] for row in copy.standings() if row["author"]}

    assert authors() == {"ada": AUTHOR}
    sheet = csv.DictReader(copy("results", "--format", "csv").stdout.splitlines())
    assert [row["author"] for row in sheet if row["author"]] == [f"'{AUTHOR}"]
    copy("submit", "ada")
    copy("run", copy.write("again.yaml", "cycles: 1" + TWINS + "  - submitted"))
    assert authors() == {"ada": AUTHOR}


def test_the_range_of_a_final_on_its_own_is_that_of_its_score(contest):
    shown = contest("results").stdout
    for row in contest.standings()[:3]:
        low, high = row["score_low"], row["score_high"]
        assert (low or 0) < row["score"] < (high or 9999) and low != row["elo_low"]
        assert f"{low or high:.0f}" in re.search(rf"\n\d {row['bot']} .*", shown)[0]


@pytest.fixture(scope="module")
def site(contest):
    contest("site", "--out", "site", "--replays", "none")
    return contest.folder / "site"


def test_the_stages_page_has_each_stages_own_table(contest, site):
    heats, final = (site / "stages.html").read_text().split("<section>")[1:]
    rows = contest.standings("--stage", "heats")
    assert re.findall(r'class="elo" data-value="(.*?)"', heats) == [str(r["elo"]) for r in rows]
    assert heats.split('class="cut"')[0].count("✓") == heats.count("✓") == 3
    assert final.count('class="elo"') == 3


def test_the_site_names_the_prize_winners_and_draws_what_decides(contest, site):
    rows, page = contest.standings(), (site / "index.html").read_text()
    assert f"2nd prize: {rows[1]['bot']}" in page
    assert "=Ada &lt;b&gt;Lovelace" in page and AUTHOR not in page
    ranges = re.findall(r'aria-label="95% range: (.*?)"', page)
    assert ranges[1] == f"{rows[1]['score_low']:.0f}..{rows[1]['score_high']:.0f}"


@pytest.mark.slow
def test_the_bracket_says_what_parted_equal_scores(arena):
    run(arena, f"format: knockout{TWINS}")
    arena("site", "--out", "site")
    for page in ("stages.html", "index.html"):
        assert "with cy, and is ahead by seed: 2 against 3" in words(arena.folder / "site" / page)


def check_download(arena, site):
    """Gives the digest, on which the site and a check with no home agree."""
    about = (site / "about.html").read_text()
    name = re.search(r'href="([^"]+)" download', about)[1]
    digest = arena("--home", "nowhere", "verify", site / name).stdout.split()[-1]
    assert digest.startswith("sha256:") and digest in about
    assert not (arena.folder / "nowhere").exists()
    return digest


def test_the_sites_export_gives_the_sites_digest(contest, site):
    assert check_download(contest, site) == contest("verify").stdout.split()[-1]
    assert (site / "export.jsonl").read_text() == contest("export", "--public").stdout


def test_a_large_export_is_packed_and_a_huge_one_left_out(copy, site, monkeypatch):
    monkeypatch.setattr(exports, "_MOST_UNPACKED", 1000)
    copy("site", "--out", "packed", "--replays", "none")
    assert [path.name for path in copy.folder.glob("packed/export*")] == ["export.jsonl.gz"]
    digest = check_download(copy, copy.folder / "packed")
    monkeypatch.setattr(exports, "_MOST_PACKED", 1000)
    copy("site", "--out", "packed", "--replays", "none")
    assert not list(copy.folder.glob("packed/export*"))
    assert digest == check_download(copy, site) and digest in words(
        copy.folder / "packed/about.html"
    )


def test_an_anonymous_sites_export_tells_nobody_apart(copy, site):
    copy("site", "--out", "anon", "--anonymise", "--replays", "none")
    assert check_download(copy, copy.folder / "anon") != check_download(copy, site)
    for folder, is_named in ((site, True), (copy.folder / "anon", False)):
        text = "".join(path.read_text() for path in folder.glob("*.*"))
        for private in ("Lovelace", "greedy", copy.standings()[0]["hash"]):
            assert (private in text) == is_named


@pytest.mark.slow
def test_a_public_name_hides_the_author_and_has_its_own_digest(copy):
    copy("submit", "ada")
    copy("run", copy.write("again.yaml", "cycles: 1" + TWINS + "  - submitted"))
    with closing(sqlite3.connect(copy.home / "arena.db")) as store, store:
        store.execute("UPDATE bots SET public_name = 'calm-otter'")
    copy("site", "--out", "real", "--real-names")
    copy("site", "--out", "public")
    for name, is_named in (("real", True), ("public", False)):
        assert ("Lovelace" in words(copy.folder / name / "index.html")) == is_named
    digests = [check_download(copy, copy.folder / name) for name in ("public", "real")]
    assert re.findall(r"sha256:\w+", copy("verify").stdout) == digests


def swap_winner(match):
    match["places"] = match["places"][1:] + match["places"][:1]


def deal_jokers(match):
    for held in match["deals"][0]["cards"]:
        held["hand"] = [14] * 11


FORGERIES = {
    "its places": swap_winner,
    "its totals": lambda match: match["totals"].__setitem__(0, 9999),
    "the score of deal 1": lambda match: match["deals"][0]["points"].__setitem__(0, 9999),
    "deal 1, move 1": lambda match: match["deals"][0]["moves"][0].update(kind="flip"),
    "the cards of deal 1": deal_jokers,
    "deal 1 starts": lambda match: match["deals"][0].update(first=1),
    "it ends before": lambda match: match["rules"].update(target=5000),
    "deal 2 comes after": lambda match: match["deals"].append(match["deals"][0]),
    "it has no deals": lambda match: match["deals"].clear(),
    "its places are not": lambda match: match["forfeits"].append(0),
    "its record cannot be read": lambda match: match["seats"].pop(),
    "its record cannot be read: Expected": lambda match: match.update(totals="many"),
}


@pytest.mark.parametrize("problem", FORGERIES)
def test_a_forged_match_is_named(contest, arena, problem):
    matches = deepcopy(contest.heats[:3])
    FORGERIES[problem](matches[1])
    file = arena.write("forged.jsonl", "\n".join(map(json.dumps, matches)))
    [line] = arena("verify", file, status=1).stdout.splitlines()
    assert line.startswith(f"match 2: {problem}")


def test_a_repeated_match_fails_and_a_missing_one_is_told(contest, arena):
    one, _, three = map(json.dumps, contest.heats[:3])
    assert "skip 1 match" in arena("verify", arena.write("gap", f"{one}\n{three}")).stdout
    twice = arena.write("twice.jsonl", f"{one}\n{one}")
    assert "match 1: it is repeated" in arena("verify", twice, status=1).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_that_windows_has_saved_gives_the_same_digest(site, arena, encoding):
    text = (site / "export.jsonl").read_text("utf-8")
    (arena.folder / "saved.jsonl").write_text(text, encoding, newline="\r\n")
    saved, clean = (arena("verify", one).stdout for one in ("saved.jsonl", site / "export.jsonl"))
    assert saved.split()[-1] == clean.split()[-1]


def test_an_export_with_faults_and_forfeits_agrees(gala, arena):
    assert any(record["faults"] for record in gala.records())
    file = arena.write("gala.jsonl", gala("export", "--public").stdout)
    assert arena("verify", file).stdout.split()[-1] == gala("verify").stdout.split()[-1]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-100], "line 30: this match is cut short"),
        (lambda data: gzip.compress(data)[:-100], "is cut short"),
        (lambda data: b"\x89PNG" + data, "not an exported match"),
        (lambda data: data.replace(b'"format":1', b'"format":2'), "not in export format 1"),
        (lambda data: b"event,match\ncup,1\n", "not an exported match"),
        (lambda data: b"[" * 100_000, "not an exported match"),
        (lambda data: b"", "holds no matches"),
    ],
)
def test_a_file_that_is_no_whole_export_is_refused(site, arena, spoil, message):
    (arena.folder / "bad.jsonl").write_bytes(spoil((site / "export.jsonl").read_bytes()))
    refused = arena("verify", "bad.jsonl", status=2)
    assert message in " ".join(refused.stderr.split()) and not refused.stdout
