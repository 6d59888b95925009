import os
import sys

from board import list_neighbors

if "ONLINE_JUDGE" not in os.environ:
    sys.stdin = open("input.txt")

front, back = {input().strip()}, {"123804765"}
seen, other_seen = set(front), set(back)
depth = 0
while not front & back:
    front = {child for board in front for child in list_neighbors(board)} - seen
    seen |= front
    front, back, seen, other_seen = back, front, other_seen, seen
    depth = depth + 1
print(depth)
