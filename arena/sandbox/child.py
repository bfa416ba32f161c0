"""From a fork of the keeper to a running bot."""

import os
import pickle
import signal
import socket
import sys
from typing import NoReturn

from arena.sandbox.orders import STARTED, Launch
from swoop import serving
from swoop.tracebacks import report


def prepare(hidden_root: str) -> None:
    """Set up, in the keeper, what every child inherits. Nothing of ours is imported after this."""
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    sys.dont_write_bytecode = True
    sys.argv = ["bot.py"]
    sys.path[:] = [path for path in sys.path if path != hidden_root]
    compile("", "", "exec")  # the first call sets up the compiler


def become_bot(channel: int, output: int) -> NoReturn:
    """Read a `Launch` from `channel`, and answer there with STARTED or with what went wrong.

    The keeper never sees a launch, so no bot inherits a trace of another. All that fails before
    STARTED is the machine's trouble; none of the bot's code has run by then.
    """
    try:
        os.setpgid(0, 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.closerange(3, channel)
        os.closerange(channel + 1, 1024)  # the keeper's descriptors are few, and so are low
        with socket.socket(fileno=channel) as referee:
            try:
                launch = _read_launch(channel)
                _settle(launch)
                link = None if launch.argv else serving.bind(launch.endpoint)
                if link is not None and launch.landlock:
                    from arena.sandbox.confinement import cap_address_space

                    cap_address_space(launch.memory_mb)
            except Exception as error:
                referee.sendall(str(error).encode(errors="replace"))
                os._exit(1)
            referee.sendall(STARTED)
        if link is None:
            _execute(launch.argv)
        serving.serve(link, launch.folder)
        link.context.destroy()  # which sends the last reply
        os._exit(0)
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        os._exit(stop.code & 0xFF if isinstance(stop.code, int) else bool(stop.code))
    except BaseException as error:
        print(report(error), file=sys.stderr)
    finally:
        os._exit(1)  # never return into the keeper's loop


def _read_launch(channel: int) -> Launch:
    with open(channel, "rb", closefd=False) as file:
        launch: Launch = pickle.load(file)
    return launch


def _settle(launch: Launch) -> None:
    os.chdir(launch.folder)
    os.environ["ARENA_ENDPOINT"] = launch.endpoint
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if launch.landlock:
        from arena.sandbox.confinement import confine

        readable = [*launch.readable, launch.folder]
        confine(launch.landlock, readable, launch.socket_folder, may_exec=bool(launch.argv))


def _execute(argv: tuple[str, ...]) -> NoReturn:
    try:
        os.execv(argv[0], argv)
    except OSError as error:
        sys.exit(f"cannot run {os.path.basename(argv[0])}: {error.strerror}")
