"""What counting unflipped mystery cards at their mean does to a margin. A benchmark uses it too."""

from statistics import fmean, stdev, variance

from swoop import Rules
from swoop.evaluation import expected_points
from swoop.game import single_deal
from swoop.samples import makers
from swoop.simulation import play_on, seat_bots


def effect(tables, bots=("sample:counter", *["sample:greedy"] * 3), expected=expected_points):
    """The mean change, its standard error, and how many times as many deals plain points need."""
    plain, counted, kinds, rules = [], [], makers(bots), Rules()
    for number in range(tables):
        dealt, margins = single_deal(4, rules, str(number)), []
        spare = sum(map(rules.points, rules.pack(4))) - sum(dealt.deal.points)
        for seat in range(4):
            seats = {(seat + n) % 4: kind for n, kind in enumerate(kinds)}
            play_on(game := dealt.copy(), seat_bots(game, seats, str(number)))
            both = game.deal.points, expected(game.deal, spare)
            margins.append([(sum(points) - 4 * points[seat]) / 3 for points in both])
        for column, margin in zip(
            (plain, counted), map(fmean, zip(*margins, strict=True)), strict=True
        ):
            column.append(margin)
    changes = [one - other for one, other in zip(counted, plain, strict=True)]
    return fmean(changes), stdev(changes) / tables**0.5, variance(plain) / variance(counted)
