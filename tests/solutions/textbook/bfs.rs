use std::collections::{HashMap, VecDeque};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let cells: Vec<u8> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    assert_eq!(cells.len(), 12, "expected a start and a goal");
    let mut depths = HashMap::from([(cells[..6].to_vec(), 0)]);
    let mut queue = VecDeque::from([cells[..6].to_vec()]);
    while let Some(board) = queue.pop_front() {
        let depth = depths[&board];
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        for cell in 0..6usize {
            if (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) != 1 {
                continue;
            }
            let mut next = board.clone();
            next.swap(blank, cell);
            depths.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                depth + 1
            });
        }
    }
    match depths.get(&cells[6..]) {
        Some(depth) => println!("{depth}"),
        None => println!("Impossible"),
    }
}
