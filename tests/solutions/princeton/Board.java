import java.util.*;

public class Board {
    final int side;
    final List<Integer> tiles;
    final Board parent;
    final int depth;

    Board(int side, List<Integer> tiles, Board parent, int depth) {
        this.side = side;
        this.tiles = tiles;
        this.parent = parent;
        this.depth = depth;
    }

    boolean isGoal() {
        for (int i = 1; i < tiles.size(); i++) if (tiles.get(i - 1) != i) return false;
        return true;
    }

    List<Board> neighbors() {
        List<Board> boards = new ArrayList<>();
        for (int cell = 0, blank = tiles.indexOf(0); cell < tiles.size(); cell++) {
            int rowDistance = Math.abs(cell / side - blank / side);
            if (rowDistance + Math.abs(cell % side - blank % side) != 1) continue;
            List<Integer> next = new ArrayList<>(tiles);
            Collections.swap(next, cell, blank);
            boards.add(new Board(side, next, this, depth + 1));
        }
        return boards;
    }

    public String toString() {
        String text = (parent == null ? "" : parent + "\n") + side + "\n";
        for (int i = 0; i < tiles.size(); i++) {
            text += " " + tiles.get(i) + (i % side == side - 1 ? "\n" : "");
        }
        return text;
    }

    // The assignment's unit test.
    public static void main(String[] args) {
        System.out.println(new Board(2, List.of(1, 2, 3, 0), null, 0).isGoal());
    }
}
