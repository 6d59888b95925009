//! The features of a [`BoardPair`] that the fitted score weighs, and their indexes.

use std::sync::LazyLock;

use crate::search::quick::pair::BoardPair;

/// The features before this one are those of [`list_tile_features`].
pub const CONFLICT_FEATURE: usize = 11;
const FIRST_PATTERN_FEATURE: usize = CONFLICT_FEATURE + 1;
pub const OFF_CENTER_FEATURE: usize = FIRST_PATTERN_FEATURE + 6;
pub const FIRST_GAP_FEATURE: usize = OFF_CENTER_FEATURE + 1;
const FIRST_ADJACENCY_FEATURE: usize = FIRST_GAP_FEATURE + 3;

/// A tile's class is the index here of its displacement or, failing that, of one of the last eight
/// that has the same signs.
#[rustfmt::skip]
const CLASS_DISPLACEMENTS: [[isize; 2]; 21] = [
    [0, 0], [-1, 0], [1, 0], [0, -1], [0, 1],
    [-1, -1], [-1, 1], [1, -1], [1, 1], [-2, 0], [2, 0], [0, -2], [0, 2],
    [-3, 0], [3, 0], [0, -3], [0, 3], [-2, -2], [-2, 2], [2, -2], [2, 2],
];
pub const WALL_CLASS: u8 = 21;
pub const BLANK_CLASS: u8 = 22;
/// A power of two above every class, so that a remainder replaces a bounds check.
pub const CLASS_SLOT_COUNT: usize = 32;

/// Indexed by direction, a cell's class, and the class of its neighbor in that direction.
pub type AdjacencyTable<T> = [[[T; CLASS_SLOT_COUNT]; CLASS_SLOT_COUNT]; 4];

/// The feature that counts each kind of adjacent cells. Symmetric kinds share one.
pub static ADJACENCY_FEATURES: LazyLock<AdjacencyTable<Option<u8>>> =
    LazyLock::new(number_adjacency_features);

/// Returns the features that one tile with `displacement` contributes.
pub fn list_tile_features(displacement: [isize; 2]) -> [f32; CONFLICT_FEATURE] {
    let [rows, columns] = displacement.map(isize::unsigned_abs);
    let (minor, major) = (rows.min(columns), rows.max(columns));
    let squared_length = (rows * rows + columns * columns) as f32;
    let indicate = |expected| f32::from((minor, major) == expected);
    [
        (rows + columns) as f32,
        squared_length / 8.0,
        squared_length.sqrt(),
        f32::from(major > 0),
        f32::from(minor > 0),
        indicate((0, 1)),
        indicate((1, 1)),
        indicate((0, 2)),
        indicate((1, 2)),
        indicate((0, 3)),
        indicate((2, 2)),
    ]
}

/// Returns the feature that counts the unsolved cells whose solved neighbors are in the bit set
/// `directions`, up to symmetry.
pub fn get_pattern_feature(directions: usize) -> usize {
    let is_opposite = matches!(directions, 0b0011 | 0b1100);
    FIRST_PATTERN_FEATURE
        + if is_opposite {
            5
        } else {
            directions.count_ones() as usize
        }
}

/// Returns the position of `cell` along each axis, from -0.5 to 0.5.
pub fn normalize_coordinates(pair: &BoardPair, cell: usize) -> [f32; 2] {
    let coordinates = pair.get_coordinates(cell);
    let line_counts = [pair.shape.row_count, pair.shape.column_count];
    [0, 1].map(|axis| (coordinates[axis] as f32 + 0.5) / line_counts[axis] as f32 - 0.5)
}

/// Returns what a blank in `cell` contributes to [`OFF_CENTER_FEATURE`].
pub fn measure_off_center(pair: &BoardPair, cell: usize) -> f32 {
    let [y, x] = normalize_coordinates(pair, cell);
    16.0 * (x * x + y * y)
}

/// Returns the features of the displacement between the two blanks.
pub fn list_gap_features([rows, columns]: [isize; 2]) -> [f32; 3] {
    let length = rows.abs() + columns.abs();
    [
        (length as f32).sqrt(),
        f32::from(length == 0),
        f32::from(length == 1),
    ]
}

pub fn classify_displacement(displacement: [isize; 2]) -> u8 {
    let find_class = |expected| {
        CLASS_DISPLACEMENTS
            .iter()
            .position(|&entry| entry == expected)
    };
    let scale = if displacement.contains(&0) { 3 } else { 2 };
    let class = find_class(displacement)
        .or_else(|| find_class(displacement.map(|offset| scale * offset.signum())));
    class.expect("every combination of signs has a class") as u8
}

fn number_adjacency_features() -> AdjacencyTable<Option<u8>> {
    let mut keys = Vec::new();
    let mut features = [[[None; CLASS_SLOT_COUNT]; CLASS_SLOT_COUNT]; 4];
    for (direction, by_class) in features.iter_mut().enumerate() {
        // A tile is described by its displacement along the direction and across it.
        let describe = |class: u8, [along_sign, across_sign]: [isize; 2]| match CLASS_DISPLACEMENTS
            .get(usize::from(class))
        {
            Some(&[rows, columns]) => {
                let [along, across] = [
                    [-rows, columns],
                    [rows, columns],
                    [-columns, rows],
                    [columns, rows],
                ][direction];
                (0, [along * along_sign, across * across_sign])
            }
            None => (class, [0, 0]),
        };
        for class in 0..=BLANK_CLASS {
            for neighbor in
                (0..=BLANK_CLASS).filter(|&neighbor| neighbor != class || class < WALL_CLASS)
            {
                let reflections = [1, -1].map(|across_sign| {
                    let forward = [class, neighbor].map(|class| describe(class, [1, across_sign]));
                    let backward =
                        [neighbor, class].map(|class| describe(class, [-1, across_sign]));
                    forward.min(backward)
                });
                let key = reflections[0].min(reflections[1]);
                let index = keys
                    .iter()
                    .position(|&known| known == key)
                    .unwrap_or(keys.len());
                if index == keys.len() {
                    keys.push(key);
                }
                by_class[usize::from(class)][usize::from(neighbor)] =
                    Some((FIRST_ADJACENCY_FEATURE + index) as u8);
            }
        }
    }
    features
}
