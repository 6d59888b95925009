//! A list of valid cases, stored in one flat buffer so that accessing a case does not allocate.

use crate::board::puzzle::Puzzle;
use crate::board::shape::{Shape, Tile};

#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Starts at 1, and continues from one file to the next.
    pub number: u64,
    pub puzzle: Puzzle<'a>,
}

#[derive(Clone, Default)]
pub struct Cases {
    /// The number of cases that precede this list.
    pub case_offset: u64,
    /// Each case's shape, and the offset of its start board in `tiles`. The goal follows the start.
    entries: Vec<(Shape, usize)>,
    tiles: Vec<Tile>,
}

impl Cases {
    #[inline]
    pub fn push(&mut self, puzzle: Puzzle) {
        self.entries.push((puzzle.shape, self.tiles.len()));
        self.tiles.extend_from_slice(puzzle.start);
        self.tiles.extend_from_slice(puzzle.goal);
    }

    /// Moves all of `other` to the end of this list.
    #[inline]
    pub fn append(&mut self, other: &mut Cases) {
        for case in other.iter() {
            self.push(case.puzzle);
        }
        other.clear();
    }

    /// Returns the cases from `index` on, with their numbers.
    pub fn copy_from_index(&self, index: usize) -> Cases {
        let mut suffix = Cases {
            case_offset: self.case_offset + index as u64,
            ..Cases::default()
        };
        self.iter()
            .skip(index)
            .for_each(|case| suffix.push(case.puzzle));
        suffix
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.tiles.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Case<'_> {
        let (shape, offset) = self.entries[index];
        let (start, rest) = self.tiles[offset..].split_at(shape.cell_count());
        let goal = &rest[..shape.cell_count()];
        Case {
            number: self.case_offset + index as u64 + 1,
            puzzle: Puzzle { shape, start, goal },
        }
    }

    pub fn iter_shapes(&self) -> impl DoubleEndedIterator<Item = Shape> {
        self.entries.iter().map(|&(shape, _)| shape)
    }

    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}
