//! Fits the weights of the pair search, on generated boards. To add one round to `weights.txt`:
//!
//! ```sh
//! cargo test --release --lib refit_weights -- --ignored --nocapture
//! ```
//!
//! A round solves the boards, and samples pairs of nodes from one layer: the node on the solution
//! path, and a random other. Logistic regression then ranks the first below the second.

use fastrand::Rng;

use crate::board::goal::Goal;
use crate::board::moves::Move;
use crate::board::path::Replay;
use crate::board::puzzle::Puzzle;
use crate::board::shape::Shape;
use crate::search::quick::beam::Scorer;
use crate::search::quick::features::*;
use crate::search::quick::fitted_scorer::FittedScorer;
use crate::search::quick::pair::{BoardPair, WALL};
use crate::search::quick::pair_search::{PairSearch, WEIGHTS, Weights};
use crate::system::threads::Threads;

const SIDE_LENGTHS: [usize; 4] = [7, 6, 7, 8];
const BOARD_COUNT: usize = 200;
const BEAM_WIDTH: usize = 2000;
const SAMPLES_PER_LAYER: usize = 2;
const GRADIENT_STEP_COUNT: usize = 400_000;
const LEARNING_RATE: f32 = 0.1;
const L2_PENALTY: f32 = 3e-4;
/// The share of the new weights in a round's result. Samples depend on the old weights.
const UPDATE_RATE: f32 = 0.35;
/// The root mean square of the score differences, which sets the weights' scale.
const SCORE_SPREAD: f32 = 1500.0;

/// A phase, and the features of a random node minus those of the node on the solution path.
type Sample = (usize, Vec<f32>);

/// Counts each feature of `pair` from scratch.
fn count_features(pair: &BoardPair, scorer: &FittedScorer) -> Vec<f32> {
    let mut counts = vec![0.0; WEIGHTS[0].len()];
    for cell in pair.iter_cells() {
        let tile = scorer.get_tile(pair, 0, cell);
        if let Some(target) = pair.get_target(0, cell) {
            let displacement = pair.decode_displacement(pair.displacements[0][cell] as usize);
            for (count, value) in counts.iter_mut().zip(list_tile_features(displacement)) {
                *count += value;
            }
            for axis in (0..2).filter(|&axis| tile.is_in_goal_line[axis]) {
                counts[CONFLICT_FEATURE] +=
                    scorer.count_conflicts(pair, 0, cell, target, axis) as f32 / 2.0;
            }
        }
        if !tile.is_solved {
            counts[get_pattern_feature(scorer.find_solved_neighbors(pair, cell))] += 1.0;
        }
        for end in 0..2 {
            for (direction, &offset) in pair.offsets.iter().enumerate() {
                let neighbor = cell.wrapping_add(offset);
                let [class, neighbor_class] = [cell, neighbor]
                    .map(|cell| usize::from(scorer.get_tile(pair, end, cell).class));
                let feature = ADJACENCY_FEATURES[direction][class][neighbor_class]
                    .expect("a board has one blank");
                // Two cells of the board are counted from both sides.
                counts[usize::from(feature)] += if pair.displacements[end][neighbor] == WALL {
                    1.0
                } else {
                    0.5
                };
            }
        }
    }
    counts[OFF_CENTER_FEATURE] = pair
        .blanks
        .iter()
        .map(|&blank| measure_off_center(pair, blank))
        .sum();
    let gap_features =
        list_gap_features(pair.decode_displacement(pair.origin + pair.blanks[0] - pair.blanks[1]));
    counts[FIRST_GAP_FEATURE..][..gap_features.len()].copy_from_slice(&gap_features);
    counts
}

/// Returns a board that is scrambled by `move_count` attempts at a random move.
fn generate_pair(shape: Shape, move_count: usize, rng: &mut Rng) -> BoardPair {
    let goal = Goal::Last
        .to_tiles(shape)
        .expect("this goal fits every shape");
    let mut replay = Replay::new(shape, &goal);
    for _ in 0..move_count {
        replay.try_move(Move::ALL[rng.usize(..4)]);
    }
    BoardPair::new(Puzzle {
        shape,
        start: &replay.board,
        goal: &goal,
    })
}

/// Solves one generated board, and returns its samples.
fn collect_samples(side_length: usize, rng: &mut Rng) -> Vec<Sample> {
    // The shortest scrambles are partly mixed, and the longest close to uniform.
    let move_count = side_length.pow(3) << rng.usize(3..8);
    let initial = generate_pair(Shape::square(side_length), move_count, rng);
    let scorer = FittedScorer::new(&initial, &WEIGHTS[0], 0.0);
    let search = PairSearch {
        weights: &WEIGHTS,
        width: BEAM_WIDTH,
        slope: 0.0,
    };
    let mut others = Vec::new();
    let mut depth = 0;
    let moves = search.find_moves(&initial, |beam, phase| {
        depth += 1;
        for _ in (0..SAMPLES_PER_LAYER).filter(|_| beam.layer.len() == BEAM_WIDTH) {
            let mut other = beam.root.clone();
            other.apply_moves(&beam.trace_branch(rng.usize(..BEAM_WIDTH)));
            others.push((depth, phase, count_features(&other, &scorer)));
        }
        Ok(())
    });
    let moves = moves.expect("no layer aborts the search");
    let mut samples = Vec::new();
    for (depth, phase, features) in others.into_iter().filter(|other| other.0 <= moves.len()) {
        let mut on_path = initial.clone();
        on_path.apply_moves(&moves[..depth]);
        let differences = features
            .iter()
            .zip(count_features(&on_path, &scorer))
            .map(|(other, on_path)| other - on_path);
        samples.push((phase, differences.collect()));
    }
    samples
}

fn compute_dot_product(left: &[f32], right: &[f32]) -> f32 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

/// Logistic regression by AdaGrad. Returns the sum of the weights over the later half of the steps.
fn regress_weights(differences: &[&[f32]], rng: &mut Rng) -> Vec<f32> {
    let mut weights = vec![0.0; differences[0].len()];
    let mut weight_sums = weights.clone();
    let mut gradient_squares = vec![0.1; weights.len()];
    for step_index in 0..GRADIENT_STEP_COUNT {
        let difference = differences[rng.usize(..differences.len())];
        let error = 1.0 / (1.0 + compute_dot_product(difference, &weights).exp());
        for (feature, weight) in weights.iter_mut().enumerate() {
            let gradient = error * difference[feature] - L2_PENALTY * *weight;
            gradient_squares[feature] += gradient * gradient;
            *weight += LEARNING_RATE * gradient / f32::sqrt(gradient_squares[feature]);
            weight_sums[feature] += f32::from(step_index >= GRADIENT_STEP_COUNT / 2) * *weight;
        }
    }
    weight_sums
}

fn normalize_weights(weights: &[f32], differences: &[&[f32]]) -> Vec<f32> {
    let squares = differences
        .iter()
        .map(|difference| compute_dot_product(difference, weights).powi(2));
    let spread = (squares.sum::<f32>() / differences.len() as f32).sqrt();
    weights
        .iter()
        .map(|weight| weight * SCORE_SPREAD / spread)
        .collect()
}

#[test]
#[ignore = "rewrites weights.txt"]
fn refit_weights() {
    let seed = fastrand::u64(..u64::MAX / 2);
    let mut samples = Vec::new();
    let solve_board = |index: usize| {
        collect_samples(
            SIDE_LENGTHS[index % SIDE_LENGTHS.len()],
            &mut Rng::with_seed(seed + index as u64),
        )
    };
    let append_samples = |_, more| {
        samples.extend::<Vec<Sample>>(more);
        Ok::<_, ()>(())
    };
    Threads::default()
        .map_in_order(BOARD_COUNT, solve_board, append_samples)
        .unwrap();
    let mut new_weights = Weights::new();
    for (phase, old) in WEIGHTS.iter().enumerate() {
        let differences: Vec<&[f32]> = samples
            .iter()
            .filter(|sample| sample.0 == phase)
            .map(|sample| &sample.1[..])
            .collect();
        assert!(
            differences.len() >= 1000,
            "phase {phase} has only {} samples",
            differences.len()
        );
        let fitted = regress_weights(&differences, &mut Rng::with_seed(seed));
        let [old, fitted] = [old, &fitted].map(|weights| normalize_weights(weights, &differences));
        new_weights.push(
            old.iter()
                .zip(fitted)
                .map(|(old, fitted)| old + UPDATE_RATE * (fitted - old))
                .collect(),
        );
    }
    let format_line = |weights: &Vec<f32>| {
        let words: Vec<String> = weights
            .iter()
            .map(|weight| (weight.round() as i32).to_string())
            .collect();
        words.join(" ") + "\n"
    };
    let text: String = new_weights.iter().map(format_line).collect();
    std::fs::write("src/search/quick/weights.txt", text).unwrap();
}

#[test]
fn incremental_score_matches_the_weighted_feature_counts() {
    let rng = &mut Rng::with_seed(1);
    let mut pair = generate_pair(
        Shape {
            row_count: 5,
            column_count: 7,
        },
        200,
        rng,
    );
    let scorer = FittedScorer::new(&pair, &WEIGHTS[1], 0.0);
    let compute_score =
        |pair: &BoardPair| compute_dot_product(&count_features(pair, &scorer), &WEIGHTS[1]);
    for pair_move in (0..2000).map(|_| rng.u8(..8)) {
        if let Some(slide) = pair.plan_slide(pair_move) {
            let (old_score, actual) = (compute_score(&pair), scorer.evaluate_slide(&pair, slide));
            pair.make_move(pair_move);
            let expected = compute_score(&pair) - old_score;
            // Each table entry is rounded to an integer.
            assert!(
                (actual as f32 - expected).abs() < 4.0,
                "expected {expected}, got {actual}"
            );
        }
    }
}
