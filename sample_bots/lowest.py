"""One simple rule: play all that you have of your lowest legal rank.

It looks careful and is not. A low card blocks the next player, but you are left with the high
cards, which cost the most and are the hardest to play.
"""

from swoop import Bot, Move, View


class Lowest(Bot):
    def choose(self, view: View) -> Move:
        if not view.plays:
            return view.legal[0]  # a flip if there is one, or else a pickup
        return min(view.plays, key=lambda play: (play.rank, -play.count))
