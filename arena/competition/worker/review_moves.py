"""Judge authors' reviews, one at a time and behind all other work."""

from collections.abc import Iterable

from arena.competition.worker.duty import LOOK, Tools
from arena.errors import CheckFailed, NotFound
from arena.events.review import review_matches
from arena.records import Record
from arena.store.authors import Authors
from arena.store.ladder import Only, ladder_event
from arena.store.reviews import AskedReview, Reviews
from arena.store.tries import TRIED, Tries

REVIEWED_DEALS = 200
_NICENESS = 10  # beside a match, it then gets a tenth of a core
_OUR_FAULT = "The server could not review it. That is not your bot's fault, so ask again."


class ReviewMoves:
    job = "review moves"

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._database = tools.open_database()
        self._reviews = Reviews(self._database)
        self._ladder = ladder_event(self._database)

    def step(self) -> float:
        one = next(iter(self._reviews.pending()), None)
        if not one:
            return LOOK
        if one.status == "judging":  # when the last worker ended
            self._reviews.refuse(one, _OUR_FAULT)
            return 0
        self._reviews.begin(one)
        try:
            bot, records = self._matches(one)
            reviewed = review_matches(
                records, bot, REVIEWED_DEALS, str(one.id), jobs=1, niceness=_NICENESS
            )
            self._reviews.finish(one, reviewed, reviewed.seconds)
        except NotFound:
            self._reviews.refuse(one, "Its matches are no longer kept.")
        except CheckFailed:
            self._reviews.refuse(one, "Your bot made no move of its own. Its logs say why.")
        except Exception as error:
            self._tools.tell_admins(f"Review {one.id} could not be judged", error)
            self._reviews.refuse(one, _OUR_FAULT)
        return 0

    def _matches(self, one: AskedReview) -> tuple[str, Iterable[Record]]:
        """With the bot's name in them. On the ladder, they are of the version that played last."""
        if one.try_id is not None:
            return TRIED, Tries(self._database).records(one.try_id)
        ladder = self._ladder
        author = Authors(self._database).find(one.author)
        last = ladder.latest(one.last_match + 1, 1, author.bot) if author else []
        if not (author and last):
            raise NotFound("There is no match to review.")
        [version] = [one.version for one in ladder.summary(last[0]).seats if one.name == author.bot]
        numbers = ladder.latest(last[0] + 1, REVIEWED_DEALS, author.bot, Only(version=version))
        return author.bot, map(ladder.record, numbers)
