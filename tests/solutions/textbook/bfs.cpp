#include <bits/stdc++.h>
using namespace std;

string readBoard() {
    string board;
    for (int i = 0, tile; i < 9 && cin >> tile; i++) board += char('0' + tile);
    return board;
}

int main() {
    string start = readBoard(), goal = readBoard();
    unordered_map<string, int> depths{{start, 0}};
    queue<string> frontier({start});
    for (; !frontier.empty(); frontier.pop()) {
        string board = frontier.front();
        int depth = depths[board], blank = board.find('0');
        if (board == goal) return cout << depth << endl, 0;
        int left = blank % 3 ? blank - 1 : -1, right = blank % 3 < 2 ? blank + 1 : -1;
        for (int cell : {blank - 3, blank + 3, left, right}) {
            if (cell < 0 || cell > 8) continue;
            swap(board[blank], board[cell]);
            if (depths.emplace(board, depth + 1).second) frontier.push(board);
            swap(board[blank], board[cell]);
        }
    }
    cout << "Impossible" << endl;
}
