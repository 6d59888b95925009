import argparse

NEIGHBORS = [(1, 3), (0, 2, 4), (1, 5), (0, 4), (1, 3, 5), (2, 4)]

parser = argparse.ArgumentParser()
parser.add_argument("puzzle", type=argparse.FileType())
for line in parser.parse_args().puzzle:
    layer, closed, depth = {"".join(line.split())}, set(), 0
    while layer and "123450" not in layer:
        closed |= layer
        successors = set()
        for board in layer:
            for cell in NEIGHBORS[board.index("0")]:
                tile = board[cell]
                successors.add(board.translate(str.maketrans("0" + tile, tile + "0")))
        layer = successors - closed
        depth = depth + 1
    print(depth if layer else -1, f"({len(closed)} nodes)")
