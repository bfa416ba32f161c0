"""An exception in a bot, told to its author: their own frames, and what to do about it."""

import errno
import os
import re
import sys
import traceback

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
    r"^bdb\.BdbQuit": "breakpoint() needs a terminal. Run `arena match` with --debug.",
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


def _hint_for(error: BaseException) -> str | None:
    """A hint goes by the cause, and there may be none."""
    last = traceback.format_exception_only(error)[-1].strip()[:1000]
    for pattern, hint in _BY_MESSAGE.items():
        if re.search(pattern, last):
            return hint
    if isinstance(error, OSError) and error.errno in (errno.EPERM, errno.EACCES):
        return _hint_for_denial(error)
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str | os.PathLike):
        return _hint_for_missing_file(os.fspath(error.filename))
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        return "A line that starts with % or ! works only in a notebook. Remove it."
    if isinstance(error, ImportError | AttributeError):
        return _hint_for_import(error)
    return None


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
        if _inside(os.fspath(error.filename)):
            return (
                f"A bot may not write files in its own folder. {_SCRATCH} print() what you want "
                f"to keep."
            )
        return f"A bot may read only its own folder and the installed packages. {_SCRATCH}"
    return "The sandbox does not allow this."


def _inside(path: str) -> bool:
    return f"{os.path.abspath(path)}/".startswith(f"{os.getcwd()}/")


def _hint_for_missing_file(path: str) -> str | None:
    scratch = os.environ.get("TMPDIR")
    if scratch is not None and path.startswith(scratch):
        return "A bot's scratch folder is empty at the start of each match."
    if not _inside(path) or re.match("[A-Za-z]:", path):
        return (
            "That path is of another machine. Put the file in the bot's folder, and give its "
            "path from there."
        )
    if "\\" in path:
        return "On Linux, a path's parts are joined by / and not by a backslash."
    folder, name = os.path.split(os.path.abspath(path))
    if os.path.isdir(folder):
        for other in os.listdir(folder):
            if other.lower() == name.lower():
                return f"On Linux, case matters in a name. The bot has {other}."
    if not os.path.splitext(name)[1]:
        return (
            "An empty folder is not kept with a bot. Put any file in it, and hand in the bot's "
            "whole folder."
        )
    if os.listdir() == ["bot.py"]:
        return "This bot is one file. Hand in its whole folder, with that file in it."
    return "A bot's working folder is a copy of its own folder. Check that the file is in there."


def _hint_for_import(error: ImportError | AttributeError) -> str | None:
    module = error.name if isinstance(error, ImportError) else getattr(error.obj, "__name__", None)
    top = module.partition(".")[0] if isinstance(module, str) else ""
    if top in sys.stdlib_module_names and (os.path.isfile(f"{top}.py") or os.path.isdir(top)):
        return f"Python has a module {top} too, and that one is imported. Rename yours."
    if not isinstance(error, ModuleNotFoundError) or top in sys.modules:
        return None
    hint = (
        "A bot can import its own modules, its event's `packages`, and numpy and scipy. On your "
        "own machine, `arena doctor` lists them all, and `arena pack --with-requirements` brings "
        "more."
    )
    if os.listdir() == ["bot.py"]:
        hint += " If it is your own, hand in the bot's whole folder, or a zip of it."
    return hint
