static int min_depths[46656];

static void visit(int* cells, int blank, int depth) {
    int key = 0;
    for (int i = 0; i < 6; i++) key = key * 6 + cells[i];
    if (depth >= min_depths[key]) return;
    min_depths[key] = depth;
    for (int i = 0; i < 6; i++) {
        if (abs(i / 3 - blank / 3) + abs(i % 3 - blank % 3) != 1) continue;
        cells[blank] = cells[i], cells[i] = 0;
        visit(cells, i, depth + 1);
        cells[i] = cells[blank], cells[blank] = 0;
    }
}

int slidingPuzzle(int** board, int boardSize, int* boardColSize) {
    int cells[6], blank = 0, goal = 11190;
    for (int i = 0; i < 46656; i++) min_depths[i] = 99;
    for (int i = 0; i < 6; i++) if (!(cells[i] = board[i / 3][i % 3])) blank = i;
    visit(cells, blank, 0);
    return min_depths[goal] == 99 ? -1 : min_depths[goal];
}
