"""Few groups of one size, in which every pair of bots meets and each plays about as often.

No maintained Python library makes covering designs. The result depends only on the two numbers.
"""

from collections.abc import Callable
from functools import cache

from arena.scheduling.stable_random import Group, StableRandom

# For each q, numbers whose differences modulo q*q + q + 1 are all distinct: a projective plane.
_DIFFERENCE_SETS = {
    2: (0, 1, 3),
    3: (0, 1, 3, 9),
    4: (0, 1, 4, 14, 16),
    5: (0, 1, 3, 8, 12, 18),
    7: (0, 1, 3, 13, 32, 36, 43, 52),
    8: (0, 1, 3, 7, 15, 31, 36, 54, 63),
}
_MOST_ORBITS = 700  # beyond this, a search makes no headway in the time that it is given
_SYMMETRIES = 4  # how many to try, from the largest down
_UPHILL = 0.007  # the chance of taking a step that uncovers one more orbit
_GOOD = 1.15  # times the lower bound; a covering within this is kept
_MOST_BORROWING = 40  # bots in the largest field that tries a larger one's design


def schonheim(bots: int, size: int) -> int:
    """A lower bound on the number of groups."""
    groups_of_each = _divide_up(bots - 1, size - 1)
    return _divide_up(bots * groups_of_each, size)


def _divide_up(number: int, divisor: int) -> int:
    return (number + divisor - 1) // divisor


@cache
def cover(bots: int, size: int) -> list[Group]:
    """The bots' numbers of groups differ by one at most."""
    if bots == size:
        return [tuple(range(bots))]
    best = _search(bots, size)
    # A field with few symmetries, such as a prime, may do better on a slightly larger one's design.
    if size <= 4 and bots <= _MOST_BORROWING and len(best) > _GOOD * schonheim(bots, size):
        borrowed = _shrink(_search(bots + 1, size, patience=5), bots)
        if borrowed and len(borrowed) < len(best):
            return borrowed
    return best


def _search(bots: int, size: int, patience: int = 1) -> list[Group]:
    best = min(_from_planes(bots, size), key=len, default=None)
    least = schonheim(bots, size)
    divisors = [order for order in range(bots, 0, -1) if bots % order == 0]
    for order in divisors[:_SYMMETRIES]:
        orbits = bots * (bots - 1) // (2 * order) + 1
        if orbits > _MOST_ORBITS:
            break
        annealer = _Annealer(bots, size, order)
        steps = patience * min(3000 * orbits, 1_000_000 // size)
        count = 2 * _divide_up(least, order)
        while best is None:
            best = annealer.search(count, steps)
            count *= 2
        while _fewer(len(best), order) * order >= least:
            better = annealer.search(_fewer(len(best), order), steps)
            if not better:
                break
            best = better
    if best is None:
        raise ValueError(f"No covering of {bots} bots in groups of {size} was found.")
    return best


def _fewer(groups: int, order: int) -> int:
    """The number of bases to try next: 2% fewer groups, or one fewer at least."""
    return min(groups - 1, groups * 49 // 50) // order


def _from_planes(bots: int, size: int) -> list[list[Group]]:
    """Planes are perfect coverings, which searching often misses. They suit smaller fields too."""
    planes = []
    if size - 1 in _DIFFERENCE_SETS:
        planes.append(_projective_plane(size - 1))
    if size in _DIFFERENCE_SETS:
        horizon, *lines = _projective_plane(size)
        points = sorted({point for line in lines for point in line} - set(horizon))
        planes.append([tuple(points.index(p) for p in line if p in points) for line in lines])
    fitted = (_shrink(plane, bots) for plane in planes if max(map(max, plane)) >= bots - 1)
    return [groups for groups in fitted if groups]


def _projective_plane(order: int) -> list[Group]:
    points = order * order + order + 1
    return [
        tuple((point + shift) % points for point in _DIFFERENCE_SETS[order])
        for shift in range(points)
    ]


def _shrink(design: list[Group], bots: int) -> list[Group] | None:
    """Give the seats of absent bots to those that play least. None if that comes out uneven."""
    groups = [[bot for bot in line if bot < bots] for line in design]
    played = [sum(bot in group for group in groups) for bot in range(bots)]
    for group in groups:
        while len(group) < len(design[0]):
            group.append(min(set(range(bots)) - set(group), key=lambda bot: (played[bot], bot)))
            played[group[-1]] += 1
    return [tuple(group) for group in groups] if max(played) - min(played) <= 1 else None


class _Annealer:
    """Searches for a covering with a cyclic symmetry, which makes the search many times smaller.

    The bots stand in rows of `order`. Each *base* group stands for `order` groups: itself, with
    every bot moved 0, 1, 2... places along its row. So pairs fall into orbits, and one covered pair
    covers its whole orbit. Each row keeps an even share of the bases' seats, so all bots play about
    as often.
    """

    def __init__(self, bots: int, size: int, order: int) -> None:
        self._size = size
        self._order = order
        self._rows = bots // order
        ids: dict[tuple[int, int, int], int] = {}
        self._orbit = [[0] * bots for _ in range(bots)]
        for one in range(bots):
            for other in range(one):
                rows = (one // order, other // order)
                shift = (one - other) % order
                if rows[0] == rows[1]:
                    shift = min(shift, order - shift)
                orbit = ids.setdefault((*rows, shift), len(ids))
                self._orbit[one][other] = self._orbit[other][one] = orbit
        self._orbits = len(ids)

    def search(self, count: int, steps: int) -> list[Group] | None:
        """A covering made from `count` bases, or None if `steps` were not enough."""
        chance = StableRandom(count).fraction
        size = self._size
        order = self._order
        self._times = [0] * self._orbits  # that each orbit is covered
        bases = [self._first_base(number, chance) for number in range(count)]
        missing = self._times.count(0)
        for _ in range(steps):
            if not missing:
                return [
                    tuple(bot - bot % order + (bot + shift) % order for bot in base)
                    for base in bases
                    for shift in range(order)
                ]
            base = bases[int(chance() * count)]
            seat = int(chance() * size)
            old = base[seat]
            new = old - old % order + int(chance() * order)
            if self._rows == 1 or (order > 1 and chance() < 0.5):  # move a bot along its row
                if new in base:
                    continue
                change = self._replace(base, seat, new)
                if change > 0 and chance() > _UPHILL**change:
                    change += self._replace(base, seat, old)
            else:  # or have two bases trade rows
                other = bases[int(chance() * count)]
                their_seat = int(chance() * size)
                theirs = other[their_seat]
                ours = theirs - theirs % order + int(chance() * order)
                if other is base or ours in base or new in other:
                    continue
                change = self._replace(base, seat, ours) + self._replace(other, their_seat, new)
                if change > 0 and chance() > _UPHILL**change:
                    change += self._replace(other, their_seat, theirs)
                    change += self._replace(base, seat, old)
            missing += change
        return None

    def _first_base(self, number: int, chance: Callable[[], float]) -> list[int]:
        base: list[int] = []
        while len(base) < self._size:
            row = (number * self._size + len(base)) % self._rows
            bot = row * self._order + int(chance() * self._order)
            if bot not in base:
                for other in base:
                    self._times[self._orbit[bot][other]] += 1
                base.append(bot)
        return base

    def _replace(self, base: list[int], seat: int, new: int) -> int:
        """Put `new` in that seat, and give the rise in the number of uncovered orbits."""
        old = base[seat]
        times = self._times
        lost = self._orbit[old]
        gained = self._orbit[new]
        change = 0
        for bot in base:
            if bot != old:
                times[lost[bot]] -= 1
                if times[lost[bot]] == 0:
                    change += 1
                if times[gained[bot]] == 0:
                    change -= 1
                times[gained[bot]] += 1
        base[seat] = new
        return change
