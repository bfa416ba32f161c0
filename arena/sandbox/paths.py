"""What a bot may read, and what its `command` may name. No program is run to find out."""

import os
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
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/nix/store"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def package_root(name: str) -> str:
    """The folder on the import path that holds one of our own packages."""
    spec = find_spec(name)
    assert spec and spec.origin
    return str(Path(spec.origin).parents[1])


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
        *_libraries(Path(sys.base_prefix)),
        *package_folders(),
    )


def _libraries(prefix: Path) -> list[str]:
    """The parts of an installation that its programs load; never the prefix as a whole."""
    if prefix in (Path.home(), Path.home() / ".local"):
        return []  # folders of the user's own, and no one program's
    return [str(prefix / name) for name in ("lib", "lib64")]


def executable(word: str, folder: str) -> str:
    """The file that `command[0]` names: inside the bot, arena's own Python, or on PATH."""
    inside = Path(folder, word)
    if inside.resolve().is_relative_to(Path(folder).resolve()) and inside.is_file():
        return os.path.abspath(inside)
    if word in ("python", "python3", sys.executable):
        return sys.executable
    # A relative entry of PATH would find whatever lies in the working folder.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    found = shutil.which(os.path.basename(word), path=path)
    if found and (os.sep not in word or (os.path.isabs(word) and _same(word, found))):
        return found
    raise Invalid(
        f'its command "{word}" is neither a file inside the bot nor a program on PATH. '
        "Mend bot.yaml, or install the program"
    )


def _same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def readable(program: str | None, folder: str) -> list[str]:
    """All that a bot may read besides its own `folder`. `program` is None for a Python bot."""
    paths = [*_SYSTEM, *_for_python()]
    if program and program != sys.executable and not Path(program).is_relative_to(folder):
        real = Path(program).resolve()
        paths += [str(real), *glob("/etc/java-*")]
        if real.parent.name == "bin":
            paths += _libraries(real.parents[1])
    return paths


def check_hidden(private: Iterable[Path], paths: Iterable[str]) -> None:
    """Refuse if any of `private` lies under `paths`, since Landlock has no way to deny."""
    roots = {Path(path).resolve() for path in paths}
    for path in private:
        real = path.resolve()
        for root in roots.intersection([real, *real.parents]):
            raise Invalid(
                f"{path} lies under {root}, which bots must be able to read, so it cannot be "
                "kept from them. Move it elsewhere."
            )
