"""What `from arena import Arena` gives: the application, for scripts and notebooks.

All of it is public, and is described in docs/reference/python.md.
"""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import msgspec

from arena.api.application import Application
from arena.api.event_handle import EventHandle
from arena.errors import Invalid
from arena.events.event_file import read_event_file, read_event_keys

_notice = logging.getLogger("arena").warning


class Event:
    def __init__(self, handle: EventHandle) -> None:
        self.name = handle.name
        self._handle = handle

    def __repr__(self) -> str:
        return f"<Event {self.name!r}>"

    def standings(self) -> list[dict[str, Any]]:
        return list(map(_as_json, self._handle.standings().rows))

    def records(self) -> Iterator[dict[str, Any]]:
        return map(_as_json, self._handle.records())


class Arena:
    """Use it in `with`, or close it."""

    def __init__(
        self,
        home: str | os.PathLike[str] = ".arena",
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        sandbox: bool = True,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be 1 or more, not {jobs}")
        folder = Path(home).expanduser().absolute()
        self._is_closed = False
        self._opened = Application(
            folder, jobs=jobs, cluster=cluster, sandbox=sandbox, notice=_notice
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._opened.close()

    @property
    def _arena(self) -> Application:
        if self._is_closed:
            raise Invalid("This Arena is closed. Make another.")
        return self._opened

    def run(self, event: Mapping[str, Any] | str | os.PathLike[str]) -> Event:
        """Play an event, from the keys of an event file or from its path."""
        if isinstance(event, Mapping):
            return _played(self._arena.create(read_event_keys(event, _notice)))
        return _played(self._arena.create(read_event_file(Path(event), _notice)))

    def resume(self, name: str | None = None) -> Event:
        return _played(self._arena.event(name))

    def event(self, name: str | None = None) -> Event:
        """By default, the latest."""
        return Event(self._arena.event(name))


def _played(handle: EventHandle) -> Event:
    if not handle.finished:
        with closing(handle.play()) as steps:
            for _ in steps:
                pass  # each step plays and stores a match
    return Event(handle)


def _as_json(value: object) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])
