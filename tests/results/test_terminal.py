"""Results in the terminal, and in formats for other programs."""

import csv
import io
import json
import re

import pytest
from harness import FORMULA, SCRIPT
from rich.cells import cell_len
from terminal import terminal_running

from arena.results.standings.rows import Row
from arena.results.standings.scale import Scale
from arena.terminal.standings import _bar


def as_json(arena, *words):
    return json.loads(arena(*words, "--format", "json").stdout)


def test_without_a_terminal_progress_is_a_few_plain_lines(gala):
    lines = gala.ran.stderr.splitlines()
    assert 2 <= len(lines) <= 6
    assert re.fullmatch(r"18/18 matches, round 3/3, [\d.]+ a second, 9 faults", lines[-1])
    assert "\x1b" not in gala.ran.stderr + gala.ran.stdout


@pytest.mark.parametrize(
    ("low", "high", "drawn"),
    [(20, 70, "  ├──●─┤   "), (20, None, "  ├──●────▸"), (None, None, "     ●     ")],
)
def test_a_bar_spans_its_interval(low, high, drawn):
    row = Row(
        **dict.fromkeys(Row.__struct_fields__) | {"elo": 50, "elo_low": low, "elo_high": high}
    )
    assert _bar(row, Scale(0, 100), 11, "◂├─●┤▸").plain == drawn


@pytest.mark.parametrize("width", [40, 80, 120])
def test_the_standings_fit_the_window_with_a_bar_each(gala, width):
    output = gala("results", env=gala.env | {"COLUMNS": str(width)}).stdout
    assert max(map(cell_len, output.splitlines())) <= width
    assert output.count("●") == 6
    assert "…" not in output
    stalled = sum(deal["stalled"] for record in gala.records() for deal in record["deals"])
    assert stalled and f"{stalled} of " in output


@pytest.mark.slow
def test_a_bots_page_and_the_matrix_agree_with_the_records(gala):
    records = [record for record in gala.records() if SCRIPT in record["seats"]]
    places = [dict(zip(r["seats"], r["places"], strict=True)) for r in records]
    profile = as_json(gala, "results", "--bot", SCRIPT)
    assert (profile["matches"], profile["faults"]) == (9, 9)
    assert profile["deals"] == sum(len(record["deals"]) for record in records)
    for name, versus in profile["opponents"].items():
        assert versus["ahead"] == sum(p[SCRIPT] < p[name] for p in places if name in p)
        assert versus["behind"] == sum(p[SCRIPT] > p[name] for p in places if name in p)
    by_match = {r["match"]: p[SCRIPT] for r, p in zip(records, places, strict=True)}
    assert by_match[profile["best"][0]] == min(by_match.values())
    assert by_match[profile["worst"][0]] == max(by_match.values())
    assert (
        as_json(gala, "results", "--head-to-head")["head_to_head"][SCRIPT] == profile["opponents"]
    )
    assert "swoops" in gala("results", "--bot", SCRIPT).stdout
    assert SCRIPT in gala("results", "--head-to-head").stdout
    assert r"\<script\>" in gala("results", "--head-to-head", "--format", "markdown").stdout


@pytest.mark.slow
def test_matches_are_filtered(gala):
    def numbers(*flags):
        return [match["match"] for match in as_json(gala, "matches", *flags)["matches"]]

    records = gala.records()
    assert numbers("--faults") == [r["match"] for r in records if r["faults"]]
    assert numbers("--faults", "--bot", "greedy") == []
    assert numbers("--stalled", "--round", 2) == [
        r["match"] for r in records if r["round"] == 2 and any(d["stalled"] for d in r["deals"])
    ]
    assert len(gala("matches", "--bot", "greedy").stdout.splitlines()) == 1 + 9


@pytest.mark.slow
def test_csv_has_no_formula_and_rates_back_to_the_standings(gala, tmp_path):
    for words in (["export"], ["results"], ["results", "--head-to-head"]):
        text = gala(*words, "--format", "csv").stdout
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert any(FORMULA in cell for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)
    (tmp_path / "seats.csv").write_text(gala("export", "--format", "csv").stdout)
    again = as_json(gala, "rate", tmp_path / "seats.csv")["standings"]
    assert {r["bot"]: r["elo"] for r in again} == pytest.approx(
        {r["bot"]: r["elo"] for r in gala.standings()}
    )


def test_a_piped_replay_is_a_transcript_and_a_seat_hides_the_rest(gala):
    record = next(record for record in gala.records() if record["faults"])
    output = gala("replay", record["match"]).stdout
    moves = sum(len(deal["moves"]) for deal in record["deals"])
    assert len(re.findall(r"(?m)^ *\d+  \S.* (?:played|flipped|picked|added)", output)) == moves
    assert f"FAULT by {SCRIPT}, error" in output
    assert "?" not in output
    hidden = gala("replay", record["match"], "--seat", SCRIPT).stdout
    assert hidden.count("hand ???????????") == 2 * len(record["deals"])
    assert "Its seats are" in gala("replay", 1, "--seat", 7, status=2).stderr


@pytest.mark.slow
def test_a_replay_steps_by_keys(gala):
    record = next(r for r in gala.records() if r["faults"] and len(r["deals"]) > 1)
    with terminal_running(gala, "replay", record["match"]) as terminal:
        assert "╭──╮" in terminal.shows("move 0/")
        terminal.press("Right", "Right", "Right", "Left")
        terminal.shows("move 2/")
        terminal.press("Down")
        terminal.shows("deal 2/")
        terminal.press("f")
        assert "░│░" not in terminal.shows("FAULT")
        terminal.press("v")
        assert "░│░" in terminal.shows("saw it")
        terminal.press("End")
        screen = terminal.shows("The match is won")
        assert all(f"{total} points" in screen for total in record["totals"])
        terminal.press("q")
        terminal.shows("status 0")


@pytest.mark.slow
@pytest.mark.parametrize("no_colour", [False, True])
def test_a_run_shows_its_leaders_live(arena, no_colour):
    arena.write("long.yaml", "bots: [sample:greedy, sample:random, sample:lowest]\ncycles: 500")
    environment = {"NO_COLOR": "1"} if no_colour else {}
    with terminal_running(arena, "run", "long.yaml", width=50, **environment) as terminal:
        screen = " ".join(terminal.shows("Leaders").split())
        for words in ("/1,500 matches", "a second", "left", "cycle", "0 faults", "greedy"):
            assert words in screen
        coloured = re.search(r"\x1b\[(?:\d+;)*[39][0-8][;m]", terminal.shows("Leaders", "-e"))
        assert bool(coloured) != no_colour
        terminal.press("C-c")
        terminal.shows("status 130")
