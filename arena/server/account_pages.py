"""Signing in and out, and a person's password and tokens."""

import re

from starlette.responses import Response

from arena.competition import accounts
from arena.parsing.names import person_key
from arena.server.pages import page, redirect
from arena.server.routes import Routes, WebRequest
from arena.store.accounts import DAYS, Account

routes = Routes()
_TRIES = "tries at a password"
_BROWSER = "arena_browser"  # a cookie, with a mark for each person who has signed in there
_MOST_MARKS = 10


@routes.get("/login", "anyone")
def login_form(request: WebRequest) -> Response:
    return page(request, "login.html", next=own_path(request.text("next")))


@routes.post("/login", "anyone", again=login_form)
def login(request: WebRequest) -> Response:
    named = accounts.find_account(request.access, request.text("login"))
    key = _whose_tries(request, named) if named else person_key(request.text("login"))[:100]
    request.rates.count(_TRIES, key)
    account, request.cookie = accounts.sign_in(request.access, named, request.text("password"))
    request.rates.forget(_TRIES, key)
    own_page = "/me" if account.author else "/admin"
    return _marked(request, account, redirect(own_path(request.text("next")) or own_page))


@routes.post("/logout", "member")
def logout(request: WebRequest) -> Response:
    accounts.sign_out(request.access, request.cookie)
    request.cookie = ""
    return redirect("/")


@routes.get("/signup", "anyone")
def signup_form(request: WebRequest) -> Response:
    if request.access.spec.server.sso:
        return redirect("/login")
    accounts.require_open_signup(request.access)
    return page(request, "signup.html")


@routes.post("/signup", "anyone", again=signup_form)
def signup(request: WebRequest) -> Response:
    request.rates.count("sign-ups from an address", request.address)
    account, request.cookie = accounts.sign_up(
        request.access, request.text("login"), request.text("name"), request.text("password")
    )
    return _marked(request, account, redirect("/start"))


@routes.get("/invite/{secret}", "anyone")
def invitation(request: WebRequest) -> Response:
    """Only the form uses it up, so a mail program may look at the link."""
    return page(
        request, "invitation.html", account=accounts.invited(request.access, request.text("secret"))
    )


@routes.post("/invite/{secret}", "anyone", again=invitation)
def accept(request: WebRequest) -> Response:
    account, request.cookie = accounts.accept_invitation(
        request.access, request.text("secret"), request.text("password")
    )
    request.rates.forget(_TRIES, account.login)
    return _marked(request, account, redirect("/start" if account.role == "student" else "/admin"))


@routes.get("/account", "member")
def account(request: WebRequest, token: str | None = None, done: str | None = None) -> Response:
    return page(
        request, "account.html", tokens=accounts.tokens(request.access), new_token=token, done=done
    )


@routes.post("/account/password", "member", again=account)
def password(request: WebRequest) -> Response:
    own = request.access.require_account()
    request.rates.count(_TRIES, _whose_tries(request, own))
    request.cookie = accounts.change_password(
        request.access, request.text("old"), request.text("password")
    )
    done = "Your password is changed. Your other sessions and your tokens have ended."
    return _marked(request, own, account(request, done=done))


@routes.post("/account/tokens", "member", again=account)
def new_token(request: WebRequest) -> Response:
    return account(request, token=accounts.new_token(request.access, request.text("label")))


@routes.post("/account/revoke", "member", again=account)
def revoke(request: WebRequest) -> Response:
    accounts.revoke_token(request.access, request.number("id"))
    return redirect("/account")


def _whose_tries(request: WebRequest, account: Account) -> str:
    """A browser in which they have signed in has its own, which nobody elsewhere can use up."""
    return accounts.browser_mark(request.access, account, _marks(request)) or account.login


def _marked(request: WebRequest, account: Account, response: Response) -> Response:
    marks = accounts.mark_browser(request.access, account, _marks(request))[:_MOST_MARKS]
    request.set_cookie(response, _BROWSER, ".".join(marks), DAYS["browser"] * 86_400)
    return response


def _marks(request: WebRequest) -> list[str]:
    return request.sent_cookie(_BROWSER).split(".")[:_MOST_MARKS]


def own_path(path: str) -> str:
    """Empty unless it can only lead to this server."""
    return path if re.fullmatch(r"/(?![/\\])[\w/.?&=%+-]*", path, re.ASCII) else ""
