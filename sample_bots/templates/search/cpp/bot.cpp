// A Swoop bot that looks ahead. It guesses the hidden cards many times, plays each guess out under a
// rule of thumb, and makes the move that did best. Debug with std::cerr.
//
// Things to try: a better `score`; fewer guesses for moves that are plainly behind; plays that keep
// a card back (`each_legal`); playing to win the match and not the deal. Then: arena tune.
#include "protocol.hpp"

using namespace swoop;

struct Bot {
    Random random;
    double swoop_card, late_swoop_card, swoop, cleared, face_up, card, flip, risk, pickup, trust;
    int guesses;

    explicit Bot(const Json& hello) : random{uint64_t(hello["seed"].integer())} {
        auto param = [&](const char* name) { return hello["params"][name].number(); };
        swoop_card = param("swoop_card"), late_swoop_card = param("late_swoop_card");
        swoop = param("swoop"), cleared = param("cleared");
        face_up = param("face_up"), card = param("card");
        flip = param("flip"), risk = param("risk"), pickup = param("pickup");
        trust = param("trust"), guesses = param("guesses");
    }

    // The rule of thumb. In a playout the deal holds every card, so it must look at no hidden one.
    double score(const Deal& deal, Move move) const {
        if (move.kind == Move::FLIP) return flip - risk * deal.pile_size * (13 - deal.top) / 13;
        if (move.kind != Move::PLAY) return pickup;
        double total = face_up * move.face_up;
        if (deal.rules.is_swoop_card(move.rank)) {
            bool is_late = deal.fewest_cards() <= 5;
            return total + swoop_card + late_swoop_card * is_late + cleared * deal.pile_size;
        }
        if (deal.pile[move.rank] + move.count() >= deal.rules.swoop_set)
            total += swoop + cleared * deal.pile_size;
        return total + 3 * move.rank + card * move.count();
    }

    Move usual_move(const Deal& deal) const {
        Move best;
        double highest = -1e300;
        deal.each_fullest([&](Move move) {
            if (double worth = score(deal, move); worth > highest) best = move, highest = worth;
        });
        return best;
    }

    Move choose(const Knowledge& knowledge) {
        std::vector<Move> moves;
        knowledge.known.each_fullest([&](Move move) { moves.push_back(move); });
        Move usual = usual_move(knowledge.known);
        if (moves.size() == 1 || guesses == 0) return usual;

        // Every move meets the same guesses, so luck cancels out between them. Their number is
        // fixed, and not set by the clock, so that a match can be played again exactly.
        std::vector<double> margins;
        for (Move move : moves) margins.push_back(move == usual ? trust : 0);
        for (int count = 0; count < guesses; count++) {
            Deal guess = knowledge.guess(random);
            for (size_t n = 0; n < moves.size(); n++) {
                Deal deal = guess;
                deal.step(moves[n]);
                deal.play_out([&](const Deal& now) { return usual_move(now); });
                margins[n] += deal.margin(knowledge.me) / guesses;
            }
        }
        return moves[std::max_element(margins.begin(), margins.end()) - margins.begin()];
    }
};

int main() { serve<Bot>(); }
