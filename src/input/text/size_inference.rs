//! Infers the candidate board sizes and count formats from the first lines of free text.

use crate::board::shape::Shape;
use crate::input::format::{Count, InputFormat, Size};
use crate::input::lines::Segment;
use crate::input::syntax::{Class, MAX_WORD_LENGTH, Syntax, count_digits, parse_number};
use crate::input::text::labels::measure_case_number;
use crate::input::text::lexer::{Context, Item, Lexer};
use crate::input::tokenizer::Tokenizer;

/// Lexes words with the shape 4x4, which accepts the cell tokens of every other shape.
pub const INFERENCE_CONTEXT: Context = Context {
    shape: Shape::square(4),
    boards_per_case: 1,
    is_between_boards: true,
    expects_number: false,
};

/// The length of cell text in words and in bytes, since cells may or may not be delimited.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Extent {
    word_count: usize,
    byte_count: usize,
}

/// A line that has cells. An unclosed bracket at its end joins the next line to it.
#[derive(Clone, Default)]
struct DataLine {
    extent: Extent,
    first_word: Vec<u8>,
    max_value: u64,
    /// The length of the prefix of words whose values are 1, 2, 3 and so on.
    ascending_count: usize,
    /// The extent before the first row delimiter, and the bracket depth there.
    first_row: Option<(Extent, usize)>,
    /// The extent when the bracket around the rows closed.
    first_list_extent: Option<Extent>,
    ends_with_slash: bool,
}

impl DataLine {
    fn push_word(&mut self, word: &[u8], cell_count: usize, max_value: u64) {
        if self.extent.word_count == 0 {
            self.first_word = word[..word.len().min(MAX_WORD_LENGTH + 1)].to_vec();
        }
        if self.ascending_count == self.extent.word_count
            && max_value == self.extent.word_count as u64 + 1
        {
            self.ascending_count += 1;
        }
        self.extent.word_count += if word.contains(&b'-') { cell_count } else { 1 };
        self.extent.byte_count += word.len();
        // A larger number is undelimited cells.
        if max_value <= (Shape::MAX_SIDE * Shape::MAX_SIDE) as u64 {
            self.max_value = self.max_value.max(max_value);
        }
        self.ends_with_slash = false;
    }

    /// Ends a row. `depth` is the depth of the closing bracket, or `None` for another delimiter.
    fn end_row(&mut self, depth: Option<usize>) {
        match (self.first_row, depth) {
            (None, _) if self.extent.word_count > 0 => {
                self.first_row = Some((self.extent, depth.unwrap_or(0)))
            }
            (Some((_, row_depth)), Some(depth)) if depth < row_depth => {
                _ = self.first_list_extent.get_or_insert(self.extent)
            }
            _ => {}
        }
    }

    /// Whether the line is longer than a pair of boards, so that the rest cannot affect inference.
    fn has_many_boards(&self) -> bool {
        self.extent.byte_count as u64 > 16 * self.max_value + 2000
    }

    /// Whether the line is a single number that has no leading zero and is not an undelimited
    /// board.
    fn may_be_count(&self, format: &InputFormat) -> bool {
        let word = &self.first_word;
        let cell_count = format.shape().map_or(9, Shape::cell_count);
        let is_tile = |digit: &u8| word.contains(digit) && usize::from(digit - b'0') <= cell_count;
        let tile_count = (b'0'..=b'9').filter(is_tile).count();
        // With 8 or more cells, a mistyped board is more probable than a count of that length.
        let tolerance = usize::from(cell_count >= 8);
        let is_board =
            word.len() + tolerance >= cell_count && tile_count + 2 * tolerance >= cell_count;
        let has_leading_zero = word.len() > 1 && word[0] == b'0';
        self.extent.word_count == 1
            && parse_number(word).is_some()
            && !has_leading_zero
            && !is_board
    }

    /// Lists the shapes that match the row delimiters, for one board or a pair.
    fn list_delimited_shapes(&self) -> Vec<Shape> {
        let total_extent = self.first_list_extent.unwrap_or(self.extent);
        let row_extent = self.first_row.map_or(total_extent, |(extent, _)| extent);
        let is_undelimited = total_extent.word_count <= 10
            && (self.max_value > total_extent.word_count as u64
                || total_extent.byte_count > 2 * total_extent.word_count);
        let (cell_count, column_count) = if is_undelimited {
            (total_extent.byte_count, row_extent.byte_count)
        } else {
            (total_extent.word_count, row_extent.word_count)
        };
        // A single row with a square cell count is a square board, unless a slash ends it.
        let is_flat_square = cell_count == column_count
            && column_count > 1
            && column_count.isqrt().pow(2) == column_count
            && !self.ends_with_slash;
        let row_counts = [cell_count / column_count, cell_count / column_count / 2]
            .into_iter()
            .filter(|_| cell_count.is_multiple_of(column_count) && !is_flat_square);
        row_counts
            .filter_map(|row_count| Shape::try_new(row_count, column_count))
            .collect()
    }

    /// Lists the side lengths of the square boards that may begin with this line, in priority
    /// order.
    fn list_square_side_lengths(&self) -> Vec<usize> {
        let Extent {
            word_count,
            byte_count,
        } = self.extent;
        if word_count == 1 && byte_count <= 2 {
            // With one cell per line, a board's first cells can form a smaller board.
            return vec![5, 4, 3, 2];
        }
        let mut side_lengths = Vec::new();
        // The line may be one row if it is too short to be a board, or if its words are 1, 2, 3...
        if (2..8).contains(&word_count)
            && byte_count < 3 * word_count
            && (word_count > 2 || byte_count == 2)
            || self.ascending_count == word_count
        {
            side_lengths.push(word_count);
        }
        // The line may be one or more whole boards, with up to one extra or missing cell.
        let max_value = self.max_value as usize;
        for cell_count in [word_count, word_count / 2, max_value, byte_count.min(16)] {
            let side_length = (cell_count as f64).sqrt().round() as usize;
            if side_length >= 4
                && max_value > (side_length - 1).pow(2)
                && side_length * side_length <= word_count.max(byte_count.min(16)) + 1
            {
                side_lengths.push(side_length);
            }
        }
        side_lengths.extend([3, word_count]);
        if byte_count >= 2 * word_count || matches!(word_count, 4 | 8) || self.max_value <= 4 {
            side_lengths.extend([2, 4]);
        }
        side_lengths
    }
}

#[derive(Clone, Default)]
pub struct SizeInference {
    /// Whether the whole text is one board, whose lines are its rows.
    treats_lines_as_rows: bool,
    lines: Vec<DataLine>,
    current_line: DataLine,
    bracket_depth: usize,
    is_in_comment: bool,
    is_complete: bool,
}

impl SizeInference {
    pub fn new(format: &InputFormat, treats_lines_as_rows: bool) -> SizeInference {
        let is_complete = format.size != Size::Inferred && format.count != Count::Optional;
        SizeInference {
            treats_lines_as_rows,
            is_complete,
            ..SizeInference::default()
        }
    }

    /// Measures `segment`. Returns whether size inference is complete.
    pub fn measure_segment(
        &mut self,
        format: &InputFormat,
        syntax: &Syntax,
        segment: Segment,
    ) -> bool {
        if self.is_complete {
            return true;
        }
        let is_valid = self.is_in_comment || self.measure_items(syntax, segment);
        self.is_in_comment &= !segment.ends_line;
        if segment.ends_line && self.treats_lines_as_rows {
            self.current_line.end_row(None);
        } else if segment.ends_line && self.bracket_depth == 0 {
            self.end_data_line();
        }
        self.is_complete = match &self.lines[..] {
            _ if !is_valid || self.current_line.has_many_boards() => true,
            [] => false,
            [first_line] => format.count == Count::Absent || !first_line.may_be_count(format),
            _ => true,
        };
        self.is_complete
    }

    fn end_data_line(&mut self) {
        if self.current_line.extent.word_count > 0 {
            self.lines.push(std::mem::take(&mut self.current_line));
        }
    }

    /// Adds the items of `segment` to `current_line`. Returns `false` at an invalid `#`, or at an
    /// invalid word before the first cell.
    fn measure_items(&mut self, syntax: &Syntax, segment: Segment) -> bool {
        let text = strip_case_number(syntax, segment.text);
        let mut scratch = Vec::new();
        let mut lexer = Lexer::new(syntax, Segment { text, ..segment }, &mut scratch);
        let line = &mut self.current_line;
        loop {
            let item = lexer.read_item(INFERENCE_CONTEXT);
            let word = lexer.token.text;
            match item {
                Ok(Some(Item::Word)) => {
                    let max_cell = lexer.cells.iter().map(|cell| cell.value).max();
                    let max_value = parse_number(word).or(max_cell).unwrap_or(0);
                    line.push_word(word, lexer.cells.len(), max_value);
                }
                Ok(Some(Item::Break(Class::OpeningBracket))) => self.bracket_depth += 1,
                Ok(Some(Item::Break(Class::ClosingBracket))) => {
                    line.end_row(Some(self.bracket_depth));
                    self.bracket_depth = self.bracket_depth.saturating_sub(1);
                }
                Ok(Some(Item::Break(_))) => {
                    line.end_row(None);
                    line.ends_with_slash = word == b"/";
                }
                Ok(Some(Item::Label(_))) => {}
                Ok(Some(Item::Comment)) => {
                    self.is_in_comment = true;
                    return true;
                }
                Ok(None) => return true,
                // With `--tiles`, a count or a size is not cells.
                Err(_) if let Some(value) = parse_number(word) => line.push_word(word, 1, value),
                // Count the invalid word as one cell, so that the error uses the correct size.
                Err(_) if line.extent.word_count > 0 && word != b"#" && !word.is_empty() => {
                    line.push_word(&word[..1], 1, 0)
                }
                Err(_) => return false,
            }
        }
    }

    /// Lists the candidate formats in priority order, each with a resolved size and count.
    /// `allows_one_dimensional` permits a board of one row or one column.
    pub fn list_formats(
        &mut self,
        format: &InputFormat,
        allows_one_dimensional: bool,
    ) -> Vec<InputFormat> {
        self.end_data_line();
        let mut formats = Vec::new();
        for count in self.list_count_formats(format) {
            let first_board_line = self.lines.get(usize::from(count == Count::Leading));
            let mut shapes = Vec::new();
            if let Some(line) = first_board_line {
                shapes = line.list_delimited_shapes();
                shapes.retain(|shape| allows_one_dimensional || !shape.is_line());
                let side_lengths = line
                    .list_square_side_lengths()
                    .into_iter()
                    .filter(|&side_length| side_length >= 2);
                shapes.extend(
                    side_lengths.filter_map(|side_length| Shape::try_new(side_length, side_length)),
                );
            }
            shapes.push(Shape::square(3));
            for shape in shapes {
                let size = if format.size == Size::Inferred {
                    Size::Fixed(shape)
                } else {
                    format.size
                };
                let candidate = InputFormat {
                    size,
                    count,
                    ..format.clone()
                };
                if !formats.contains(&candidate) {
                    formats.push(candidate);
                }
            }
        }
        formats
    }

    fn list_count_formats(&self, format: &InputFormat) -> Vec<Count> {
        if format.count != Count::Optional {
            return vec![format.count];
        }
        let Some(first_line) = self
            .lines
            .first()
            .filter(|first_line| first_line.may_be_count(format))
        else {
            return vec![Count::Absent];
        };
        let continues_first_line = |second_line: &DataLine| {
            let Extent {
                word_count,
                byte_count,
            } = second_line.extent;
            if format.size == Size::Header {
                // A size is followed by a row, a board or a pair.
                let side_length = first_line.max_value as usize;
                let widths = [
                    side_length,
                    side_length * side_length,
                    2 * side_length * side_length,
                ];
                return widths.contains(&word_count) || widths.contains(&byte_count);
            }
            word_count == 1
                && (first_line.extent.byte_count == byte_count
                    || first_line.extent.byte_count.max(byte_count) <= 2)
        };
        match self.lines.get(1).is_none_or(continues_first_line) {
            true => vec![Count::Absent, Count::Leading],
            false => vec![Count::Leading, Count::Absent],
        }
    }
}

/// Returns `text` if it has no leading `#N`. Otherwise returns the rest if that may be whole
/// boards, or else an empty slice. Until the size is known, the lexer cannot distinguish such a
/// label from a comment.
fn strip_case_number<'a>(syntax: &Syntax, text: &'a [u8]) -> &'a [u8] {
    let line = text.trim_ascii_start();
    let Some(length) = measure_case_number(line).filter(|_| syntax.get_class(b'#') == Class::Hash)
    else {
        return text;
    };
    let rest = &line[length..];
    let words: Vec<_> = Tokenizer::new(syntax, rest).into_words().collect();
    let is_square = |count: usize| count >= 9 && count.isqrt().pow(2) == count;
    let is_boards =
        is_square(words.len()) || words.len().is_multiple_of(2) && is_square(words.len() / 2);
    let is_undelimited = words
        .first()
        .is_some_and(|word| count_digits(word.text) > length);
    let has_delimiters = rest.iter().any(|byte| b"/[(:=".contains(byte));
    if is_boards || is_undelimited || has_delimiters {
        rest
    } else {
        &[]
    }
}
