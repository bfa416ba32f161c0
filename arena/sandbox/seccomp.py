"""The seccomp filters, as classic BPF. Pure: `linux.install_filter` puts one in force.

Every check looks at the low 32 bits of an argument, which is all that the kernel reads of the
arguments checked here; the one pointer is checked whole.
"""

import errno
import struct
from functools import cache
from typing import NamedTuple

from arena.sandbox.syscalls import (
    ARCHITECTURES,
    ATTRIBUTES,
    FIRST_UNKNOWN,
    FOR_BUILDS,
    HARMLESS,
    IGNORED_IN_BUILDS,
    MODE_CHANGES,
    numbers,
)

# BPF's instructions.
_LOAD = 0x20
_AND = 0x54
_IF_EQUAL = 0x15
_IF_AT_LEAST = 0x35
_RETURN = 0x06

_SELF = 0x7E1F_7E1F  # stands for the bot's pid, so that one filter is built for all bots

# Linux's own constants.
_CLONE_THREAD = 0x1_0000
_CLONE_FILES = 0x400
_CLONE_NAMESPACES = 0x7E02_0000
_CLONE_VFORK = 0x4000
_F_SETFL = 4
_MADV_PAGEOUT = 21
_O_ACCMODE = 0x3
_O_CREAT = 0x40
_O_TRUNC = 0x200
_O_CLOEXEC = 0x8_0000
_O_DIRECT = {"x86_64": 0x4000, "aarch64": 0x1_0000}
_MAP_SHARED = 0x1
_MAP_ANONYMOUS = 0x20
_MAP_HUGETLB = 0x4_0000
_AF_UNIX = 1
_SOCK_STREAM = 1
_SOCK_SEQPACKET = 5
_INTERRUPTING = (10, 12, 14, 17, 26, 27)  # SIGUSR1, USR2, ALRM, CHLD, VTALRM and PROF
_SIGCONT = 18
_LOCKS = (6, 7, 37, 38)  # F_SETLK and its kin
_FCNTLS = (0, 1, 2, 3, 1030)  # F_DUPFD, F_[GS]ETFD, F_GETFL, F_DUPFD_CLOEXEC
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_PRCTLS = (15, 16, 0x5356_4D41)  # PR_SET_NAME, PR_GET_NAME, PR_SET_VMA
_RLIMITS = (3, 7, 9)  # RLIMIT_STACK, RLIMIT_NOFILE, RLIMIT_AS; no hard limit can be raised


def _op(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", code, skip_if_true, skip_if_false, value)


def _fail(code: int) -> bytes:
    return _op(_RETURN, 0x0005_0000 | code)


_ALLOW = _op(_RETURN, 0x7FFF_0000)
_ASK_KEEPER = _op(_RETURN, 0x7FC0_0000)
_KILL = _op(_RETURN, 0x8000_0000)
_DENY = _fail(errno.EPERM)
_PRETEND = _fail(0)
_ABSENT = _fail(38)  # ENOSYS on Linux, after which libraries fall back on an older call


def _when(argument: int, value: int, then: bytes, mask: int = 0xFFFF_FFFF, half: int = 0) -> bytes:
    """Run `then` if the masked argument has this value; otherwise carry on below it."""
    load = _op(_LOAD, 16 + 8 * argument + 4 * half) + _op(_AND, mask)
    return load + _op(_IF_EQUAL, value, 0, len(then) // 8) + then


def _allow_if(argument: int, values: tuple[int, ...]) -> bytes:
    return b"".join(_when(argument, value, _ALLOW) for value in values)


def _open(flags: int) -> bytes:
    # Before Landlock ABI 3, truncating without asking to write would empty a readable file.
    modes = (_when(flags, _O_TRUNC | mode, _DENY, _O_TRUNC | _O_ACCMODE) for mode in (0, 3))
    return b"".join(modes) + _ALLOW


def _signal_self(signal: int) -> bytes:
    return _when(signal, _SIGCONT, _DENY) + _when(0, _SELF, _ALLOW) + _DENY


def _rules(machine: str, may_exec: bool, gate: bool) -> dict[str, bytes]:
    thread = _CLONE_THREAD | _CLONE_FILES  # a thread with its own descriptors could hold more
    shared = _MAP_SHARED | _MAP_ANONYMOUS  # memory that would not count as the bot's
    unix_stream = _when(0, _AF_UNIX, _when(1, _SOCK_STREAM, _ALLOW, mask=0xF)) + _DENY
    only_reads = _when(2, 0, _when(2, 0, _ALLOW, half=1))
    # The clock does not charge a thread that waits for the disk, or for one that it has vforked.
    # So a bot may not vfork, go round the page cache, or empty it.
    direct = [_when(flags, _O_DIRECT[machine], _DENY, _O_DIRECT[machine]) for flags in range(3)]
    return dict.fromkeys(HARMLESS, _ALLOW) | {
        "fadvise64": _PRETEND,
        "madvise": _when(2, _MADV_PAGEOUT, _PRETEND) + _ALLOW,
        "open": direct[1] + _open(1),
        "openat": direct[2] + _open(2),
        "mmap": _when(3, shared, _DENY, shared) + _when(3, 0, _ALLOW, _MAP_HUGETLB) + _DENY,
        "clone": _when(0, thread, _ALLOW, thread | _CLONE_NAMESPACES | _CLONE_VFORK) + _DENY,
        "execve": _ALLOW if may_exec else _DENY,
        "socket": unix_stream,
        "socketpair": unix_stream,
        "bind": _ALLOW,
        "kill": _signal_self(1),
        "tgkill": _signal_self(2),
        "tkill": (_when(1, _SIGCONT, _DENY) + _ALLOW) if gate else _signal_self(1),
        "getsid": _allow_if(0, (0,)) + _DENY,
        "getpgid": _allow_if(0, (0,)) + _DENY,
        "renameat2": _allow_if(4, (0, 1)) + _DENY,  # RENAME_NOREPLACE
        "fallocate": _fail(errno.EOPNOTSUPP),  # it could take blocks past a file's length
        # Free space would let a bot signal to its other self, which has the same cards.
        "statfs": _ABSENT,
        "fstatfs": _ABSENT,
        "fsync": _PRETEND,
        "fdatasync": _PRETEND,
        # .NET will not start unless these succeed.
        "sched_setaffinity": _PRETEND,
        "mlock": _PRETEND,
        "munlock": _PRETEND,
        "get_mempolicy": _ABSENT,
        # No locks, leases, signals or larger pipes.
        "fcntl": _when(1, _F_SETFL, direct[2] + _ALLOW) + _allow_if(1, _FCNTLS) + _DENY,
        "ioctl": _allow_if(1, _IOCTLS) + _fail(errno.ENOTTY),
        "prctl": _allow_if(0, _PRCTLS) + _DENY,
        "prlimit64": _when(0, 0, only_reads + _allow_if(1, _RLIMITS)) + _DENY,
        # libzmq aborts unless these succeed. Socket buffers keep their default size.
        "setsockopt": _PRETEND,
        "sched_setscheduler": _PRETEND,
        "sched_setparam": _PRETEND,
        # A filter cannot see into the structs that these take.
        "clone3": _ABSENT,
        "openat2": _ABSENT,
        "io_uring_setup": _ABSENT,
    }


class _Run(NamedTuple):
    """Calls with consecutive numbers and the same rule."""

    first: int
    last: int
    rule: bytes


def _runs(machine: str, rules: dict[str, bytes]) -> list[_Run]:
    known = numbers(machine)
    runs: list[_Run] = []
    for number, rule in sorted((known[name], rules[name]) for name in rules if name in known):
        if runs and runs[-1].last == number - 1 and runs[-1].rule == rule:
            runs[-1] = runs[-1]._replace(last=number)
        else:
            runs.append(_Run(number, number, rule))
    return runs


def _assemble(machine: str, rules: dict[str, bytes], otherwise: bytes) -> bytes:
    check_architecture = _op(_LOAD, 4) + _op(_IF_EQUAL, ARCHITECTURES[machine], 1, 0) + _KILL
    # A run of calls shares one test, since the kernel compiles this for every bot.
    cases = []
    for first, last, rule in _runs(machine, rules):
        size = len(rule) // 8
        if first == last:
            cases.append(_op(_IF_EQUAL, first, 0, size) + rule)
        else:
            from_first = _op(_IF_AT_LEAST, first, 0, size + 1)
            cases.append(from_first + _op(_IF_AT_LEAST, last + 1, size, 0) + rule)
    return check_architecture + _op(_LOAD, 0) + b"".join(cases) + otherwise


_UNLISTED = _op(_IF_AT_LEAST, FIRST_UNKNOWN, 0, 1) + _ABSENT + _DENY


@cache
def _template(machine: str, may_exec: bool, gate: bool) -> bytes:
    return _assemble(machine, _rules(machine, may_exec, gate), _UNLISTED)


def bot_filter(machine: str, pid: int, may_exec: bool, gate: bool = False) -> bytes:
    """The allow-list for one bot. Under the `gate`, it leaves some decisions to that."""
    template = _template(machine, may_exec, gate)
    return template.replace(struct.pack("<I", _SELF), struct.pack("<I", pid))


def bot_gate_filter(machine: str) -> bytes:
    """Has the keeper decide on each thread, `bind` and `tkill`, and on each use of the disk."""
    rules = dict.fromkeys(("bind", "tkill", "mkdir", "mkdirat", "creat"), _ASK_KEEPER)
    for name, flags in ("open", 1), ("openat", 2):
        rules[name] = _when(flags, 0, _ALLOW, _O_ACCMODE | _O_CREAT) + _ASK_KEEPER
    rules["clone"] = _when(0, _CLONE_THREAD, _ASK_KEEPER, _CLONE_THREAD) + _ALLOW
    return _assemble(machine, rules, _ALLOW)


def build_filter(machine: str, signals_are_scoped: bool, gate: bool) -> bytes:
    """A bot's, but with processes, all of which stay in the group that they start in.

    With `gate`, it is safe only together with `build_gate_filter`.
    """
    rules = _rules(machine, may_exec=True, gate=False)
    rules |= dict.fromkeys([*FOR_BUILDS, "statfs", "fstatfs", "getsid", "getpgid"], _ALLOW)
    rules |= dict.fromkeys(IGNORED_IN_BUILDS, _PRETEND)
    rules |= dict.fromkeys(MODE_CHANGES, _ALLOW if gate else _PRETEND)
    rules |= dict.fromkeys(ATTRIBUTES, _fail(errno.EOPNOTSUPP))
    rules |= dict.fromkeys(("kill", "tgkill", "tkill"), _ALLOW if signals_are_scoped else _PRETEND)
    own_files = _when(0, _CLONE_THREAD, _DENY, _CLONE_THREAD | _CLONE_FILES)
    rules["clone"] = own_files + _when(0, 0, _ALLOW, _CLONE_NAMESPACES) + _DENY
    rules["socketpair"] = (
        _when(0, _AF_UNIX, _when(1, _SOCK_SEQPACKET, _ALLOW, 0xF)) + rules["socket"]
    )
    rules["fcntl"] = b"".join(_when(1, lock, _PRETEND) for lock in _LOCKS) + rules["fcntl"]
    rules["bind"] = _DENY
    return _assemble(machine, rules, _UNLISTED)


def build_gate_filter(machine: str) -> bytes:
    rules = dict.fromkeys(("clone", "fork", "vfork", *MODE_CHANGES), _ASK_KEEPER)
    rules["rt_sigaction"] = b"".join(_when(0, one, _ASK_KEEPER) for one in _INTERRUPTING) + _ALLOW
    rules["openat"] = _when(2, _O_CLOEXEC, _ASK_KEEPER) + _when(2, 0, _ASK_KEEPER) + _ALLOW
    return _assemble(machine, rules, _ALLOW)
