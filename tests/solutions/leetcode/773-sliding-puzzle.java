class Solution {
    public int slidingPuzzle(int[][] board) {
        int[][] neighbors = {{1, 3}, {0, 2, 4}, {1, 5}, {0, 4}, {1, 3, 5}, {2, 4}};
        List<Integer> start =
            Arrays.stream(board).flatMapToInt(Arrays::stream).boxed().collect(Collectors.toList());
        Deque<Pair<List<Integer>, Integer>> queue = new ArrayDeque<>();
        queue.add(new Pair<>(start, 0));
        Set<List<Integer>> seen = new HashSet<>();
        while (!queue.isEmpty()) {
            List<Integer> state = queue.peek().getKey();
            int depth = queue.poll().getValue();
            if (state.equals(List.of(1, 2, 3, 4, 5, 0))) return depth;
            for (int cell : neighbors[state.indexOf(0)]) {
                List<Integer> next = new ArrayList<>(state);
                Collections.swap(next, state.indexOf(0), cell);
                if (seen.add(next)) queue.add(new Pair<>(next, depth + 1));
            }
        }
        return -1;
    }
}
