"""Ask an admin before a correction is made. To confirm is to send the same form again."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from starlette.responses import Response

from arena.course.consequences import Question, Unconfirmed, asking_first
from arena.server.pages import page
from arena.server.routes import WebRequest

_NOT_SENT_AGAIN = ("csrf", "once", "agreed", "ticket", "file")


class _SentFile(NamedTuple):
    name: str
    data: bytes


class AskFirst(Exception):
    """The answer to the request is this page."""

    def __init__(self, response: Response) -> None:
        self.response = response


@contextmanager
def confirmed(request: WebRequest, what: str, back: str) -> Iterator[Question]:
    """What is done within it stays done only if there is nothing to ask, or they have agreed.

    `what` is the title of the question, and `back` the page that the form was on.
    """
    try:
        with asking_first(request.access.database, request.text("agreed")) as question:
            yield question
    except Unconfirmed as asked:
        fields = {name: request.text(name) for name in (*request.http.query_params, *request.form)}
        fields = {name: text for name, text in fields.items() if name not in _NOT_SENT_AGAIN}
        fields |= {"agreed": asked.digest, "ticket": _hold_file(request)}
        has_changed = bool(request.text("agreed"))
        facts = {"what": what, "back": back, "asked": asked, "has_changed": has_changed}
        raise AskFirst(page(request, "confirm.html", fields=fields, **facts)) from None
    if request.text("ticket"):
        request.held.drop(request.access.require_account().id, _SentFile)


def sent_file(request: WebRequest) -> tuple[str, BinaryIO]:
    """The form's own, or the one that was held while they read the question."""
    if not request.text("ticket"):
        return request.file()
    held = request.held.get(request.access.require_account().id, _SentFile, request.text("ticket"))
    return held.name, io.BytesIO(held.data)


def _hold_file(request: WebRequest) -> str:
    """A page cannot fill in a file's field. Gives the ticket, if there is a file."""
    if request.text("ticket") or not request.has_file:
        return request.text("ticket")
    name, file = request.file()
    file.seek(0)
    return request.held.keep(request.access.require_account().id, _SentFile(name, file.read()))
