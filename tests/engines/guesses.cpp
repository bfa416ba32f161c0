// For each turn among the requests on stdin: a guess, as each seat's hand and mystery cards.
#include "protocol.hpp"

using namespace swoop;

int main() {
    Json hello;
    Knowledge knowledge;
    Random random{1};
    for (std::string line; std::getline(std::cin, line);) {
        Json request = Json::parse(line);
        if (request["type"].text == "hello") hello = request;
        if (request["type"].text != "turn") continue;
        for (const Json& event : request["events"].items) follow(knowledge, event, hello);
        Deal deal = knowledge.guess(random);
        std::cout << "[" << deal.to_move << "," << deal.quiet << "," << deal.legal().size();
        for (int number = 0; number < deal.players; number++) {
            const Seat& seat = deal.seats[number];
            std::cout << ",[" << seat.left << "," << knowledge.possible[number];
            for (int rank = 1; rank < 15; rank++) std::cout << "," << int(seat.hand[rank]);
            for (int card : seat.under) std::cout << "," << card;
            std::cout << "]";
        }
        std::cout << "]\n";
    }
}
