// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with std::cerr.
#include <iostream>

#include "json.hpp"

int times(const Json& cards, int rank) {
    int found = 0;
    for (const Json& card : cards.items) found += card.integer() == rank;
    return found;
}

int score(const Json& move, const Json& turn, const Json& rules) {
    const Json& pile = turn["pile"];
    if (move["kind"].text == "flip")  // a blind card is safe on a high pile or none
        return pile.items.empty() || pile.items.back().integer() >= 12 ? 60 : -2;
    if (move["kind"].text != "play") return -3;
    int rank = move["rank"].integer(), face_up = move["face_up"].integer();
    if (times(rules["swoop_ranks"], rank)) return -1;  // keep it for when nothing else will go
    int count = move["hand"].integer() + face_up;
    // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
    bool swoops = times(pile, rank) + count >= rules["swoop_set"].integer();
    return 20 * swoops + 3 * rank + count + 2 * face_up;
}

int main() {
    std::ios::sync_with_stdio(false);
    Json rules;
    for (std::string line; std::getline(std::cin, line);) {
        Json request = Json::parse(line);
        std::string reply = R"("type":"bye")";
        if (request["type"].text == "hello") {
            rules = request["rules"];
            reply = R"("type":"ready")";
        } else if (request["type"].text == "turn") {
            const Json* best = &request["legal"].items.front();
            for (const Json& move : request["legal"].items)
                if (score(move, request, rules) > score(*best, request, rules)) best = &move;
            reply = R"("type":"move","move":)" + best->source;
        }
        std::cout << R"({"id":)" << request["id"].source << "," << reply << "}" << std::endl;
    }
}
