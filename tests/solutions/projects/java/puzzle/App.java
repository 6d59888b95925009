package puzzle;

import java.io.*;

public class App {
    public static void main(String[] args) throws IOException {
        boolean isOnline = System.getProperty("ONLINE_JUDGE") != null;
        Reader source = isOnline ? new InputStreamReader(System.in) : new FileReader("input.txt");
        String start = new BufferedReader(source).readLine().trim();
        System.out.println(Search.countMoves(start, "123804765"));
    }
}
