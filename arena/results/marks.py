"""The mark that follows from a status, a result and any lateness. It does no I/O."""

from collections.abc import Mapping, Sequence

from arena.counting.rule import Status
from arena.records import Baseline


def out_of(baselines: Sequence[Baseline]) -> float | None:
    """None if the event has no marks."""
    marks = [baseline.marks for baseline in baselines if baseline.marks is not None]
    return round(sum(marks), 4) if marks else None


def mark(
    status: Status, verdicts: Mapping[str, str], baselines: Sequence[Baseline], penalty: float
) -> float | None:
    """`penalty` is a share of the mark."""
    if out_of(baselines) is None:
        return None
    if status in ("no entry", "refused", "disqualified"):
        return 0.0
    if status != "accepted":
        return None
    earned = sum(one.marks or 0 for one in baselines if verdicts.get(one.name) == "better")
    return round(earned * (1 - penalty), 4)
