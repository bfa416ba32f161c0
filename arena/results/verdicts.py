"""Whether each bot of an event is measurably better than each baseline."""

from collections.abc import Sequence

from arena.rating.ratings import MEAN
from arena.results.margins import Margin, Margins
from arena.results.standings.of_event import event_standings
from arena.results.standings.rows import Row
from arena.store.match_log import MatchLog


class Judge:
    """In a benchmark it goes by points a deal, and otherwise by Elo."""

    def __init__(self, event: MatchLog, baselines: Sequence[str]) -> None:
        self._baselines = baselines
        self._is_benchmark = event.settings.is_benchmark
        self._margins = Margins(set(baselines), self._is_benchmark)
        self._by_elo = dict[str, dict[str, str]]()  # by baseline, and then by bot
        if baselines:
            for summary in event.summaries():
                self._margins.add(summary)
        if not self._is_benchmark:
            for baseline in baselines:
                rows = event_standings(event, anchor=baseline).rows
                self._by_elo[baseline] = {row.bot: _beside_anchor(row) for row in rows}

    def margins(self, bot: str) -> dict[str, Margin]:
        found = {baseline: self._margins.of(bot, baseline) for baseline in self._baselines}
        return {baseline: margin for baseline, margin in found.items() if margin}

    def verdicts(self, bot: str) -> dict[str, str]:
        """Each is "better", "worse" or "too close"."""
        if self._is_benchmark:
            return {baseline: margin.verdict for baseline, margin in self.margins(bot).items()}
        return {baseline: of[bot] for baseline, of in self._by_elo.items() if bot in of}


def _beside_anchor(row: Row) -> str:
    """By the 95% interval of its difference in Elo."""
    if row.elo_low is not None and row.elo_low > MEAN:
        return "better"
    if row.elo_high is not None and row.elo_high < MEAN:
        return "worse"
    return "too close"
