"""An event's packages. pip settles their versions and installs them, from wheels only.

Installing a wheel runs none of its code. Each set of versions has one folder in the user's cache.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.errors import Invalid, MachineTrouble
from arena.records import Environment, Notice
from arena.store.cache import cache_folder
from arena.wording import plural, some

# pip's --platform chooses wheels, but it has no flag for markers.
_PIP_FOR_SYSTEM = (
    "import json, runpy, sys; "
    "from pip._vendor.packaging import markers; "
    "system = markers.default_environment() | json.loads(sys.argv.pop(1)); "
    "markers.default_environment = system.copy; "
    "runpy.run_module('pip', run_name='__main__')"
)
_CONFLICT = re.compile(r"The user requested .+|\S+ \S+ depends on .+")
_PROGRESS = re.compile(r" *(Collecting|Downloading|Installing collected) ")
_UNREACHABLE = re.compile(
    r"Retrying \(|ConnectionError|ProxyError|SSLError|Timeout|Could not fetch URL"
)


def pin_versions(requirements: Sequence[str], notice: Notice) -> tuple[str, ...]:
    """All that these need, as `name==version`. The answer is kept, and given again."""
    if not requirements:
        return ()
    file = _folder(requirements).with_suffix(".txt")
    if not file.exists():
        notice(f"Settling the versions of {some(requirements)}.")
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=file.parent) as draft:
            report = Path(draft, "report.json")
            pins = Path(draft, "pins")
            pip_install(["--dry-run", "--report", str(report)], requirements, notice)
            found = (one["metadata"] for one in json.loads(report.read_bytes())["install"])
            pins.write_text(
                " ".join(sorted(f"{one['name'].lower()}=={one['version']}" for one in found))
            )
            pins.replace(file)
        notice(f"They are: {file.read_text().replace(' ', ', ')}.")
    return tuple(file.read_text().split())


def installed(pins: Sequence[str], notice: Notice) -> Path | None:
    """The folder that holds exactly these versions. They are installed if need be."""
    if not pins:
        return None
    folder = _folder(pins)
    if not folder.exists():
        notice(f"Installing {plural(len(pins), 'package')} in {folder}.")
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="draft-", dir=folder.parent) as draft:
            whole = Path(draft, "whole")
            pip_install(
                ["--no-deps", "--target", str(whole / "site-packages")], pins, notice, temp=draft
            )
            if hasattr(os, "sync"):  # or a power cut could leave empty files under the final name
                os.sync()
            if not folder.exists():  # another process may have been first
                shutil.move(whole, folder)
    return folder / "site-packages"


def pip_install(
    flags: Sequence[str],
    requirements: Sequence[str],
    notice: Notice,
    temp: str | None = None,
    system: Mapping[str, str] | None = None,
) -> None:
    """`system` has the markers of another, by which to judge what each package depends on."""
    pip_words = ["-c", _PIP_FOR_SYSTEM, json.dumps(system)] if system else ["-m", "pip"]
    command = [sys.executable, "-P", *pip_words, "install", "--only-binary=:all:"]
    command += ["--ignore-installed", "--no-input", "--disable-pip-version-check"]
    command += ["--retries=1", "--progress-bar=off"]
    variables = os.environ | {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
    if temp:
        variables["TMPDIR"] = temp
    lines = []
    with subprocess.Popen(
        [*command, *flags, "--", *requirements],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        cwd="/",
        env=variables,
    ) as pip:
        try:
            for line in pip.stdout or ():
                lines.append(line.strip())
                if _PROGRESS.match(line):
                    notice(f"  {line.strip().partition(' (from ')[0][:200]}")
        except BaseException:
            pip.kill()
            raise
    if not pip.returncode:
        return
    errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")] or lines
    if any(map(_UNREACHABLE.search, lines)):
        raise MachineTrouble(
            f"The packages cannot be fetched, because the package index cannot be reached: "
            f"{some(requirements, 3)}. Check the network, and pip's settings for its index."
        )
    if any("No space left" in line for line in lines):
        raise MachineTrouble(
            "The packages do not fit on the disk. Make room, or set XDG_CACHE_HOME."
        )
    if demands := list(dict.fromkeys(filter(_CONFLICT.fullmatch, lines))):
        reasons = "; ".join(demands[:6]).replace("The user requested", "the list asks for")
        raise Invalid(f"the packages conflict: {reasons[:600]}. Loosen or change one version.")
    raise Invalid(
        f"the packages cannot be installed: {errors[-1][:300].rstrip('.')}. Check each name and "
        f"version. Each needs a wheel for Python {sysconfig.get_python_version()}."
    )


def _folder(requirements: Sequence[str]) -> Path:
    key = " ".join([sys.implementation.cache_tag, sysconfig.get_platform(), *sorted(requirements)])
    return cache_folder("packages") / hashlib.sha256(key.encode()).hexdigest()[:20]


def with_pinned_versions(environment: Environment, notice: Notice) -> Environment:
    return replace(environment, packages=pin_versions(environment.packages, notice))
