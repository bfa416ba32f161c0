"""The sentences of a review that the terminal and the server's page share."""

from msgspec.structs import asdict

from arena.records import CostlyMove
from arena.results.review.habits import Review
from arena.wording import plural
from swoop import Rules

YARDSTICK = "The yardstick is sample:expert, and a stronger bot may rightly differ from it."
NO_HABIT = "No habit stands out from the noise. More deals may show one."


def headline(review: Review) -> str:
    deals = plural(review.deals, "deal")
    if review.low is None or review.high is None:
        return f"It takes more than {deals} to tell what it loses."
    span = f"95%: {review.low:.1f} to {review.high:.1f}"
    if review.low > 0:
        return f"Over {deals}, it loses {review.loss:.1f} points a deal ({span})."
    return f"Over {deals}, it loses nothing that can be measured ({span})."


def as_code(position: str, rules: Rules) -> str:
    """The call that makes this view in a test. The notation itself holds no rules."""
    preset = "open" if rules.free_pickup else "classic"
    usual = asdict(Rules.preset(preset, target=rules.target))  # no one move depends on the target
    changes = [
        f"{name}={_plain(value)}" for name, value in asdict(rules).items() if value != usual[name]
    ]
    if preset == "classic" and not changes:
        return f'position("{position}")'
    arguments = ", ".join([f'"{preset}"', *changes])
    return f'position("{position}", Rules.preset({arguments}))'


def _plain(value: object) -> object:
    return tuple(map(int, value)) if isinstance(value, tuple) else value


def tell_costly(move: CostlyMove) -> str:
    return f"{move.better} was better than {move.played} here, by about {move.loss:.0f} points"
