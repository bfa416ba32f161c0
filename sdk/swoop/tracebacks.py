"""An exception in a bot, told to its author: their own frames, and what to do about it."""

import errno
import os
import re
import sysconfig
import traceback
from types import FrameType

from swoop.missing_files import (
    hint_for_a_pointer,
    hint_for_import,
    hint_for_missing_file,
    is_inside,
)

_SDK = os.path.dirname(__file__)
_LONGEST = 8000  # characters; even when every one is escaped, a reply stays under its limit
_SCRATCH = "It may write in the folder that `tempfile` uses, which goes when the match ends."
_BY_MESSAGE = {
    r"^EOFError: EOF when reading a line": (
        "Nobody is at a bot's keyboard, so input() has nothing to read. The view holds all that "
        "the bot may know."
    ),
    r"^(Syntax|Value)Error: .*cannot contain null bytes": (
        "The file seems to be UTF-16. Save it as UTF-8."
    ),
    r"can't start new thread": "A bot may run 64 threads at once, within memory_mb.",
    r"^(\S+\.)?\w*MemoryError(:|$)|can't allocate memory|std::bad_alloc": (
        "The bot reached its limit, memory_mb."
    ),
    r"on a CUDA device|no NVIDIA driver|not compiled with CUDA|not linked with support for mps": (
        'A bot has no GPU. Use the device "cpu", and torch.load(..., map_location="cpu").'
    ),
    r"Can't get attribute '\w+' on <module '(bot|__main__)'": (
        "The pickle names a class of the script that wrote it. Define or import that class in "
        "bot.py, before the pickle is loaded."
    ),
    r"name '(get_ipython|display)' is not defined": (
        "That name exists only in a notebook. Remove the line."
    ),
    r"attempted relative import": (
        "Write `import tactics` for a module beside bot.py, with no dots."
    ),
}
_NEWER_SYNTAX = r"""\b[ft]["']|^\s*(type \w|lazy \w|(def|class) \w+\[|except [\w.]+,)"""
_LOADING = r"(?i)load|read|open|session|from_pretrained"
_BY_ERRNO = {
    errno.EMFILE: "A bot may have 64 files and sockets open at once.",
    errno.EFBIG: "A bot's scratch folder holds 200 MB, and a file there 64 MB or less.",
    errno.EDQUOT: "A bot's scratch folder holds 1,000 files and 100 folders.",
}


def report(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((_SDK, "<frozen ")):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    text = text.replace(f'File "{os.getcwd()}{os.sep}', 'File "')
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n[...]\n{text[-_LONGEST // 2 :]}"
    if hint := _hint_for(error):
        text += f"\nHint: {hint}"
    return text.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate


def own_frames(frame: FrameType | None) -> str:
    """Where the bot's own files have got to, the innermost few."""
    folder = os.getcwd() + os.sep
    own = [one for one in traceback.extract_stack(frame) if one.filename.startswith(folder)]
    return "".join(traceback.format_list(own[-5:])).replace(f'File "{folder}', 'File "')


def is_leaving_pdb(error: BaseException) -> bool:
    """That is a `BdbQuit`; or from Python 3.14, a call of `sys.exit`."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_quit = type(error).__name__ in ("BdbQuit", "SystemExit")
    return is_quit and any(one.f_globals.get("__name__") in ("bdb", "pdb") for one in frames[-1:])


def _hint_for(error: BaseException) -> str | None:
    """A hint goes by the cause, and there may be none."""
    if is_leaving_pdb(error):
        return "breakpoint() needs a terminal. Run `arena match` with --debug."
    last = traceback.format_exception_only(error)[-1].strip()[:1000]
    for pattern, hint in _BY_MESSAGE.items():
        if re.search(pattern, last):
            return hint
    if isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES):
        return _hint_for_denial(error)
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str | os.PathLike):
        return hint_for_missing_file(os.fspath(error.filename))
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        return "A line that starts with % or ! works only in a notebook. Remove it."
    if isinstance(error, KeyError) and "self.params[" in _lines(error)[-1]:
        return "A parameter comes from `params` in bot.yaml. Declare it, and give the whole folder."
    if isinstance(error, ImportError | AttributeError):
        return hint_for_import(error)
    if isinstance(error, SyntaxError) and re.search(_NEWER_SYNTAX, error.text or ""):
        version = sysconfig.get_python_version()
        return f"This is Python {version}. If the line works at home, it needs a newer one."
    if any(re.search(_LOADING, line) for line in _lines(error)):
        return hint_for_a_pointer()
    return None


def _lines(error: BaseException) -> list[str]:
    return [frame.line or "" for frame in traceback.extract_tb(error.__traceback__)] or [""]


def _hint_for_denial(error: OSError) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    where = " ".join(f"{frame.filename} {frame.line}" for frame in frames[-6:])
    if any("ThreadPool(" in (frame.line or "") for frame in frames):
        return (
            "multiprocessing's ThreadPool needs shared memory. Use "
            "concurrent.futures.ThreadPoolExecutor."
        )
    if error.filename is None and re.search(r"subprocess|multiprocessing|\bfork|spawn", where):
        return "A bot cannot start processes, and has one core. Do the work in its own process."
    if error.filename is None and re.search(r"socket|\.(connect|bind|sendto)\(", where):
        return "A bot has no network. Put what it needs in its own folder."
    if isinstance(error.filename, str | os.PathLike) and error.errno == errno.EACCES:
        if is_inside(os.fspath(error.filename)):
            return (
                f"A bot may not write files in its own folder. {_SCRATCH} print() what you want "
                f"to keep."
            )
        return f"A bot may read only its own folder and the installed packages. {_SCRATCH}"
    return "The sandbox does not allow this."
