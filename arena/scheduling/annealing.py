"""Search for a covering that has a cyclic symmetry, which makes the search many times smaller.

The bots stand in rows of `order`. Each *base* group stands for `order` groups: itself, with every
bot moved 0, 1, 2... places along its row. So pairs fall into orbits, and one covered pair covers
its whole orbit. Each row keeps an even share of the bases' seats, so all bots play about as often.
"""

from collections.abc import Callable

from arena.scheduling.stable_random import Group, StableRandom

_UPHILL = 0.007  # the chance of taking a step that uncovers one more orbit


class Annealer:
    def __init__(self, bots: int, size: int, order: int) -> None:
        self._size, self._order, self._rows = size, order, bots // order
        ids: dict[tuple[int, int, int], int] = {}
        self._orbit = [[0] * bots for _ in range(bots)]
        for one in range(bots):
            for other in range(one):
                rows, shift = (one // order, other // order), (one - other) % order
                if rows[0] == rows[1]:
                    shift = min(shift, order - shift)
                orbit = ids.setdefault((*rows, shift), len(ids))
                self._orbit[one][other] = self._orbit[other][one] = orbit
        self._orbits = len(ids)

    def search(self, count: int, steps: int) -> list[Group] | None:
        """A covering made from `count` bases, or None if `steps` were not enough."""
        chance, size, order = StableRandom(count).fraction, self._size, self._order
        self._times = [0] * self._orbits
        bases = [self._first_base(number, chance) for number in range(count)]
        missing = self._times.count(0)
        for _ in range(steps):
            if not missing:
                return [
                    tuple(bot - bot % order + (bot + shift) % order for bot in base)
                    for base in bases
                    for shift in range(order)
                ]
            base, seat = bases[int(chance() * count)], int(chance() * size)
            old = base[seat]
            new = old - old % order + int(chance() * order)
            if self._rows == 1 or (order > 1 and chance() < 0.5):  # move a bot along its row
                if new in base:
                    continue
                change = self._replace(base, seat, new)
                if change > 0 and chance() > _UPHILL**change:
                    change += self._replace(base, seat, old)
            else:  # or have two bases trade rows
                other, their_seat = bases[int(chance() * count)], int(chance() * size)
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
            if (bot := row * self._order + int(chance() * self._order)) not in base:
                for other in base:
                    self._times[self._orbit[bot][other]] += 1
                base.append(bot)
        return base

    def _replace(self, base: list[int], seat: int, new: int) -> int:
        """Put `new` in that seat, and give the rise in the number of uncovered orbits."""
        old, times, change = base[seat], self._times, 0
        lost, gained = self._orbit[old], self._orbit[new]
        for bot in base:
            if bot != old:
                times[lost[bot]] -= 1
                change += (not times[lost[bot]]) - (not times[gained[bot]])
                times[gained[bot]] += 1
        base[seat] = new
        return change
