"""What the commands say to someone who has guessed."""

import textwrap

import pytest
from harness import bot_source


def test_the_event_file_in_the_help_is_a_good_one(arena):
    text = textwrap.dedent(arena("run", "--help").stdout.split("is needed:\n")[1].split("\n\n")[0])
    arena.write("ada.py", bot_source())
    arena("submit", "sample:lowest", "sample:random")
    assert "swiss, 4 bots" in arena("run", arena.write("cup.yaml", text), "--dry-run").stdout


@pytest.mark.parametrize("words", [("run", "cup.yaml"), ("results",)])
def test_an_events_format_is_shown_its_place(arena, words):
    said = arena(*words, "--format", "Swiss", status=2).stderr
    assert '"format: swiss" in the event file' in said
    assert "is not one of" in arena(*words, "--format", "xml", status=2).stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("check sample:greedy --event cup", "wants an event file"),
        ("replay 1 --event cup.yaml", "a stored event's name is wanted"),
        ("results cup.yaml", "a stored event's name is wanted"),
        ("review ada --event https://swoop.example.edu", "arena pull"),
    ],
)
def test_a_file_and_a_name_are_told_apart(arena, words, said):
    assert said in arena(*words.split(), status=2).stderr
