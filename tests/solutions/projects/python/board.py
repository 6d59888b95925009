def list_neighbors(board):
    blank = board.index("0")
    for cell in range(9):
        if abs(cell // 3 - blank // 3) + abs(cell % 3 - blank % 3) == 1:
            yield board.translate(str.maketrans("0" + board[cell], board[cell] + "0"))


if __name__ == "__main__":
    print(*list_neighbors("123804765"))
