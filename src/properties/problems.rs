//! Maps any `u32` to a problem, so that tests randomize the options as well as the input.

use crate::board::goal::Goal;
use crate::board::shape::Shape;
use crate::input::format::{Columns, Count, Size};
use crate::output::notation::Notation;
use crate::problem::judges::JUDGES;
use crate::problem::{Problem, ProblemKind};

const BLANKS: [&str; 10] = ["", "", "-1", "___", "#", "□", "b", "[]", "x_", "gap"];
const TILES: [&str; 4] = ["", "ABC", "87654321", "sturLMNO"];
const TEMPLATES: [&str; 5] = [
    "{moves}",
    "{moves}",
    "{case} {moves} {path}",
    "Case {case}: {PATH}",
    "{moves}\\n{boards}",
];
const NOTATIONS: [Notation; 5] = [
    Notation::Blank,
    Notation::Tile,
    Notation::Numbers,
    Notation::Words,
    Notation::Slidysim,
];

/// Removes the lowest mixed-radix digit of `number`, and returns that element of `choices`.
fn extract_choice<T: Clone>(number: &mut u32, choices: &[T]) -> T {
    let choice = choices[*number as usize % choices.len()].clone();
    *number /= choices.len() as u32;
    choice
}

/// A quarter of the IDs map to a judge's problem. No returned problem needs a long search.
pub fn decode_problem(mut problem_id: u32) -> Problem {
    let number = &mut problem_id;
    if extract_choice(number, &[true, false, false, false]) {
        let problems = JUDGES.iter().map(|judge| judge.problem.clone());
        let problems: Vec<Problem> = problems.filter(is_fast_to_solve).collect();
        return extract_choice(number, &problems);
    }
    let create_size = |row_count, column_count| {
        Size::Fixed(Shape {
            row_count,
            column_count,
        })
    };
    let sizes = [
        Size::Inferred,
        Size::Inferred,
        Size::Header,
        create_size(3, 3),
        create_size(2, 2),
        create_size(3, 2),
        create_size(2, 4),
        create_size(1, 5),
        create_size(4, 4),
    ];
    let mut problem = Problem::DEFAULT;
    problem.input.size = extract_choice(number, &sizes);
    problem.input.goal = extract_choice(number, &[None, Some(Goal::Last), Some(Goal::Snail)]);
    problem.input.blank = extract_choice(number, &BLANKS).into();
    problem.input.count =
        extract_choice(number, &[Count::Optional, Count::Optional, Count::Leading]);
    problem.output.solved_template = extract_choice(number, &TEMPLATES).into();
    problem.output.notation = extract_choice(number, &NOTATIONS);
    let tiles = extract_choice(number, &TILES);
    let create_columns = |first, last| Some(Columns { first, last });
    let (bounded, unbounded) = (create_columns(2, 3), create_columns(1, usize::MAX));
    problem.input.columns = extract_choice(number, &[None, None, None, None, bounded, unbounded]);
    // `tiles` must name every tile of the shape.
    if let Some(shape) = problem.input.shape()
        && shape.cell_count() == tiles.len() + 1
    {
        problem.input.tiles = tiles.into();
    }
    if !is_fast_to_solve(&problem) {
        problem.max_moves = 20;
    }
    problem
}

fn is_fast_to_solve(problem: &Problem) -> bool {
    let is_small = |shape: Shape| shape.cell_count() <= 9;
    problem.kind != ProblemKind::ShortestPath || problem.input.shape().is_some_and(is_small)
}
