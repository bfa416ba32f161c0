"""An exception in a bot, told to its author: their own frames, and what to do about it."""

import os
import traceback

_SDK = os.path.dirname(__file__)
_LONGEST = 8000  # characters; even when every one is escaped, a reply stays under its limit
_ADVICE: dict[type[BaseException], str] = {
    PermissionError: (
        "The sandbox denied this. A bot may read its own folder and the installed packages. It "
        "may not write files, use the network or start processes; print() what you want to keep."
    ),
    ModuleNotFoundError: (
        "A bot can import its own modules, and the packages that `arena doctor` lists. A bot of "
        "several files must be given as its folder."
    ),
    FileNotFoundError: (
        "A bot's working folder is a copy of its own folder. Check that the file is in there, and "
        "that the bot is given as that folder, not as one .py file."
    ),
    MemoryError: "The bot reached its limit, memory_mb.",
}
_ADVICE_BY_MESSAGE = {
    "EOF when reading a line": (
        "Nobody is at a bot's keyboard, so input() has nothing to read. The view holds all that "
        "the bot may know."
    ),
    "cannot contain null bytes": "The file seems to be UTF-16. Save it as UTF-8.",
    "BdbQuit": "breakpoint() needs a terminal. Run `arena match` with --debug.",
    "can't start new thread": "A bot may run 64 threads at once, within memory_mb.",
    "Too many open files": "A bot may have 64 files and sockets open at once.",
}


def report(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((_SDK, "<frozen ")):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    text = text.replace(f'File "{os.getcwd()}{os.sep}', 'File "')
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n[...]\n{text[-_LONGEST // 2 :]}"
    last = text.rpartition("\n")[2]
    advice = [words for kind, words in _ADVICE.items() if isinstance(error, kind)]
    advice += [words for message, words in _ADVICE_BY_MESSAGE.items() if message in last]
    text += f"\nHint: {advice[0]}" if advice else ""
    return text.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate
