"""Compile once, and keep the machine code beside the source.

numba's own cache goes by a file's time and needs a folder that it can write in. A bot's files are
copied, and read-only, so this one goes by content, and reads wherever it can.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching
from numba.core.dispatcher import Dispatcher

Function = TypeVar("Function", bound=Callable[..., Any])
_SDK = Path(__file__).resolve().parents[1]


def njit(function: Function) -> Function:
    """`numba.njit`, with the code kept in the folder `compiled` beside the function's file."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, _cached(numba.njit(function), function))


def compiled(signature: str, allocates: bool = False) -> Callable[[Function], Function]:
    """Compiles the SDK's own functions at import, so that a bot which starts warm has them all.

    One that makes no array need not count references to those that it is given, which is quicker.
    """

    def decorate(function: Function) -> Function:
        with _compiler_on():
            dispatcher = numba.njit(function, _nrt=allocates, error_model="numpy")
            types = signature.replace("state", "int16[::1]").replace("rng", "uint64[::1]")
            _cached(dispatcher, function).compile(types)
        dispatcher.disable_compile()
        return cast(Function, dispatcher)

    return decorate


@contextmanager
def _compiler_on() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for stepping through a bot's own functions. Run as Python, the SDK's
    would overflow their 16-bit numbers."""
    was_off = numba.config.DISABLE_JIT
    numba.config.DISABLE_JIT = False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was_off


def _cached(dispatcher: Any, function: Callable[..., Any]) -> Any:
    if Path(function.__code__.co_filename).is_file():  # and not a notebook's cell
        dispatcher._cache = _Cache(function)
    return dispatcher


@cache
def _stamp(folder: Path) -> str:
    """Compiled code holds all that it calls, so a change to any file nearby voids it."""
    files = sorted(folder.glob("*.py")) + sorted(_SDK.glob("fast/*.py")) + [_SDK / "actions.py"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _own_cache() -> Path:
    """For the SDK's functions: this user's own, if another installed it and never ran it."""
    here = Path(__file__).resolve()
    beside = here.with_name("__pycache__")
    is_filled = any(one.stat().st_mtime >= here.stat().st_mtime for one in beside.glob("*.nbi"))
    if is_filled or os.access(beside if beside.exists() else here.parent, os.W_OK):
        return beside
    return platformdirs.user_cache_path("swoop-arena", appauthor=False) / "engine"


def _constants(function: Any, seen: set[object]) -> Iterator[bytes]:
    """The data that is compiled into a function and into those it calls, such as loaded weights."""
    if function in seen or _SDK in Path(function.__code__.co_filename).parents:
        return
    seen.add(function)
    yield function.__code__.co_code
    names = sorted(set(_names_in(function.__code__)))
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    for value in (*map(function.__globals__.get, names), *cells, function.__defaults__):
        yield from _content(value, names, seen)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _content(value: object, names: list[str], seen: set[object]) -> Iterator[bytes]:
    """`names` are all that the function uses, whether as globals or as a module's attributes."""
    if isinstance(value, np.ndarray | np.generic):
        yield repr((value.dtype, value.shape)).encode() + value.tobytes()
    elif isinstance(value, int | float | complex | str | bytes):
        yield repr(value).encode()
    elif isinstance(value, tuple):
        for item in value:
            yield from _content(item, names, seen)
    elif isinstance(value, Dispatcher):
        yield from _constants(value.py_func, seen)
    elif isinstance(value, ModuleType) and (value, *names) not in seen:
        seen.add((value, *names))
        for name in names:
            yield from _content(vars(value).get(name), names, seen)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._folder = Path(file).resolve().parent
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(_own_cache() if _SDK in self._folder.parents else self._folder / "compiled")

    def get_source_stamp(self) -> str:
        return _stamp(self._folder)

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Results

    def load_overload(self, signature: object, context: object) -> object:
        """numba calls this just before it would compile, and so freeze the function's globals."""
        if _SDK not in Path(self._py_func.__code__.co_filename).parents:
            constants = hashlib.sha256(b"\0".join(_constants(self._py_func, set()))).hexdigest()
            self._cache_file._source_stamp = self._impl.locator.get_source_stamp(), constants
        with suppress(OSError, ImportError):  # it was made under another module's name
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)
