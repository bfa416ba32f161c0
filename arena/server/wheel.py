"""A wheel of the very code that is running, for authors to install.

No library makes a wheel from an installation. Only listed files go in, since a checkout's own
folders may hold an organiser's event files and solutions.
"""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import arena
import swoop
from arena.bots.samples import bundled

NAME = f"swoop_arena-{arena.__version__}-py3-none-any.whl"
_INFO = f"swoop_arena-{arena.__version__}.dist-info"
_WHEEL = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_CODE = ("**/*.py", "**/py.typed", "store/*.sql", "*/templates/*.html", "*/static/*")
_SAMPLES = ("random", "lowest", "greedy", "counter", "search", "expert")
_BUNDLED = {
    "sample_bots": (*(f"{name}.py" for name in _SAMPLES), "templates/**/*"),
    "tournaments": ("demo.yaml",),
    "docs": ("reference/sdk.md",),
}


@cache
def wheel() -> bytes:
    files = dict(_files())
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{_INFO}/RECORD"] = "".join([*lines, f"{_INFO}/RECORD,,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _files() -> Iterator[tuple[str, bytes]]:
    for package in (arena, swoop):
        yield from _under(Path(package.__path__[0]), _CODE, package.__name__)
    for folder, patterns in _BUNDLED.items():
        yield from _under(bundled(folder), patterns, f"arena/_bundled/{folder}")
    installed = distribution("swoop-arena")
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            yield f"{_INFO}/{name}", text.encode()
    yield f"{_INFO}/WHEEL", _WHEEL.encode()


def _under(folder: Path, patterns: tuple[str, ...], place: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
        inside = path.relative_to(folder)
        if path.is_file() and {"__pycache__", "_bundled", ".arena"}.isdisjoint(inside.parts):
            yield f"{place}/{inside.as_posix()}", path.read_bytes()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
