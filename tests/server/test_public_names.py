"""Nobody but the organisers can tell whose a bot is, unless they or its author choose so."""

import hashlib
import json
import re
import shutil
import textwrap

import pytest
from classes import bot, grades, import_files
from harness import Shell
from searching import files_in, people_of, published_by, served_to, traces
from servers import QUICK, Clock, SteppedServer
from terms import HOUR, M1, Term, term_file, words

from arena.store.events import find_event

pytestmark = pytest.mark.slow
ROSTER = """
    id,name,email,section,team
    s771,Ann Archer,ann@example.edu,Mondays,
    s772,Bén Baker,ben@example.edu,Fridays,
    s773,Cy Cole,cy@example.edu,Mondays,
    s774,Dee Dunn,dee@example.edu,Mondays,Owls
    s775,Eli Eames,eli@example.edu,Mondays,
    s776,Fay Frost,fay@example.edu,Mondays,
"""
PEOPLE = people_of(ROSTER)
ANN, OTHERS = PEOPLE[0], PEOPLE[1:]
WITH_BOTS = {"Ann Archer", "Bén Baker", "Cy Cole", "Eli Eames", "Fay Frost"}
GROUP = {":submitters": [{":name": one["name"], ":sid": one["id"]} for one in PEOPLE[4:]]}
EVENTS = ("m1", "cup", "ladder", "challenges")
CUP = """
    name: cup
    rules: {target: 1}
    transport: stdio
    format: gauntlet
    cycles: 1
    challenger: Ann Archer
    bots: [submitted, s772@1]
"""


class Lived(Term):
    def __init__(self, server):
        self.server = server
        self.admin = server.member("--admin")
        self.ann, self.ben, self.cy, self.dee = (server.member(one["id"]) for one in PEOPLE[:4])


def has_met(admin, bot, others):
    """On the ladder, which may seat it with samples alone."""
    seats = {name for one in admin.api("matches", bot=bot)["matches"] for name in one["seats"]}
    return {name.partition("@")[0] for name in seats} & (others - {bot})


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    """With a group, a team, a challenge, a published milestone, and an event with no server."""
    arena = Shell(tmp_path_factory.mktemp("names"))
    arena("roster", arena.write("class.csv", ROSTER))
    arena.write("m1.yaml", M1)
    text = term_file(Clock(), "public")
    with SteppedServer(arena, text) as server:
        term = Lived(server)
        metadata = json.dumps({"submission_1": GROUP})
        import_files(
            arena, {"a/submission_1/bot.py": bot(0), "a/submission_metadata.yml": metadata}
        )
        for mark, client in enumerate((term.ann, term.ben, term.cy, term.dee), 1):
            assert term.upload(client, mark)["status"] == "accepted"
        for name in ("Ann Archer", "Bén Baker", "Cy Cole", "Owls", "Eli Eames & Fay Frost"):
            server.wait_for_tables(name, client=term.admin)
        server.until(lambda: has_met(term.admin, "Ann Archer", WITH_BOTS))
        rival = term.ben.api("me")["bot"]
        assert term.ann.send_form("/me/challenge", rival=rival).status_code == 303
        server.until(lambda: term.ann.get("/challenges/1").status_code == 200)
        server.clock.skip(3 * HOUR)
        term.play("m1")
        term.do("milestone", milestone="m1", action="publish")
        arena("run", arena.write("cup.yaml", CUP))
        arena("disqualify", "Cy Cole", "--event", "cup", "--why", "a copy of Bén Baker's")
    term.text = text
    return term


@pytest.fixture
def home(lived, arena):
    shutil.copytree(lived.server.arena.home, arena.home)
    arena.write("m1.yaml", M1)
    return arena


@pytest.fixture
def start(lived, home, serve):
    def start(names="public"):
        server = serve(lived.text.replace("names: public", f"names: {names}"))
        server.step(server.results)
        for who in ("admin", "ann", "ben", "dee"):
            setattr(server, who, server.client_like(getattr(lived, who)))
        return server

    return start


def name_of(client):
    return client.api("me")["bot"]


def choose(client, name):
    return client.send_form("/me/name", name=name)


def seen_at_a_table(client, opponent):
    fields = {"opponent": [opponent, "sample:random"], "rules": "house"}
    assert client.send_form("/play/new", **fields).status_code == 303
    return client.get("/play").text + client.get("/play/state").text


def test_no_page_or_route_names_anyone_else(start):
    server = start()
    to_a_visitor, to_ann = served_to(server.visitor), served_to(server.ann)
    to_ann["a table"] = seen_at_a_table(server.ann, name_of(server.ben))
    assert name_of(server.ben) in to_ann["a table"]
    assert traces(to_a_visitor, PEOPLE) == {}
    assert traces(to_ann, OTHERS) == {}
    assert not [place for place, text in (to_a_visitor | to_ann).items() if "Fridays" in text]
    assert {"Owls", name_of(server.ann), name_of(server.ben)} <= server.rows().keys()


@pytest.mark.parametrize("names", ["public", "real"])
def test_the_projector_is_for_a_room_though_only_an_admin_opens_it(start, names):
    server = start(names)
    paths = ("/admin/live?milestone=m1", "/admin/live.js?milestone=m1")
    shown = {path: server.admin.get(path).text for path in paths}
    assert name_of(server.ann) in shown[paths[1]]
    assert traces(shown, PEOPLE).keys() == (WITH_BOTS if names == "real" else set())


@pytest.mark.parametrize("asked", ["minutes=0", "minutes=x", "minutes=61", "stage=nope"])
def test_the_projector_refuses_what_it_cannot_show(start, asked):
    admin = start().admin
    assert admin.get("/admin/live?milestone=m1&minutes=60&stage=1").status_code == 200
    assert admin.get(f"/admin/live?milestone=m1&{asked}").status_code in (400, 404)


def test_names_real_gives_them_all_and_can_be_taken_back(start, lived):
    server = start("real")
    assert traces(served_to(server.visitor), PEOPLE).keys() == WITH_BOTS
    assert "Bén Baker" in server.visitor.get("/results/m1/index.html").text
    assert "Bén Baker" in seen_at_a_table(server.ann, "Bén Baker")
    fridays = words(server.visitor.get("/?section=Fridays"))
    assert "Bén Baker" in fridays and "Ann Archer" not in fridays
    assert choose(server.ann, "Rocket").status_code == 400
    server.restart(lived.text)
    assert "Baker" not in server.visitor.get("/results/m1/index.html").text  # before any step


def test_no_site_export_or_feedback_names_anyone_else(home):
    assert traces(published_by(home, EVENTS), PEOPLE) == {}
    assert traces(published_by(home, EVENTS, "--real-names"), PEOPLE).keys() == WITH_BOTS
    for event in ("cup", "ladder"):
        for flags, names_others in (((), False), (("--real-names",), True)):
            out = home.folder / f"feedback-{event}{len(flags)}"
            home("feedback", event, "--out", out, *flags)
            [page] = [text for text in files_in(out).values() if "<h1><bdi>Ann Archer" in text]
            assert bool(traces({event: page}, OTHERS)) == names_others


def test_an_events_file_can_ask_for_real_names(home):
    home("run", home.write("open.yaml", CUP.replace("name: cup", "names: real")))
    assert "Ann Archer" in home("export", "open", "--public").stdout
    assert "Ann Archer" not in home("export", "cup", "--public").stdout
    assert home("verify", "open").stdout.count("sha256:") == 1


def test_a_public_export_has_its_own_digest(home):
    def digest(*flags):
        keys = ("match", "table", "round", "rules", "seats", "hashes", "deals", "totals", "places")
        records = map(json.loads, home("export", "cup", *flags).stdout.splitlines())
        lines = (
            json.dumps({key: one[key] for key in keys}, sort_keys=True, separators=(",", ":"))
            for one in records
        )
        return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()

    def on_the_site(*flags):
        home("site", "cup", "--out", "site", *flags)
        return re.findall(r"sha256:(\w+)", (home.folder / "site/about.html").read_text())

    public, usual = digest("--public"), digest()
    assert public != usual == digest("--public", "--real-names")
    assert re.findall(r"sha256:(\w+)", home("verify", "cup").stdout) == [public, usual]
    assert (on_the_site(), on_the_site("--real-names")) == ([public], [usual])


def test_a_real_name_is_an_unknown_bot_to_a_classmate(start):
    server = start()
    public = name_of(server.ben)
    asked = ("/bot?name=", "/matches?bot=", "/api/v1/matches?bot=", "/api/v1/matches?opponent=")
    for path in (*asked, "/logs?bot=", "/code?version=1&bot="):
        real, unknown = (server.ann.get(path + name) for name in ("Bén Baker", "Nobody"))
        assert (real.status_code, words(real)) == (unknown.status_code, words(unknown)), path
        assert real.status_code in (403, 404)
        assert path not in asked or server.ann.get(path + public).status_code == 200
        for client in (server.ben, server.admin):
            assert [client.get(path + one).status_code for one in ("Bén Baker", public)] == [
                200
            ] * 2
    table = {"opponent": ["Bén Baker", "sample:random"], "rules": "house"}
    assert server.ann.send_form("/play/new", **table).status_code == 400
    challenges = [server.ann.send_form("/me/challenge", rival=one) for one in ("Bén Baker", public)]
    assert [answer.status_code for answer in challenges] == [400, 303]
    by_section = [one.get("/?section=Fridays").status_code for one in (server.ann, server.admin)]
    assert by_section == [404, 200]


def test_no_list_is_in_the_order_of_the_real_names(start):
    server = start()
    choose(server.ann, "Zebra"), choose(server.ben, "Aardvark")
    offered = server.dee.get("/play/new").text
    assert offered.index("Aardvark") < offered.index("Zebra")


def test_a_benchmarks_tables_are_not_in_that_order_either(home):
    text = textwrap.dedent(M1).replace("late_per_day: 0.1", f"seed: {'long ' * 8}") + QUICK
    home("run", home.write("order.yaml", text))
    seats = (json.loads(line)["seats"] for line in home("export", "order").stdout.splitlines())
    met = list(
        dict.fromkeys(one for table in seats for one in table if one not in ("easy", "hard"))
    )
    assert len(met) == 5 and met != sorted(met)


@pytest.mark.parametrize("bots", ["submitted", "[{milestone: m1}, sample:greedy, sample:random]"])
def test_a_knockout_is_seeded_by_the_names_that_it_shows(start, home, bots):
    server = start()
    choose(server.ann, "Zebra"), choose(server.ben, "Aardvark")

    def has_ann_first(names):
        text = f"format: knockout\nbots: {bots}\nnames: {names}\n{QUICK}"
        home("run", home.write(f"{names}.yaml", text))
        seeds = [one.name for one in find_event(server.database, names).entrants()]
        return seeds.index("Ann Archer") < seeds.index("Bén Baker")

    assert has_ann_first("real") and not has_ann_first("public")


def test_organisers_see_the_real_name_and_take_either(start, home):
    server = start()
    public = name_of(server.ben)
    assert re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", public)
    assert "Bén Baker" in server.rows(server.admin)
    assert "Bén Baker" in words(server.admin.get("/admin/bot", params={"bot": public}))
    assert "Bén Baker" in home("matches", "--event", "m1", "--bot", public).stdout
    book = grades(home, "m1")
    assert [book[one]["public_name"] for one in ("Bén Baker", "Dee Dunn")] == [public, "Owls"]
    assert "Bén Baker" in home("withdraw", public).stdout


def test_an_author_finds_their_own_and_chooses_another(start, home):
    server = start()
    before = name_of(server.ann)
    assert f"Yours is {before}:" in words(server.ann.get("/"))
    assert "Yours is" not in words(server.visitor.get("/"))
    assert f"Yours is {name_of(server.ben)}:" in words(server.ben.get("/"))
    assert choose(server.ann, " Red  Rocket ").status_code == 303
    assert server.ann.api("me") == {"bot": "Red Rocket", "public_name": "Red Rocket"}
    assert "Red Rocket" in server.rows() and before not in server.rows()  # with no new fit
    assert "Red Rocket" in server.visitor.get("/").text
    server.step(server.results)
    assert "Red Rocket" in server.visitor.get("/results/m1/index.html").text
    assert "Red Rocket" in home("export", "cup", "--public").stdout
    assert choose(server.ann, "Ann Archer").status_code == 303
    assert "Ann Archer" in server.rows()
    assert choose(server.dee, "Hawks").status_code == 400  # a team's name is its own


def test_a_chosen_name_is_free_and_nobody_elses(start):
    server = start()
    before = name_of(server.ann)
    others = ("Bén Baker", "baker, ben", "Not Cy Cole", "Dee Dunn", "s772", "BEN@example.edu")
    taken = (name_of(server.ben).upper() + "!", "owls", "greedy", "easy", "erased 1", "Owls@2")
    for name in (*others, *taken):
        assert choose(server.ann, name).status_code == 409, name
    for name in ("", "x" * 65, "a\x1b[2Jb"):
        assert choose(server.ann, name).status_code == 400, name
    assert name_of(server.ann) == before


def test_a_name_that_an_admin_gives_is_published_and_the_old_one_is_not(start, home):
    server = start()
    assert server.admin.send_form("/admin/rename", person=2, name="Goose").status_code == 303
    assert "Goose" in server.rows()  # though the board was fitted under the old name
    assert [one.get("/bot?name=Bén Baker").status_code for one in (server.ann, server.admin)] == [
        404,
        200,
    ]
    assert traces(published_by(home, ["cup"]), PEOPLE) == {}
    before = name_of(server.ann)
    assert server.admin.send_form("/admin/rename", person=1, name="Archer, Ann").status_code == 303
    assert name_of(server.ann) == before


def test_one_who_was_invited_by_name_is_hidden_once_a_roster_lists_them(arena, serve):
    server = serve()
    ann = server.member("s771")
    assert name_of(ann) == "s771"
    arena("roster", arena.write("class.csv", ROSTER))
    assert traces({"me": name_of(ann)}, [ANN]) == {}
