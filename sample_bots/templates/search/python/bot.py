"""A Swoop bot that looks ahead. It guesses the hidden cards many times, plays each guess out under
a rule of thumb, and makes the move that did best. Its numbers are in bot.yaml.

Things to try: a better `score`; fewer guesses for moves that are plainly behind; plays that keep a
card back; playing to win the match and not the deal. Then: arena tune. `swoop.fast` is a compiled
engine, for a hundred times as many playouts, and sample:expert shows how to use it.
"""

from swoop import Bot, Deal, Move, Sampler, View


class MyBot(Bot):
    def choose(self, view: View) -> Move:
        sampler = Sampler(view)
        deal = sampler.deal(self.rng)
        moves = sorted(fullest(deal), key=lambda move: self.score(deal, move), reverse=True)
        usual = moves[0]
        if len(moves) == 1 or min(deal.left) > self.params["endgame"]:
            return usual

        # Every move meets the same guesses, so luck cancels out between them. Their number is
        # fixed, and not set by the clock, so that a match can be played again exactly.
        guesses = [sampler.deal(self.rng) for _ in range(int(self.params["guesses"]))]

        def worth(move: Move) -> float:
            total = sum(self.play_out(guess.copy(), move) for guess in guesses)
            return total / max(1, len(guesses)) + self.params["trust"] * (move == usual)

        return max(moves[: int(self.params["width"])], key=worth)

    def play_out(self, deal: Deal, move: Move) -> float:
        """Our lead over the others' mean, if everyone follows the rule of thumb after `move`."""
        me = deal.to_move
        deal.step(move)
        while not deal.over:
            deal.step(self.usual_move(deal))
        points = deal.points
        return (sum(points) - deal.players * points[me]) / (deal.players - 1)

    def usual_move(self, deal: Deal) -> Move:
        moves = fullest(deal)
        return moves[0] if len(moves) == 1 else max(moves, key=lambda move: self.score(deal, move))

    def score(self, deal: Deal, move: Move) -> float:
        """The rule of thumb. The deal holds every card, so it must look at no hidden one."""
        params, pile = self.params, deal.pile
        if move.kind == "flip":
            risked = len(pile) * (13 - pile[-1]) / 13 if pile else 0
            return params["flip"] - params["risk"] * risked
        if move.kind != "play":
            return params["pickup"]
        total = params["face_up"] * move.face_up
        if move.rank in deal.rules.swoop_ranks:
            if min(deal.left) <= 5:
                total += params["late_swoop_card"]
            return total + params["swoop_card"] + params["cleared"] * len(pile)
        if pile.count(move.rank) + move.count >= deal.rules.swoop_set:
            total += params["swoop"] + params["cleared"] * len(pile)
        return total + 3 * move.rank + params["card"] * move.count


def fullest(deal: Deal) -> list[Move]:
    """The legal moves, with only the fullest play of each rank. The rest are seldom better."""
    best: dict[object, Move] = {}
    for move in deal.legal:
        key = move.rank if move.kind == "play" else move.kind
        other = best.get(key)
        if not other or (move.count, move.face_up) > (other.count, other.face_up):
            best[key] = move
    return list(best.values())
