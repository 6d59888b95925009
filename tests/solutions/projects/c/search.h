int count_moves(int start, int goal);
