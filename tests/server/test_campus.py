"""Campus sign-in, against a provider that says whatever a test likes."""

import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from harness import wait_until
from joserfc.jwk import ECKey
from providers import CLIENT, SECRET, WaywardProvider
from servers import QUICK
from terms import words

pytestmark = pytest.mark.slow
ROSTER = "id,name,email,username\n007,Ann Archer,ann@example.edu,aa1\n8,Kim Kay,kim@example.edu,kk2"
ANN = {"sub": "ann's own", "email": "Ann@Example.edu"}


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("ARENA_SSO_SECRET", SECRET)
    with closing(WaywardProvider()) as provider:
        yield provider


@pytest.fixture
def campus(serve, arena, provider):
    def start(claim="email", more=""):
        arena("roster", arena.write("class.csv", ROSTER))
        sso = f"{{issuer: '{provider.issuer}', client_id: {CLIENT}, claim: {claim}}}"
        server = serve(f"{QUICK}server: {{sso: {sso}, {more}}}")
        server.provider = provider
        return server

    return start


def come_back(server, claims, client=None, start="/sso", **query):
    client = client or server.client()
    granted = server.provider.grant(client.get(start).headers["location"], **claims)
    return client, client.get("/sso/callback", params=granted | query)


def signed_in_as(server, claims, **query):
    """Their login; or else why not."""
    client, answer = come_back(server, claims, **query)
    if answer.status_code != 303:
        assert client.get("/account").status_code == 303
        return words(answer)
    return words(client.get("/account")).partition("signed in as ")[2].partition(". ")[0]


def test_after_the_first_time_it_goes_by_the_subject(campus):
    server = campus()
    assert signed_in_as(server, ANN) == "007"
    server.provider.new_key()
    assert signed_in_as(server, ANN | {"email": "kim@example.edu"}) == "007"
    assert "cannot be opened" in signed_in_as(server, ANN | {"sub": "another with her address"})
    _, answer = come_back(server, ANN, start="/sso?next=/logs%3Fbot=x")
    assert answer.headers["location"] == "/logs?bot=x"
    assert come_back(server, ANN, start="/sso?next=//x.example")[1].headers["location"] == "/me"


def test_a_wrong_token_is_refused(campus):
    server = campus()
    wrong = {"nonce": "another", "aud": "another", "iss": "https://other.example", "exp": 1}
    for claim, value in wrong.items():
        assert "sign-in failed" in signed_in_as(server, ANN | {claim: value}), claim
    assert "sign-in failed" in signed_in_as(server, ANN | {"aud": "other", "azp": CLIENT})
    assert "has expired" in signed_in_as(server, ANN, state="another")
    assert "invalid_grant" in signed_in_as(server, ANN, code="another")
    assert "access_denied" in signed_in_as(server, ANN, error="access_denied")
    server.provider.signing_key = ECKey.generate_key()
    assert "sign-in failed" in signed_in_as(server, ANN)
    server.provider.new_key()
    assert signed_in_as(server, ANN) == "007"


def test_a_sign_in_that_another_browser_began_is_refused(campus):
    server = campus()
    granted = server.provider.grant(server.client().get("/sso").headers["location"], **ANN)
    assert server.client().get("/sso/callback", params=granted).status_code == 403


def test_the_claim_must_be_whole_and_verified(campus):
    server = campus()
    for near in ("ann@other.example", "ann", "7", "Ann Archer", "\N{KELVIN SIGN}im@example.edu"):
        assert "not on the roster" in signed_in_as(server, ANN | {"email": near}), near
    for doubt in ({"email_verified": False}, {"email_verified": "false"}, {"xms_edov": False}):
        assert "not verified" in signed_in_as(server, ANN | doubt)
    assert "did not say" in signed_in_as(server, {"sub": "nameless"})
    assert signed_in_as(server, ANN | {"email_verified": True}) == "007"


def test_an_address_may_be_called_unverified_only_at_userinfo(campus):
    server = campus()
    server.provider.userinfo = ANN | {"email_verified": False}
    assert "not verified" in signed_in_as(server, ANN)
    server.provider.userinfo = ANN | {"email_verified": True, "sub": "another"}
    assert "another person" in signed_in_as(server, ANN)
    server.provider.userinfo = ANN | {"email_verified": True}
    assert signed_in_as(server, ANN) == "007"


@pytest.mark.parametrize(
    "ways",
    [
        {"discovery": "/idp/profile/oidc/configuration"},
        {"discovery": "/moved", "redirects": {WaywardProvider.discovery: "/moved"}},
        {"secret_goes_in": "form"},
        {"other_keys": [{"kty": "AKP", "alg": "ML-DSA-44", "pub": "AA"}, {"kty": "RSA"}]},
    ],
)
def test_providers_have_their_own_ways(campus, ways):
    server = campus()
    vars(server.provider).update(ways)
    assert signed_in_as(server, ANN) == "007"


def test_a_claim_may_be_a_list_that_fits_one_person(campus):
    server = campus("uid")
    assert "More than one" in signed_in_as(server, {"sub": "k", "uid": ["kk2", "aa1"]})
    assert signed_in_as(server, {"sub": "k", "uid": ["old", "kk2"]}) == "8"


def test_an_admin_sees_why_and_so_does_the_log_but_no_secret(campus, caplog):
    server = campus()
    admin, staff = server.member("--admin"), server.member("helper", "--staff")
    signed_in_as(server, ANN, error="access_denied", error_description="<b>Not assigned")
    for _ in "12":
        signed_in_as(server, ANN | {"email_verified": False})
    signed_in_as(server, {"sub": "k", "upn": "kk2"})
    server.provider.secret_goes_in = "nowhere"
    signed_in_as(server, ANN)
    server.provider.discovery = "/elsewhere"
    assert "must correct `issuer`" in words(server.client().get("/sso"))
    page = words(admin.get("/admin"))
    causes = ("<b>Not assigned", '"Trust Email"', "sub, upn. Choose `claim`", "invalid_client")
    for told in (page, caplog.text):
        assert all(cause in told for cause in (*causes, "no OpenID configuration"))
        assert SECRET not in told
    assert "2 times" in page and "Ann@" in page and "Ann@" not in caplog.text
    assert "Trust Email" not in staff.get("/admin").text


def test_a_campus_may_have_its_own_authority_and_redirects_stay_on_https(
    serve, arena, provider, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key.pem", tmp_path / "campus.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=campus"
    more = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*making.split(), *more], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    arena("roster", arena.write("class.csv", ROSTER))
    with closing(WaywardProvider(tls)) as secure:
        server = serve(
            f"{QUICK}server: {{sso: {{issuer: '{secure.issuer}', client_id: {CLIENT}}}}}"
        )
        server.provider = secure
        assert "name its file in SSL_CERT_FILE" in words(server.client().get("/sso"))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert signed_in_as(server, ANN) == "007"
        secure.redirects = {secure.discovery: provider.issuer + provider.discovery}
        assert "which is not https" in words(server.client().get("/sso"))
        assert provider.waiting == 0


def test_another_claim_may_be_a_username(campus):
    assert signed_in_as(campus("uid"), {"sub": "k", "uid": "KK2"}) == "8"


def test_one_who_is_dropped_or_shut_out_stays_out(campus, arena):
    server = campus(more="signup: open")
    assert signed_in_as(server, ANN) == "007"
    server.member("--admin").send_form("/admin/shut-out", person=1)
    assert "cannot be opened" in signed_in_as(server, ANN)
    arena("roster", arena.write("less.csv", "id,name\n007,Ann Archer"), "--replace")
    assert "no longer on" in signed_in_as(server, {"sub": "k", "email": "kim@example.edu"})


@pytest.mark.parametrize("role", ["--admin", "--staff"])
def test_an_organiser_must_link_from_their_account(campus, role):
    server = campus()
    ann = server.member("007", role)
    assert "cannot be opened" in signed_in_as(server, ANN)
    assert ann.get("/sso?link=guess").status_code == 403
    come_back(server, ANN, ann, f"/sso?link={ann.csrf()}")
    assert signed_in_as(server, ANN) == "007"
    kim = server.member("8")
    assert come_back(server, ANN, kim, f"/sso?link={kim.csrf()}")[1].status_code == 409


def test_with_open_sign_up_anyone_whom_the_provider_knows_may_join(campus):
    server = campus(more="signup: open")
    client, _ = come_back(server, {"sub": "z", "email": "zed@example.edu", "name": "Ann Archer"})
    assert "Archer" not in client.with_new_token().submit()["bot"]  # it has a public name
    assert "<h1><bdi>Ann Archer (2)<" in client.get("/me").text
    form = {"login": "local", "name": "local", "password": "a long password"}
    assert server.client().send_form("/signup", **form).status_code == 403


def test_a_provider_that_hangs_or_is_down_holds_up_nobody_else(campus):
    server = campus()
    ann, _ = come_back(server, ANN)
    admin = server.member("--admin")
    server.provider.answering.clear()
    server.provider.waiting = 0
    with ThreadPoolExecutor(12) as threads:
        tries = [threads.submit(server.client().get, "/sso") for _ in range(12)]
        wait_until(lambda: server.provider.waiting >= 8)
        assert ann.get("/me").status_code == admin.get("/admin/gradebook.csv").status_code == 200
        assert not any(one.done() for one in tries)
        assert all("does not answer" in words(one.result()) for one in tries)
    server.provider.close()
    assert server.client().get("/sso").status_code == 502
    assert server.member("8").get("/me").status_code == 200


def test_the_secret_is_asked_for_as_the_server_starts(arena):
    arena.write("term.yaml", "server: {sso: {issuer: 'https://id.example.edu', client_id: x}}")
    assert "ARENA_SSO_SECRET" in arena("serve", "term.yaml", "--port", 0, status=2).stderr
