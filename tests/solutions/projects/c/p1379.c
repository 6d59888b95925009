#include <stdio.h>
#include "search.h"

int main() {
    int start;
#ifndef ONLINE_JUDGE
    if (!freopen("p1379.in", "r", stdin)) return 1;
#endif
    if (scanf("%d", &start) == 1) printf("%d\n", count_moves(start, 123804765));
}
