"""Landlock: which files a bot may open. Whatever this kernel's ABI can deny is denied."""

import os
import re
import stat
import struct
from collections.abc import Iterable
from functools import cache

from arena.sandbox.linux import syscall

_CREATE_RULESET = 444
_ADD_RULE = 445
_RESTRICT_SELF = 446

_EXECUTE = 1
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_REMOVE_DIR = 1 << 4
_REMOVE_FILE = 1 << 5
_MAKE_DIR = 1 << 7
_MAKE_REG = 1 << 8
_MAKE_SOCK = 1 << 9
_MAKE_SYM = 1 << 12
_REFER = 1 << 13
_TRUNCATE = 1 << 14
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}  # how many there are at each ABI
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE  # the rest are for folders only

READ = _EXECUTE | _READ_FILE | _READ_DIR
LISTEN = _MAKE_SOCK
WRITE = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _REFER
WRITE |= _MAKE_REG | _MAKE_DIR | _REMOVE_FILE | _REMOVE_DIR
BUILD = WRITE | _EXECUTE | _MAKE_SYM
SCOPED_SIGNALS = 6  # the first ABI that keeps a signal inside the sandbox


def abi() -> int:
    """The version of Landlock that this kernel offers; 0 for none."""
    try:
        return syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class Ruleset:
    """It may be filled by one process, and entered by another that has its descriptor."""

    def __init__(self, version: int) -> None:
        self._known = (1 << _FILE_RIGHTS[min(version, 5)]) - 1
        tcp = 0b11 if version >= 4 else 0  # bind and connect
        scopes = 0b11 if version >= SCOPED_SIGNALS else 0  # abstract sockets and signals
        self.descriptor = syscall(
            _CREATE_RULESET, struct.pack("QQQ", self._known, tcp, scopes), 24, 0
        )
        self.held: list[int] = []  # to be kept open for as long as the rules are in force
        self.allow([os.devnull], _READ_FILE | _WRITE_FILE)

    def allow(self, paths: Iterable[str], rights: int) -> None:
        for path in paths:
            try:
                target = os.open(path, os.O_PATH)
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            self.held.append(target)
            facts = os.fstat(target)
            allowed = rights & self._known
            if not stat.S_ISDIR(facts.st_mode):
                allowed &= _OF_FILES
            syscall(_ADD_RULE, self.descriptor, 1, struct.pack("=Qi", allowed, target), 0)
            if facts.st_dev not in _forgetful_devices():
                os.close(self.held.pop())

    def close(self) -> None:
        while self.held:
            os.close(self.held.pop())


def enter(ruleset: int) -> None:
    syscall(_RESTRICT_SELF, ruleset, 0)


@cache
def _forgetful_devices() -> set[int]:
    """A rule is tied to an inode, and these make a new one for a path that nobody holds open.

    WSL2 mounts Windows' drives in this way.
    """
    with open("/proc/self/mountinfo", "rb") as mounts:
        devices = re.findall(
            rb"(?m)^\d+ \d+ (\d+):(\d+) .* - (?:9p|drvfs|virtiofs|vboxsf|fuse\S*) ", mounts.read()
        )
    return {os.makedev(int(major), int(minor)) for major, minor in devices}
