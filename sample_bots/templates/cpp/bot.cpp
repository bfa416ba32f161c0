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

double param(const Json& hello, const std::string& name) {
    for (const std::string& key : hello["params"].keys)
        if (key == name) return hello["params"][name].number();
    throw std::out_of_range("bot.yaml has no parameter " + name);
}

double score(const Json& move, const Json& turn, const Json& hello) {
    const Json &pile = turn["pile"], &rules = hello["rules"];
    if (move["kind"].text == "flip")  // a blind card is safe on a high pile or none
        return pile.items.empty() || pile.items.back().integer() >= 12 ? 60 : -2;
    if (move["kind"].text != "play") return -3;
    int rank = move["rank"].integer(), face_up = move["face_up"].integer();
    if (times(rules["swoop_ranks"], rank)) return param(hello, "swoop_card");
    int count = move["hand"].integer() + face_up;
    // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
    bool swoops = times(pile, rank) + count >= rules["swoop_set"].integer();
    double bonus = param(hello, "swoop") * swoops + param(hello, "face_up") * face_up;
    return 3 * rank + count + bonus;
}

const Json& choose(const Json& turn, const Json& hello) {
    const Json* best = &turn["legal"].items.front();
    for (const Json& move : turn["legal"].items)
        if (score(move, turn, hello) > score(*best, turn, hello)) best = &move;
    return *best;
}

int main() {
    std::ios::sync_with_stdio(false);
    Json hello;
    for (std::string line; std::getline(std::cin, line);) {
        Json request = Json::parse(line);
        std::string reply = R"("type":"bye")";
        if (request["type"].text == "hello") {
            hello = request;
            reply = R"("type":"ready")";
        } else if (request["type"].text == "turn") {
            reply = R"("type":"move","move":)" + choose(request, hello).source;
        }
        std::cout << R"({"id":)" << request["id"].source << "," << reply << "}" << std::endl;
    }
}
