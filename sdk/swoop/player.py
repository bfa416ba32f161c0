"""The bot's side of the protocol, without I/O: a request in, a reply out."""

from collections.abc import Callable

from swoop.bot import Bot, ask, observes, seat_bot
from swoop.events import Dealt, Event
from swoop.messages import Bye, Choice, Failure, Hello, Ready, Reply, Request, Turn
from swoop.tracebacks import report
from swoop.view import View


class Player:
    """Runs one bot through one match."""

    _bot: Bot
    _hello: Hello

    def __init__(
        self,
        load: Callable[[Hello], type[Bot]],
        on_error: Callable[[Exception], None] = lambda error: None,
    ) -> None:
        self._load = load
        self._on_error = on_error
        self._history: tuple[Event, ...] = ()

    def answer(self, request: Request) -> Reply:
        """The reply to a request. Whatever the bot's code raises becomes an error reply."""
        try:
            if isinstance(request, Turn):
                self._tell(request.events)
                return Choice(request.id, ask(self._bot, self._view(request)))
            if isinstance(request, Hello):
                self._hello = request
                kind = self._load(request)
                self._bot = seat_bot(
                    kind, request.seat, request.players, request.rules, request.seed
                )
                self._observes = observes(self._bot)
                return Ready(request.id)
            self._tell(request.events)
            return Bye(request.id)
        except Exception as error:
            self._on_error(error)
            return Failure(request.id, report(error))

    def _tell(self, events: tuple[Event, ...]) -> None:
        self._history += events
        if Dealt in map(type, events):
            last = max(at for at, event in enumerate(events) if type(event) is Dealt)
            self._history = events[last:]
        if self._observes:
            for event in events:
                self._bot.observe(event)

    def _view(self, turn: Turn) -> View:
        return View(  # by position, which is quicker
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
