import java.util.*;

// This class holds a search node.
class Node {
    final String board;
    final int depth;

    Node(String board, int depth) { this.board = board; this.depth = depth; }
}

class SlidingPuzzle {
    static final int[][] NEIGHBORS = {{1, 3}, {0, 2, 4}, {1, 5}, {0, 4}, {1, 3, 5}, {2, 4}};

    static String readBoard(Scanner in) {
        String board = "";
        for (int i = 0; i < 6; i++) board += in.nextInt();
        return board;
    }

    public static void main(String... args) {
        Scanner in = new Scanner(System.in);
        String start = readBoard(in), goal = readBoard(in);
        Queue<Node> queue = new LinkedList<>(List.of(new Node(start, 0)));
        Set<String> seen = new HashSet<>(Set.of(start));
        for (Node node; (node = queue.poll()) != null; ) {
            if (node.board.equals(goal)) {
                System.out.println(node.depth);
                return;
            }
            for (int cell : NEIGHBORS[node.board.indexOf('0')]) {
                char tile = node.board.charAt(cell);
                String next = node.board.replace('0', '*').replace(tile, '0').replace('*', tile);
                if (seen.add(next)) queue.add(new Node(next, node.depth + 1));
            }
        }
        System.out.println("Impossible");
    }
}
