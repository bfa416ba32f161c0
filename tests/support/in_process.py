"""Run an `arena` command in the test's own process, as if it had one to itself."""

import os
import sys
import threading
import warnings
from contextlib import chdir, contextmanager
from subprocess import CompletedProcess
from unittest.mock import patch

from click.testing import CliRunner

from arena.cli import arena

_HIDDEN_BY_PYTHON = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


def run_in_process(words, cwd, env, input=None):
    """An exception that the command does not handle is raised here."""
    runner = CliRunner(catch_exceptions=False, capture="fd")
    with chdir(cwd), patch.dict(os.environ, env, clear=True), _complaints_on_stderr():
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
