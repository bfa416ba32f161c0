// Between the referee's JSON and swoop.hpp. The fields are in docs/protocol.md.
#pragma once
#include <iostream>

#include "json.hpp"
#include "swoop.hpp"

namespace swoop {

inline std::vector<int> read_cards(const Json& cards) {
    std::vector<int> ranks;
    for (const Json& card : cards.items) ranks.push_back(card.is_null() ? 0 : card.integer());
    return ranks;
}

inline Rules read_rules(const Json& json) {
    Rules rules;
    rules.free_pickup = json["free_pickup"].is_true();
    rules.overfill = json["overfill"].is_true();
    rules.join_flip = json["join_flip"].is_true();
    rules.decks = json["decks"].is_null() ? 0 : json["decks"].integer();
    rules.swoop_set = json["swoop_set"].integer();
    rules.stall_moves = json["stall_moves"].integer();
    rules.swoop_ranks = 0;
    for (int rank : read_cards(json["swoop_ranks"])) rules.swoop_ranks |= 1 << rank;
    return rules;
}

inline Move read_move(const Json& json) {
    const std::string& kind = json["kind"].text;
    if (kind == "play") return Move(json["rank"].integer(), json["hand"].integer(), json["face_up"].integer());
    return kind == "flip" ? Move::FLIP : kind == "pickup" ? Move::PICKUP : Move::DONE;
}

inline void follow(Knowledge& knowledge, const Json& event, const Json& hello) {
    if (event["type"].text == "deal") {
        std::vector<std::vector<int>> face_up;
        for (const Json& cards : event["face_up"].items) face_up.push_back(read_cards(cards));
        knowledge = Knowledge(read_rules(hello["rules"]), hello["seat"].integer(),
                              event["first"].integer(), read_cards(event["hand"]), face_up);
    } else if (event["type"].text == "move") {
        Move move = read_move(event["move"]);
        int flipped = move.kind == Move::FLIP ? event["flipped"].integer() : 0;
        knowledge.moved(event["seat"].integer(), move, flipped);
    }
}

// Play one match on stdin and stdout. A Bot is made from `hello`, and has `choose(knowledge)`.
template <class Bot> void serve() {
    std::ios::sync_with_stdio(false);
    std::string line;
    if (!std::getline(std::cin, line)) return;
    Json hello = Json::parse(line);
    Bot bot(hello);
    Knowledge knowledge;
    std::cout << R"({"id":0,"type":"ready"})" << std::endl;
    while (std::getline(std::cin, line)) {
        Json request = Json::parse(line);
        std::string reply = R"("type":"bye")";
        if (request["type"].text == "turn") {
            for (const Json& event : request["events"].items) follow(knowledge, event, hello);
            Move move = bot.choose(knowledge);
            reply = R"("type":"error","message":"choose gave a move that is not legal")";
            for (const Json& legal : request["legal"].items)
                if (read_move(legal) == move) reply = R"("type":"move","move":)" + legal.source;
        }
        std::cout << R"({"id":)" << request["id"].source << "," << reply << "}" << std::endl;
    }
}

}  // namespace swoop
