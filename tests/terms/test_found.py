"""Terms in which the product once differed from the model, each with the right answer."""

import pytest
from machine import new_home
from served import Served
from unserved import Unserved

PAST_DEADLINE = ("wait_for_deadline", 60)


def grade_after(kind, person, *steps, place=0):
    """Its status, code and mark, once the milestone has been played."""
    with new_home(kind) as home:
        for step in [*steps, ("play", place)]:
            home.take(step)
        seen = home.door.gradebook(f"m{place + 1}")[person]
        return seen.status, seen.code, seen.mark


@pytest.mark.parametrize(("code", "mark"), [("good", 5), ("fair", 3)])
def test_either_rival_is_settled_by_sending_it_again_however_late(code, mark):
    assert grade_after(
        Unserved,
        "cat",
        ("import_class", 0, {"ann": "good", "cat": "fair"}),
        ("join", "cat", "Reds", 0),
        ("wait", 30 * 1440),
        ("submit", "cat", code, 0),
    ) == ("accepted", code, mark)


@pytest.mark.parametrize(("anns", "cats"), [("good", "fair"), ("fair", "good")])
def test_rivals_are_unclear_even_if_one_is_the_code_that_counted(anns, cats):
    status, _, mark = grade_after(
        Unserved,
        "cat",
        ("submit", "ann", "good", 0),
        ("import_class", 0, {"ann": anns, "bob": "weak", "cat": cats}),
        ("join", "cat", "Reds", 0),
    )
    assert (status, mark) == ("unclear", None)


def test_rivals_stay_unclear_where_they_are_carried_to_the_next_milestone():
    status, _, mark = grade_after(
        Served,
        "cat",
        ("import_class", 0, {"ann": "good", "bob": "weak", "cat": "fair"}),
        ("join", "cat", "Reds", 0),
        *[PAST_DEADLINE] * 2,
        place=1,
    )
    assert (status, mark) == ("unclear", None)


def test_a_run_waits_for_an_upload_from_before_its_sender_joined_a_team():
    assert grade_after(
        Served,
        "cat",
        ("upload", "cat", "good", None, False),
        ("join", "cat", "Reds"),
        PAST_DEADLINE,
    ) == ("accepted", "good", 5)


def test_passing_through_a_team_after_the_deadline_does_not_earn_its_mark():
    assert grade_after(
        Served,
        "cat",
        ("join", "cat", "Reds"),
        ("join", "dan", "Blues"),
        ("upload", "bob", "good"),
        PAST_DEADLINE,
        ("join", "cat", "Blues"),
        ("join", "cat", None),
    ) == ("no entry", None, 0)


def test_a_correction_brings_nothing_from_the_team_that_it_corrects():
    assert grade_after(
        Served,
        "cat",
        ("join", "cat", "Reds"),
        ("upload", "ann", "fair"),
        PAST_DEADLINE,
        ("upload", "ann", "good"),
        PAST_DEADLINE,
        ("join", "cat", "Blues", 1),
        place=1,
    ) == ("accepted", "fair", 3)


def test_code_is_kept_that_counts_for_someone_who_has_left_its_team():
    assert grade_after(
        Served,
        "cat",
        ("join", "cat", "Reds"),
        ("upload", "ann", "big good"),
        ("join", "cat", "Blues"),
        ("upload", "ann", "big weak"),
        ("upload", "ann", "weak"),
        ("upload", "ann", "big fair"),
        PAST_DEADLINE,
    ) == ("accepted", "big good", 5)


@pytest.mark.parametrize("kind", [Served, Unserved])
def test_a_hand_in_follows_a_correction_that_is_made_while_it_is_checked(kind):
    assert grade_after(
        kind,
        "ann",
        ("submit", "ann", "weak", 0),
        ("submit", "cat", "good", 0, 0, ("join", "cat", "Reds", 0)),
        PAST_DEADLINE,
    ) == ("accepted", "good", 5)


def test_withdrawing_a_bot_that_has_played_settles_no_doubt():
    with new_home(Unserved) as home:
        home.take(("submit", "dan", "good", 0))
        home.take(("play", 0))
        home.take(("withdraw", "dan", 0))
        assert home.door.gradebook("m1")["dan"].mark == 5
        home.take(("join", "eve", None))
        home.take(("import_class", 0, {"ann": "fair", "dan": "weak"}))
        assert home.door.gradebook("m1")["dan"].status == "unclear"


@pytest.mark.parametrize("kind", [Served, Unserved])
def test_a_run_plays_though_someone_with_no_bot_is_erased_as_it_is_made(kind):
    with new_home(kind) as home:
        for step in [("submit", "ann", "good", 0), PAST_DEADLINE]:
            home.take(step)
        home.take(("play", 0, False, ("erase", "dan")))
        assert home.erased == {"dan"}
        assert home.door.gradebook("m1")["ann"].mark == 5


def test_a_teams_late_entry_is_added_though_a_member_is_erased_meanwhile():
    with new_home(Served) as home:
        for step in [("join", "cat", "Reds"), ("submit", "bob", "fair", 0), PAST_DEADLINE]:
            home.take(step)
        for step in [("play", 0), ("submit", "ann", "good", 0, 5)]:
            home.take(step)
        home.take(("add_late_entries", 0, ("erase", "cat")))
        assert home.erased == {"cat"}
        assert home.door.gradebook("m1")["ann"].mark == 5


@pytest.mark.parametrize(("kind", "by"), [(Served, "admin"), (Served, "file"), (Unserved, "file")])
def test_erasing_someone_leaves_their_extension_to_their_team(kind, by):
    with new_home(kind) as home:
        for step in [("join", "cat", "Reds"), ("extend", "cat", 0, 2, by), PAST_DEADLINE]:
            home.take(step)
        for step in [("submit", "ann", "good", 0), ("play", 0), ("erase", "cat")]:
            home.take(step)
        assert home.erased == {"cat"}
        assert home.door.gradebook("m1")["ann"].mark == 5


@pytest.mark.parametrize("kind", [Served, Unserved])
def test_what_a_member_sent_is_still_the_teams_once_they_are_dropped(kind):
    status, _, mark = grade_after(
        kind,
        "ann",
        ("join", "cat", "Reds"),
        ("import_class", 0, {"ann": "good", "bob": "weak", "cat": "fair"}),
        ("drop", "cat"),
        ("import_again", 0),
        PAST_DEADLINE,
    )
    assert (status, mark) == ("unclear", None)


def test_a_hand_in_is_kept_if_the_first_roster_comes_while_it_is_checked():
    with new_home(Unserved, has_roster=False) as home:
        home.take(("upload", "cat", "good"))
        home.take(("submit", "cat", "fair", 0, 0, ("join", "dan", "Blues")))
        home.take(("play", 0))
        assert home.door.gradebook("m1")["cat"].code == "fair"


def test_members_different_code_is_taken_in_once_they_are_shown_to_be_no_team():
    assert grade_after(
        Unserved,
        "cat",
        ("join", "cat", "Reds"),
        ("import_class", 0, {"ann": "weak", "cat": "fair"}),
        ("join", "cat", None, 0),
        ("import_again", 0),
    ) == ("accepted", "fair", 3)


def test_the_wrong_rival_is_corrected_by_sending_the_other_however_late():
    assert grade_after(
        Unserved,
        "cat",
        ("import_class", 0, {"ann": "good", "cat": "fair"}),
        ("join", "cat", "Reds", 0),
        ("wait", 30 * 1440),
        ("submit", "cat", "fair", 0),
        ("submit", "cat", "good", 0),
    ) == ("accepted", "good", 5)
