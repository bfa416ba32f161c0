"""Bounds on connections. uvicorn starts no timer before a request, and counts none by address."""

import asyncio
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import cast

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

_MOST = 4000
_DESCRIPTORS = 16_384  # to ask for


def most_connections() -> int:
    """Raise the limit on open files, and give a number that leaves half of it for other uses."""
    if sys.platform == "win32":
        return _MOST
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS)
    if soft == resource.RLIM_INFINITY:
        return _MOST
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
        soft = max(soft, wanted)
    return min(_MOST, soft // 2)


class Connection(H11Protocol):
    most = _MOST
    patience = 20.0  # seconds for a request's headers

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._waiting_since = time.monotonic()
        self._timer = self.loop.call_later(self.patience, self._close_if_idle)
        if len(self.connections) > self.most:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.cycle and self.cycle.response_complete and self._is_sending_a_body:
            self._waiting_since = time.monotonic()  # it reads our refusal once it has sent it all
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._waiting_since = time.monotonic()
        super().on_response_complete()

    @property
    def _is_sending_a_body(self) -> bool:
        return self.conn.their_state is h11.SEND_BODY

    @property
    def _is_idle(self) -> bool:
        return not self.cycle or self.cycle.response_complete

    @property
    def _address(self) -> str:
        return self.client[0] if self.client else ""

    def _close_if_idle(self) -> None:
        left = self._waiting_since + self.patience - time.monotonic()
        if self._is_idle and left <= 0:
            self.transport.close()
        self._timer = self.loop.call_later(left if left > 0 else self.patience, self._close_if_idle)

    def _make_room(self) -> None:
        """The address with the most loses one: an idle one if it has any, and the oldest."""
        others = [cast(Connection, one) for one in self.connections if one is not self]
        [(address, _)] = Counter(one._address for one in others).most_common(1)
        own = (one for one in others if one._address == address)
        oldest = min(own, key=lambda one: (not one._is_idle, one._waiting_since))
        self.connections.discard(oldest)
        oldest.transport.abort()
