use std::collections::HashSet;

impl Solution {
    pub fn sliding_puzzle(board: Vec<Vec<i32>>) -> i32 {
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([(board.concat(), 0)]);
        while let Some((state, depth)) = queue.pop_front() {
            if state == [1, 2, 3, 4, 5, 0] {
                println!("visited {}", seen.len());
                return depth;
            }
            let blank = state.iter().position(|&tile| tile == 0).unwrap();
            for (a, b) in [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)] {
                let mut next = state.clone();
                next.swap(a, b);
                if (a == blank || b == blank) && seen.insert(next.clone()) {
                    queue.push_back((next, depth + 1));
                }
            }
        }
        -1
    }
}
