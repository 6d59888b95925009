"""Calls the LeetCode solution in sys.argv[1] on one board. Its output goes to stderr."""
import contextlib
import os
import sys

MODULES = "bisect collections copy functools heapq itertools math operator random re string typing"

# Rewind standard input, since a standalone program reads it too.
text = os.read(0, 1000).decode()
os.lseek(0, 0, os.SEEK_SET)
cells = [int(character) for character in text if character.isdigit()]
path = sys.argv[1]
sys.path[0] = os.path.dirname(path)
sys.setrecursionlimit(550_000)

# LeetCode imports these modules and their names, and then restores the built-in names.
scope = {"__name__": "solution", "sys": sys}
for module in MODULES.split():
    exec(f"from {module} import *", scope)
for module in MODULES.split():
    exec(f"import {module}", scope)
exec("from builtins import *", scope)

with contextlib.redirect_stdout(sys.stderr), open(path, "rb") as source:
    with contextlib.suppress(SystemExit):
        exec(compile(source.read(), path, "exec"), scope)
    answer = scope["Solution"]().slidingPuzzle([cells[:3], cells[3:]])
print(answer)
