#pragma once
#include <string>

class IdaStar {
public:
    explicit IdaStar(std::string goal) : goal_(goal) {}
    int solve(std::string start);

private:
    bool search(std::string& board, int depth, int bound, int previous);
    std::string goal_;
};
