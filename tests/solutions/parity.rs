//! A solution of POJ 2893. Its optional argument names an injected bug.

use std::io::Read;

/// Counts inversions in O(n log n) with a Fenwick tree.
fn count_inversions(tiles: &[usize]) -> usize {
    let mut tree = vec![0; tiles.len() + 1];
    let mut inversion_count = 0;
    for &tile in tiles.iter().rev() {
        let mut node = tile - 1;
        while node > 0 {
            inversion_count += tree[node];
            node &= node - 1;
        }
        node = tile;
        while node < tree.len() {
            tree[node] += 1;
            node += node & node.wrapping_neg();
        }
    }
    inversion_count
}

fn count_inversions_naively(tiles: &[usize]) -> usize {
    let count_inversions_at =
        |index: usize| tiles[index..].iter().filter(|&&other| other < tiles[index]).count();
    (0..tiles.len()).map(count_inversions_at).sum()
}

fn main() {
    let injected_bug = std::env::args().nth(1).unwrap_or_default();
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut numbers = text.split_whitespace().map(|token| token.parse::<usize>().unwrap());
    while let (Some(row_count @ 1..), Some(column_count)) = (numbers.next(), numbers.next()) {
        let mut tiles: Vec<_> = numbers.by_ref().take(row_count * column_count).collect();
        assert!(injected_bug != "undersized-array" || tiles.len() <= 100_000);
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        tiles.remove(blank);
        let inversion_count = if injected_bug == "is-quadratic" {
            count_inversions_naively(&tiles)
        } else {
            count_inversions(&tiles)
        };
        let width = if injected_bug == "swaps-rows-and-columns" { row_count } else { column_count };
        let blank_row_distance = match &*injected_bug {
            "ignores-blank-row" => 0,
            "counts-rows-from-top" => blank / column_count + 1,
            _ => row_count - 1 - blank / column_count,
        };
        let is_solvable = (inversion_count + (width + 1) * blank_row_distance) % 2 == 0;
        println!("{}", if is_solvable { "YES" } else { "NO" });
    }
}
