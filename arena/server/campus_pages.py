"""Signing in with a campus account, and linking one to an account here."""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote, unquote

from starlette.responses import Response

from arena.competition import campus
from arena.errors import Conflict, Forbidden, NotFound, Unreachable
from arena.server.account_pages import login_form, own_path
from arena.server.pages import redirect
from arena.server.provider import Flow, refusal
from arena.server.routes import Routes, WebRequest

routes = Routes()
_COOKIE = "arena_campus"
_SECONDS = 1800  # to sign in at the provider
_CALLBACK = "/sso/callback"
_LINKING = "link"  # in place of the page to go to next


@routes.get("/sso", "anyone", waits_for="provider", again=login_form)
def begin(request: WebRequest) -> Response:
    """It is a link, since a form may lead only to this server. To link, it has the form's token."""
    request.rates.count("campus sign-ins from an address", request.address)
    then = own_path(request.text("next"))
    if request.text("link"):
        request.access.require_account()
        if not _is_same(request.text("link"), request.csrf_token()):
            raise Forbidden("That link has expired. Load your account's page again.")
        then = _LINKING
    cookie = f"{secrets.token_hex(24)}.{quote(then, safe='')}"
    flow = _flow(request, cookie)
    with _noting_failure(request):
        response = redirect(flow.address())
    request.set_cookie(response, _COOKIE, cookie, _SECONDS)
    return response


@routes.get(_CALLBACK, "anyone", waits_for="provider", again=login_form)
def come_back(request: WebRequest) -> Response:
    request.rates.count("campus sign-ins from an address", request.address)
    cookie = request.sent_cookie(_COOKIE)
    flow = _flow(request, cookie)
    with _noting_failure(request):
        if not (cookie and _is_same(request.text("state"), flow.state)):
            raise Forbidden("That sign-in has expired, or was begun in another tab. Try again.")
        if error := request.text("error"):
            raise refusal(f"{error}: {request.text('error_description')}")
        identity = flow.identity(request.text("code"))
    then = unquote(cookie.partition(".")[2])
    with _noting_failure(request, identity):
        if then == _LINKING:
            campus.link(request.access, identity)
            response = redirect("/account")
        else:
            account, request.cookie = campus.sign_in(request.access, identity)
            own_page = "/me" if account.signed_in else "/start"
            if account.role != "student":
                own_page = "/admin"
            response = redirect(own_path(then) or own_page)
    request.set_cookie(response, _COOKIE, "", 0)
    return response


@contextmanager
def _noting_failure(request: WebRequest, identity: campus.Identity | None = None) -> Iterator[None]:
    try:
        yield
    except (Forbidden, Conflict, Unreachable) as error:
        request.failed_sign_ins.add(str(error), identity)
        raise


def _flow(request: WebRequest, cookie: str) -> Flow:
    """One that links an account holds only in the session that began it."""
    spec = request.access.spec.server.sso
    if not spec:
        raise NotFound("This server has no campus sign-in.")
    session = request.cookie if cookie.partition(".")[2] == _LINKING else ""
    return Flow(spec, request.access.state.url + _CALLBACK, cookie + session)


def _is_same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode())
