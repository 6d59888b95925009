//! Partitions of the tiles into disjoint groups. Tiles that are adjacent in the goal interact most,
//! so groups are compact, and the smallest group is next to the blank.

use crate::board::cell_set::CellSet;
use crate::board::shape::Shape;

/// For each group, the cells that it occupies in the goal.
pub type Partition = Vec<CellSet>;

/// Returns the group sizes for `shape` in ascending order of build time and heuristic strength.
pub fn get_group_sizes(shape: Shape) -> &'static [usize] {
    if shape.cell_count() <= 16 {
        &[4, 5, 6, 8]
    } else if shape.cell_count() <= 21 || shape.is_square() {
        &[4, 5, 6, 7]
    } else {
        &[4, 5, 6]
    }
}

/// Returns the predefined partitions as diagrams, with one group letter per cell. `-` marks the
/// blank; if `goal_blank` is not 0, cell 0 joins the group of the cell `goal_blank`.
///
/// A partition must differ from its reflection, or the second view would be redundant. The stored
/// databases use the diagrams of the largest `group_size`.
fn get_diagrams(shape: Shape, group_size: usize) -> &'static [&'static str] {
    match (shape.row_count, shape.column_count, group_size) {
        (4, 4, 4) => &["aabb aabb cccc dddd"],
        (4, 4, 5) => &["aaab aaab ccbb cccb"],
        (4, 4, 6) => &["aaaa bbcc bbcc bbcc"],
        (4, 4, 8) => &["aaaa aaaa bbbb bbbb"],
        (5, 5, 4) => &["-aabb caabb ccddd ceedf eefff"],
        (5, 5, 5) => &["-aabb aacbb dcccb ddcee ddeee"],
        (5, 5, 6) => &["-aabb aaabb ccabb ccddd ccddd"],
        // These share just two distinct 7-tile groups. The best partition depends on the board.
        (5, 5, 7) => &[
            "-aabb aabbb cccbb ccddd ccddd",
            "-aabb aabbb accbb ccddd ccddd",
            "-aabb aaabb ccabb ccddd ccddd",
            "-aabb aaabb acdbb ccddd cccdd",
            "-aabb aabbb aacbb cccdd ccddd",
            "-aabb aaabb cccbb ccddd ccddd",
        ],
        _ => &[],
    }
}

/// Returns the candidate partitions for a `goal_blank` in the top left quadrant. A non-square board
/// has no diagonal reflection, so its second view sets `is_column_major` instead.
pub fn list_partitions(
    shape: Shape,
    goal_blank: usize,
    group_size: usize,
    is_column_major: bool,
) -> Vec<Partition> {
    let diagrams = get_diagrams(shape, group_size);
    if diagrams.is_empty() {
        let partition = partition_into_strips(shape, goal_blank, group_size, is_column_major);
        return vec![partition];
    }
    diagrams
        .iter()
        .map(|diagram| parse_diagram(diagram, goal_blank))
        .collect()
}

fn parse_diagram(diagram: &str, goal_blank: usize) -> Partition {
    let mut letters = diagram.replace(' ', "").into_bytes();
    if letters[0] == b'-' {
        letters.swap(0, goal_blank);
    }
    let mut groups = vec![0; letters.len()];
    for cell in (0..letters.len()).filter(|&cell| cell != goal_blank) {
        groups[(letters[cell] - b'a') as usize] |= 1 << cell;
    }
    groups.retain(|&group| group != 0);
    groups
}

/// Splits the cells into consecutive groups of `group_size`, in reverse row-major or column-major
/// order.
fn partition_into_strips(
    shape: Shape,
    goal_blank: usize,
    group_size: usize,
    is_column_major: bool,
) -> Partition {
    let mut cells: Vec<usize> = (0..shape.cell_count())
        .rev()
        .filter(|&cell| cell != goal_blank)
        .collect();
    if is_column_major {
        cells.sort_by_key(|cell| shape.column_count - cell % shape.column_count);
    }
    let to_cell_set = |group: &[usize]| group.iter().map(|cell| 1 << cell).sum::<CellSet>();
    cells.chunks(group_size).map(to_cell_set).collect()
}
