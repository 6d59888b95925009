use std::collections::{HashSet, VecDeque};

pub fn count_moves(start: [u8; 9], goal: [u8; 9]) -> Option<u32> {
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, 0)]);
    loop {
        let (board, depth) = queue.pop_front()?;
        if board == goal {
            return Some(depth);
        }
        let blank = board.iter().position(|&tile| tile == b'0')?;
        for cell in 0..9usize {
            let mut next = board;
            next.swap(blank, cell);
            let distance = (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3);
            if distance == 1 && seen.insert(next) {
                queue.push_back((next, depth + 1));
            }
        }
    }
}
