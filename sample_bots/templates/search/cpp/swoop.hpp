// The game of Swoop, under every option: its moves, its score, what a seat can know, and guesses at
// the rest. It needs only the standard library. docs/reference/rules.md has the rules.
//
// A card is its rank: ace 1 to king 13, and joker 14. An array "by rank" holds a count of each, and
// a set of ranks has a bit for each.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace swoop {

constexpr int RANKS = 15, SLOTS = 4, MOST_PLAYERS = 8, HAND_SIZE = 11;
constexpr unsigned ANY_RANK = (1u << RANKS) - 2;

struct Rules {
    bool free_pickup = false, overfill = true, join_flip = false;
    int decks = 0;  // 0 for the usual number
    int swoop_set = 4, stall_moves = 100;
    unsigned swoop_ranks = 1 << 10 | 1 << 14;

    bool is_swoop_card(int rank) const { return swoop_ranks >> rank & 1; }
    int points(int rank) const { return is_swoop_card(rank) ? 50 : std::min(rank, 10); }
    unsigned ordinary_above(int rank) const { return ANY_RANK & ~((2u << rank) - 1) & ~swoop_ranks; }
    int in_pack(int rank, int players) const {
        return (decks ? decks : (players + 1) / 2) * (rank == 14 ? 2 : 4);
    }
};

struct Move {
    enum Kind : uint8_t { PLAY, FLIP, PICKUP, DONE } kind;
    uint8_t rank, hand, face_up;  // of a play

    Move(Kind kind = DONE) : kind(kind), rank(0), hand(0), face_up(0) {}
    Move(int rank, int hand, int face_up) : kind(PLAY), rank(rank), hand(hand), face_up(face_up) {}
    int count() const { return hand + face_up; }
    bool operator==(const Move& other) const {
        return kind == other.kind && rank == other.rank && hand == other.hand && face_up == other.face_up;
    }
};

// SplitMix64, so that a seed gives the same match with any compiler.
struct Random {
    uint64_t state;

    int below(int limit) {
        uint64_t mixed = state += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
        return int((mixed >> 32) * limit >> 32);
    }
};

// One player's cards. Give it them by its two methods, which keep the last three fields right.
struct Seat {
    uint8_t hand[RANKS] = {}, face_up[RANKS] = {};  // by rank
    uint8_t on_top[SLOTS] = {}, under[SLOTS] = {};  // face-up and mystery cards; 0 for none
    uint16_t visible = 0;                           // the set of ranks in its hand or face up
    int16_t left = 0;                               // cards of every kind
    int16_t uncovered = 0;                          // mystery cards that it may flip

    void add_to_hand(int rank, int count = 1) {
        hand[rank] += count;
        left += count;
        visible |= 1 << rank;
    }

    void fill_slot(int slot, int shown, int mystery) {
        on_top[slot] = shown;
        under[slot] = mystery;
        left += (shown != 0) + (mystery != 0);
        uncovered += mystery && !shown;
        if (shown) face_up[shown]++, visible |= 1 << shown;
    }

    int slot_to_flip() const {
        int slot = 0;
        while (on_top[slot] || !under[slot]) slot++;
        return slot;
    }
};

// One deal, with every card. Copy it to try a move.
struct Deal {
    Rules rules;
    int players = 0, to_move = 0;
    Seat seats[MOST_PLAYERS];
    uint8_t pile[RANKS] = {};  // by rank, since a pile never rises
    int top = 0, pile_size = 0;
    int must_beat = 0, may_join = 0;  // 0 for none, as `top` is on an empty pile
    int quiet = 0;
    bool over = false, stalled = false;

    // Every legal move, in the rules' order.
    std::vector<Move> legal() const {
        std::vector<Move> moves;
        each_legal([&](Move move) { moves.push_back(move); });
        return moves;
    }

    template <class Visit> void each_legal(Visit visit) const {
        const Seat& seat = seats[to_move];
        for (unsigned ranks = playable(); ranks; ranks &= ranks - 1) {
            int rank = lowest(ranks), most = room(rank);
            for (int held = 0; held <= std::min<int>(seat.hand[rank], most); held++)
                for (int shown = !held; shown <= std::min<int>(seat.face_up[rank], most - held); shown++)
                    visit(Move(rank, held, shown));
        }
        each_other(visit);
    }

    // The same, but with only the fullest play of each rank. The rest are seldom better.
    template <class Visit> void each_fullest(Visit visit) const {
        const Seat& seat = seats[to_move];
        for (unsigned ranks = playable(); ranks; ranks &= ranks - 1) {
            int rank = lowest(ranks), most = room(rank);
            int shown = std::min<int>(seat.face_up[rank], most);
            visit(Move(rank, std::min<int>(seat.hand[rank], most - shown), shown));
        }
        each_other(visit);
    }

    // Make a move, which must be legal.
    void step(Move move) {
        Seat& seat = seats[to_move];
        bool again = false;
        must_beat = may_join = 0;
        quiet++;
        if (move.kind == Move::PLAY) {
            lay(seat, move);
            again = put_on_pile(move.rank, move.count());
        } else if (move.kind == Move::FLIP) {
            int card = turn_over(seat);
            if (too_high() >> card & 1) take_pile(seat);
            again = put_on_pile(card, 1);
            if (!again && rules.join_flip && seat.visible >> card & 1) may_join = card, again = true;
        } else if (move.kind == Move::PICKUP) {
            if (rules.free_pickup) must_beat = top;
            take_pile(seat);
            again = true;
        }
        if (!seat.left || quiet >= rules.stall_moves) {
            over = true;
            stalled = seat.left > 0;
            must_beat = may_join = 0;
        } else if (!again) {
            to_move = to_move + 1 < players ? to_move + 1 : 0;
        }
    }

    // To the end of the deal, with `policy(deal)` giving each move.
    template <class Policy> void play_out(Policy policy) {
        while (!over) step(policy(*this));
    }

    // The penalty for the cards that a seat still has.
    int points(int number) const {
        const Seat& seat = seats[number];
        int total = 0;
        for (unsigned ranks = seat.visible; ranks; ranks &= ranks - 1) {
            int rank = lowest(ranks);
            total += (seat.hand[rank] + seat.face_up[rank]) * rules.points(rank);
        }
        for (int card : seat.under) total += rules.points(card);
        return total;
    }

    // The points by which a seat is ahead of the others' mean.
    double margin(int number) const {
        int total = 0;
        for (int other = 0; other < players; other++) total += points(other);
        return double(total - players * points(number)) / (players - 1);
    }

    int fewest_cards() const {
        int fewest = seats[0].left;
        for (int seat = 1; seat < players; seat++) fewest = std::min<int>(fewest, seats[seat].left);
        return fewest;
    }

    // The set of ranks that will not go on the pile.
    unsigned too_high() const { return top ? rules.ordinary_above(top) : 0; }

private:
    static int lowest(unsigned ranks) {
#ifdef __GNUC__
        return __builtin_ctz(ranks);
#else
        int rank = 0;
        while (!(ranks >> rank & 1)) rank++;
        return rank;
#endif
    }

    unsigned playable() const {
        unsigned visible = over ? 0 : seats[to_move].visible;
        if (may_join) return visible & 1 << may_join;
        return visible & (must_beat ? rules.ordinary_above(must_beat) : ~too_high());
    }

    // The most cards of a rank that one play may have.
    int room(int rank) const {
        if (rules.is_swoop_card(rank)) return 1;
        return rules.overfill ? 255 : rules.swoop_set - pile[rank];
    }

    template <class Visit> void each_other(Visit visit) const {
        const Seat& seat = seats[to_move];
        if (may_join) visit(Move(Move::DONE));
        if (over || may_join || must_beat) return;
        if (seat.uncovered) visit(Move(Move::FLIP));
        if (seat.visible & too_high() && (rules.free_pickup || !playable())) visit(Move(Move::PICKUP));
    }

    void lay(Seat& seat, Move play) {
        int rank = play.rank;
        seat.hand[rank] -= play.hand;
        seat.face_up[rank] -= play.face_up;
        seat.left -= play.count();
        seat.uncovered += play.face_up;
        if (!seat.hand[rank] && !seat.face_up[rank]) seat.visible &= ~(1 << rank);
        for (int slot = 0, wanted = play.face_up; wanted; slot++)
            if (seat.on_top[slot] == rank) seat.on_top[slot] = 0, wanted--, quiet = 0;
    }

    int turn_over(Seat& seat) {
        int slot = seat.slot_to_flip(), card = seat.under[slot];
        seat.under[slot] = 0;
        seat.uncovered--;
        seat.left--;
        quiet = 0;
        return card;
    }

    void take_pile(Seat& seat) {
        for (int rank = top; rank < RANKS; rank++)
            if (pile[rank]) seat.add_to_hand(rank, pile[rank]);
        clear_pile();
    }

    // Whether that is a swoop.
    bool put_on_pile(int rank, int count) {
        pile[rank] += count;
        pile_size += count;
        top = rank;
        if (!rules.is_swoop_card(rank) && pile[rank] < rules.swoop_set) return false;
        clear_pile();
        quiet = 0;
        return true;
    }

    void clear_pile() {
        std::fill(pile, pile + RANKS, 0);
        top = pile_size = 0;
    }
};

// What one seat knows of a deal. Tell it every event, and it guesses the cards that are hidden.
struct Knowledge {
    Deal known;                           // its hands lack their hidden cards, which `left` counts
    int me = 0;
    int unseen[RANKS] = {};               // by rank: hidden, under a face-up card, or not dealt
    int hidden[MOST_PLAYERS] = {};        // how many cards of each hand
    unsigned possible[MOST_PLAYERS] = {}; // the set of ranks that its moves leave for those

    Knowledge() = default;

    // From the event `deal`.
    Knowledge(Rules rules, int me, int first, const std::vector<int>& hand,
              const std::vector<std::vector<int>>& face_up) : me(me) {
        known.rules = rules;
        known.players = int(face_up.size());
        known.to_move = first;
        for (int rank = 1; rank < RANKS; rank++) unseen[rank] = rules.in_pack(rank, known.players);
        for (int card : hand) known.seats[me].add_to_hand(card), unseen[card]--;
        for (int seat = 0; seat < known.players; seat++) {
            hidden[seat] = seat == me ? 0 : HAND_SIZE;
            possible[seat] = ANY_RANK;
            known.seats[seat].left += hidden[seat];
            for (int slot = 0; slot < SLOTS; slot++) {
                known.seats[seat].fill_slot(slot, face_up[seat][slot], 1);  // an ace stands in
                unseen[face_up[seat][slot]]--;
            }
        }
    }

    // From the event `move`. `flipped` is the mystery card, if it was a flip.
    void moved(int mover, Move move, int flipped = 0) {
        Seat& seat = known.seats[mover];
        if (mover == flipper) possible[mover] = possible_before_flip;  // it could join after all
        flipper = -1;
        while (move.kind == Move::PLAY && seat.hand[move.rank] < move.hand) {
            show(seat, move.rank);
            hidden[mover]--;
            unseen[move.rank]--;
        }
        if (move.kind == Move::FLIP) seat.under[seat.slot_to_flip()] = flipped, unseen[flipped]--;
        if (move.kind == Move::PICKUP && !known.rules.free_pickup) possible[mover] &= known.too_high();
        known.to_move = mover;
        known.step(move);
        if (move.kind == Move::FLIP && known.rules.join_flip && known.to_move != mover) {
            flipper = mover;
            possible_before_flip = possible[mover];
            possible[mover] &= ~(1u << flipped);
        }
    }

    // A deal that agrees with all of that, with the hidden cards drawn afresh.
    Deal guess(Random& random) const {
        uint8_t pool[16 * 54];
        int size = 0;
        for (int rank = 1; rank < RANKS; rank++)
            for (int count = 0; count < unseen[rank]; count++) pool[size++] = rank;
        auto draw = [&](unsigned ranks) {  // one of these, if there is any
            int place = random.below(size);
            if (!(ranks >> pool[place] & 1))
                for (int other = 0, suitable = 0; other < size; other++)
                    if (ranks >> pool[other] & 1 && !random.below(++suitable)) place = other;
            std::swap(pool[place], pool[--size]);
            return pool[size];
        };
        Deal deal = known;
        for (bool is_limited : {true, false})  // the hands that only some cards suit come first
            for (int seat = 0; seat < deal.players; seat++)
                if (is_limited == (possible[seat] != ANY_RANK))
                    for (int n = 0; n < hidden[seat]; n++) show(deal.seats[seat], draw(possible[seat]));
        for (int seat = 0; seat < deal.players; seat++)
            for (uint8_t& card : deal.seats[seat].under)
                if (card) card = draw(ANY_RANK);
        return deal;
    }

private:
    int flipper = -1;  // whose flip, as far as we know, passed the turn
    unsigned possible_before_flip = 0;

    static void show(Seat& seat, int hidden_card) {
        seat.left--;  // it was counted already
        seat.add_to_hand(hidden_card);
    }
};

}  // namespace swoop
