"""The sentences of a review that the terminal and the server's page share."""

from arena.records import CostlyMove
from arena.results.replay.narration import in_words
from arena.results.review.habits import Advice, Review
from arena.wording import plural
from swoop import Move

NOT_ADVICE = (
    "These habits are not advice. Each counts only the moves at which another was better, so a "
    "rule that always made that other move may lose. The yardstick is sample:expert."
)
NO_HABIT = "No habit stands out from the noise. More deals may show one."
_OTHER_MOVES = {"flip": "flip a mystery card", "pickup": "pick up the pile", "done": "add nothing"}


def headline(review: Review) -> str:
    deals = plural(review.deals, "deal")
    if review.low is None or review.high is None:
        return f"It takes more than {deals} to tell what it loses."
    span = f"95%: {review.low:.1f} to {review.high:.1f}"
    if review.low > 0:
        return f"Over {deals}, it loses {review.loss:.1f} points a deal ({span})."
    return f"Over {deals}, it loses nothing that can be measured ({span})."


def what_it_gained(advice: Advice) -> str:
    digits = 0 if advice.low >= 5 else 1
    gain, low, high = (f"{figure:.{digits}f}" for figure in (advice.gain, advice.low, advice.high))
    return f"We tried that in your bot: it gains {gain} points a deal ({low} to {high})."


def why_no_advice(tried: int | None) -> str:
    """`tried` is how many changes were played; None if the bot's code was not there to play."""
    if tried is None:
        return "There is no advice, since the bot's code is not here to try a change in."
    if not tried:
        return "There is no advice: no simple rule looked better than what your bot does."
    return f"There is no advice: we tried {plural(tried, 'change')} in your bot, and none gained."


def move_in_words(written: str) -> str:
    """As an order, such as "play two 7s from the face-up cards"."""
    move = Move.parse(written)
    if move.kind != "play":
        return _OTHER_MOVES[move.kind]
    words = f"play {in_words(move.rank, move.count)}"
    if move.face_up and move.hand:
        return f"{words}, with {in_words(move.rank, move.face_up)} from the face-up cards"
    return f"{words} from the face-up cards" if move.face_up else words


def tell_costly(move: CostlyMove) -> str:
    better, played = move_in_words(move.better), move_in_words(move.played)
    return f"It was better to {better} than to {played}, by about {move.loss:.0f} points"
