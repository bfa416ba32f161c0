"""How the server reports an error: its status, and its words as JSON or as a page."""

from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from arena import errors
from arena.server.pages import page, redirect
from arena.server.routes import API, WebRequest

_STATUSES: dict[type[Exception], int] = {
    errors.Invalid: 400,
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.OverQuota: 429,
    errors.Unreachable: 502,
    errors.DiskFull: 507,
}
_OURS = "The server met trouble of its own. Try again, or tell the organiser, who has its log."
_WORDS = {404: "There is nothing at this address. Check it.", 500: _OURS, 503: _OURS}


def status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    return _STATUSES.get(type(error), 503 if isinstance(error, errors.ArenaError) else 500)


def explained(error: Exception) -> str:
    """The machine's trouble may name its paths, so that goes only to the log."""
    if type(error) in _STATUSES:
        return errors.printable(str(error))
    if status_of(error) in _WORDS:
        return _WORDS[status_of(error)]
    detail = error.detail if isinstance(error, HTTPException) else ""
    return f"{detail.rstrip('.')}. Check the request."


def error_response(request: WebRequest, error: Exception) -> Response:
    url = request.http.url
    status = status_of(error)
    if request.path.startswith((API, "/metrics", "/play/state", "/play/move", "/edit/save")):
        headers = error.headers if isinstance(error, HTTPException) else None
        words = explained(error)
        if status == 401:
            headers = {"www-authenticate": "Bearer"}
            if "authorization" not in request.http.headers and url.path != "/edit/save":
                words = "Send a token from your account's page, as `Authorization: Bearer TOKEN`."
        return JSONResponse({"error": words}, status, headers)
    if status == 401 and request.http.method == "GET":
        return redirect("/login?" + urlencode({"next": f"{url.path}?{url.query}".rstrip("?")}))
    response = page(request, "error.html", message=explained(error), is_signed_out=status == 401)
    response.status_code = status
    return response
