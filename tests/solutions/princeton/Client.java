import java.io.File;
import java.util.*;

public class Client {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File(args[0]));
        int side = in.nextInt();
        List<Integer> tiles = new ArrayList<>();
        while (in.hasNextInt()) tiles.add(in.nextInt());
        Deque<Board> queue = new ArrayDeque<>(List.of(new Board(side, tiles, null, 0)));
        Set<List<Integer>> seen = new HashSet<>();
        while (!queue.isEmpty() && !queue.peek().isGoal()) {
            for (Board next : queue.poll().neighbors()) if (seen.add(next.tiles)) queue.add(next);
        }
        Board goal = queue.peek();
        if (goal == null) System.out.println("No solution possible");
        else System.out.println("Minimum number of moves = " + goal.depth + "\n" + goal);
    }
}
