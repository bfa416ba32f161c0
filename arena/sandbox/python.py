"""How the arena starts its own Python processes."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

from arena.sandbox.paths import package_folders, package_root

# Ctrl-C is the parent's to handle. This is how Windows keeps it from a child.
OWN_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
# These change what a Python program does. A referee has them too, for its quick matches.
AS_A_BOT = {
    "PYTHONHASHSEED": "0",  # or the order of a set would differ from run to run
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
_BOOT = (  # on one line, as it shows in a list of processes
    "import importlib, json, sys; "
    "module = sys.argv[1]; "
    "packages, *folders = json.loads(sys.argv[2]); "
    "at = next((n for n, path in enumerate(sys.path) if path.endswith('-packages')), 99); "
    "sys.path[at:at] = [packages] if packages else []; "
    "sys.path += [folder for folder in folders if folder not in sys.path]; "
    "importlib.import_module(module).main(*sys.argv[3:])"
)


def python_command(module: str, arguments: Sequence[str], packages: str) -> list[str]:
    """An event's `packages` come after the standard library, and before what is installed."""
    folders = json.dumps([packages, *package_folders(), package_root("arena")])
    # -P keeps the working folder off the import path. (-I would also drop PYTHONHASHSEED.)
    return [sys.executable, "-P", "-c", _BOOT, module, folders, *arguments]


def start_python(
    module: str,
    *arguments: str,
    environment: Mapping[str, str] | None = None,
    packages: str = "",
    pass_fds: Sequence[int] = (),
    stdin: int = subprocess.PIPE,
    stdout: int = subprocess.PIPE,
    stderr: int | None = None,
) -> subprocess.Popen[bytes]:
    """Run `module.main(*arguments)` in a child, by default with this process's environment."""
    variables = os.environ if environment is None else environment
    return subprocess.Popen(
        python_command(module, arguments, packages),
        pass_fds=pass_fds,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd="/",
        env={name: value for name, value in variables.items() if name != "PYTHONPATH"},
        start_new_session=True,
        creationflags=OWN_GROUP,
    )


def bare_environment() -> dict[str, str]:
    """All that a bot finds in its environment, but for what is particular to it."""
    environment = {
        "PATH": os.pathsep.join(
            [os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin"]
        ),
        "HOME": "/nonexistent",
        "USER": "bot",
        "LANG": "C.UTF-8",
        **AS_A_BOT,
        "PYTHONUNBUFFERED": "1",  # or a bot's last prints would be lost
        "MALLOC_ARENA_MAX": "1",  # each further arena reserves 64 MB
        "JOBLIB_MULTIPROCESSING": "0",  # it would find that out for itself only on a cold start
        "JE_ARROW_MALLOC_CONF": "background_thread:false",  # pyarrow's would not survive a fork
        "ORT_DISABLE_TELEMETRY": "1",  # or onnxruntime would report home from the keeper
        "RUST_BACKTRACE": "1",  # since an author cannot set it
        "OPENSSL_CONF": os.devnull,  # Node stops if it may not read the system's
    }
    libraries = os.path.join(sys.base_prefix, "lib")
    if libraries in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep):
        environment["LD_LIBRARY_PATH"] = libraries  # this Python may not start without it
    return environment
