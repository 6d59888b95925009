fn main() {
    let mut boards = vec![(*b"123450", 0)];
    let mut head = 0;
    while let Some(&(board, depth)) = boards.get(head) {
        head += 1;
        for (a, b) in [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)] {
            let mut next = board;
            next.swap(a, b);
            if [next[a], next[b]].contains(&b'0') && boards.iter().all(|entry| entry.0 != next) {
                boards.push((next, depth + 1));
            }
        }
    }
    let path = std::env::args().nth(1).expect("usage: search FILE");
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let entry = boards.iter().find(|entry| entry.0 == line.replace(' ', "").as_bytes());
        println!("{} ({} nodes)", entry.map_or(-1, |entry| entry.1), boards.len());
    }
}
