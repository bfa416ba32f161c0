"""The seccomp filter of each architecture, run in a model of the kernel's BPF machine."""

import errno
import re
import struct
import subprocess
from functools import cache

import pytest

from arena.sandbox.seccomp import bot_filter
from arena.sandbox.syscalls import ARCHITECTURES, HARMLESS, numbers

ALLOW = 0x7FFF_0000
KILL = 0x8000_0000
PRETEND = 0x5_0000
DENY = PRETEND | errno.EPERM
ABSENT = PRETEND | 38
PID = 4321
PTHREAD = 0x3D0F00  # the flags that glibc gives `clone` for a thread


@cache
def instructions(machine):
    return list(struct.iter_unpack("<HBBI", bot_filter(machine, PID, may_exec=False)))


def verdict(machine, number, *arguments, architecture=None):
    words = [*arguments, *[0] * (6 - len(arguments))]
    data = struct.pack("<IIQ6Q", number, architecture or ARCHITECTURES[machine], 0, *words)
    program = instructions(machine)
    at = held = 0
    while True:
        code, if_true, if_false, value = program[at]
        at += 1
        if code == 0x06:
            return value
        if code == 0x20:
            [held] = struct.unpack_from("<I", data, value)
        elif code == 0x54:
            held &= value
        else:
            is_true = {0x15: held == value, 0x35: held >= value}[code]
            at += if_true if is_true else if_false


@pytest.mark.parametrize("machine", ARCHITECTURES)
@pytest.mark.parametrize(
    ("call", "arguments", "expected"),
    [
        ("read", (), ALLOW),
        ("clone", (PTHREAD,), ALLOW),
        ("clone", (17,), DENY),
        ("clone", (PTHREAD & ~0x400,), DENY),
        ("clone", (PTHREAD | 0x4000,), DENY),  # CLONE_VFORK
        ("openat", (0, 0, 0x1_4000), DENY),  # O_DIRECT, on either machine
        ("fcntl", (0, 4, 0x1_4000), DENY),
        ("fcntl", (0, 4, 0x800), ALLOW),
        ("fadvise64", (), PRETEND),
        ("madvise", (0, 0, 21), PRETEND),
        ("madvise", (0, 0, 4), ALLOW),
        ("clone3", (), ABSENT),
        ("execve", (), DENY),
        ("kill", (PID, 6), ALLOW),
        ("kill", (PID, 18), DENY),
        ("kill", (0, 9), DENY),
        ("tgkill", (PID + 1, PID, 9), DENY),
        ("socket", (1, 1 | 0x80000), ALLOW),
        ("socket", (1, 2), DENY),
        ("socket", (2, 1), DENY),
        ("openat", (0, 0, 0x200), DENY),
        ("openat", (0, 0, 0x203), DENY),
        ("prlimit64", (0, 4, 0), ALLOW),
        ("prlimit64", (0, 4, 1 << 32), DENY),
        ("seccomp", (), DENY),
    ],
)
def test_verdict(machine, call, arguments, expected):
    assert verdict(machine, numbers(machine)[call], *arguments) == expected


@pytest.mark.parametrize("machine", ARCHITECTURES)
def test_every_harmless_call_is_allowed_and_every_unlisted_one_refused(machine):
    known = numbers(machine)
    assert {verdict(machine, known[name]) for name in HARMLESS if name in known} == {ALLOW}
    unlisted = set(range(600)) - set(known.values())
    assert {verdict(machine, number) for number in unlisted} == {DENY, ABSENT}


def test_another_abi_gets_nowhere():
    assert verdict("x86_64", 3, architecture=0x4000_0003) == KILL  # i386
    assert verdict("aarch64", 3, architecture=0x4000_0028) == KILL  # 32-bit Arm
    assert verdict("x86_64", 0x4000_0000) == ABSENT  # x32


@pytest.mark.slow
@pytest.mark.parametrize("machine", ARCHITECTURES)
def test_the_numbers_are_those_of_the_kernels_headers(machine):
    folder = f"/usr/{machine}-linux-gnu/include"  # Debian's linux-libc-dev-*-cross
    calls = "".join(f'"{name}" __NR_{name}\n' for name in numbers(machine))
    expanded = subprocess.run(
        ["gcc", "-E", "-P", "-nostdinc", "-I", folder, "-"],
        input=f"#include <asm/unistd.h>\n{calls}",
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    in_headers = {name: int(number) for name, number in re.findall(r'"(\w+)" (\d+)', expanded)}
    assert in_headers == numbers(machine)
