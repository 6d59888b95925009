// The driver that LeetCode adds to a solution.

struct Solution;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_line(&mut text).unwrap();
    let tiles: Vec<i32> =
        text.chars().filter_map(|symbol| symbol.to_digit(10)).map(|tile| tile as i32).collect();
    println!("{}", Solution::sliding_puzzle(tiles.chunks(3).map(|row| row.to_vec()).collect()));
}
