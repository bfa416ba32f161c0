"""A bot's requirements.txt: what of it an event does not meet, and bringing those along."""

import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from arena.bots.files import check_size, read_folder
from arena.errors import BadInput, Invalid
from arena.parsing.requirements import requirement, requirement_lines
from arena.records import Files, Notice
from arena.sandbox.paths import package_folders
from arena.store.packages import pip_install
from swoop.loading import BUNDLED

FILE = "requirements.txt"
_METADATA = re.compile(f"{BUNDLED}/([^/]+)-([^/-]+).dist-info/METADATA")
_OURS = ("swoop", "swoop-arena", "arena")  # none of which on an index is this project
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def is_about_requirements(name: str) -> bool:
    """Whether `unmet_requirements` needs this file."""
    return name == FILE or bool(_METADATA.fullmatch(name))


def unmet_requirements(files: Files, packages: Path | None) -> Iterator[str]:
    """A sentence for each. `packages` is the folder of the event's."""
    if FILE not in files:
        return
    bundled = (_METADATA.fullmatch(name) for name in files)
    have = {**_installed(*package_folders()), **(_installed(str(packages)) if packages else {})}
    have |= {canonicalize_name(found[1]): found[2] for found in bundled if found}
    try:
        lines = requirement_lines(files[FILE])
    except BadInput as error:
        lines = []
        yield str(error)
    for line in lines:
        try:
            wanted = requirement(line)
        except BadInput:
            yield f'{FILE} has the line "{line[:80]}", which is not acted on.'
            continue
        version = have.get(canonicalize_name(wanted.name))
        if _applies(wanted, _LINUX) and not _is_met(wanted, version):
            yield f"{FILE} asks for {wanted}, but here the bot gets {version or 'no such package'}."


def with_requirements(files: Files, packages: Path | None, python: str, notice: Notice) -> Files:
    """With the wheels unpacked in it, for Linux; but not those that the event's packages meet."""
    if FILE not in files:
        raise Invalid(f"it has no {FILE}. Add one, with a package on each line.")
    given = _installed(str(packages)) if packages else {}
    wanted = []
    system = _LINUX | {"python_version": python, "python_full_version": f"{python}.0"}
    for one in map(requirement, requirement_lines(files[FILE])):
        if _applies(one, system) and not _is_met(one, given.get(canonicalize_name(one.name))):
            one.marker = None
            wanted.append(str(one))
    own = {name: data for name, data in files.items() if not name.startswith(f"{BUNDLED}/")}
    if not wanted:
        return own
    machine = platform.machine() if sys.platform == "linux" else "x86_64"
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(28, 16, -1))]
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        flags = [
            "--target",
            folder,
            "--no-compile",
            f"--python-version={python}",
        ]
        flags += [f"--platform={tag}_{machine}" for tag in tags]
        pip_install(flags, wanted, notice, system=system | {"platform_machine": machine})
        scripts = Path(folder, "bin")  # left out, since they name this machine's Python
        found = read_folder(Path(folder), [scripts])
    whole = own | {f"{BUNDLED}/{name}": data for name, data in found.items()}
    check_size(len(whole), sum(map(len, whole.values())))
    return whole


def _is_met(wanted: Requirement, version: str | None) -> bool:
    return version is not None and wanted.specifier.contains(version, prereleases=True)


def _applies(wanted: Requirement, system: dict[str, str]) -> bool:
    is_ours = canonicalize_name(wanted.name) in _OURS
    return not is_ours and (not wanted.marker or wanted.marker.evaluate(system))


@cache
def _installed(*folders: str) -> dict[str, str]:
    found = reversed(list(distributions(path=list(folders))))
    return {canonicalize_name(one.name): one.version for one in found if one.name}
