#include "search.h"

#define SLOT_COUNT 1000003
static int keys[SLOT_COUNT], queue[181440], depths[181440];
static const int powers[9] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

static int insert_key(int key) {
    int slot = key % SLOT_COUNT;
    while (keys[slot] && keys[slot] != key) slot = (slot + 1) % SLOT_COUNT;
    if (keys[slot]) return 0;
    keys[slot] = key;
    return 1;
}

int count_moves(int start, int goal) {
    int tail = 1;
    queue[0] = start;
    insert_key(start);
    for (int head = 0; head < tail; head++) {
        int board = queue[head], depth = depths[head], blank = 0;
        if (board == goal) return depth;
        while (board / powers[blank] % 10) blank++;
        int left = blank % 3 ? blank - 1 : 9, right = blank % 3 < 2 ? blank + 1 : 9;
        int cells[4] = {blank - 3, blank + 3, left, right};
        for (int i = 0; i < 4; i++) {
            if (cells[i] < 0 || cells[i] > 8) continue;
            int next = board + board / powers[cells[i]] % 10 * (powers[blank] - powers[cells[i]]);
            if (insert_key(next)) queue[tail] = next, depths[tail++] = depth + 1;
        }
    }
    return -1;
}
