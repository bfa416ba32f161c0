"""Read a request's form, and no more of it than its limit."""

import asyncio
import errno
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import FormData
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from arena.errors import ArenaError, DiskFull, Invalid

ENVELOPE = 16 << 10  # bytes; all that a form may have, besides a file
_FORM_SECONDS = 30
_FILE_SECONDS = 900
_FILES_AT_ONCE = 2  # on their way from one account
_CUT_SHORT = "The request did not arrive whole. Send it again."


class FilesArriving:
    """It bounds how long a body may take, and how many files an account may have on their way."""

    def __init__(self) -> None:
        self._by_account = defaultdict[int, list[asyncio.Timeout]](list)  # oldest first

    @asynccontextmanager
    async def time_limit(self, account: int | None) -> AsyncIterator[None]:
        """`account` is None for a form with no file.

        A new file never waits. It ends the account's oldest, whose link has most likely stalled.
        """
        arriving = [] if account is None else self._by_account[account]
        try:
            async with asyncio.timeout(
                _FORM_SECONDS if account is None else _FILE_SECONDS
            ) as limit:
                arriving.append(limit)
                if len(arriving) > _FILES_AT_ONCE:
                    oldest = arriving.pop(0)
                    if not oldest.expired():
                        oldest.reschedule(0)
                try:
                    yield
                finally:
                    if limit in arriving:
                        arriving.remove(limit)
        except TimeoutError:
            raise Invalid(_CUT_SHORT) from None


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
        return await Request(request.scope, receive).form(max_files=1, max_fields=20)
    except ClientDisconnect:
        raise Invalid(_CUT_SHORT) from None
    except (ValueError, LookupError) as error:  # which the parsers let through for a damaged form
        raise Invalid(f"The form cannot be read ({error!s:.100}). Send it again.") from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise DiskFull("The server has no room for the file. Tell the organiser.") from None


def declared_size(request: Request) -> int:
    """The least that its file can have; 0 if it comes in chunks."""
    length = request.headers.get("content-length", "")
    return max(0, int(length[:18]) - ENVELOPE) if length.isdecimal() else 0
