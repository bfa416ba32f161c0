"""Compile once, and keep the machine code beside the source.

numba's own cache goes by a file's time and needs a folder that it can write in. A bot's files are
copied, and read-only, so this one goes by content, and reads wherever it can.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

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


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._folder = Path(file).resolve().parent
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(self._folder / ("__pycache__" if _SDK in self._folder.parents else "compiled"))

    def get_source_stamp(self) -> str:
        return _stamp(self._folder)

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Results

    def load_overload(self, signature: object, context: object) -> object:
        with suppress(OSError, ImportError):  # it was made under another module's name
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)
