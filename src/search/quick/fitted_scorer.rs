//! Updates the fitted score, a weighted sum of [`features`](super::features), with each move.

use crate::search::quick::beam::Scorer;
use crate::search::quick::features::*;
use crate::search::quick::pair::{BoardPair, Slide};

/// The scale of [`FittedScorer::priorities`]: a tile in two cells of average priority has this factor.
const PRIORITY_UNIT: i64 = 256;

#[derive(Clone, Copy)]
pub struct TileEntry {
    cost: i32,
    pub class: u8,
    /// Whether the tile is in its goal row, and whether it is in its goal column.
    pub is_in_goal_line: [bool; 2],
    /// Also true for a wall.
    pub is_solved: bool,
}

pub struct FittedScorer {
    /// Indexed by displacement.
    tiles: Vec<TileEntry>,
    /// Indexed by cell. A tile's cost is multiplied by the sum for its two cells, so that the
    /// unsolved cells stay connected as they recede toward one corner.
    priorities: Vec<i32>,
    /// Relative to the blank's being in the cell.
    adjacency_costs: AdjacencyTable<i32>,
    /// For an unsolved cell, by the bit set of directions in which its neighbor is solved.
    pattern_costs: [i32; 16],
    conflict_cost: i32,
    /// Indexed by a blank's cell, and by the displacement between the blanks.
    off_center_costs: Vec<i32>,
    gap_costs: Vec<i32>,
}

fn weigh_features(features: &[f32], weights: &[f32]) -> i32 {
    let terms = features
        .iter()
        .zip(weights)
        .map(|(feature, weight)| feature * weight);
    terms.sum::<f32>() as i32
}

impl FittedScorer {
    /// A tile's cost is scaled by `1 + slope` in the bottom right corner, and `1 - slope` in the top left.
    pub fn new(pair: &BoardPair, weights: &[f32], slope: f32) -> FittedScorer {
        let special_entries = [BLANK_CLASS, WALL_CLASS].map(|class| TileEntry {
            cost: 0,
            class,
            is_in_goal_line: [false; 2],
            is_solved: class == WALL_CLASS,
        });
        let create_entry = |displacement| TileEntry {
            cost: weigh_features(&list_tile_features(displacement), weights),
            class: classify_displacement(displacement),
            is_in_goal_line: displacement.map(|offset| offset == 0),
            is_solved: displacement == [0, 0],
        };
        let get_weight =
            |feature: Option<u8>| feature.map_or(0, |feature| weights[usize::from(feature)] as i32);
        let adjacency_costs = ADJACENCY_FEATURES.map(|by_class| {
            let blank_row = by_class[usize::from(BLANK_CLASS)];
            by_class.map(|row| {
                std::array::from_fn(|neighbor| {
                    get_weight(row[neighbor]) - get_weight(blank_row[neighbor])
                })
            })
        });
        let mut priorities = vec![0; pair.displacements[0].len()];
        let mut off_center_costs = priorities.clone();
        for cell in pair.iter_cells() {
            let [y, x] = normalize_coordinates(pair, cell);
            priorities[cell] = (PRIORITY_UNIT as f32 / 2.0 * (1.0 + slope * (x + y))) as i32;
            off_center_costs[cell] =
                (weights[OFF_CENTER_FEATURE] * measure_off_center(pair, cell)) as i32;
        }
        FittedScorer {
            tiles: pair.build_table(special_entries, create_entry),
            priorities,
            adjacency_costs,
            pattern_costs: std::array::from_fn(|directions| {
                weights[get_pattern_feature(directions)] as i32
            }),
            conflict_cost: weights[CONFLICT_FEATURE] as i32,
            off_center_costs,
            gap_costs: pair.build_table([0, 0], |gap| {
                weigh_features(&list_gap_features(gap), &weights[FIRST_GAP_FEATURE..])
            }),
        }
    }

    #[inline(always)]
    pub fn get_tile(&self, pair: &BoardPair, end: usize, cell: usize) -> TileEntry {
        self.tiles[pair.displacements[end][cell] as usize]
    }

    /// Returns the bit set of directions in which the neighbor of `cell` is solved.
    #[inline(always)]
    pub fn find_solved_neighbors(&self, pair: &BoardPair, cell: usize) -> usize {
        let mut directions = 0;
        for (direction, &offset) in pair.offsets.iter().enumerate() {
            let neighbor = self.get_tile(pair, 0, cell.wrapping_add(offset));
            directions |= usize::from(neighbor.is_solved) << direction;
        }
        directions
    }

    /// Returns the pattern costs with `cell` unsolved, minus those with it solved.
    #[inline(always)]
    fn evaluate_patterns(&self, pair: &BoardPair, cell: usize) -> i32 {
        let solved_directions = self.find_solved_neighbors(pair, cell);
        let mut change = self.pattern_costs[solved_directions];
        for (direction, &offset) in pair.offsets.iter().enumerate() {
            if solved_directions & (1 << direction) == 0 {
                let directions = self.find_solved_neighbors(pair, cell.wrapping_add(offset));
                let toward_cell = 1 << (direction ^ 1);
                change += self.pattern_costs[directions & !toward_cell];
                change -= self.pattern_costs[directions | toward_cell];
            }
        }
        change
    }

    /// Counts the linear conflicts of a tile in `cell` whose cell on the other board is `target`:
    /// within its row if `axis` is 0, or within its column if `axis` is 1.
    #[inline(always)]
    pub fn count_conflicts(
        &self,
        pair: &BoardPair,
        end: usize,
        cell: usize,
        target: usize,
        axis: usize,
    ) -> i32 {
        let (first_cell, offset, length) = match axis {
            0 => (cell - cell % pair.stride + 1, 1, pair.shape.column_count),
            _ => (
                cell % pair.stride + pair.stride,
                pair.stride,
                pair.shape.row_count,
            ),
        };
        let mut conflict_count = 0;
        for index in 0..length {
            let other_cell = first_cell + index * offset;
            let displacement = pair.displacements[end][other_cell] as usize;
            let is_inverted =
                (other_cell < cell) != (other_cell + displacement < target + pair.origin);
            conflict_count +=
                i32::from(self.tiles[displacement].is_in_goal_line[axis] & is_inverted);
        }
        conflict_count
    }

    /// Returns the change in the costs of adjacent cells, on both boards.
    #[inline(always)]
    fn evaluate_adjacency(&self, pair: &BoardPair, slide: Slide) -> i32 {
        let get_class =
            |displacement: usize| usize::from(self.tiles[displacement].class) % CLASS_SLOT_COUNT;
        let displacements = [slide.old_displacement, slide.new_displacement];
        let [old_class, new_class] = displacements.map(get_class);
        let [old_mirrored, new_mirrored] =
            displacements.map(|index| get_class(2 * pair.origin - index));
        let mut change = 0;
        for (direction, costs) in self.adjacency_costs.iter().enumerate() {
            let get_neighbor_class = |end: usize, cell: usize| {
                get_class(
                    pair.displacements[end][cell.wrapping_add(pair.offsets[direction])] as usize,
                )
            };
            let target_neighbor = get_neighbor_class(1 - slide.end, slide.target);
            change += costs[new_mirrored][target_neighbor] - costs[old_mirrored][target_neighbor];
            change -= costs[old_class][get_neighbor_class(slide.end, slide.from)];
            let new_neighbor = match direction == slide.direction {
                true => usize::from(BLANK_CLASS),
                false => get_neighbor_class(slide.end, slide.to),
            };
            change += costs[new_class][new_neighbor];
        }
        change
    }
}

impl Scorer for FittedScorer {
    #[inline(always)]
    fn evaluate_slide(&self, pair: &BoardPair, slide: Slide) -> i32 {
        let Slide {
            end,
            from,
            to,
            target,
            ..
        } = slide;
        let (old, new) = (
            self.tiles[slide.old_displacement],
            self.tiles[slide.new_displacement],
        );
        let scale_cost = |tile: TileEntry, cell: usize| {
            let priority = self.priorities[cell] + self.priorities[target];
            (i64::from(tile.cost) * i64::from(priority) / PRIORITY_UNIT) as i32
        };
        let other_blank = pair.origin + pair.blanks[1 - end];
        let mut change = scale_cost(new, to) - scale_cost(old, from);
        change += self.off_center_costs[from] - self.off_center_costs[to];
        change += self.gap_costs[other_blank - from] - self.gap_costs[other_blank - to];
        change += self.evaluate_adjacency(pair, slide);
        if old.is_solved | new.is_solved {
            let sign = if old.is_solved { 1 } else { -1 };
            change += sign * self.evaluate_patterns(pair, target);
        }
        // A vertical move changes only row conflicts, and a horizontal move only column conflicts.
        let axis = slide.direction / 2;
        if old.is_in_goal_line[axis] | new.is_in_goal_line[axis] {
            let (cell, sign) = if old.is_in_goal_line[axis] {
                (from, -1)
            } else {
                (to, 1)
            };
            change +=
                sign * self.conflict_cost * self.count_conflicts(pair, end, cell, target, axis);
        }
        change
    }
}
