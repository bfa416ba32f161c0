"""From a fork of the keeper to a running bot."""

import fcntl
import marshal
import os
import pickle
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from arena.sandbox import confinement, linux, preloading, python_bot, seccomp
from arena.sandbox.orders import CHANNEL, REPLIES, REQUESTS, RULESET, STARTED, Launch
from swoop import serving

_SPARE = 16  # above the descriptors that a child keeps


def become_bot(output: int, descriptors: Sequence[int]) -> None:
    """Read a `Launch` from the channel, and answer there with STARTED or with what went wrong.

    The keeper never sees a launch, so no bot inherits a trace of another. All that fails before
    STARTED is the machine's trouble; none of the bot's code has run by then. This never returns.
    """
    with python_bot.ending_the_process():
        os.setpgid(0, 0)
        _arrange([output, output, *descriptors])
        try:
            with open(CHANNEL, "rb", closefd=False) as channel:
                launch: Launch = pickle.load(channel)
            link = _set_up(launch)
        except Exception as error:
            os.write(CHANNEL, str(error).encode(errors="replace"))
            os._exit(1)
        os.write(CHANNEL, STARTED)
        os.close(CHANNEL)
        if link is None:
            _execute(launch.argv)
        python_bot.play(link, launch.folder, marshal.loads(launch.code) if launch.code else None)


def _arrange(descriptors: Sequence[int]) -> None:
    """Give these the numbers from 1, and close all others."""
    moved = [fcntl.fcntl(descriptor, fcntl.F_DUPFD, _SPARE) for descriptor in descriptors]
    for number, descriptor in enumerate(moved, 1):
        os.dup2(descriptor, number)
    os.closerange(len(moved) + 1, 1024)  # the keeper's descriptors are few, and so are low


def _set_up(launch: Launch) -> serving.Socket | None:
    """Enter the bot's folder and its sandbox. Gives a Python bot's link to the referee."""
    os.chdir(launch.folder)
    os.environ.update(launch.variables)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    preloading.after_fork()
    confinement.limit_descriptors()
    calls = seccomp.bot_filter(linux.MACHINE, os.getpid(), bool(launch.argv), launch.gate)
    confinement.confine(RULESET, calls)
    os.close(RULESET)
    endpoint = launch.variables.get("ARENA_ENDPOINT")
    if not launch.argv:
        python_bot.tell_where_when_asked()
        return serving.bind(endpoint) if endpoint else serving.Pipes(REQUESTS, REPLIES)
    if not endpoint:
        for pipe, standard in ((REQUESTS, 0), (REPLIES, 1)):
            os.dup2(pipe, standard)
            os.close(pipe)
    return None


def _execute(argv: tuple[str, ...]) -> NoReturn:
    try:
        os.execv(argv[0], argv)
    except OSError as error:
        sys.exit(f"cannot run {os.path.basename(argv[0])}: {error.strerror}")
