#include <fstream>
#include <iostream>
#include <map>
#include <string>

std::map<std::string, int> table;

void fill_table(std::string board, int depth) {
    auto known = table.find(board);
    if (known != table.end() && known->second <= depth) return;
    table[board] = depth;
    for (auto edge : {"01", "12", "34", "45", "03", "14", "25"}) {
        std::string next = board;
        char &a = next[edge[0] - '0'], &b = next[edge[1] - '0'];
        std::swap(a, b);
        if ((a == '0' || b == '0') && depth < 44) fill_table(next, depth + 1);
    }
}

int main(int, char** argv) {
    fill_table("123450", 0);
    std::ifstream file(argv[1]);
    for (std::string board(6, ' '); file >> board[0];) {
        for (int i = 1; i < 6; i++) file >> board[i];
        int distance = table.count(board) ? table[board] : -1;
        std::cout << distance << " (" << table.size() << " nodes)\n";
    }
}
