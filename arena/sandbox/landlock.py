"""Landlock: which files a bot may open. Whatever this kernel's ABI can deny is denied."""

import os
import stat
import struct
from collections.abc import Iterable

from arena.sandbox.linux import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _MAKE_SOCK = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 9
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}  # how many there are at each ABI


def abi() -> int:
    """The version of Landlock that this kernel offers; 0 for none."""
    try:
        return syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(version: int, readable: Iterable[str], socket_folder: str) -> None:
    """From now on, read only `readable`, and make nothing but a socket in `socket_folder`."""
    files = (1 << _FILE_RIGHTS[min(version, 5)]) - 1
    tcp = 0b11 if version >= 4 else 0  # bind and connect
    scopes = 0b11 if version >= 6 else 0  # abstract sockets and signals
    ruleset = syscall(_CREATE_RULESET, struct.pack("QQQ", files, tcp, scopes), 24, 0)
    for path in readable:
        _allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR)
    _allow(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
    _allow(ruleset, socket_folder, _MAKE_SOCK)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        rights &= ~_READ_DIR
    syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0)
    os.close(target)
