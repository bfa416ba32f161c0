"""Signing in and out, and a person's password and tokens."""

import re

from starlette.responses import Response

from arena.competition import sign_in
from arena.parsing.names import person_key
from arena.server.pages import page, redirect
from arena.server.routes import Call, Routes

routes = Routes()
_TRIES = "tries at a password"


@routes.get("/login", "anyone")
def login_form(call: Call) -> Response:
    return page(call, "login.html", next=_own_path(call.text("next")))


@routes.post("/login", "anyone", again=login_form)
def login(call: Call) -> Response:
    account = sign_in.find_account(call.visit, call.text("login"))
    key = account.login if account else person_key(call.text("login"))[:100]
    call.rates.count(_TRIES, key)
    call.cookie = sign_in.sign_in(call.visit, account, call.text("password"))
    call.rates.forget(_TRIES, key)
    return redirect(
        _own_path(call.text("next")) or ("/me" if account and account.author else "/admin")
    )


@routes.post("/logout", "member")
def logout(call: Call) -> Response:
    sign_in.sign_out(call.visit, call.cookie)
    call.cookie = ""
    return redirect("/")


@routes.get("/signup", "anyone")
def signup_form(call: Call) -> Response:
    sign_in.require_open_signup(call.visit)
    return page(call, "signup.html")


@routes.post("/signup", "anyone", again=signup_form)
def signup(call: Call) -> Response:
    call.rates.count("sign-ups from an address", call.address)
    call.cookie = sign_in.sign_up(call.visit, *map(call.text, ("login", "name", "password")))
    return redirect("/start")


@routes.get("/invite/{secret}", "anyone")
def invitation(call: Call) -> Response:
    """Only the form uses it up, so a mail program may look at the link."""
    return page(call, "invitation.html", account=sign_in.invited(call.visit, call.text("secret")))


@routes.post("/invite/{secret}", "anyone", again=invitation)
def accept(call: Call) -> Response:
    account, call.cookie = sign_in.accept_invitation(
        call.visit, call.text("secret"), call.text("password")
    )
    call.rates.forget(_TRIES, account.login)
    return redirect("/admin" if account.admin else "/start")


@routes.get("/account", "member")
def account(call: Call, token: str | None = None, done: str | None = None) -> Response:
    return page(call, "account.html", tokens=sign_in.tokens(call.visit), new_token=token, done=done)


@routes.post("/account/password", "member", again=account)
def password(call: Call) -> Response:
    assert call.visit.account
    call.rates.count(_TRIES, call.visit.account.login)
    call.cookie = sign_in.change_password(call.visit, call.text("old"), call.text("password"))
    return account(call, done="Your password is changed, and you are signed out everywhere else.")


@routes.post("/account/tokens", "member", again=account)
def new_token(call: Call) -> Response:
    return account(call, token=sign_in.new_token(call.visit, call.text("label")))


@routes.post("/account/revoke", "member", again=account)
def revoke(call: Call) -> Response:
    sign_in.revoke_token(call.visit, call.number("id"))
    return redirect("/account")


def _own_path(path: str) -> str:
    """Empty unless it can only lead to this server."""
    return path if re.fullmatch(r"/(?![/\\])[\w/.?&=%+-]*", path, re.ASCII) else ""
