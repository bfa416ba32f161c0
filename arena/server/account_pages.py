"""Signing in and out, and a person's password and tokens."""

import re

from starlette.responses import Response

from arena.parsing.names import person_key
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest

routes = Routes()
_TRIES = "tries at a password"


@routes.get("/login", "anyone")
def login_form(request: WebRequest) -> Response:
    return page(request, "login.html", next=own_path(request.text("next")))


@routes.post("/login", "anyone", again=login_form)
def login(request: WebRequest) -> Response:
    account = request.visit.find_account(request.text("login"))
    key = account.login if account else person_key(request.text("login"))[:100]
    request.rates.count(_TRIES, key)
    request.cookie = request.visit.sign_in(account, request.text("password"))
    request.rates.forget(_TRIES, key)
    own_page = "/me" if account and account.author else "/admin"
    return redirect(own_path(request.text("next")) or own_page)


@routes.post("/logout", "member")
def logout(request: WebRequest) -> Response:
    request.visit.sign_out(request.cookie)
    request.cookie = ""
    return redirect("/")


@routes.get("/signup", "anyone")
def signup_form(request: WebRequest) -> Response:
    if request.visit.spec.server.sso:
        return redirect("/login")
    request.visit.require_open_signup()
    return page(request, "signup.html")


@routes.post("/signup", "anyone", again=signup_form)
def signup(request: WebRequest) -> Response:
    request.rates.count("sign-ups from an address", request.address)
    request.cookie = request.visit.sign_up(
        request.text("login"), request.text("name"), request.text("password")
    )
    return redirect("/start")


@routes.get("/invite/{secret}", "anyone")
def invitation(request: WebRequest) -> Response:
    """Only the form uses it up, so a mail program may look at the link."""
    return page(request, "invitation.html", account=request.visit.invited(request.text("secret")))


@routes.post("/invite/{secret}", "anyone", again=invitation)
def accept(request: WebRequest) -> Response:
    account, request.cookie = request.visit.accept_invitation(
        request.text("secret"), request.text("password")
    )
    request.rates.forget(_TRIES, account.login)
    return redirect("/start" if account.role == "student" else "/admin")


@routes.get("/account", "member")
def account(request: WebRequest, token: str | None = None, done: str | None = None) -> Response:
    return page(request, "account.html", tokens=request.visit.tokens(), new_token=token, done=done)


@routes.post("/account/password", "member", again=account)
def password(request: WebRequest) -> Response:
    request.rates.count(_TRIES, request.visit.require_account().login)
    request.cookie = request.visit.change_password(request.text("old"), request.text("password"))
    return account(
        request, done="Your password is changed. Your other sessions and your tokens have ended."
    )


@routes.post("/account/tokens", "member", again=account)
def new_token(request: WebRequest) -> Response:
    return account(request, token=request.visit.new_token(request.text("label")))


@routes.post("/account/revoke", "member", again=account)
def revoke(request: WebRequest) -> Response:
    request.visit.revoke_token(request.number("id"))
    return redirect("/account")


def own_path(path: str) -> str:
    """Empty unless it can only lead to this server."""
    return path if re.fullmatch(r"/(?![/\\])[\w/.?&=%+-]*", path, re.ASCII) else ""
