// Calls a LeetCode solution in C or C++ on one board. Its output is redirected to stderr.
#undef main

// Declared here because <unistd.h> has names, such as `link`, that a solution may use.
#ifdef __cplusplus
extern "C" {
#endif
#ifndef _UNISTD_H
int dup(int);
int dup2(int, int);
#endif
#ifdef __cplusplus
}
#endif

int main(void) {
    int cells[6] = {0};
    int cell_count = 0;
    for (int character = getchar(); character != EOF && cell_count < 6; character = getchar()) {
        if (character >= '0' && character <= '9') cells[cell_count++] = character - '0';
    }
    FILE *answer_file = fdopen(dup(1), "w");
    dup2(2, 1);
#ifdef __cplusplus
    std::vector<std::vector<int> > board;
    board.push_back(std::vector<int>(cells, cells + 3));
    board.push_back(std::vector<int>(cells + 3, cells + 6));
    int answer = (new Solution())->slidingPuzzle(board);
#else
    int *board[2] = {cells, cells + 3};
    int column_counts[2] = {3, 3};
    int answer = slidingPuzzle(board, 2, column_counts);
#endif
    fprintf(answer_file, "%d\n", answer);
    return fclose(answer_file);
}
