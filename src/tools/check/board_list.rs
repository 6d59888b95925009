//! Finds the end of an answer that lists its boards, for problems that accept any path length.

use std::io;

use crate::board::puzzle::Puzzle;
use crate::board::shape::Tile;
use crate::output::boards::BoardDelimiters;
use crate::output::formatter::AnswerFormatter;
use crate::output::template::{Piece, Template};
use crate::tools::check::contestant::ContestantOutput;
use crate::tools::check::lines::split_tokens;

/// Counts the line breaks in the text that `pieces` produce.
fn count_line_breaks(pieces: &[Piece], row_count: usize) -> usize {
    let board_count = pieces
        .iter()
        .filter(|piece| **piece == Piece::LastBoard)
        .count();
    let pieces = pieces.to_vec();
    Template { pieces }.count_line_breaks() + board_count * (row_count - 1)
}

/// Whether the first `cell_count` tokens of `left` and `right` differ by exactly one swap.
fn is_one_swap_apart(left: &[u8], right: &[u8], cell_count: usize) -> bool {
    let pairs = split_tokens(left).zip(split_tokens(right)).take(cell_count);
    let changes: Vec<_> = pairs.filter(|(left, right)| left != right).collect();
    matches!(changes[..], [(first, second), swapped] if swapped == (second, first))
}

/// Replaces `output.answer`, which was read with the reference answer's line count, with the
/// complete answer.
///
/// The list continues while an empty line and a board one swap from the previous one follow. If the
/// goal has been reached and that board is `next_start`, it may begin the next answer instead.
pub fn reread_answer(
    formatter: &AnswerFormatter,
    puzzle: Puzzle,
    next_start: Option<&[Tile]>,
    output: &mut ContestantOutput,
) -> io::Result<()> {
    let pieces = &formatter.get_template(Some(1)).pieces;
    let Some(index) = pieces.iter().position(|piece| *piece == Piece::Boards) else {
        return Ok(());
    };
    let shape = puzzle.shape;
    let format_board = |board: &[Tile]| {
        let mut text = Vec::new();
        formatter
            .board_writer
            .write_board(shape, board, BoardDelimiters::ROWS, &mut text);
        text
    };
    let is_board = |text: &[u8], board: &[Tile]| {
        split_tokens(text)
            .take(shape.cell_count())
            .eq(split_tokens(&format_board(board)))
    };
    let prefix_line_count = count_line_breaks(&pieces[..index], shape.row_count);
    let suffix_line_count = count_line_breaks(&pieces[index + 1..], shape.row_count) - 1;
    let ambiguous_start =
        next_start.filter(|_| pieces[..] == [Piece::Boards, Piece::Text("\n\n".into())]);

    let ContestantOutput { reader, answer, .. } = output;
    reader.unread_text(answer);
    reader.read_lines(prefix_line_count + shape.row_count, answer)?;
    let mut previous = format_board(puzzle.start);
    let mut next = Vec::new();
    loop {
        reader.read_lines(1 + shape.row_count, &mut next)?;
        let begins_next_answer = is_board(&previous, puzzle.goal)
            && ambiguous_start.is_some_and(|start| is_board(&next, start));
        if !next.starts_with(b"\n")
            || !is_one_swap_apart(&previous, &next, shape.cell_count())
            || begins_next_answer
        {
            break;
        }
        answer.extend_from_slice(&next);
        previous.clone_from(&next);
    }
    reader.unread_text(&next);
    reader.read_lines(suffix_line_count, &mut next)?;
    answer.extend_from_slice(&next);
    Ok(())
}
