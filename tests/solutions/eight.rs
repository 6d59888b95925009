//! An A* solution of the 8-puzzle with the goal `last`. It prints distances, or paths with the
//! argument `paths`. Every other argument enables an injected bug or an input variant.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::io::Read;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, process, thread};

type Board = [u8; 9];

const GOAL: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];

fn has_flag(flag: &str) -> bool {
    static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| env::args().collect());
    ARGUMENTS.iter().any(|argument| argument == flag)
}

fn compute_heuristic(board: &Board) -> usize {
    let goal_positions = board.map(|tile| (tile as usize + 8) % 9);
    let counts_blank = has_flag("heuristic-includes-blank");
    let list_cells = || (0..9).filter(|&cell| board[cell] != 0 || counts_blank);
    let is_linear = has_flag("linear-index-distance");
    let mut estimate = 0;
    for cell in list_cells() {
        let goal_position = goal_positions[cell];
        estimate += if is_linear {
            cell.abs_diff(goal_position)
        } else {
            (cell / 3).abs_diff(goal_position / 3) + (cell % 3).abs_diff(goal_position % 3)
        };
    }
    if has_flag("pairwise-linear-conflict") {
        for first in list_cells() {
            for second in list_cells().filter(|&second| second > first) {
                let cells = [second, goal_positions[first], goal_positions[second]];
                let is_same_row = cells.iter().all(|cell| cell / 3 == first / 3);
                let is_same_column = cells.iter().all(|cell| cell % 3 == first % 3);
                let is_inverted = goal_positions[first] > goal_positions[second];
                if is_inverted && (is_same_row || is_same_column) {
                    estimate += 2;
                }
            }
        }
    }
    if has_flag("doubled-heuristic") {
        2 * estimate
    } else {
        estimate
    }
}

fn is_solvable(board: &Board) -> bool {
    let tiles: Vec<_> =
        board.iter().filter(|&&tile| tile != 0 || has_flag("inversions-include-blank")).collect();
    let tiles = &tiles[..tiles.len() - usize::from(has_flag("inversions-omit-last-tile"))];
    let count_inversions_at =
        |index: usize| tiles[index..].iter().filter(|&other| *other < tiles[index]).count();
    (0..tiles.len()).map(count_inversions_at).sum::<usize>() % 2 == 0
}

fn compute_key(board: &Board) -> u64 {
    let key = board.iter().fold(0, |key, &tile| 10 * key + tile as u64);
    if has_flag("ignores-hash-collisions") {
        key % 100_003
    } else {
        key
    }
}

fn find_path(start: Board, visited: &mut HashSet<u64>) -> Option<String> {
    let marks_on_generation = has_flag("never-updates-g");
    let wraps_around_rows = has_flag("wraps-around-rows");
    let is_greedy = has_flag("omits-g");
    let tests_children_only = has_flag("skips-start-goal-test");
    let mut open = BinaryHeap::from([Reverse((0, Reverse(0), String::new(), start))]);
    while let Some(Reverse((_, _, path, board))) = open.pop() {
        if board == GOAL && !(tests_children_only && path.is_empty()) {
            return Some(path);
        }
        if !visited.insert(compute_key(&board)) && !marks_on_generation {
            continue;
        }
        let blank = board.iter().position(|&tile| tile == 0)?;
        let targets = [blank.wrapping_sub(3), blank + 3, blank.wrapping_sub(1), blank + 1];
        for (direction, target) in "udlr".chars().zip(targets) {
            if target < 9
                && (wraps_around_rows || target / 3 == blank / 3 || target % 3 == blank % 3)
            {
                let mut successor = board;
                successor.swap(blank, target);
                let g = path.len() + 1;
                let f = compute_heuristic(&successor) + if is_greedy { 0 } else { g };
                if !marks_on_generation || visited.insert(compute_key(&successor)) {
                    open.push(Reverse((f, Reverse(g), format!("{path}{direction}"), successor)));
                }
            }
        }
    }
    None
}

fn inject_process_faults() {
    if has_flag("leaks-child") {
        process::Command::new(env::current_exe().unwrap()).arg("leaked-child").spawn().unwrap();
        fs::write("started", "").unwrap();
    }
    if has_flag("leaked-child") {
        thread::sleep(Duration::from_secs(2));
        fs::write("survived", "").unwrap();
    }
    if has_flag("sleeps") {
        thread::sleep(Duration::from_millis(300));
    }
    if has_flag("recurses-deeply") {
        recurse(30_000);
    }
    let mut allocations = Vec::new();
    while has_flag("leaks-memory") || has_flag("hangs") {
        allocations.extend(has_flag("leaks-memory").then(|| vec![1u8; 8 << 20]));
        thread::sleep(Duration::from_millis(5));
    }
    while has_flag("unbounded-output") {
        println!("{}", "0".repeat(1 << 16));
    }
    if has_flag("never-reads") {
        process::exit(0);
    }
}

fn recurse(depth: u32) {
    let frame = std::hint::black_box([0u8; 1000]);
    if depth > 0 {
        recurse(depth - 1);
    }
    std::hint::black_box(&frame);
}

fn format_path(path: String, previous_path: &str) -> String {
    let get_opposite =
        |direction| "dudrlr".chars().skip_while(|&other| other != direction).nth(1).unwrap();
    if has_flag("prints-tile-directions") {
        path.chars().map(get_opposite).collect()
    } else if has_flag("reverses-path") {
        path.chars().rev().collect()
    } else if has_flag("unterminated-string") {
        path.clone() + previous_path.get(path.len()..).unwrap_or("")
    } else {
        path
    }
}

fn main() {
    inject_process_faults();
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut cells: Vec<u8> =
        text.split_whitespace().map(|token| token.parse().unwrap_or(0)).collect();
    if has_flag("reads-case-count") {
        cells.remove(0);
    }
    let mut boards: Vec<Board> = cells.chunks(9).map(|board| board.try_into().unwrap()).collect();
    if has_flag("answers-one-case") {
        boards.truncate(1);
    }
    if has_flag("reads-past-eof") {
        boards.extend(boards.last().copied());
    }
    // The file left by one run makes any later run on the same input fail.
    let stale_path = format!("cache-{}-{}", boards.len(), compute_key(&boards[0]));
    if has_flag("uses-stale-file") && boards.len() > 20 && fs::File::create_new(stale_path).is_err()
    {
        boards.reverse();
    }

    let mut visited = HashSet::new();
    let mut previous_path = String::new();
    for board in boards {
        if !has_flag("never-clears-visited") {
            visited.clear();
        }
        let path = is_solvable(&board).then(|| find_path(board, &mut visited)).flatten();
        let path = path.filter(|path| !(has_flag("stops-at-30-moves") && path.len() > 30));
        match path.filter(|path| !(has_flag("treats-0-as-unsolvable") && path.is_empty())) {
            Some(path) if has_flag("crashes") && path.len() > 5 => panic!("the path does not fit"),
            Some(path) if has_flag("prints-nothing-when-solved") && path.is_empty() => {}
            Some(path) if has_flag("suboptimal-path") && board[0] == 0 => println!("rl{path}"),
            Some(path) if has_flag("paths") => {
                previous_path = format_path(path, &previous_path);
                println!("{previous_path}");
            }
            Some(path) => println!("{}", path.len() + usize::from(has_flag("counts-boards"))),
            None if has_flag("returns-when-unsolvable") => return println!("unsolvable"),
            None if has_flag("misspells-unsolvable") => println!("unsolveable"),
            None => println!("{}", if has_flag("paths") { "unsolvable" } else { "Impossible" }),
        }
    }
    process::exit(has_flag("exits-with-1").into());
}
