"""An author's reviews: asking for one, and reading what it found."""

from typing import NamedTuple

from arena.competition import tries, viewing
from arena.competition.access import Access
from arena.errors import Invalid, NotFound, OverQuota
from arena.events.review import Reviewed, can_review
from arena.records import CostlyMove, Record
from arena.store.reviews import AskedReview, Reviews
from arena.store.tries import Tries


class ReviewView(NamedTuple):
    stored: AskedReview
    ahead: int  # reviews that wait or are judged before it
    findings: Reviewed | None


def ask_for_review(access: Access, try_id: int | None) -> AskedReview:
    """Of that try; or else of their latest ladder matches, as far as the freeze shows them."""
    author = access.require_author()
    if try_id is None:
        if not access.ladder.latest(access.last_shown + 1, 1, author.bot):
            raise NotFound("Your bot has no match to review yet. You can review a try.")
    elif tries.find_try(access, try_id).stored.status != "done":
        raise Invalid("Only a try that has been played can be reviewed.")
    if not can_review():
        raise Invalid("This server cannot review, until its organiser installs numba.")
    reviews = Reviews(access.database)
    with access.database.transaction():
        tries.require_allowance(access)
        if any(one.author == author.number for one in reviews.pending()):
            raise OverQuota("You have a review under way. Wait for it to end.")
        return reviews.add(author.number, try_id, access.last_shown)


def own_reviews(access: Access) -> list[AskedReview]:
    return Reviews(access.database).of(access.require_author().number)


def find_review(access: Access, id: int) -> ReviewView:
    """Not even an admin sees another's."""
    reviews = Reviews(access.database)
    for author in access.own_authors:
        for one in reviews.of(author.number):
            if one.id == id:
                ahead = sum(other.id < id for other in reviews.pending())
                return ReviewView(one, ahead, reviews.findings(one, Reviewed))
    raise NotFound(f"You have no review {id}. Only your latest few are kept.")


def reviewed_match(access: Access, id: int, match: int) -> tuple[Record, list[CostlyMove]]:
    stored, _, findings = find_review(access, id)
    if findings and match in findings.costly:
        if stored.try_id is None:
            return viewing.record(access, "ladder", match), findings.costly[match]
        for record in Tries(access.database).records(stored.try_id):
            if record.match == match:
                return record, findings.costly[match]
    raise NotFound("That review has no such replay. Only your latest few tries keep theirs.")
