"""Few groups of one size, in which every pair of bots meets and each plays about as often.

No maintained Python library makes covering designs. The result depends only on the two numbers.
"""

from functools import cache

from arena.scheduling.annealing import Annealer
from arena.scheduling.stable_random import Group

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
_GOOD, _MOST_BORROWING = 1.15, 40


def schonheim(bots: int, size: int) -> int:
    """A lower bound on the number of groups."""
    return -(-bots * -(-(bots - 1) // (size - 1)) // size)


@cache
def cover(bots: int, size: int) -> list[Group]:
    """The bots' numbers of groups differ by one at most."""
    if bots == size:
        return [tuple(range(bots))]
    best = _search(bots, size)
    # A field with few symmetries, such as a prime, may do better on a slightly larger one's design.
    if size <= 4 and bots <= _MOST_BORROWING and len(best) > _GOOD * schonheim(bots, size):
        best = min(best, _shrink(_search(bots + 1, size, patience=5), bots) or best, key=len)
    return best


def _search(bots: int, size: int, patience: int = 1) -> list[Group]:
    best = min(_from_planes(bots, size), key=len, default=None)
    least = schonheim(bots, size)
    for order in [order for order in range(bots, 0, -1) if bots % order == 0][:_SYMMETRIES]:
        orbits = bots * (bots - 1) // (2 * order) + 1
        if orbits > _MOST_ORBITS:
            break
        annealer = Annealer(bots, size, order)
        steps = patience * min(3000 * orbits, 1_000_000 // size)
        count = 2 * -(-least // order)
        while best is None:
            best, count = annealer.search(count, steps), count * 2
        while (count := _fewer(len(best), order)) * order >= least:
            if not (better := annealer.search(count, steps)):
                break
            best = better
    assert best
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
