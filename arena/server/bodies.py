"""Read a request's form, and no more of it than its limit."""

import asyncio

from starlette.datastructures import FormData
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from arena.errors import ArenaError, DiskFull, Invalid

ENVELOPE = 16 << 10  # bytes; all that a form may have, besides a file
_SECONDS = 900


async def read_form(request: Request, limit: int, too_large: ArenaError) -> FormData:
    """Starlette's own `max_body_size` would answer in plain text, with no way out."""
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit + ENVELOPE:
            request.state.cut_off = True
            raise too_large
        return message

    try:
        async with asyncio.timeout(_SECONDS if limit else 30):
            return await Request(request.scope, receive).form(max_files=1, max_fields=20)
    except (TimeoutError, ClientDisconnect):
        raise Invalid("The request did not arrive whole. Send it again.") from None
    except OSError:
        raise DiskFull("The server has no room for the file. Tell the organiser.") from None


def declared_size(request: Request) -> int:
    """The least that its file can have; 0 if it comes in chunks."""
    length = request.headers.get("content-length", "")
    return max(0, int(length[:18]) - ENVELOPE) if length.isdecimal() else 0
