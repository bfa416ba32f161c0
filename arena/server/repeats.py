"""Do a form once, though a double click or a reload sends it again.

Such a form has a field `once`, which is new each time that its page is made.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable

from starlette.datastructures import FormData
from starlette.responses import Response

_REMEMBERED = 1000  # answers


class Repeats:
    def __init__(self) -> None:
        self._answers = dict[bytes, asyncio.Future[Response]]()  # oldest first

    async def once(self, key: bytes, answer: Callable[[], Awaitable[Response]]) -> Response:
        """A repeat gets the first one's answer. After a refusal, the form may be sent again."""
        future = self._answers.get(key)
        if not future or (future.done() and future.exception()):
            future = self._answers[key] = asyncio.ensure_future(answer())
            if len(self._answers) > _REMEMBERED:
                del self._answers[next(iter(self._answers))]
        return await asyncio.shield(future)


def fingerprint(path: str, form: FormData) -> bytes:
    """Of all that was sent, since an old page may be used again for another file.

    The CSRF token is among that, so no two people's are the same.
    """
    digest = hashlib.sha256(path.encode())
    for name, value in form.multi_items():
        digest.update(ascii((name, value if isinstance(value, str) else None)).encode())
        if not isinstance(value, str):
            while chunk := value.file.read(1 << 20):
                digest.update(chunk)
            value.file.seek(0)
    return digest.digest()
