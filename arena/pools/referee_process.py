"""A referee process: plans in, outcomes out, one match at a time."""

import os
import threading
from contextlib import closing
from multiprocessing.connection import Connection

import msgspec
import trio

from arena.errors import MachineTrouble, printable
from arena.records import Plan
from arena.referee.cores import claimed_core
from arena.referee.refereeing import protection_for, referee
from arena.sandbox.launcher import Launcher


def main(descriptor: str) -> None:
    """Answer each plan with its outcome, or with a string that says what the trouble was."""
    threading.Thread(target=_die_with_pool, daemon=True).start()
    with claimed_core(), Connection(int(descriptor)) as pool, closing(Launcher()) as launcher:
        try:
            trio.run(_serve, pool, launcher)
        except (MachineTrouble, OSError, MemoryError) as error:
            pool.send_bytes(msgspec.msgpack.encode(printable(str(error)) or type(error).__name__))


async def _serve(pool: Connection, launcher: Launcher) -> None:
    while True:
        plan = msgspec.msgpack.decode(pool.recv_bytes(), type=Plan)
        outcome = await referee(plan, launcher, protection_for(plan))
        pool.send_bytes(msgspec.msgpack.encode(outcome))


def _die_with_pool() -> None:
    os.read(0, 1)  # a pipe that only the pool holds
    os._exit(0)  # the keepers see us go, and end the bots
