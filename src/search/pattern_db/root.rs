//! The start board of a search, evaluated in both views.

use std::ops::Range;

use crate::board::moves::find_neighbor;
use crate::board::path::MoveOrder;
use crate::board::shape::{Tile, find_blank};
use crate::search::pattern_db::database::{
    PatternDatabase, PatternState, TableLocation, VIEW_COUNT,
};
use crate::search::pattern_db::fsm_pruner::FsmPruner;
use crate::search::pattern_db::nodes::{
    FSM_STATE, NodeList, OCCUPANCY, PERMUTATION, RANK_AND_DISTANCE, RANK_SHIFT, SLACK_AND_BLANK,
    SLACK_SHIFT, get_group_column,
};

/// For each view, the index of the partition in use.
pub type PartitionChoice = [usize; VIEW_COUNT];

/// The root in one view.
#[derive(Default)]
pub struct RootView {
    blank: usize,
    heuristic: u32,
    pub groups: Range<usize>,
    /// Indexed by move index: the wrapping offset that the move adds to the blank's cell.
    pub blank_offsets: [u32; 4],
}

#[derive(Default)]
pub struct Root {
    pub views: [RootView; VIEW_COUNT],
    /// This and the following fields are indexed by group, numbered consecutively across views.
    states: Vec<PatternState>,
    pub patterns: Vec<usize>,
    pub tables: Vec<TableLocation>,
}

impl Root {
    pub fn new(
        database: &PatternDatabase,
        choice: PartitionChoice,
        board: &[Tile],
        order: MoveOrder,
    ) -> Root {
        let shape = database.layout.shape;
        let mut root = Root::default();
        for (view, partition) in choice.into_iter().enumerate() {
            let cell_map = &database.views[view].cell_map;
            let first_group = root.states.len();
            for &pattern in &database.views[view].partitions[partition] {
                let state = database.look_up_pattern(view, pattern, board);
                root.views[view].heuristic += state.distance;
                root.tables.push(database.locate_table(pattern));
                root.states.push(state);
                root.patterns.push(pattern);
            }
            root.views[view].groups = first_group..root.states.len();
            root.views[view].blank = cell_map[find_blank(board)];
            root.views[view].blank_offsets = order.map(|direction| {
                // A direction has the same offset at every cell where it is legal.
                let mut moves = (0..shape.cell_count())
                    .filter_map(|from| Some((from, find_neighbor(shape, from, direction)?)));
                let (from, to) = moves.next().expect("`shape` must be at least 2x2");
                cell_map[to].wrapping_sub(cell_map[from]) as u32
            });
        }
        root
    }

    pub fn get_heuristic(&self) -> u32 {
        self.views[0].heuristic.max(self.views[1].heuristic)
    }

    /// Returns an empty list with the columns for this root's groups.
    pub fn create_node_list(&self) -> NodeList {
        NodeList::new(self.states.len())
    }

    /// Returns a list that holds only the root node. `threshold` must be at least the heuristic.
    pub fn create_root_node(&self, threshold: u32, pruner: &FsmPruner) -> NodeList {
        let mut nodes = self.create_node_list();
        nodes.reserve(1);
        nodes.set_len(1);
        nodes.set(FSM_STATE, 0, pruner.get_start_state(self.views[0].blank));
        for (index, view) in self.views.iter().enumerate() {
            let slack = (threshold - view.heuristic) / 2;
            nodes.set(
                SLACK_AND_BLANK[index],
                0,
                slack << SLACK_SHIFT | view.blank as u32,
            );
        }
        for (group, state) in self.states.iter().enumerate() {
            nodes.set(get_group_column(group, OCCUPANCY), 0, state.occupancy.0);
            nodes.set(get_group_column(group, PERMUTATION), 0, state.permutation);
            let column = get_group_column(group, RANK_AND_DISTANCE);
            nodes.set(column, 0, state.rank << RANK_SHIFT | state.distance);
        }
        nodes
    }
}
