"""The bot's side of the protocol, without I/O: a request in, a reply out."""

from collections.abc import Callable
from random import Random

from swoop.bot import Bot, ask, give_values, observes, seat_bot
from swoop.events import Dealt, Event
from swoop.messages import Bye, Choice, Failure, Hello, Ready, Reply, Request, Turn
from swoop.tracebacks import is_leaving_pdb, report
from swoop.view import View


class Player:
    """Runs one bot through one match."""

    bot: Bot
    _observes: bool
    _hello: Hello

    def __init__(
        self,
        load: Callable[[Hello], type[Bot]],
        on_error: Callable[[BaseException], None] = lambda error: None,
    ) -> None:
        self._load = load
        self._on_error = on_error
        self._deal = -1
        self._history: tuple[Event, ...] = ()

    def answer(self, request: Request) -> Reply:
        """The reply to a request. Whatever the bot's code raises becomes an error reply."""
        try:
            if isinstance(request, Turn):
                self._remember(request)
                if self._observes:
                    self._tell(request.events)
                return Choice(request.id, ask(self.bot, self._view(request)))
            if isinstance(request, Hello):
                self._hello = request
                kind = self._load(request)
                give_values(kind, request.params)
                self.bot = seat_bot(
                    kind, request.seat, request.players, request.rules, Random(request.seed)
                )
                self._observes = observes(self.bot)
                return Ready(request.id)
            self._tell(request.events)
            return Bye(request.id)
        except (Exception, SystemExit) as error:
            if isinstance(error, SystemExit) and not is_leaving_pdb(error):
                raise
            self._on_error(error)
            return Failure(request.id, report(error))

    def _remember(self, turn: Turn) -> None:
        events = turn.events
        if turn.deal == self._deal:
            self._history += events
        else:
            self._deal = turn.deal
            starts = (at for at, event in enumerate(events) if type(event) is Dealt)
            self._history = events[max(starts, default=0) :]

    def _tell(self, events: tuple[Event, ...]) -> None:
        for event in events:
            self.bot.observe(event)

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
