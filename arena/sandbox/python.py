"""How the arena starts its own Python processes."""

import json
import os
import sys

from arena.sandbox.paths import package_folders, package_root

_BOOT = (
    "import importlib, json, sys; module, folders = sys.argv[1], json.loads(sys.argv[2]); "
    "sys.path += [folder for folder in folders if folder not in sys.path]; "
    "importlib.import_module(module).main(*sys.argv[3:])"
)


def python_command(module: str, *arguments: str) -> list[str]:
    """Runs `module.main(*arguments)`.

    `-P` keeps the working folder off the import path. (`-I` would also drop PYTHONHASHSEED.)
    """
    folders = json.dumps([*package_folders(), package_root("arena")])
    return [sys.executable, "-P", "-c", _BOOT, module, folders, *arguments]


def bare_environment() -> dict[str, str]:
    """All that a bot finds in its environment, but for the address of its socket."""
    environment = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "HOME": "/nonexistent",
        "USER": "bot",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",  # or the order of a set would differ from run to run
        "PYTHONUNBUFFERED": "1",  # or a bot's last prints would be lost
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",  # each further arena reserves 64 MB
        "OPENSSL_CONF": os.devnull,  # Node stops if it may not read the system's
    }
    own = os.path.join(sys.base_prefix, "lib")
    if own in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep):
        environment["LD_LIBRARY_PATH"] = own  # this Python may not start without it
    return environment
