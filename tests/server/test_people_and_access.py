"""Who can sign in as people come, go and are corrected; and whether the pages say what is so."""

import csv
import json
import re

import pytest
from servers import PASSWORD
from terms import words


def sign_in(client, login, password=PASSWORD):
    return client.send_form("/login", login=login, password=password).status_code


def make_ann_the_only_admin(term):
    term.do("role", person=1, role="admin")
    term.server.database.rows("DELETE FROM accounts WHERE login = 'admin'")
    term.admin = term.ann


@pytest.mark.parametrize("door", ["page", "roster"])
def test_a_dropped_admin_loses_their_access_until_they_are_back(term, arena, door):
    def reach():
        stranger = term.server.client()
        answers = term.ann.get("/admin/actions"), term.ann.get("/api/v1/me")
        return [*(answer.status_code for answer in answers), sign_in(stranger, "1")]

    term.do("role", person=1, role="admin")
    assert reach() == [200, 200, 303]
    if door == "page":
        term.do("drop", person=1)
    else:
        arena("roster", arena.write("rest.csv", "id,name\n2,Ben Baker\n3,Cy Cole"), "--replace")
    assert reach() == [303, 401, 403]
    term.do("drop", person=1, undo=1)
    assert reach() == [200, 200, 303]


def test_the_last_admin_cannot_be_dropped(term, arena):
    make_ann_the_only_admin(term)
    rest = arena.write("rest.csv", "id,name\n2,Ben Baker")
    assert "Ann Archer" in arena("roster", rest, "--replace", status=1).stderr
    assert "no admin" in term.do("drop", status=409, person=1)
    assert "dropped" not in term.admin.get("/admin/people.csv").text
    term.do("role", person=2, role="admin")
    term.do("drop", person=2)
    assert "no admin" in term.do("role", status=409, person=1, role="staff")
    term.do("drop", person=2, undo=1)
    arena("roster", rest, "--replace")
    assert term.ann.get("/admin").status_code == 303


def lock(term, login):
    other = term.server.client()
    assert [sign_in(other, login, "a wrong one") for _ in range(11)] == [401] * 10 + [429]


def test_wrong_passwords_lock_no_browser_in_which_they_have_signed_in(term):
    by_password = term.server.client()
    assert [sign_in(by_password, login) for login in ("1", "3")] == [303, 303]
    for browser in (term.ann, by_password):
        browser.send_form("/logout")
    lock(term, "ann@example.edu")
    assert [sign_in(one, "1") for one in (term.ann, by_password)] == [303, 303]
    assert [sign_in(one, "1") for one in (term.server.client(), term.ben)] == [429, 429]
    changed = term.ann.send_form("/account/password", old=PASSWORD, password="another good one")
    assert changed.status_code == 200
    assert sign_in(by_password, "1", "another good one") == 429
    assert sign_in(term.ann, "1", "another good one") == 303


def test_a_known_browser_has_only_its_own_ten_tries(term):
    assert [sign_in(term.ann, "1", "a wrong one") for _ in range(11)] == [401] * 10 + [429]
    assert sign_in(term.server.client(), "1") == 303


def test_a_corrected_id_signs_in_and_the_old_one_is_free(term, arena):
    arena("roster", arena.write("fixed.csv", "id,name,email\n0041,Ann Archer,ann@example.edu"))
    assert [sign_in(term.server.client(), login) for login in ("0041", "1")] == [303, 401]
    arena("roster", arena.write("more.csv", "id,name\n1,Dee Dunn"))
    term.server.member("1")
    dee = term.server.client()
    assert sign_in(dee, "1") == 303 and "Dee Dunn" in words(dee.get("/me"))


def test_an_id_that_an_earlier_release_corrected_signs_in(term):
    term.server.database.rows("UPDATE accounts SET login = 'mistyped' WHERE login = '1'")
    assert sign_in(term.server.client(), "1") == 303


def test_a_corrected_id_takes_no_login_that_is_anothers(term, arena):
    make_ann_the_only_admin(term)
    arena("roster", arena.write("odd.csv", "id,name,email\nadmin,Ben Baker,ben@example.edu"))
    term.server.member("--admin")
    assert term.ben.get("/admin").status_code == 403


def test_a_preview_says_who_is_new(term):
    file = {"file": ("class.csv", "id,name\n1,Ann Archer\n4,Dee Dunn\n")}
    page = words(term.admin.send_form("/admin/roster", files=file))
    assert "Dee Dunn (id 4) is new." in page and "Ann Archer (id 1)" not in page


def test_one_who_is_dropped_is_not_counted_and_their_bot_is_not_said_to_play(term):
    def said():
        pages = ("/admin/people", "/admin/bot?bot=Cy Cole")
        return " ".join(words(term.admin.get(page)) for page in pages)

    term.upload(term.cy, "cy")
    term.server.wait_for_tables("Cy Cole")
    assert "3 people, of whom 2 may" in said() and "It is playing" in said()
    term.do("drop", person=3)
    assert "2 people, of whom 2 may need help; and 1 dropped" in said()
    assert "It is withdrawn" in said() and "off the bench" not in said()


def test_a_team_that_is_typed_like_another_is_pointed_out(term):
    assert "separate teams" not in term.do("team", person=1, team="Reds")
    assert '"Reds" and "Reds." are separate teams' in term.do("team", person=2, team="Reds.")
    assert "separate teams" not in term.do("team", person=3, team="Blues")


def test_a_refused_extension_keeps_what_was_typed(term):
    typed = {"milestone": "final", "until": "2001-02-03T04:05", "why": "was ill"}
    answer = term.admin.send_form("/admin/extension", person=1, **typed)
    assert answer.status_code == 400
    [form] = re.findall(r'<details class="action" open>.*?</details>', answer.text, re.DOTALL)
    assert "Give an extension" in form and re.search(r"<option selected>\s*final", form)
    assert 'value="2001-02-03T04:05"' in form and 'value="was ill"' in form
    assert answer.text.count("was ill") == 1


@pytest.mark.slow
def test_staff_get_feedback_only_if_they_have_a_bot(term, arena):
    for person in (2, 3):
        term.do("role", person=person, role="staff")
    term.do("helper", status=200, name="Tia", role="staff")
    term.upload(term.ann, "ann"), term.upload(term.ben, "ben")
    term.server.clock.skip(3 * 3600)
    assert list(term.play("m1")) == ["1", "2"]
    arena("feedback", "m1", "--out", "pages")
    pages = sorted(path.stem for path in (arena.folder / "pages").glob("*.html"))
    assert pages == ["1_feedback", "2_feedback"]


def test_the_log_keeps_an_ids_zeros_and_the_command_prints_it(term, arena):
    arena("roster", arena.write("more.csv", "id,name\n0077,Dee Dunn"))
    term.server.member("0077")
    arena("token", "0077", "--why", "=[red]lost it")
    *_, own, last = json.loads(arena("actions", "--format", "json").stdout)["actions"]
    assert (own["who"], own["what"], own["why"]) == ("0077", "made a token", None)
    assert list(last) == ["at", "who", "what", "details", "why"]
    assert (last["what"], last["why"]) == ("made a token for 0077", "=[red]lost it")
    printed = arena("actions", "--format", "csv").stdout.lstrip("\ufeff")
    assert list(csv.DictReader(printed.splitlines())) == term.log()
    assert term.log()[-1]["why"] == "'=[red]lost it" and term.log()[-1]["when"] == last["at"]
    assert "=[red]lost" in arena("actions").stdout


def test_an_empty_log_says_so_and_makes_no_home(arena):
    assert "Nothing" in arena("actions").stderr and not arena.home.exists()
    assert json.loads(arena("actions", "--format", "json").stdout) == {"actions": []}
