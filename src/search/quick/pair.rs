//! A start and a goal that both move, until they are equal.

use std::sync::Arc;

use crate::board::goal::relabel_by_goal;
use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile, find_blank};

/// The displacement indexes of the blank and of a wall.
pub const BLANK: u32 = 0;
pub const WALL: u32 = 1;

/// `4 * end + direction`. End 0 is the start and end 1 the goal. Directions index [`Move::ALL`].
pub type PairMove = u8;

#[inline(always)]
pub fn invert_move(pair_move: PairMove) -> PairMove {
    pair_move ^ 1
}

/// Converts `moves` that make a pair equal into a path from its start to its goal.
pub fn to_path(moves: &[PairMove]) -> Vec<Move> {
    let forward = moves.iter().copied().filter(|&pair_move| pair_move < 4);
    let backward = moves.iter().rev().filter(|&&pair_move| pair_move >= 4);
    let mut path: Vec<Move> = Vec::with_capacity(moves.len());
    for index in forward.chain(backward.map(|&pair_move| invert_move(pair_move) % 4)) {
        let direction = Move::ALL[usize::from(index)];
        if path.pop_if(|last| *last == direction.back()).is_none() {
            path.push(direction);
        }
    }
    path
}

/// Each cell stores the displacement of its tile: the tile's cell on the other board minus this
/// cell, plus `origin`. Cells are numbered with a border of walls.
#[derive(Clone)]
pub struct BoardPair {
    pub shape: Shape,
    /// Over twice the column count, so that each displacement has a distinct index.
    pub stride: usize,
    /// The index of the zero displacement.
    pub origin: usize,
    /// Indexed by end, then cell: a displacement index, [`BLANK`] or [`WALL`].
    pub displacements: [Vec<u32>; 2],
    pub blanks: [usize; 2],
    /// Indexed by direction: the wrapping change in a cell's number.
    pub offsets: [usize; 4],
    /// Indexed by displacement: its Manhattan length.
    pub lengths: Arc<[u16]>,
}

/// A tile's move into the blank's cell, on the board at `end`.
#[derive(Clone, Copy)]
pub struct Slide {
    pub end: usize,
    /// The blank's direction.
    pub direction: usize,
    pub from: usize,
    pub to: usize,
    /// The tile's cell on the other board.
    pub target: usize,
    pub old_displacement: usize,
    pub new_displacement: usize,
}

impl BoardPair {
    pub fn new(puzzle: Puzzle) -> BoardPair {
        let shape = puzzle.shape;
        let stride = 2 * shape.column_count + 1;
        let mut pair = BoardPair {
            shape,
            stride,
            origin: shape.row_count * stride,
            displacements: [0, 1].map(|_| vec![WALL; (shape.row_count + 2) * stride]),
            blanks: [0; 2],
            offsets: [stride.wrapping_neg(), stride, usize::MAX, 1],
            lengths: Arc::new([]),
        };
        let cells: Vec<usize> = pair.iter_cells().collect();
        for (&cell, goal_position) in cells.iter().zip(relabel_by_goal(puzzle.start, puzzle.goal)) {
            let target = cells[goal_position];
            pair.displacements[0][cell] = (pair.origin + target - cell) as u32;
            pair.displacements[1][target] = (pair.origin + cell - target) as u32;
        }
        for (end, board) in [puzzle.start, puzzle.goal].into_iter().enumerate() {
            pair.blanks[end] = cells[find_blank(board)];
            pair.displacements[end][pair.blanks[end]] = BLANK;
        }
        let measure = |[rows, columns]: [isize; 2]| (rows.abs() + columns.abs()) as u16;
        pair.lengths = pair.build_table([0, 0], measure).into();
        pair
    }

    /// Returns `[start, goal]` of an equivalent puzzle.
    pub fn to_boards(&self) -> [Vec<Tile>; 2] {
        let mut labels = vec![0; self.displacements[1].len()];
        let tile_cells = self.iter_cells().filter(|&cell| cell != self.blanks[1]);
        for (cell, label) in tile_cells.zip(1..) {
            labels[cell] = label;
        }
        let get_label = |cell| self.get_target(0, cell).map_or(0, |target| labels[target]);
        [
            self.iter_cells().map(get_label).collect(),
            self.iter_cells().map(|cell| labels[cell]).collect(),
        ]
    }

    /// Iterates in row-major order over the cells that are not walls.
    pub fn iter_cells(&self) -> impl Iterator<Item = usize> + use<> {
        let (stride, column_count) = (self.stride, self.shape.column_count);
        (1..=self.shape.row_count)
            .flat_map(move |row| row * stride + 1..row * stride + 1 + column_count)
    }

    /// Returns `[row, column]`, from 0. `cell` must not be a wall.
    pub fn get_coordinates(&self, cell: usize) -> [usize; 2] {
        [cell / self.stride - 1, cell % self.stride - 1]
    }

    /// Returns the other board's cell of the tile in `cell`, or `None` for the blank or a wall.
    #[inline(always)]
    pub fn get_target(&self, end: usize, cell: usize) -> Option<usize> {
        let displacement = self.displacements[end][cell];
        (displacement > WALL).then(|| cell + displacement as usize - self.origin)
    }

    #[inline(always)]
    pub fn compute_distance(&self, from: usize, to: usize) -> usize {
        self.lengths[self.origin + to - from].into()
    }

    /// Returns `[rows, columns]` of the displacement with `index`.
    pub fn decode_displacement(&self, index: usize) -> [isize; 2] {
        let shifted = index + self.shape.column_count;
        let rows = (shifted / self.stride) as isize - self.shape.row_count as isize;
        [
            rows,
            (shifted % self.stride) as isize - self.shape.column_count as isize,
        ]
    }

    /// Returns a table by displacement index. `special` has the entries of [`BLANK`] and [`WALL`].
    pub fn build_table<T>(&self, special: [T; 2], evaluate: impl Fn([isize; 2]) -> T) -> Vec<T> {
        let displacements = (2..2 * self.origin).map(|index| self.decode_displacement(index));
        special
            .into_iter()
            .chain(displacements.map(evaluate))
            .collect()
    }

    pub fn compute_manhattan_distance(&self) -> usize {
        let get_length = |&index: &u32| usize::from(self.lengths[index as usize]);
        self.displacements[0].iter().map(get_length).sum()
    }

    /// Iterates over the start's cells whose tile is in another cell on the goal.
    pub fn iter_misplaced_cells(&self) -> impl Iterator<Item = usize> {
        let is_misplaced = |&cell: &usize| {
            self.get_target(0, cell)
                .is_some_and(|target| target != cell)
        };
        self.iter_cells().filter(is_misplaced)
    }

    /// Returns `None` if the blank would move into a wall.
    #[inline(always)]
    pub fn plan_slide(&self, pair_move: PairMove) -> Option<Slide> {
        let end = usize::from(pair_move / 4 % 2);
        let direction = usize::from(pair_move % 4);
        let to = self.blanks[end];
        let from = to.wrapping_add(self.offsets[direction]);
        let old_displacement = self.displacements[end][from] as usize;
        (old_displacement != WALL as usize).then(|| Slide {
            end,
            direction,
            from,
            to,
            target: from + old_displacement - self.origin,
            old_displacement,
            new_displacement: old_displacement + from - to,
        })
    }

    /// `pair_move` must be legal.
    #[inline(always)]
    pub fn make_move(&mut self, pair_move: PairMove) {
        let slide = self.plan_slide(pair_move).expect("`pair_move` is legal");
        let mirrored = 2 * self.origin - slide.new_displacement;
        self.displacements[slide.end][slide.to] = slide.new_displacement as u32;
        self.displacements[slide.end][slide.from] = BLANK;
        self.displacements[1 - slide.end][slide.target] = mirrored as u32;
        self.blanks[slide.end] = slide.from;
    }

    pub fn apply_moves(&mut self, moves: &[PairMove]) {
        for &pair_move in moves {
            self.make_move(pair_move);
        }
    }
}
