"""Packages for pip to install with no network: tiny ones, and those that make has fetched."""

import os
import zipfile

from harness import ROOT

FETCHED = ROOT / ".venv/wheels"


def offline(folder):
    """The variables with which pip looks in this folder alone."""
    return {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}


def make_wheel(folder, name, version, *needs):
    folder.mkdir(exist_ok=True)
    about = f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}/__init__.py", f"VERSION = '{version}'")
        wheel.writestr(
            f"{about}/METADATA", "\n".join([*fields, *(f"Requires-Dist: {one}" for one in needs)])
        )
        wheel.writestr(
            f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
        )
        wheel.writestr(f"{about}/RECORD", "")
