#include "ida.hpp"

#include <cstdlib>

static int get_distance(int from, int to) { return std::abs(from / 3 - to / 3) + std::abs(from % 3 - to % 3); }

int IdaStar::solve(std::string start) {
    int bound = 0;
    while (!search(start, 0, bound, -1)) ++bound;
    return bound;
}

bool IdaStar::search(std::string& board, int depth, int bound, int previous) {
    int estimate = 0, blank = board.find('0');
    for (int i = 0; i < 9; ++i) estimate += i == blank ? 0 : get_distance(i, goal_.find(board[i]));
    if (depth + estimate > bound) return false;
    if (estimate == 0) return true;
    for (int cell = 0; cell < 9; ++cell) {
        if (cell == previous || get_distance(cell, blank) != 1) continue;
        std::swap(board[cell], board[blank]);
        bool is_solved = search(board, depth + 1, bound, blank);
        std::swap(board[cell], board[blank]);
        if (is_solved) return true;
    }
    return false;
}
