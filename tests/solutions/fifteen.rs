//! An IDA* solution of UVa 10181 whose heuristic is 1.5 times the Manhattan distance. The heuristic
//! is inadmissible, so some paths exceed the limit of 50 moves.

use std::io::Read;

fn compute_distance(cell: usize, tile: usize) -> usize {
    (cell / 4).abs_diff((tile - 1) / 4) + (cell % 4).abs_diff((tile - 1) % 4)
}

fn search_to_bound(
    board: &mut [usize],
    blank: usize,
    h: usize,
    bound: usize,
    path: &mut String,
) -> bool {
    if h == 0 || path.len() + h * 3 / 2 > bound {
        return h == 0;
    }
    let moves = [
        ('U', 'D', blank.wrapping_sub(4)),
        ('D', 'U', blank + 4),
        ('L', 'R', blank.wrapping_sub(1)),
        ('R', 'L', blank + 1),
    ];
    for (direction, opposite, target) in moves {
        if target < 16
            && (target / 4 == blank / 4 || target % 4 == blank % 4)
            && !path.ends_with(opposite)
        {
            let h = h + compute_distance(blank, board[target])
                - compute_distance(target, board[target]);
            board.swap(blank, target);
            path.push(direction);
            if search_to_bound(board, target, h, bound, path) {
                return true;
            }
            path.pop();
            board.swap(blank, target);
        }
    }
    false
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut cells: Vec<usize> =
        text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    for board in cells[1..].chunks_mut(16) {
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let count_inversions_at = |index: usize| {
            board[index..].iter().filter(|&&tile| tile != 0 && tile < board[index]).count()
        };
        if ((0..16).map(count_inversions_at).sum::<usize>() + blank / 4) % 2 == 0 {
            println!("This puzzle is not solvable.");
            continue;
        }
        let h = (0..16)
            .filter(|&cell| cell != blank)
            .map(|cell| compute_distance(cell, board[cell]))
            .sum();
        let mut path = String::new();
        (0..).any(|bound| search_to_bound(board, blank, h, bound, &mut path));
        println!("{path}");
    }
}
