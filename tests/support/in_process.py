"""Run an `arena` command in the test's own process, as if it had one to itself."""

import atexit
import inspect
import os
import sys
import threading
import warnings
from concurrent.futures import wait
from contextlib import chdir, contextmanager
from functools import cache
from subprocess import CompletedProcess
from unittest.mock import patch

from click.testing import CliRunner

from arena.cli import arena
from arena.pools.local import LocalPool
from arena.referee.cores import usable_cores

# The oldest click that the product takes cannot capture what a child process writes.
_CAPTURE = {"capture": "fd"} if "capture" in inspect.signature(CliRunner).parameters else {}
_HIDDEN_BY_PYTHON = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


@cache
def _lasting_pool(size):
    pool = LocalPool(size, idle_seconds=30)
    atexit.register(pool.close)
    return pool


class BorrowedPool:
    """A real pool whose referees outlast one command, as starting them costs more than most play.

    Closing it ends only its own matches.
    """

    def __init__(self, jobs=None, idle_seconds=None):
        self._pool = _lasting_pool(jobs or usable_cores())
        self.size = self._pool.size
        self.capacity = self._pool.capacity
        self.is_in_slow_lane = self._pool.is_in_slow_lane
        self._futures = []

    def submit(self, plan, priority=0):
        self._futures.append(self._pool.submit(plan, priority))
        return self._futures[-1]

    def close(self):
        wait(self._futures, 0.2)  # since to cancel a match in play costs a new referee
        for future in self._futures:
            future.cancel()


def run_in_process(words, cwd, env, input=None):
    """An exception that the command does not handle is raised here."""
    runner = CliRunner(catch_exceptions=False, **_CAPTURE)
    with (
        chdir(cwd),
        patch.dict(os.environ, env, clear=True),
        patch("arena.api.resources.LocalPool", BorrowedPool),
        _complaints_on_stderr(),
    ):
        result = runner.invoke(arena, words, input=input, prog_name="arena")
    return CompletedProcess(words, result.exit_code, result.stdout, result.stderr)


@contextmanager
def _complaints_on_stderr():
    """pytest would keep warnings and other threads' tracebacks from a test that reads stderr."""
    with (
        warnings.catch_warnings(),
        patch.object(threading, "excepthook", threading.__excepthook__),
        patch.object(sys, "unraisablehook", sys.__unraisablehook__),
    ):
        warnings.showwarning = _show_warning
        for category in _HIDDEN_BY_PYTHON:
            warnings.simplefilter("ignore", category)
        yield


def _show_warning(message, category, filename, lineno, file=None, line=None):
    sys.stderr.write(warnings.formatwarning(message, category, filename, lineno, line))
