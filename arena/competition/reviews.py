"""An author's reviews: asking for one, and reading what it found."""

import io
from typing import NamedTuple

from arena.competition import drafts, tries, viewing
from arena.competition.access import Access
from arena.errors import Invalid, NotFound, OverQuota
from arena.events.review import Reviewed, can_review
from arena.records import CostlyMove, Record
from arena.results.review.habits import Advice
from arena.results.review.pasting import has_advice, with_advice
from arena.store.jobs import KEPT, Job, Jobs, ReviewRequest, TryRequest

_STATUS = {"waiting": "queued", "working": "judging", "done": "done", "failed": "refused"}


class AskedReview(NamedTuple):
    id: int
    asked: float
    try_id: int | None  # or else it is of their ladder matches
    status: str
    reason: str | None  # why it was refused
    version: int | None = None  # that played those ladder matches

    @staticmethod
    def of(job: Job[ReviewRequest]) -> "AskedReview":
        asked = (job.number, job.asked, job.request.try_id)
        return AskedReview(*asked, _STATUS[job.state], job.reason, **job.result or {})


class ReviewView(NamedTuple):
    stored: AskedReview
    ahead: int  # reviews that wait or are judged before it
    findings: Reviewed | None


def ask_for_review(access: Access, try_id: int | None) -> AskedReview:
    """Of that try; or else of their latest ladder matches, as far as the freeze shows them."""
    author = access.require_author()
    if try_id is None:
        if not access.ladder.latest(access.last_shown + 1, 1, access.shown(author.bot)):
            raise NotFound("Your bot has no match to review yet. You can review a try.")
    elif tries.find_try(access, try_id).stored.status != "done":
        raise Invalid("Only a try that has been played can be reviewed.")
    if not can_review():
        raise Invalid("This server cannot review, until its organiser installs numba.")
    jobs = Jobs(access.database, ReviewRequest)
    with access.database.transaction():
        tries.require_allowance(access)
        for under_way in jobs.pending_of(author.number):
            if under_way.request.try_id == try_id:  # as after a double click
                return AskedReview.of(under_way)
            raise OverQuota("You have a review under way. Wait for it to end.")
        job = jobs.add(ReviewRequest(try_id, access.last_shown), author.number)
        jobs.keep_only(author.number, KEPT)
        return AskedReview.of(job)


def own_reviews(access: Access) -> list[AskedReview]:
    jobs = Jobs(access.database, ReviewRequest).of([access.require_author().number], KEPT)
    return list(map(AskedReview.of, jobs))


def find_review(access: Access, id: int) -> ReviewView:
    """Not even an admin sees another's."""
    jobs = Jobs(access.database, ReviewRequest)
    for author in access.own_authors:
        for job in jobs.of([author.number], KEPT):
            if job.number == id:
                findings = jobs.kept(job, "findings", Reviewed)
                return ReviewView(AskedReview.of(job), jobs.ahead_of(job), findings)
    raise NotFound(f"You have no review {id}. Only your latest few are kept.")


def reviewed_match(access: Access, id: int, match: int) -> tuple[Record, list[CostlyMove]]:
    stored, _, findings = find_review(access, id)
    if findings and match in findings.costly:
        if stored.try_id is None:
            return viewing.record(access, "ladder", match), findings.costly[match]
        tried = tries.own_job(access, stored.try_id)
        for record in Jobs(access.database, TryRequest).kept(tried, "records", list[Record]) or ():
            if record.match == match:
                return record, findings.costly[match]
    raise NotFound("That review has no such replay. Only your latest few tries keep theirs.")


def reviewed_try(access: Access, review: AskedReview) -> tries.TryView | None:
    try:
        return tries.find_try(access, review.try_id) if review.try_id else None
    except NotFound:
        return None


def advice_to_take(access: Access) -> tuple[AskedReview, Advice] | None:
    """Their latest review's best, unless the draft has it."""
    jobs = Jobs(access.database, ReviewRequest)
    for job in jobs.of([access.require_author().number], 1):
        advice = _for_the_draft(jobs.kept(job, "findings", Reviewed))
        if advice and not has_advice(drafts.own_draft(access).text, advice[0].code):
            return AskedReview.of(job), advice[0]
    return None


def take_advice(access: Access, id: int, number: int) -> None:
    """Put it in the draft and start a try, or do neither. They are numbered from 1."""
    advice = _for_the_draft(find_review(access, id).findings)
    if not 1 <= number <= len(advice):
        raise NotFound("That review has no such advice for a Python bot. Load its page again.")
    with access.transaction():
        text = with_advice(drafts.own_draft(access).text, advice[number - 1].code)
        drafts.replace_draft(access, text)
        for last in tries.own_tries(access)[:1]:
            is_under_way = last.status in ("queued", "playing")
            if is_under_way and tries.find_try(access, last.id).is_the_draft:
                return  # as after a double click
        tries.store_try(access, "bot.py", io.BytesIO(text.encode()), tries.usual_rival(access))


def _for_the_draft(findings: Reviewed | None) -> list[Advice]:
    return findings.review.advice if findings and findings.is_python else []
