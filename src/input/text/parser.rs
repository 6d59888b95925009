//! Parses free text whose format is fully known: the count, any sizes, and the boards.

use crate::board::shape::Shape;
use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, InputError, ParseResult, to_excerpt};
use crate::input::format::{Count, InputFormat, Size};
use crate::input::lines::{Position, Segment};
use crate::input::names::Role;
use crate::input::syntax::{Cell, Class, Syntax, parse_number};
use crate::input::text::board_builder::BoardBuilder;
use crate::input::text::labels::Label;
use crate::input::text::lexer::{Context, Item, Lexer};
use crate::input::text::pairing::Pairing;

/// Cases are buffered until a line ends between boards, because a missing or extra cell shifts the
/// following boards. The buffer is also flushed when it contains this many cases.
pub const MAX_BUFFERED_CASES: usize = 1000;
/// Bounds the time spent on an infinite input without cells.
const MAX_CONSECUTIVE_LABELS: usize = 100_000;
const EXPECTED_SIZE: &str = "the board's size, N or R C, from 1 to 1000";

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExpectedItem {
    Count,
    Size,
    Cells,
    End,
}

#[derive(Clone, Copy, Default)]
pub struct ParserOptions {
    pub is_shape_inferred: bool,
    /// Whether the text is a list of boards whose labels assign no roles.
    pub ignores_roles: bool,
}

#[derive(Clone)]
pub struct TextParser {
    /// Its size is not [`Size::Inferred`], and its count is not [`Count::Optional`].
    pub format: InputFormat,
    ignores_roles: bool,
    expected: ExpectedItem,
    declared_count: Option<(u64, Position)>,
    /// The side lengths read from the current size header.
    side_lengths: Vec<usize>,
    pub board: BoardBuilder,
    pub pairing: Pairing,
    /// The value of `pairing.case_count` at the latest call of `begin_case`.
    current_case_index: u64,
    /// The number of complete lines that have cells.
    pub data_line_count: u64,
    line_cell_count: usize,
    last_cell_position: Position,
    is_in_comment: bool,
    first_label: Option<(String, Position)>,
    consecutive_label_count: usize,
    /// Whether the board starts with `10`, which is parsed as the blank unless the next word is
    /// undelimited, and in that case as a row.
    has_leading_ten: bool,
    has_undelimited_word: bool,
    scratch: Vec<Cell>,
}

impl TextParser {
    pub fn new(format: &InputFormat, options: ParserOptions) -> TextParser {
        let shape = format.shape().unwrap_or(Shape::square(3));
        let mut parser = TextParser {
            format: format.clone(),
            ignores_roles: options.ignores_roles,
            expected: ExpectedItem::Count,
            declared_count: None,
            side_lengths: Vec::new(),
            board: BoardBuilder::new(shape, options.is_shape_inferred, !format.tiles.is_empty()),
            pairing: Pairing::new(format),
            current_case_index: 0,
            data_line_count: 0,
            line_cell_count: 0,
            last_cell_position: Position::default(),
            is_in_comment: false,
            first_label: None,
            consecutive_label_count: 0,
            has_leading_ten: false,
            has_undelimited_word: false,
            scratch: Vec::new(),
        };
        if format.count != Count::Leading {
            parser.begin_case();
        }
        parser
    }

    /// Whether any leading count has been read, and no case is partially read.
    pub fn is_between_cases(&self) -> bool {
        let is_after_size = self.format.has_sizes() && self.expected == ExpectedItem::Cells;
        self.board.is_empty()
            && self.pairing.is_between_cases()
            && !is_after_size
            && self.expected != ExpectedItem::Count
    }

    /// Returns the number of declared cases that remain, or `u64::MAX` without a declared count.
    pub fn count_remaining_cases(&self) -> u64 {
        self.declared_count.map_or(u64::MAX, |(count, _)| {
            count.saturating_sub(self.pairing.case_count)
        })
    }

    /// Compares every field that carries over from one case to the next, except for counters.
    pub fn has_same_state(&self, other: &TextParser) -> bool {
        self.format == other.format
            && self.expected == other.expected
            && self.side_lengths == other.side_lengths
            && self.board.shape == other.board.shape
            && self.consecutive_label_count == other.consecutive_label_count
            && self.pairing.has_same_state(&other.pairing)
    }

    pub fn skip_cases(&mut self, case_count: u64) {
        self.pairing.case_count += case_count;
        self.current_case_index = self.pairing.case_count;
        if self.expected != ExpectedItem::End {
            self.begin_case();
        }
    }

    /// Parses `segment`, and appends the cases that are no longer buffered to `cases`.
    #[inline]
    pub fn parse_segment(
        &mut self,
        syntax: &Syntax,
        segment: Segment,
        cases: &mut Cases,
    ) -> ParseResult {
        let mut scratch = std::mem::take(&mut self.scratch);
        let mut result = Ok(());
        if !self.is_in_comment {
            result = self.parse_items(syntax, &segment, &mut scratch);
        }
        self.scratch = scratch;
        if result.is_ok() && segment.ends_line {
            result = self.end_line(&segment);
        }
        result.map_err(|error| self.add_context(error))?;
        if segment.ends_line && self.board.is_empty()
            || self.pairing.cases.len() >= MAX_BUFFERED_CASES
        {
            cases.append(&mut self.pairing.cases);
        }
        Ok(())
    }

    /// Handles the end of the input, after the last line.
    pub fn finish(&mut self, cases: &mut Cases) -> ParseResult {
        self.check_completeness()
            .map_err(|error| self.add_context(error))?;
        cases.append(&mut self.pairing.cases);
        Ok(())
    }

    fn check_completeness(&mut self) -> ParseResult {
        if !self.board.is_empty() {
            return Err(self.board.create_incomplete_error(self.last_cell_position));
        }
        self.pairing.finish()?;
        self.begin_case_if_complete();
        let actual = self.pairing.case_count;
        let (kind, position) = match (self.declared_count, self.first_label.take()) {
            _ if !self.side_lengths.is_empty() => (
                ErrorKind::MissingToken(EXPECTED_SIZE),
                self.last_cell_position,
            ),
            _ if self.format.has_sizes() && self.expected == ExpectedItem::Cells => (
                ErrorKind::MissingToken("a board after the size"),
                self.last_cell_position,
            ),
            (Some((expected, position)), _) if actual != expected => {
                (ErrorKind::WrongCaseCount { expected, actual }, position)
            }
            (None, Some((word, position))) if actual == 0 => (ErrorKind::NoCase(word), position),
            _ => return Ok(()),
        };
        Err(kind.into_error(position))
    }

    #[cold]
    fn add_context(&self, mut error: Box<InputError>) -> Box<InputError> {
        error.case = self.pairing.case_count + 1;
        error.declared_count = self.declared_count.map(|(count, _)| count);
        error
    }

    #[inline]
    fn parse_items(
        &mut self,
        syntax: &Syntax,
        segment: &Segment,
        scratch: &mut Vec<Cell>,
    ) -> ParseResult {
        let mut lexer = Lexer::new(syntax, *segment, scratch);
        let mut last_cell_offset = None;
        loop {
            let max_digit_count = syntax.get_max_tile_digits(self.board.shape);
            while self.expected == ExpectedItem::Cells
                && let Some((value, offset)) = lexer.read_number(max_digit_count)
            {
                self.push_cell(value, segment, offset)?;
                last_cell_offset = Some(offset);
            }
            let context = Context {
                shape: self.board.shape,
                boards_per_case: self.format.boards_per_case(),
                is_between_boards: self.board.is_empty(),
                expects_number: matches!(self.expected, ExpectedItem::Count | ExpectedItem::Size),
            };
            let item = lexer.read_item(context);
            let word = lexer.token.text;
            let offset = lexer.token.offset;
            let refine_error = |error| refine_decimal_error(error, word, context.shape);
            match item.map_err(refine_error)? {
                Some(Item::Word) => {
                    self.push_word(word, lexer.cells, segment, offset)
                        .map_err(refine_error)?;
                    last_cell_offset =
                        Some(offset + lexer.cells.last().map_or(0, |cell| cell.offset));
                }
                Some(Item::Break(Class::OpeningBracket)) => {}
                Some(Item::Break(class)) => self.end_row(class, segment.get_position(offset))?,
                Some(Item::Label(label)) => {
                    self.push_label(label, word, segment.get_position(offset))?
                }
                Some(Item::Comment) => {
                    self.is_in_comment = true;
                    break;
                }
                None => break,
            }
        }
        if let Some(offset) = last_cell_offset {
            self.last_cell_position = segment.get_position(offset);
            self.consecutive_label_count = 0;
        }
        Ok(())
    }

    fn push_label(&mut self, label: Label, word: &[u8], position: Position) -> ParseResult {
        self.first_label
            .get_or_insert_with(|| (to_excerpt(word), position));
        self.consecutive_label_count += 1;
        if self.consecutive_label_count > MAX_CONSECUTIVE_LABELS {
            return Err(ErrorKind::LimitExceeded(
                MAX_CONSECUTIVE_LABELS,
                "labels with no cell between them",
            )
            .into_error(position));
        }
        if self.board.is_empty() {
            if !self.ignores_roles {
                self.pairing.push_label(label, position)?;
            }
            self.begin_case_if_complete();
            return Ok(());
        }
        // Each row may have a label, as in `start_row2:`, but a new board or case cannot begin
        // here.
        let is_between_rows = self
            .board
            .tiles
            .len()
            .is_multiple_of(self.board.shape.column_count);
        let is_row_label = is_between_rows
            && label.meaning.role == self.pairing.get_next_role()
            && !label.meaning.is_exact;
        if label.is_case_label || label.meaning.role.is_some() && !is_row_label {
            return Err(self.board.create_incomplete_error(position));
        }
        Ok(())
    }

    #[inline]
    fn end_row(&mut self, class: Class, position: Position) -> ParseResult {
        let tile_count = self.board.tiles.len();
        self.board.push_row_break(position);
        if class == Class::ClosingBracket
            && self.lacks_one_cell(tile_count)
            && self.line_cell_count >= tile_count
        {
            return Err(self.board.create_incomplete_error(position));
        }
        Ok(())
    }

    /// Whether `cell_count` cells are a board with one cell missing, which must not be taken from
    /// the next board. Always false for a single column or fewer than 3 cells.
    fn lacks_one_cell(&self, cell_count: usize) -> bool {
        let shape = self.board.shape;
        cell_count + 1 == shape.cell_count() && shape.column_count > 1 && cell_count > 2
    }

    fn end_line(&mut self, segment: &Segment) -> ParseResult {
        self.is_in_comment = false;
        let cell_count = std::mem::take(&mut self.line_cell_count);
        self.data_line_count += u64::from(cell_count > 0);
        self.board
            .push_line_break(cell_count, self.last_cell_position);
        if self.format.size == Size::Header && !self.side_lengths.is_empty() {
            self.end_size(self.last_cell_position)?;
        }
        let board_cell_count = self.board.shape.cell_count();
        let whole_board_count =
            (1..=2).find(|count| count * board_cell_count == cell_count && self.board.is_empty());
        self.pairing
            .end_line(segment.text, whole_board_count, segment.position)?;
        self.begin_case_if_complete();
        Ok(())
    }

    #[inline(never)]
    fn push_word(
        &mut self,
        word: &[u8],
        cells: &[Cell],
        segment: &Segment,
        offset: usize,
    ) -> ParseResult {
        if self.expected == ExpectedItem::Count {
            let position = segment.get_position(offset);
            let create_error = || {
                ErrorKind::UnexpectedToken("the number of cases", to_excerpt(word))
                    .into_error(position)
            };
            self.declared_count = Some((parse_number(word).ok_or_else(create_error)?, position));
            self.begin_case();
            return Ok(());
        }
        if self.expected == ExpectedItem::Size {
            return self.push_size(word, segment.get_position(offset));
        }
        let starts_board = self.board.is_empty();
        if cells.len() > 1 && word == b"10" && self.board.shape.cell_count() == 10 {
            // With two columns, `10` is a row if the board's other words are rows, and otherwise
            // the blank.
            if starts_board || !self.has_undelimited_word {
                self.has_leading_ten = starts_board;
                return self.push_cell(0, segment, offset);
            }
        } else if cells.len() > 1 {
            if self.has_leading_ten && self.board.tiles == [0] {
                self.board.split_leading_ten();
            }
            self.has_undelimited_word = true;
        }
        for cell in cells {
            self.push_cell(cell.value, segment, offset + cell.offset)?;
        }
        if starts_board && self.lacks_one_cell(cells.len()) {
            return Err(self
                .board
                .create_incomplete_error(segment.get_position(offset)));
        }
        Ok(())
    }

    #[inline(always)]
    fn push_cell(&mut self, value: u64, segment: &Segment, offset: usize) -> ParseResult {
        if self.expected != ExpectedItem::Cells {
            self.check_extra_cell(value, segment.get_position(offset))?;
        }
        self.line_cell_count += 1;
        match self.board.push_cell(value) {
            Ok(false) => Ok(()),
            Ok(true) => self.end_board(segment.get_position(offset)),
            Err(kind) => Err(self.board.locate_error(kind, segment.get_position(offset))),
        }
    }

    /// Rejects a cell where a size is expected, or after the last case unless it is part of a
    /// labeled goal.
    #[cold]
    fn check_extra_cell(&self, value: u64, position: Position) -> ParseResult {
        match self.expected {
            ExpectedItem::Size => {
                Err(ErrorKind::UnexpectedToken(EXPECTED_SIZE, value.to_string())
                    .into_error(position))
            }
            _ if self.pairing.get_next_role() == Some(Role::Goal) => Ok(()),
            _ => Err(ErrorKind::TooManyCases.into_error(position)),
        }
    }

    #[inline(never)]
    fn end_board(&mut self, position: Position) -> ParseResult {
        let expected = self.board.shape;
        if let Some(actual) = self.board.find_conflicting_shape() {
            let kind = match self.format.has_sizes() {
                true => ErrorKind::WrongSizeHeader(actual),
                false => ErrorKind::WrongRows { actual, expected },
            };
            return Err(kind.into_error(position));
        }
        self.pairing
            .push_board(expected, &self.board.tiles, position)?;
        self.board.clear();
        self.has_leading_ten = false;
        self.has_undelimited_word = false;
        self.begin_case_if_complete();
        Ok(())
    }

    #[inline]
    fn begin_case_if_complete(&mut self) {
        if self.current_case_index != self.pairing.case_count {
            self.begin_case();
        }
    }

    #[inline]
    fn begin_case(&mut self) {
        self.current_case_index = self.pairing.case_count;
        self.expected = match self.count_remaining_cases() {
            0 => ExpectedItem::End,
            _ if self.format.has_sizes() => ExpectedItem::Size,
            _ => ExpectedItem::Cells,
        };
    }

    /// Adds a word of a size header: a side length, or `RxC`.
    fn push_size(&mut self, word: &[u8], position: Position) -> ParseResult {
        for part in word.split(|byte| b"xX*".contains(byte)) {
            match parse_number(part) {
                Some(side_length)
                    if side_length <= Shape::MAX_SIDE as u64 && self.side_lengths.len() < 2 =>
                {
                    self.side_lengths.push(side_length as usize)
                }
                // As in `2 x 3`.
                None if word.len() == 1 && part.is_empty() && self.side_lengths.len() == 1 => {}
                _ => {
                    return Err(ErrorKind::UnexpectedToken(EXPECTED_SIZE, to_excerpt(word))
                        .into_error(position));
                }
            }
        }
        match (self.format.size, self.side_lengths.len()) {
            (Size::Side, 1..) | (Size::SidesUntilZeros, 2) => self.end_size(position),
            _ => Ok(()),
        }
    }

    fn end_size(&mut self, position: Position) -> ParseResult {
        let row_count = self.side_lengths[0];
        let column_count = self.side_lengths[self.side_lengths.len() - 1];
        self.side_lengths.clear();
        if row_count + column_count == 0 && self.format.size == Size::SidesUntilZeros {
            self.expected = ExpectedItem::End;
            return Ok(());
        }
        let create_error = || {
            ErrorKind::UnexpectedToken(EXPECTED_SIZE, format!("{row_count} {column_count}"))
                .into_error(position)
        };
        let shape = Shape::try_new(row_count, column_count).ok_or_else(create_error)?;
        let tile_name_count = self.format.tiles.chars().count();
        if tile_name_count > 0 && tile_name_count + 1 < shape.cell_count() {
            return Err(ErrorKind::TooFewTileNames(shape, tile_name_count).into_error(position));
        }
        if shape != self.board.shape {
            self.board = BoardBuilder::new(shape, false, tile_name_count > 0);
        }
        self.expected = ExpectedItem::Cells;
        Ok(())
    }
}

/// Replaces the kind of `error` with [`ErrorKind::DecimalNumber`] if `word` is a decimal number.
/// `.` is a blank symbol, so a word such as `1.0` otherwise fails with a misleading error.
#[cold]
fn refine_decimal_error(mut error: Box<InputError>, word: &[u8], shape: Shape) -> Box<InputError> {
    let text = to_excerpt(word);
    // In a spreadsheet's `2.83104765E+08`, the `+` is a separator and ends the word.
    let has_exponent = text
        .strip_suffix(['e', 'E'])
        .is_some_and(|mantissa| mantissa.parse::<f64>().is_ok() && mantissa.contains('.'));
    let is_integer = text.parse::<f64>().is_ok_and(|value| value.fract() == 0.0);
    let is_one_cell = text
        .find('.')
        .is_some_and(|point_offset| (1..shape.column_count.max(2)).contains(&point_offset));
    let is_repeated_tile = matches!(error.kind, ErrorKind::RepeatedTile(_)) && text.ends_with('.');
    if has_exponent || is_integer && (is_one_cell || text.contains(".0")) && !is_repeated_tile {
        error.kind = ErrorKind::DecimalNumber(text);
    }
    error
}
