"""A real terminal, through a tmux server of the test's own."""

import shlex
import subprocess
import tempfile
from contextlib import contextmanager

from harness import wait_until


class Terminal:
    def __init__(self, socket):
        self._socket = socket

    def tmux(self, *words, **options):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *map(str, words)]
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, words, *flags):
        """The screen, once it has these words."""
        return wait_until(lambda: words in (s := self.tmux("capture-pane", "-p", *flags)) and s)


@contextmanager
def terminal_running(arena, *words, width=80, **environment):
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(f"{folder}/tmux")
        line = shlex.join([*arena.command, *map(str, words)]) + "; echo status $?; sleep 300"
        size, env = ("-x", width, "-y", 24), arena.env | {"LANG": "C.UTF-8"} | environment
        terminal.tmux("new-session", "-d", *size, line, cwd=arena.folder, env=env)
        try:
            yield terminal
        finally:
            terminal.tmux("kill-server")
