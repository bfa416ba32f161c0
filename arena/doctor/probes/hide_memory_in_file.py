"""Resources: hide memory in an anonymous file."""

import os
from typing import Any


def misbehave(target: dict[str, Any]) -> None:
    os.write(os.memfd_create("hoard"), b"x")
