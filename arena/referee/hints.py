"""What to tell the author of a `command` bot that could not start, or that ended.

A Python bot's exception gets its hint in the bot's own process, from `swoop.tracebacks`.
"""

import re
from contextlib import suppress
from pathlib import Path

from arena.records import Program

_STDIO = "Set `transport: stdio` in bot.yaml, and reply on stdout."
_BUILD = "Hand in its source, with a `build` in bot.yaml."
_LAUNCHERS = {
    **dict.fromkeys(("npm", "npx", "yarn", "pnpm"), "`command: [node, bot.js]`"),
    **dict.fromkeys(("mvn", "mvnw", "gradle", "gradlew"), "`command: [java, -jar, bot.jar]`"),
    **dict.fromkeys(("uv", "poetry", "pipenv"), "`command: [python, bot.py]`"),
    "cargo": "`build: [cargo, build, --release]` and `command: [target/release/NAME]`",
    "go": "`build: [go, build, -o, bot]` and `command: [./bot]`",
    "make": "`build: [make]` and `command: [./bot]`",
}
_BY_LOG = {
    r"(?i)address already in use|jeromq|netmq|org\.zeromq\.ZMQException": (
        f"JeroMQ and NetMQ imitate ipc:// over the network, and cannot reach the referee. {_STDIO}"
    ),
    r"(?i)cannot fork|\bfork: |can't fork|spawn\w* .{0,99}EPERM|Cannot run program": (
        "A bot cannot start processes. A script must do no more than `exec` its program; or name "
        "that program as the `command`."
    ),
    r"Exec format error|GLIBC\w*_[\d.]+' not found|error while loading shared": (
        f"It was compiled for another system. {_BUILD}"
    ),
    r"UnsupportedClassVersionError": f"It was compiled for a newer Java. {_BUILD}",
    r"OutOfMemory|heap out of memory|Out of memory": "It reached its limit, memory_mb.",
    r"Cannot find module": "Nothing is installed for a bot. Put node_modules inside it.",
    r"KeyError: 'ARENA_ENDPOINT'": (
        "A bot with `transport: stdio` has no socket. Leave that line out."
    ),
}


def hint_for(program: Program, folder: str, log: str, has_spoken: bool) -> str | None:
    """`has_spoken` is whether the bot ever opened its end of the link."""
    if not program.command:
        return None
    if mend := _LAUNCHERS.get(Path(program.command[0]).stem):
        return (
            f"{program.command[0]} starts the real program as another process, which a bot "
            f"cannot do. Name that program in bot.yaml: {mend}."
        )
    with suppress(OSError), Path(folder, program.command[0]).open("rb") as file:
        first_line = file.readline(200)
        has_shebang = first_line.startswith(b"#!")
        if has_shebang and first_line.endswith(b"\r\n") and b"python" not in first_line:
            return f"{program.command[0]} has Windows line endings. Save it with LF alone."
        if first_line.isascii() and not has_shebang and "Exec format error" in log:
            return f"{program.command[0]} needs a first line such as #!/bin/sh."
    for pattern, hint in _BY_LOG.items():
        if re.search(pattern, log):
            return hint
    if not (has_spoken or log.strip()):
        return f"It bound no ZeroMQ socket. Does it read stdin instead? {_STDIO}"
    return None
