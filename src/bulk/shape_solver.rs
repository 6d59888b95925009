//! Solves batches of cases of one shape, without a search per case.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fearless_simd::Level;

use crate::answer::{Answer, CaseSolver};
use crate::board::moves::Move;
use crate::board::permutation::is_permutation;
use crate::board::shape::{Shape, find_blank};
use crate::board::state::has_state_index;
use crate::bulk::compaction::Compactor;
use crate::bulk::distance_table::DistanceTable;
use crate::bulk::layout::unpack_case;
use crate::bulk::next_move_table::{NextMoveTable, PathBuffer};
use crate::bulk::parity_checker::{self, ParityChecker};
use crate::bulk::preformatted::PreformattedAnswers;
use crate::bulk::simd_ranker::{BATCH_SIZE, CaseBatch, SimdRanker};
use crate::problem::{Problem, ProblemKind};
use crate::search::Solution;
use crate::search::all_paths::AllPaths;
use crate::search::bidirectional::farthest::find_farthest_path;
use crate::system::memory::Reservation;
use crate::system::monitor::NodeCounts;
use crate::system::simd;

/// The chunk size for answers that are not preformatted, which may be far longer than their cases.
const LONG_ANSWER_CHUNK_SIZE: usize = 1 << 16;

/// Up to [`BATCH_SIZE`] cases of one shape, and their solutions.
pub struct Batch {
    pub case_count: usize,
    pub ranks: CaseBatch,
    distance_codes: [u8; BATCH_SIZE],
    /// Empty unless the answers need paths.
    pub paths: Vec<PathBuffer>,
}

impl Default for Batch {
    fn default() -> Batch {
        Batch {
            case_count: 0,
            ranks: CaseBatch::default(),
            distance_codes: [0; BATCH_SIZE],
            paths: Vec::new(),
        }
    }
}

impl Batch {
    pub fn get_codes(&self) -> &[u8] {
        &self.distance_codes[..self.case_count]
    }
}

pub struct ShapeSolver {
    pub shape: Shape,
    pub level: Level,
    pub compactor: Compactor,
    /// `None` if an answer depends on more than its case number, distance and path.
    pub preformatted: Option<PreformattedAnswers>,
    max_moves: u32,
    lists_all_paths: bool,
    backend: Backend,
}

/// Computes the distance codes and the paths of a batch.
enum Backend {
    Tables(Box<LookupTables>),
    Parity(ParityChecker),
    /// The path to the farthest board, indexed by the cell of the start's blank.
    Farthest(Vec<Vec<Move>>),
}

struct LookupTables {
    ranker: SimdRanker,
    distances: DistanceTable,
    next_moves: Option<NextMoveTable>,
    _reservation: Reservation,
}

impl LookupTables {
    /// Returns `None` if the tables would exceed the memory limit.
    fn new(problem: &Problem, shape: Shape, case_solver: &CaseSolver) -> Option<LookupTables> {
        let resources = &case_solver.solver.resources;
        let order = case_solver.options.order;
        let goal = problem.input.goal.as_ref();
        let goal = goal.and_then(|goal| goal.to_tiles(shape));
        let mut reservation =
            DistanceTable::reserve_memory(shape, goal.as_deref(), &resources.memory)?;
        // The next-move table adds 50% to the reservation.
        if order.is_some() && !reservation.resize(reservation.bytes() / 2 * 3) {
            return None;
        }

        let threads = &resources.threads;
        let distances = DistanceTable::new(shape, goal.as_deref(), threads);
        let expanded_count = distances.count_expanded_states() as u64;
        resources
            .progress
            .expanded_count
            .fetch_add(expanded_count, Relaxed);
        Some(LookupTables {
            ranker: SimdRanker::new(&distances),
            next_moves: order.map(|order| NextMoveTable::new(&distances, order, threads)),
            distances,
            _reservation: reservation,
        })
    }
}

fn list_farthest_paths(shape: Shape, case_solver: &CaseSolver) -> Vec<Vec<Move>> {
    let mut paths = vec![Vec::new(); shape.cell_count()];
    let threads = &case_solver.solver.resources.threads;
    threads.for_each(paths.iter_mut().enumerate(), |(blank, path)| {
        *path = find_farthest_path(shape, blank);
    });
    paths
}

impl ShapeSolver {
    /// Returns `None` if there is no backend for `problem` and `shape`, or if its tables would
    /// exceed the memory limit.
    pub fn try_new(
        problem: &Problem,
        shape: Shape,
        case_solver: &CaseSolver,
    ) -> Option<ShapeSolver> {
        let (input, settings) = (&problem.input, &case_solver.settings);
        let backend = match problem.kind {
            _ if !settings.strategy.is_fastest_on(shape) => return None,
            ProblemKind::ShortestPath if has_state_index(shape) => {
                Backend::Tables(Box::new(LookupTables::new(problem, shape, case_solver)?))
            }
            ProblemKind::Solvability
                if shape == parity_checker::SHAPE && case_solver.options.order.is_none() =>
            {
                Backend::Parity(ParityChecker::new(&input.goal.as_ref()?.to_tiles(shape)?)?)
            }
            ProblemKind::Farthest => Backend::Farthest(list_farthest_paths(shape, case_solver)),
            _ => return None,
        };
        let formatter = problem.create_formatter();
        let is_preformatted = settings.presenter.is_none()
            && !settings.lists_all_paths
            && !formatter.get_template(Some(1)).has_boards();
        Some(ShapeSolver {
            shape,
            level: simd::detect_simd_level(),
            compactor: Compactor::new(shape, &input.blank),
            preformatted: is_preformatted
                .then(|| PreformattedAnswers::new(formatter, shape, problem.max_moves)),
            max_moves: problem.max_moves,
            lists_all_paths: settings.lists_all_paths,
            backend,
        })
    }

    /// Returns a chunk size whose answers fit in the CPU cache.
    pub fn compute_max_chunk_size(&self) -> usize {
        match &self.preformatted {
            Some(preformatted) => preformatted.compute_max_chunk_size(),
            None => LONG_ANSWER_CHUNK_SIZE,
        }
    }

    /// Returns `false` if a board of `batch` is not a permutation.
    pub fn solve_batch(&self, batch: &mut Batch) -> bool {
        let Batch { ranks, paths, .. } = batch;
        let codes = &mut batch.distance_codes[..batch.case_count];
        match &self.backend {
            Backend::Parity(checker) => checker.check_batch(self.level, &ranks.cases, codes),
            Backend::Tables(tables) => {
                if !tables.ranker.rank_batch(self.level, codes.len(), ranks) {
                    return false;
                }
                tables.distances.gather_codes(&ranks.table_indexes, codes);
                if let Some(next_moves) = &tables.next_moves {
                    next_moves.trace_paths(&tables.distances, ranks, codes, paths);
                }
                true
            }
            Backend::Farthest(paths_by_blank) => {
                paths.resize(BATCH_SIZE, [Move::Up; _]);
                for ((case, code), path) in ranks.cases.iter().zip(codes).zip(paths) {
                    let start = &unpack_case(case)[0][..self.shape.cell_count()];
                    if !is_permutation(start) {
                        return false;
                    }
                    let farthest_path = &paths_by_blank[find_blank(start)];
                    path[..farthest_path.len()].copy_from_slice(farthest_path);
                    *code = farthest_path.len() as u8 + 1;
                }
                true
            }
        }
    }

    /// Returns the answer to the case at `index` of a solved `batch`. Its node counts and its time
    /// are zero.
    #[inline]
    pub fn create_answer(&self, batch: &Batch, index: usize) -> Answer {
        let distance = u32::from(batch.distance_codes[index]).checked_sub(1);
        let distance = distance.filter(|&distance| distance <= self.max_moves);
        let create_solution = |move_count: u32| {
            let path = batch.paths.get(index);
            let path = path.map_or(&[][..], |path| &path[..move_count as usize]);
            Solution {
                move_count,
                path: path.to_vec(),
            }
        };
        let mut all_paths = None;
        if let (true, Some(distance), Backend::Tables(tables)) =
            (self.lists_all_paths, distance, &self.backend)
            && let Some(next_moves) = &tables.next_moves
        {
            let moves = next_moves.list_all_paths(&tables.distances, &batch.ranks, index, distance);
            all_paths = Some(AllPaths::from_moves(moves));
        }
        Answer {
            result: Ok(distance.map(create_solution)),
            all_paths,
            counts: NodeCounts::default(),
            elapsed_time: Duration::ZERO,
        }
    }
}
