#include <stdio.h>

/* A board is packed into an int, 3 bits per cell. */
static int seen[1 << 18], queue[720];

static int read_board(void)
{
	int i, tile, board = 0;
	for (i = 0; i < 6 && scanf("%d", &tile) == 1; i++)
		board |= tile << 3 * i;
	return board;
}

int main(void)
{
	int start = read_board(), goal = read_board(), head = 0, tail = 1;
	queue[0] = start;
	seen[start] = 1;
	while (head < tail) {
		int board = queue[head++], depth = seen[board], blank = 0, i;
		while (board >> 3 * blank & 7)
			blank++;
		for (i = 0; i < 6; i++) {
			int offset = i > blank ? i - blank : blank - i, tile = board >> 3 * i & 7;
			int next = board ^ tile << 3 * i ^ tile << 3 * blank;
			if ((offset == 3 || (offset == 1 && i / 3 == blank / 3)) && !seen[next]) {
				seen[next] = depth + 1;
				queue[tail++] = next;
			}
		}
	}
	if (seen[goal])
		printf("%d\n", seen[goal] - 1);
	else
		puts("Impossible");
	return 0;
}
