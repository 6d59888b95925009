class Solution:
    def slidingPuzzle(self, board: List[List[int]]) -> int:
        heap = [(0, tuple(chain(*board)))]
        visits = collections.Counter()
        while heap:
            depth, state = heappop(heap)
            if state == (1, 2, 3, 4, 5, 0):
                return depth
            visits[state] += 1
            if visits[state] == 1:
                blank = state.index(0)
                for cell in ((1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4))[blank]:
                    child = list(state)
                    child[blank], child[cell] = child[cell], child[blank]
                    heappush(heap, (depth + 1, tuple(child)))
        return -1


print(Solution().slidingPuzzle([[4, 1, 2], [5, 0, 3]]))
