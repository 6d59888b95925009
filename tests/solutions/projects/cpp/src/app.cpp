#include <cstdio>
#include <iostream>

#include "ida.hpp"

int main() {
#ifndef ONLINE_JUDGE
    if (!std::freopen("in.txt", "r", stdin)) return 1;
#endif
    std::string start;
    std::cin >> start;
    std::cout << IdaStar("123804765").solve(start) << '\n';
}
