// Random playouts from guesses at a fresh deal. It prints its moves a second.
#include <chrono>
#include <iostream>

#include "swoop.hpp"

using namespace swoop;

int main() {
    Knowledge start(Rules(), 0, 0, {1, 2, 3, 4, 5, 6, 7, 9, 10, 12, 13},
                    {{2, 5, 8, 11}, {3, 6, 9, 12}, {4, 7, 10, 13}, {1, 8, 11, 14}});
    Random random{1};
    Move legal[1200];
    long moves = 0;
    auto began = std::chrono::steady_clock::now();
    for (int count = 0; count < 50000; count++) {
        start.guess(random).play_out([&](const Deal& deal) {
            int found = 0;
            deal.each_legal([&](Move move) { legal[found++] = move; });
            moves++;
            return legal[random.below(found)];
        });
    }
    std::cout << moves / std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}
