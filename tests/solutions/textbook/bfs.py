import sys
from collections import deque

NEIGHBORS = [(1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4)]

numbers = tuple(map(int, sys.stdin.read().split()))
start, goal = numbers[:6], numbers[6:]
queue, seen = deque([(start, 0)]), {start}
while queue:
    state, depth = queue.popleft()
    if state == goal:
        print(depth)
        break
    blank = state.index(0)
    for cell in NEIGHBORS[blank]:
        child = list(state)
        child[blank], child[cell] = child[cell], 0
        if tuple(child) not in seen:
            seen.add(tuple(child))
            queue.append((tuple(child), depth + 1))
else:
    print("Impossible")
