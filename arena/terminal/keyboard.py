"""Single key presses. `click.getchar` drops keys that arrive between its calls."""

import os
import re
import sys
import termios
import tty
from collections.abc import Generator

_KEY = re.compile(r"\x1b[\[O]([0-9;]*[A-Z~])|(.)", re.DOTALL)
_NAMES = {
    "A": "up",
    "B": "down",
    "C": "right",
    "D": "left",
    "5~": "up",
    "6~": "down",
    "H": "home",
    "1~": "home",
    "F": "end",
    "4~": "end",
}


def key_presses() -> Generator[list[str], None, None]:
    """Yields an empty list, and then the keys as they come. Close it to restore the terminal."""
    terminal = sys.stdin.fileno()
    settings = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield []
        while typed := os.read(terminal, 4096).decode(errors="replace"):
            yield [plain or _NAMES.get(code, "") for code, plain in _KEY.findall(typed)]
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, settings)
