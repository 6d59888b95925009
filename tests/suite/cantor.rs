//! The `rank` and `unrank` commands.

use fastrand::Rng;

use crate::boards::{format_board, format_boards};
use crate::command::{assert_same_text, capture_stdout, run_ninegrid};
use crate::oracle::list_permutations;

const MODULUS: usize = 1_000_000_007;

#[test]
fn ranks_follow_lexicographic_order() {
    let mut permutations = list_permutations(7);
    for item in permutations.iter_mut().flatten() {
        *item += 1;
    }
    let permutations = format_boards(&permutations);
    let ranks: String = (1..=5040).map(|rank| format!("{rank}\n")).collect();
    let queries: String = (1..=5040).map(|rank| format!("7 {rank}\n")).collect();
    assert_same_text(&capture_stdout("rank", &permutations), &ranks, "rank");
    assert_same_text(&capture_stdout("unrank", queries), &permutations, "unrank");
    assert_eq!(capture_stdout("rank 70 -5 0", ""), "5\n");
}

#[test]
fn ranks_are_exact_up_to_34_items() {
    let format_descending = |item_count| format_board(&Vec::from_iter((1..=item_count).rev()));
    let descending = format_descending(34);
    let last_rank = format!("{}\n", (1..=34).product::<u128>());
    assert_eq!(capture_stdout("rank", &descending), last_rank);
    assert_eq!(
        capture_stdout(&format!("unrank 34 {last_rank}"), ""),
        descending
    );
    run_ninegrid("rank", format_descending(35)).assert_exit(1, "--mod");
    run_ninegrid("unrank 35 1", "").assert_exit(1, "1 to 34");
}

#[test]
fn modular_rank_matches_naive_cantor_expansion() {
    let mut items: Vec<i64> = (-1500..1500).map(|item| 7 * item).collect();
    Rng::with_seed(5).shuffle(&mut items);
    let mut rank = 0;
    for (index, item) in items.iter().enumerate() {
        let inversion_count = items[index..].iter().filter(|&other| other < item).count();
        rank = (rank * (items.len() - index) + inversion_count) % MODULUS;
    }
    let options = format!("rank --mod {MODULUS}");
    let input: String = items.iter().map(|item| format!("{item} ")).collect();
    assert_eq!(
        capture_stdout(&options, input),
        format!("{}\n", (rank + 1) % MODULUS)
    );

    let descending: String = (1..=1_000_000)
        .rev()
        .map(|item| format!("{item} "))
        .collect();
    let factorial = (1..=1_000_000).fold(1, |product, item| product * item % MODULUS);
    assert_eq!(
        capture_stdout(&options, descending),
        format!("{factorial}\n")
    );
}

#[test]
fn rejects_duplicate_items_and_out_of_range_ranks() {
    let ranks = run_ninegrid("rank", "2 1\n1 2 1\n").assert_exit(1, "<stdin>:2:5");
    assert_eq!(ranks, "2\n");
    for query in ["unrank 3 0", "unrank 3 7", "unrank 3 -1"] {
        run_ninegrid(query, "").assert_exit(1, "range");
    }
}
