#include <bits/stdc++.h>

int main() {
    std::string start;
    std::cin >> start;
    std::unordered_set<std::string> front{start}, back{"123804765"};
    int depth = 0;
    while (std::ranges::none_of(front, [&](auto& board) { return back.contains(board); })) {
        decltype(front) next;
        for (auto board : front) {
            int blank = board.find('0');
            for (int cell : std::views::iota(0, 9)) {
                if (std::abs(cell / 3 - blank / 3) + std::abs(cell % 3 - blank % 3) != 1) continue;
                std::swap(board[cell], board[blank]);
                next.insert(board);
                std::swap(board[cell], board[blank]);
            }
        }
        front = std::exchange(back, next);
        depth = depth + 1;
    }
    std::cout << depth << '\n';
}
