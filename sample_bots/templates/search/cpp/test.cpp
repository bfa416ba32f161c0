// Holds swoop.hpp to the referee's engine, on every move of some real matches. After `arena check`:
//
//     g++ -std=c++17 -O2 -o /tmp/test test.cpp && arena export check --steps | /tmp/test
#include "protocol.hpp"

using namespace swoop;

Deal read_deal(const Json& json, const Rules& rules) {
    auto rank_or_0 = [&](const char* key) { return json[key].is_null() ? 0 : json[key].integer(); };
    Deal deal;
    deal.rules = rules;
    deal.over = json["to_move"].is_null();
    deal.to_move = rank_or_0("to_move");
    deal.must_beat = rank_or_0("must_beat");
    deal.may_join = rank_or_0("may_join");
    deal.quiet = json["quiet"].integer();
    for (int card : read_cards(json["pile"])) deal.pile[card]++, deal.pile_size++, deal.top = card;
    for (const Json& cards : json["cards"].items) {
        Seat& seat = deal.seats[deal.players++];
        std::vector<int> face_up = read_cards(cards["face_up"]), mystery = read_cards(cards["mystery"]);
        for (int card : read_cards(cards["hand"])) seat.add_to_hand(card);
        for (int slot = 0; slot < SLOTS; slot++) seat.fill_slot(slot, face_up[slot], mystery[slot]);
    }
    return deal;
}

std::vector<int> facts(const Deal& deal) {
    std::vector<int> all = {deal.over ? -1 : deal.to_move, deal.must_beat, deal.may_join, deal.quiet,
                            deal.top, deal.pile_size};
    auto add = [&](const auto& counts) { all.insert(all.end(), std::begin(counts), std::end(counts)); };
    add(deal.pile);
    for (const Seat& seat : deal.seats) {
        add(seat.hand), add(seat.face_up), add(seat.on_top), add(seat.under);
        all.insert(all.end(), {seat.visible, seat.left, seat.uncovered});
    }
    return all;
}

// What the engine gets wrong in this step, if anything.
const char* mistake(const Json& step) {
    Rules rules = read_rules(step["rules"]);
    Deal deal = read_deal(step["before"], rules);
    std::vector<Move> legal;
    for (const Json& move : step["legal"].items) legal.push_back(read_move(move));
    if (deal.legal() != legal) return "the legal moves";
    bool all_are_legal = true;
    deal.each_fullest([&](Move move) { all_are_legal &= std::count(legal.begin(), legal.end(), move); });
    if (!all_are_legal) return "the fullest plays";
    deal.step(read_move(step["move"]));
    if (facts(deal) != facts(read_deal(step["after"], rules))) return "the position after the move";
    std::vector<int> points;
    for (int seat = 0; deal.over && seat < deal.players; seat++) points.push_back(deal.points(seat));
    if (points != read_cards(step["points"]) || deal.stalled != step["stalled"].is_true()) return "the score";
    return nullptr;
}

int main() {
    int count = 0;
    for (std::string line; std::getline(std::cin, line); count++) {
        if (const char* what = mistake(Json::parse(line))) {
            std::cout << "It gets " << what << " wrong in:\n" << line << "\n";
            return 1;
        }
    }
    std::cout << count << " steps agree.\n";
    return count == 0;
}
