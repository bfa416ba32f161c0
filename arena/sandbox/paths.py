"""What a bot may read, and what its `command` may name. No program is run to find out."""

import os
import re
import shutil
import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from glob import glob
from importlib.util import find_spec
from pathlib import Path

from arena.errors import Invalid

_SYSTEM = (
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",  # opened only to read, it gives no shared memory
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
)
EXE = sysconfig.get_config_var("EXE") or ""  # which a compiler adds, on Windows
OWN_FACTS = ("maps", "stat", "statm", "status")  # what a process may read of itself in /proc


def package_root(name: str) -> str:
    """The folder on the import path that holds one of our own packages."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return str(Path(spec.origin).parents[1])


def checkout() -> str:
    """The folder that holds the arena, if it is installed in editable mode. No bot imports it."""
    root = package_root("arena")
    return "" if root in package_folders() else root


@cache
def package_folders() -> tuple[str, ...]:
    """Where a Python bot finds the SDK and the installed packages.

    Not `sys.path`, which may hold the working folder or, in an editable install, the checkout.
    """
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    needed = [package_root(name) for name in ("swoop", "zmq", "msgspec")]
    folders = dict.fromkeys([*user, *site.getsitepackages(), *needed])
    return tuple(folder for folder in folders if os.path.isdir(folder))


@cache
def _for_python() -> tuple[str, ...]:
    return (
        os.path.realpath(sys.executable),
        os.path.join(sys.prefix, "pyvenv.cfg"),
        sysconfig.get_path("stdlib"),
        # Debian's is a link into /etc, and Python complains at each start if it cannot be read.
        os.path.realpath(os.path.join(sysconfig.get_path("stdlib"), "sitecustomize.py")),
        *_libraries(Path(sys.base_prefix)),
        *package_folders(),
        *_linked_packages(),
    )


def _linked_packages() -> list[str]:
    """uv can install a package as links to a folder in its cache."""
    caches = []
    for folder in package_folders():
        for record in Path(folder).glob("*.dist-info/RECORD"):
            metadata = record.parent / "METADATA"
            if metadata.is_symlink():
                caches.append(str(metadata.resolve().parents[1]))
    return caches


def is_users_own(folder: Path) -> bool:
    """Whether it holds the user's own things, and is no one program's installation."""
    return folder in (Path.home(), Path.home() / ".local")


def _libraries(prefix: Path) -> list[str]:
    """The parts of an installation that its programs load; never the prefix as a whole."""
    return [] if is_users_own(prefix) else [str(prefix / name) for name in ("lib", "lib64")]


def search_path() -> str:
    """The user's PATH. A relative entry would find whatever lies in the working folder."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))


def on_path(name: str) -> str | None:
    found = shutil.which(name, path=search_path())
    return found if found and os.path.isabs(found) else None  # Windows looks there all the same


def executable(word: str, folder: str) -> str:
    """The file that `command[0]` names: inside the bot, arena's own Python, or on PATH."""
    for inside in (Path(folder, word + EXE), Path(folder, word)):
        if inside.is_file() and inside.resolve().is_relative_to(Path(folder).resolve()):
            return os.path.abspath(inside)
    if is_python(word):
        return sys.executable
    program = on_path(os.path.basename(word))
    if program:
        is_bare_name = word == os.path.basename(word)
        if is_bare_name or (os.path.isabs(word) and _same(word, program)):
            return program
    raise Invalid(
        f'its command "{word}" is neither a file inside the bot nor a program on PATH. '
        "Mend bot.yaml, or install the program"
    )


def is_python(word: str) -> bool:
    """By any path, since only the arena's own has the SDK and the event's packages."""
    if word == sys.executable:
        return True
    return re.fullmatch(r"(.*[/\\])?python(3(\.\d+)?)?(\.exe)?", word) is not None


def _same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def readable(program: str | None, folder: str) -> list[str]:
    """All that a bot may read besides its own `folder`. `program` is None for a Python bot."""
    paths = [*_SYSTEM, *_for_python()]
    if program and program != sys.executable and not Path(program).is_relative_to(folder):
        paths += installation(program)
    return paths


def installation(program: str) -> list[str]:
    """What an installed program reads in order to run."""
    real = Path(program).resolve()
    paths = [str(real), *glob("/etc/java-*")]
    if real.parent.name == "bin":
        paths += _libraries(real.parents[1])
        if (real.parents[1] / "lib/jvm.cfg").exists():
            paths += [str(real.parents[1] / name) for name in ("conf", "release")]
    if (real.parent / "shared/Microsoft.NETCore.App").is_dir() and not is_users_own(real.parent):
        paths.append(str(real.parent))
    for parent in real.parents:
        if parent.name == "lib":  # as conda has them
            paths += _libraries(parent.parent)
    return paths


def check_hidden(private: Iterable[Path], paths: Iterable[str]) -> None:
    """Refuse if any of `private` lies under `paths`, since Landlock has no way to deny."""
    roots = {Path(path).resolve() for path in paths}
    for path in private:
        real = path.resolve()
        exposing = roots.intersection([real, *real.parents])
        if exposing:
            raise Invalid(
                f"{path} lies under {exposing.pop()}, which bots must be able to read, so it "
                "cannot be kept from them. Move it elsewhere."
            )
