package puzzle;

import java.util.*;

final class Search {
    static int countMoves(String start, String goal) {
        Set<String> front = Set.of(start), back = Set.of(goal);
        int depth = 0;
        while (Collections.disjoint(front, back)) {
            Set<String> next = new HashSet<>();
            for (String board : front) {
                int blank = board.indexOf('0');
                for (int cell = 0; cell < 9; cell++) {
                    int rowDistance = Math.abs(cell / 3 - blank / 3);
                    if (rowDistance + Math.abs(cell % 3 - blank % 3) != 1) continue;
                    char[] tiles = board.toCharArray();
                    tiles[blank] = tiles[cell];
                    tiles[cell] = '0';
                    next.add(new String(tiles));
                }
            }
            front = back;
            back = next;
            depth = depth + 1;
        }
        return depth;
    }
}
