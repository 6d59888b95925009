//! Counts and traces the expansions of a textbook search, and enforces its time and memory limits.

use crate::board::shape::{Shape, Tile};
use crate::search::textbook::graph::{Graph, Node, StateEncoding};
use crate::system::memory::{MemoryBudget, Reservation};
use crate::system::monitor::{Monitor, NodeCounts, SearchError, StopReason};

/// The monitor is checked about once per `CELLS_PER_CHECK / cell_count` expansions.
const CELLS_PER_CHECK: usize = 1 << 15;

/// The costs of a state that is being expanded, and the size of the search at that point.
#[derive(Clone, Copy, Default)]
pub struct Expansion {
    /// The number of moves from the root.
    pub g_cost: u32,
    /// The estimated number of moves to the goal.
    pub h_cost: u32,
    pub f_cost: f64,
    /// The number of states awaiting expansion, including this one.
    pub frontier_size: usize,
    pub stored_state_count: usize,
    /// A proved lower bound on the puzzle's distance.
    pub lower_bound: u32,
}

impl Expansion {
    /// For a search without a heuristic, where f = g.
    pub fn from_depth(depth: u32) -> Expansion {
        Expansion {
            g_cost: depth,
            f_cost: depth.into(),
            ..Expansion::default()
        }
    }
}

pub struct SearchStatistics<'a> {
    monitor: &'a Monitor<'a>,
    shape: Shape,
    /// The counts not yet reported to `monitor`.
    pending_counts: NodeCounts,
    /// The number of expansions between monitor checks.
    check_interval: u64,
    reservation: Reservation,
    /// Called with one line per expansion.
    print_trace: Option<fn(&str)>,
}

impl<'a> SearchStatistics<'a> {
    pub fn new(
        shape: Shape,
        print_trace: Option<fn(&str)>,
        memory: &MemoryBudget,
        monitor: &'a Monitor,
    ) -> Self {
        SearchStatistics {
            monitor,
            shape,
            pending_counts: NodeCounts::default(),
            check_interval: 16 + (CELLS_PER_CHECK / shape.cell_count()) as u64,
            reservation: memory.create_empty_reservation(),
            print_trace,
        }
    }

    /// Call before expanding `node`, in a search that stores states. Fails if a limit is exceeded.
    #[inline(always)]
    pub fn record_node<E: StateEncoding>(
        &mut self,
        graph: &Graph<E>,
        node: &Node<E::State>,
        expansion: Expansion,
    ) -> Result<(), SearchError> {
        // Reserve memory for up to four successors too.
        let bytes = (expansion.stored_state_count + 4) * graph.encoding.bytes_per_state();
        if bytes > self.reservation.bytes() && !self.reservation.resize(bytes + bytes / 16) {
            return Err(StopReason::Memory.with_bound(expansion.lower_bound));
        }
        if let Some(print_trace) = self.print_trace {
            let mut board = vec![0; self.shape.cell_count()];
            graph.encoding.decode_state(&node.state, &mut board);
            print_trace(&self.format_trace(&board, expansion));
        }
        self.count_expansion(graph.neighbors.get_degree(node.blank as usize), expansion)
    }

    /// Call before expanding `board`, in a search that stores no states. `degree` is the number of
    /// neighbors of the blank. Fails if a limit is exceeded.
    #[inline(always)]
    pub fn record_board(
        &mut self,
        board: &[Tile],
        degree: u8,
        expansion: Expansion,
    ) -> Result<(), SearchError> {
        if let Some(print_trace) = self.print_trace {
            print_trace(&self.format_trace(board, expansion));
        }
        self.count_expansion(degree, expansion)
    }

    #[inline(always)]
    fn count_expansion(&mut self, degree: u8, expansion: Expansion) -> Result<(), SearchError> {
        // The inverse of the previous move is not counted as a successor.
        let successor_count = degree - u8::from(expansion.g_cost > 0);
        let counts = &mut self.pending_counts;
        counts.expanded_count += 1;
        counts.generated_count += successor_count as u64;
        counts.max_frontier_size = counts.max_frontier_size.max(expansion.frontier_size as u64);
        if counts.expanded_count < self.check_interval {
            return Ok(());
        }
        self.monitor.add_counts(std::mem::take(counts));
        self.monitor.check_limits(expansion.lower_bound)
    }

    #[cold]
    fn format_trace(&self, board: &[Tile], expansion: Expansion) -> String {
        let mut rows = Vec::new();
        for row in board.chunks(self.shape.column_count) {
            let tiles: Vec<String> = row.iter().map(Tile::to_string).collect();
            rows.push(tiles.join(" "));
        }
        let (g_cost, h_cost, f_cost) = (expansion.g_cost, expansion.h_cost, expansion.f_cost);
        format!("{}  g={g_cost} h={h_cost} f={f_cost}", rows.join("/"))
    }
}

impl Drop for SearchStatistics<'_> {
    fn drop(&mut self) {
        self.monitor.add_counts(self.pending_counts);
    }
}
