"""The bot's side of the protocol, without I/O: a request in, a reply out."""

import os
import traceback
from collections.abc import Callable

from swoop.bot import Bot, ask, seat_bot
from swoop.events import Dealt, Event
from swoop.messages import Bye, Choice, Failure, Hello, Ready, Reply, Request, Turn
from swoop.view import View

_SDK = os.path.dirname(__file__)
_MAX_REPORT = 8000  # characters; even when every one is escaped, the reply stays under its limit


class Player:
    """Runs one bot through one match."""

    _bot: Bot
    _hello: Hello

    def __init__(self, load: Callable[[Hello], type[Bot]]) -> None:
        self._load = load
        self._history: tuple[Event, ...] = ()

    def answer(self, request: Request) -> Reply:
        """The reply to a request. Whatever the bot's code raises becomes an error reply."""
        try:
            if isinstance(request, Turn):
                self._tell(request.events)
                return Choice(request.id, ask(self._bot, self._view(request)))
            if isinstance(request, Hello):
                self._hello = hello = request
                kind = self._load(hello)
                self._bot = seat_bot(kind, hello.seat, hello.players, hello.rules, hello.seed)
                self._observes = getattr(self._bot.observe, "__func__", None) is not Bot.observe
                return Ready(request.id)
            self._tell(request.events)
            return Bye(request.id)
        except Exception as error:
            return Failure(request.id, report(error))

    def _tell(self, events: tuple[Event, ...]) -> None:
        self._history += events
        for i, event in enumerate(events):
            if type(event) is Dealt:
                self._history = events[i:]
        if self._observes:
            for event in events:
                self._bot.observe(event)

    def _view(self, turn: Turn) -> View:
        return View(
            self._hello.rules,
            self._hello.seat,
            turn.deal,
            turn.hand,
            turn.pile,
            turn.must_beat,
            turn.may_join,
            turn.quiet,
            turn.seats,
            turn.legal,
            self._history,
            turn.bank_ms,
        )


def report(error: BaseException) -> str:
    """A traceback that starts at the author's own code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((_SDK, "<frozen ")):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    text = text.replace(f'File "{os.getcwd()}{os.sep}', 'File "')
    if len(text) > _MAX_REPORT:
        text = f"{text[: _MAX_REPORT // 2]}\n[...]\n{text[-_MAX_REPORT // 2 :]}"
    return text.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate
