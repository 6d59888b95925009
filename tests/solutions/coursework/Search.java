import java.nio.file.*;
import java.util.*;

public class Search {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> depths = new HashMap<>(Map.of("123450", 0));
        List<String> queue = new ArrayList<>(depths.keySet());
        for (int head = 0; head < queue.size(); head++) {
            String board = queue.get(head);
            int depth = depths.get(board), blank = board.indexOf('0');
            for (char cell : "13 024 15 04 135 24".split(" ")[blank].toCharArray()) {
                StringBuilder next = new StringBuilder(board);
                next.setCharAt(blank, board.charAt(cell - '0'));
                next.setCharAt(cell - '0', '0');
                String child = next.toString();
                if (depths.putIfAbsent(child, depth + 1) == null) queue.add(child);
            }
        }
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            int distance = depths.getOrDefault(line.replace(" ", ""), -1);
            System.out.printf("%d (%d nodes)%n", distance, queue.size());
        }
    }
}
