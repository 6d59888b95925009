//! The main search of a quick path: a beam search with the fitted score, in which either end moves.

use std::sync::LazyLock;

use crate::search::quick::beam::{Beam, BeamNode};
use crate::search::quick::fitted_scorer::FittedScorer;
use crate::search::quick::pair::{BoardPair, PairMove};
use crate::system::monitor::SearchError;

/// The mean displacements of misplaced tiles that separate the phases. Each phase has its own weights.
const PHASE_THRESHOLDS: [f32; 5] = [1.4, 1.8, 2.4, 3.3, 4.6];
/// The search stops after this many layers without a lower Manhattan distance.
const MAX_STALLED_LAYERS: usize = 200;

/// Indexed by phase, then feature.
pub type Weights = Vec<Vec<f32>>;

/// Written by `fit.rs`, with a line per phase.
pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let parse_line = |line: &str| {
        line.split(' ')
            .map(|word| word.parse().expect("a weight"))
            .collect()
    };
    include_str!("weights.txt")
        .lines()
        .map(parse_line)
        .collect()
});

fn select_phase(node: &BeamNode) -> usize {
    let mean_displacement = node.manhattan_distance as f32 / node.misplaced_count.max(1) as f32;
    PHASE_THRESHOLDS.partition_point(|&threshold| threshold < mean_displacement)
}

pub struct PairSearch<'a> {
    pub weights: &'a Weights,
    pub width: usize,
    /// See [`FittedScorer::new`].
    pub slope: f32,
}

impl PairSearch<'_> {
    /// Returns the moves that solve `pair` or, if the search stalls, that bring it closest to that.
    /// Calls `inspect_layer(beam, phase)` after each layer; its error aborts the search.
    pub fn find_moves(
        &self,
        pair: &BoardPair,
        mut inspect_layer: impl FnMut(&mut Beam, usize) -> Result<(), SearchError>,
    ) -> Result<Vec<PairMove>, SearchError> {
        let create_scorer =
            |phase: usize| FittedScorer::new(pair, &self.weights[phase], self.slope);
        let mut beam = Beam::new(pair.clone(), self.width);
        let mut phase = select_phase(&beam.layer[0]);
        let mut scorer = create_scorer(phase);
        let mut min_distance = beam.layer[0].manhattan_distance;
        let mut stalled_count = 0;
        while min_distance > 0 && stalled_count < MAX_STALLED_LAYERS && beam.expand_layer(&scorer) {
            inspect_layer(&mut beam, phase)?;
            let best = beam.layer[beam.best_index];
            stalled_count += 1;
            if best.manhattan_distance < min_distance {
                (min_distance, stalled_count) = (best.manhattan_distance, 0);
            }
            if select_phase(&best) < phase {
                phase -= 1;
                scorer = create_scorer(phase);
                beam.rescore_leaves(&scorer);
            }
        }
        let mut moves = beam.into_best_moves();
        moves.truncate(find_closest_prefix(pair.clone(), &moves));
        Ok(moves)
    }
}

/// Returns the length of the shortest prefix of `moves` that minimizes the Manhattan distance.
fn find_closest_prefix(mut pair: BoardPair, moves: &[PairMove]) -> usize {
    let mut distance_change = 0;
    let mut best = (0, 0);
    for (&pair_move, length) in moves.iter().zip(1..) {
        let slide = pair.plan_slide(pair_move).expect("`moves` are legal");
        distance_change += i64::from(pair.lengths[slide.new_displacement]);
        distance_change -= i64::from(pair.lengths[slide.old_displacement]);
        pair.make_move(pair_move);
        best = best.min((distance_change, length));
    }
    best.1
}
