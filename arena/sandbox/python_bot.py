"""What a Python bot's process runs, whether it was forked from a keeper or started unconfined."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

from arena.sandbox.orders import STARTED, WAS_AT
from swoop import serving
from swoop.tracebacks import own_frames, report


def prepare(hidden_root: str) -> None:
    """Nothing of ours is imported after this. `hidden_root` is a checkout of the arena, if any."""
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    sys.dont_write_bytecode = True
    sys.argv = ["bot.py"]
    sys.path[:] = [path for path in sys.path if path != hidden_root]
    report(Exception())  # Python 3.15 imports modules for that, which needs a free descriptor


def tell_where_when_asked() -> None:
    """For a timeout. SIGURG does nothing to a process that does not expect it."""

    def tell(_: int, frame: FrameType | None) -> None:
        os.write(2, f"{WAS_AT}\n{own_frames(frame)}".encode(errors="replace"))

    signal.signal(signal.SIGURG, tell)


def play(link: serving.Socket, folder: str, code: CodeType | None = None) -> None:
    serving.serve(link, folder, code)
    threading.Event().wait()  # the referee ends it, once ZeroMQ's thread has sent the last reply


@contextmanager
def ending_the_process() -> Iterator[None]:
    """As Python would, but without waiting for threads, and without ever returning."""
    try:
        yield
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            os._exit((stop.code or 0) & 0xFF)
        print(stop.code, file=sys.stderr)
        os._exit(1 if stop.code else 0)
    except BaseException as error:
        print(report(error), file=sys.stderr)
    finally:
        os._exit(1)


def main(hidden_root: str) -> None:
    """An unconfined bot. It gets a byte on stdin once the reaper knows of it, and says STARTED."""
    requests = os.dup(0)
    replies = os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    prepare(hidden_root)
    with ending_the_process():
        if os.read(requests, 1):
            endpoint = os.environ.get("ARENA_ENDPOINT")
            link = serving.bind(endpoint) if endpoint else serving.Pipes(requests, replies)
            os.write(replies, STARTED)
            play(link, os.getcwd())
