#include <stdio.h>
#include <stdlib.h>

int cells[6];
long node_count;

int search(int depth, int bound, int blank, int previous) {
    int solved_count = 0;
    node_count++;
    for (int i = 0; i < 5; i++) solved_count += cells[i] == i + 1;
    if (solved_count == 5 || depth >= bound) return solved_count == 5;
    for (int i = 0; i < 6; i++) {
        if (i == previous || abs(i / 3 - blank / 3) + abs(i % 3 - blank % 3) != 1) continue;
        cells[blank] = cells[i], cells[i] = 0;
        int is_solved = search(depth + 1, bound, i, blank);
        cells[i] = cells[blank], cells[blank] = 0;
        if (is_solved) return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    int blank = 0, bound = 0;
    FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!file) return 0;
    for (int i = 0; i < 6; i++) if (fscanf(file, "%d", &cells[i]) == 1 && !cells[i]) blank = i;
    while (bound < 22 && !search(0, bound, blank, -1)) bound++;
    printf("%d (%ld nodes)\n", bound < 22 ? bound : -1, node_count);
}
