"""A draft and its history: whatever is sent is kept, and is seen only by its own team."""

import re

import pytest
from classes import zipped
from harness import bot_source
from hypothesis import given
from hypothesis import strategies as st
from terms import words

from arena.competition.differences import differences
from arena.store import drafts


class Tab:
    """It says what the editor's script would."""

    def __init__(self, client, name):
        self.client, self.name = client, name
        self.revision = self.sequence = 0

    def save(self, text, hears=True, **more):
        self.sequence += 1
        fields = {"revision": self.revision, "tabs": self.name, "sequence": self.sequence} | more
        answer = self.client.send_form("/edit/save", files={"file": ("bot.py", text)}, **fields)
        if hears and answer.status_code == 200:
            self.revision = answer.json()["revision"]
        return answer


@pytest.fixture
def owls(serve, arena):
    arena("roster", arena.write("class.csv", "id,name,team\n1,Ada,Owls\n2,Bea,Owls"))
    server = serve()
    return Tab(server.member("1"), "a"), Tab(server.member("2"), "b")


def history(client):
    """Each line's words, with its address."""
    found = re.findall(r'href="(/edit/history/.+?)"><bdi>(.+?)<', client.get("/edit/history").text)
    return [(what, address) for address, what in found]


def saved(client):
    return [text for (text,) in client.server.database.rows("SELECT text FROM drafts")]


def test_a_clash_says_who_and_what_and_keeps_both(owls):
    ada, bea = owls
    assert [ada.save("# hers").json() for _ in "12"] == [{"revision": 1}] * 2
    clash = bea.save("# </textarea>")
    assert clash.status_code == 409 and clash.json()["error"].startswith("Ada saved the draft at")
    assert clash.json()["differences"] == ["- # </textarea>", "+ # hers"]
    aside, hers, starter = history(ada.client)
    assert aside[0] == "Bea saved it, while the draft was changed elsewhere"
    assert (hers[0], starter[0]) == ("You saved it", "The starter")
    for _ in "12":
        assert ada.client.send_form(aside[1]).status_code == 303
    assert "# &lt;/textarea&gt;" in bea.client.get("/edit").text
    assert "Ada saved the draft at" in words(bea.client.get("/edit"))
    assert saved(ada.client) == ["# hers", "# </textarea>", "# </textarea>"]
    assert ada.save("#" * 300_000).status_code == 413


def test_a_lost_answer_is_no_clash_and_a_late_save_undoes_nothing(owls):
    ada, _ = owls
    ada.save("# one", hears=False)
    assert ada.save("# one two", hears=False).status_code == 200
    reloaded = Tab(ada.client, "c a")
    assert reloaded.save("# one two three").status_code == 200
    assert reloaded.save("# late", sequence=0).json()["text"] == "# one two three"


def test_a_page_that_only_asks_stores_nothing(owls):
    ada, bea = owls
    ada.save("# new")
    assert bea.save("# old", untouched="yes").json()["text"] == "# new"
    assert saved(ada.client) == ["# new"]


def test_small_saves_are_kept_as_one_until_much_goes_or_time_passes(owls):
    ada, _ = owls
    long = "# words\n" * 20
    for text in ("# w", "# wo", long, "", "# a"):
        ada.save(text)
    ada.client.server.clock.skip(121)
    ada.save("# ab")
    assert saved(ada.client) == [long, "# a", "# ab"]


def test_nobody_pushes_a_team_mates_saves_out(owls, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_SAVES", 2)
    ada, bea = owls
    ada.save("# hers")
    bea.revision = ada.revision
    bea.save("# the draft")
    for number in range(4):
        Tab(bea.client, f"tab{number}").save(f"# aside {number}")
    assert saved(ada.client) == ["# hers", "# the draft", "# aside 2", "# aside 3"]


def test_an_erased_persons_saves_go_and_their_team_keeps_its_draft(owls, arena):
    ada, bea = owls
    ada.save("# the draft")
    Tab(ada.client, "c").save("# aside")
    arena("erase", "1", "--yes")
    assert saved(bea.client) == ["# the draft"]
    assert history(bea.client)[0][0] == "Someone saved it"


def test_what_was_written_before_a_team_is_for_its_writer_alone(serve, arena):
    arena("roster", arena.write("class.csv", "id,name\n1,Ada\n2,Bea"))
    server = serve()
    ada, bea = server.member("1"), server.member("2")
    Tab(ada, "a").save("# alone")
    arena("roster", arena.write("class.csv", "id,name,team\n1,Ada,Owls\n2,Bea,Owls"))
    (what, address), _ = history(ada)
    assert what == "You saved it, before your team"
    assert bea.get(address).status_code == bea.send_form(address).status_code == 404
    ada.send_form(address)
    assert "# alone" in bea.get("/edit").text


def test_an_entered_version_is_loaded_as_its_author_saved_it(serve):
    ada = serve().member("ada")
    source = bot_source() + "# é\n"
    ada.submit(zipped({"bot.py": source.replace("\n", "\r\n").encode("utf-8-sig")}), "mine.zip")
    (what, address), _ = history(ada)
    assert what == "Version 1 of ada"
    ada.send_form(address)
    assert saved(ada) == [source]


def test_a_draft_that_was_never_entered_is_pointed_out_to_both(serve):
    server = serve()
    ada, admin = server.member("ada"), server.member("--admin")
    tab = Tab(ada, "a")
    tab.save(bot_source())
    assert "has not been entered" in words(ada.get("/me"))
    assert "draft not entered" in words(admin.get("/admin/people"))
    ada.submit(bot_source())
    assert "has not been entered" not in words(ada.get("/me"))
    assert "draft not entered" not in words(admin.get("/admin/people"))
    tab.save(bot_source() + "# better")
    assert "has not been entered" in words(ada.get("/me"))
    tab.save(bot_source())
    assert "has not been entered" not in words(ada.get("/me"))


@given(*[st.lists(st.sampled_from("abcd"), max_size=20)] * 2)
def test_differences_account_for_every_line(old, new):
    lines = differences("\n".join(old), "\n".join(new))
    removed, added = ([one[2:] for one in lines if one[0] == sign] for sign in "-+")
    assert sorted(old + added) == sorted(new + removed)
    assert bool(lines) == (old != new)
