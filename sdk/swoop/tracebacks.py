"""An exception in a bot, told to its author: their own frames, and what to do about it."""

import os
import traceback

from swoop.hints import hint_for

_SDK = os.path.dirname(__file__)
_LONGEST = 8000  # characters; even when every one is escaped, a reply stays under its limit


def report(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((_SDK, "<frozen ")):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    text = text.replace(f'File "{os.getcwd()}{os.sep}', 'File "')
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n[...]\n{text[-_LONGEST // 2 :]}"
    if hint := hint_for(error):
        text += f"\nHint: {hint}"
    return text.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate
