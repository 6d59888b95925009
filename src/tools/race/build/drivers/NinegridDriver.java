/** Calls a LeetCode solution on one board. Its output is redirected to stderr. */
public class NinegridDriver {
    public static void main(String[] arguments) throws Exception {
        int[][] board = new int[2][3];
        int cellCount = 0;
        for (int character = System.in.read(); character >= 0; character = System.in.read()) {
            if (character >= '0' && character <= '9' && cellCount < 6) {
                board[cellCount / 3][cellCount % 3] = character - '0';
                cellCount++;
            }
        }
        java.io.PrintStream answerStream = System.out;
        System.setOut(System.err);
        answerStream.println(new Solution().slidingPuzzle(board));
    }
}
