/*
   The class Helper is first, and
   public class Decoy is only a comment.
*/
import java.util.*;

class Helper {
    public static class Boards {
        static String swap(String board, int first, int second) {
            char[] tiles = board.toCharArray();
            tiles[first] = board.charAt(second);
            tiles[second] = board.charAt(first);
            return new String(tiles);
        }
    }
}

public class Baekjoon {
    static byte[] garbage;

    public static void main(String[] args) {
        // Allocates 150 MB, above the judge's 32 MB limit, with a live set of 1 MB.
        for (int i = 0; i < 150; i++) garbage = new byte[1 << 20];
        Scanner in = new Scanner(System.in);
        String start = "";
        while (in.hasNext()) start += in.next();
        Set<String> front = Set.of(start), back = Set.of("123456780");
        Set<String> frontSeen = new HashSet<>(front), backSeen = new HashSet<>(back);
        int inversions = 0, depth = 0;
        String tiles = start.replace("0", "");
        for (int i = 0; i < 64; i++) {
            if (i / 8 < i % 8 && tiles.charAt(i / 8) > tiles.charAt(i % 8)) inversions++;
        }
        while (inversions % 2 == 0 && Collections.disjoint(front, back)) {
            Set<String> next = new HashSet<>();
            for (String board : front) {
                for (int cell = 0, blank = board.indexOf('0'); cell < 9; cell++) {
                    int rowDistance = Math.abs(cell / 3 - blank / 3);
                    if (rowDistance + Math.abs(cell % 3 - blank % 3) != 1) continue;
                    String child = Helper.Boards.swap(board, cell, blank);
                    if (frontSeen.add(child)) next.add(child);
                }
            }
            Set<String> seen = frontSeen;
            frontSeen = backSeen;
            backSeen = seen;
            front = back;
            back = next;
            depth = depth + 1;
        }
        System.out.println(inversions % 2 == 0 ? depth : -1);
    }
}
