"""In words: what counts for someone, and what a hand-in or a correction changes."""

from collections.abc import Iterator
from datetime import tzinfo

from msgspec.structs import replace

from arena.counting.deadlines import Lateness
from arena.counting.facts import Facts, HandIn
from arena.counting.rule import Row, Status
from arena.wording import moment, plural

_NEW_CODE = "new"  # in place of the hash of code that has not been checked
_STATUS_IN_WORDS: dict[Status, str] = {
    "disqualified": "The bot is disqualified.",
    "withdrawn": "The organiser withdrew the bot before it played.",
    "unclear": "It is not clear which hand-in counts, or whose it is. The organiser has to decide.",
    "not due": "Nothing counts yet, and the deadline is still to come.",
    "refused": "Every hand-in was refused.",
    "no entry": "Nothing that counts was handed in.",
}


def if_accepted(facts: Facts, hand_in: HandIn) -> Facts:
    """As they would be if this one passed its check, with code that is new."""
    others = [one for one in facts.hand_ins.get(hand_in.author, ()) if one.number != hand_in.number]
    accepted = replace(hand_in, version=0, hash=_NEW_CODE)
    return facts._replace(hand_ins={**facts.hand_ins, hand_in.author: [*others, accepted]})


def lateness_in_words(lateness: Lateness) -> str:
    """Such as "2 days late, which costs 20% of the mark"."""
    if not lateness.days:
        return "late, by the course site's word"
    cost = f"{100 * lateness.penalty:g}% of the mark" if lateness.penalty else "no marks"
    return f"{plural(lateness.days, 'day')} late, which costs {cost}"


def row_in_words(row: Row, zone: tzinfo) -> str:
    """For its person, or an organiser. It gives no result, and no reason that is private."""
    return " ".join([*_hand_in_in_words(row, zone), *_status_in_words(row)])


def _hand_in_in_words(row: Row, zone: tzinfo) -> Iterator[str]:
    hand_in = row.hand_in
    if not hand_in or not hand_in.version:
        return
    if sent := row.lateness.sent:
        when = moment(sent.astimezone(zone)) if sent.tzinfo else f"{sent:%Y-%m-%d %H:%M}"
        yield f"Version {hand_in.version}, sent at {when}."
    elif hand_in.received:
        yield f"Version {hand_in.version}, taken in at {moment(hand_in.time().astimezone(zone))}."
    else:
        yield f"Version {hand_in.version}."
    if hand_in.author != row.author:
        is_in_a_team = row.author != row.person
        yield f"It was handed in {'outside this team' if is_in_a_team else 'with others'}."
    if row.is_carried and row.due.deadline:
        yield "It is carried over, as the version that was active at the deadline."
    elif row.is_carried:
        yield "It is carried over from before."
    if row.lateness.is_late:
        yield f"It is {lateness_in_words(row.lateness)}."


def _status_in_words(row: Row) -> Iterator[str]:
    if row.can_play:
        yield "It is waiting to be played." if row.due.milestone.id else "It was not in this event."
    elif row.status == "not in event" and row.hand_in and row.reason:
        yield row.reason
    elif row.status in _STATUS_IN_WORDS:
        yield _STATUS_IN_WORDS[row.status]
    if row.is_awaiting_a_check:
        yield f"{'Another' if row.hand_in else 'A'} hand-in is waiting to be checked."


def mark_in_words(row: Row, mark: float, before_lateness: float, out_of: float) -> str:
    """Such as "2.7: 3 of 5, less 10% for a day late"."""
    if mark == before_lateness:
        return f"{mark:g} of {out_of:g}"
    late = row.lateness
    days = "a day" if late.days == 1 else plural(late.days, "day")
    return (
        f"{mark:g}: {before_lateness:g} of {out_of:g}, less {100 * late.penalty:g}% for {days} late"
    )


def basis_of_mark(row: Row) -> str:
    """Within one run, a mark that was worked out earlier holds for as long as this is the same."""
    return f"{row.status} {_code(row)} {row.lateness.days} {row.lateness.penalty}"


def effect_of(hand_in: HandIn, before: Row, after: Row) -> str | None:
    """Of one that was accepted. There is nothing to say of a first one that is in time."""
    title = after.due.milestone.title
    counting = after.hand_in
    if counting and counting.number == hand_in.number:
        said = []
        if after.lateness.days:
            said.append(f"It is {lateness_in_words(after.lateness)}.")
        if before.hand_in and before.hand_in.hash != hand_in.hash:
            said.append(f"It replaces version {before.hand_in.version} for {title}.")
        return " ".join(said) or None
    if not counting:
        return f"It does not count for {title}, as it came after the last chance."
    if counting.hash == hand_in.hash:
        if before.status == "unclear" or _code(before) != hand_in.hash:
            return f"It decides that version {counting.version} counts for {title}."
        is_late = after.due.lateness(hand_in).is_late
        return f"That code counts for {title} already, so nothing changes." if is_late else None
    stays = f"It does not count for {title}, and version {counting.version} still does"
    if after.due.lateness(hand_in).penalty >= 1:
        return f"{stays}: it is too late to earn anything."
    if counting.sent and hand_in.sent and after.due.time_of(counting) > after.due.time_of(hand_in):
        return f"{stays}: that was sent later, at {moment(counting.time(after.due.terms.zone))}."
    return f"{stays}."


def changes_between(before: Row, after: Row) -> Iterator[str]:
    """All that could change a mark."""
    if _code(before) != _code(after):
        yield f"{which(after.hand_in)} counts, in place of {which(before.hand_in)}"
    if before.lateness.penalty != after.lateness.penalty:
        if after.lateness.is_late:
            yield f"it is {lateness_in_words(after.lateness)}"
        elif after.hand_in:
            yield "it is no longer late"
    if before.status != after.status:
        yield f'the status is "{after.status}", and was "{before.status}"'


def _code(row: Row) -> str | None:
    return row.hand_in.hash if row.hand_in else None


def which(hand_in: HandIn | None) -> str:
    if hand_in and hand_in.hash == _NEW_CODE:
        return "the new hand-in, if it is accepted,"
    return f"version {hand_in.version} of {hand_in.bot}" if hand_in else "nothing"
