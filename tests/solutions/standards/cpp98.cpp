#include <cstdlib>
#include <iostream>
#include <string>
using namespace std;

// From C++17 on, this name clashes with std::size.
int size = 3;
string board, goal = "123804765";

int get_distance(int from, int to) { return abs(from / size - to / size) + abs(from % size - to % size); }

bool dfs(int depth, int bound, int previous) {
    int h = 0, blank = board.find('0');
    for (int i = 0; i < 9; i++) if (i != blank) h += get_distance(i, goal.find(board[i]));
    if (depth + h > bound || h == 0) return depth + h <= bound;
    for (int i = 0; i < 9; i++) {
        if (get_distance(i, blank) != 1 || i == previous) continue;
        swap(board[i], board[blank]);
        if (dfs(depth + 1, bound, blank)) return true;
        swap(board[i], board[blank]);
    }
    return false;
}

int main() {
    int bound = 0;
    cin >> board;
    while (!dfs(0, bound, -1)) bound++;
    cout << bound << endl;
}
