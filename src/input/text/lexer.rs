//! Converts tokens to cells, breaks, labels and comments.

use rustc_hash::FxHashSet;

use crate::board::shape::Shape;
use crate::input::error::{ErrorKind, InputError, ParseResult};
use crate::input::lines::Segment;
use crate::input::names::starts_with_missing_value;
use crate::input::syntax::{Cell, Class, MAX_WORD_LENGTH, Syntax, parse_number};
use crate::input::text::labels::{Label, find_label, measure_case_number};
use crate::input::tokenizer::{Token, Tokenizer};

#[derive(Clone, Copy)]
pub enum Item {
    /// A word of cells, which are in [`Lexer::cells`], or a count or a size.
    Word,
    /// A bracket, or the end of a row.
    Break(Class),
    Label(Label),
    /// The rest of the line is a comment.
    Comment,
}

/// The part of the parser's state that affects how a word is lexed.
#[derive(Clone, Copy)]
pub struct Context {
    pub shape: Shape,
    pub boards_per_case: usize,
    pub is_between_boards: bool,
    /// Whether the parser expects a case count or a size.
    pub expects_number: bool,
}

pub struct Lexer<'a> {
    syntax: &'a Syntax,
    segment: Segment<'a>,
    tokens: Tokenizer<'a>,
    /// The first token of the latest item.
    pub token: Token<'a>,
    pub cells: &'a mut Vec<Cell>,
    line_has_cells: bool,
}

impl<'a> Lexer<'a> {
    /// `cells` is scratch space.
    pub fn new(syntax: &'a Syntax, segment: Segment<'a>, cells: &'a mut Vec<Cell>) -> Lexer<'a> {
        Lexer {
            syntax,
            segment,
            tokens: Tokenizer::new(syntax, segment.text),
            token: Token {
                class: Class::Other,
                text: &[],
                offset: 0,
            },
            cells,
            line_has_cells: false,
        }
    }

    /// The fast path of [`Lexer::read_item`]. See [`Tokenizer::read_number`].
    #[inline(always)]
    pub fn read_number(&mut self, max_digit_count: usize) -> Option<(u64, usize)> {
        let number = self.tokens.read_number(max_digit_count)?;
        self.line_has_cells = true;
        Some(number)
    }

    #[inline(always)]
    pub fn read_item(&mut self, context: Context) -> ParseResult<Option<Item>> {
        while let Some(token) = self.tokens.next() {
            self.token = token;
            let item = match token.class {
                Class::Digit | Class::Blank | Class::Other => self.read_word(context)?,
                Class::Hash => Some(self.read_hash(context)?),
                Class::LabelEnd => None,
                class => Some(Item::Break(class)),
            };
            if item.is_some() {
                return Ok(item);
            }
        }
        Ok(None)
    }

    fn create_error(&self, kind: ErrorKind) -> Box<InputError> {
        kind.into_error(self.segment.get_position(self.token.offset))
    }

    /// Returns `None` for a word that is only punctuation.
    #[inline(never)]
    fn read_word(&mut self, context: Context) -> ParseResult<Option<Item>> {
        let Token {
            text: word, offset, ..
        } = self.token;
        self.cells.clear();
        let split_result = self.syntax.split_word(word, context.shape, self.cells);
        // The period after a bracket ends a sentence or a Prolog fact.
        let is_period = word == b"." && self.segment.text[..offset].ends_with(b")");
        if is_period || split_result.is_ok() && self.cells.is_empty() {
            return Ok(None);
        }
        let is_data =
            split_result.is_ok() || context.expects_number && parse_number(word).is_some();
        // `x` and `a` are cells, but also begin `x = [...]` and `A hard board`.
        let may_be_name =
            word[0].is_ascii_alphabetic() && context.is_between_boards && !self.line_has_cells;
        if (!is_data || may_be_name)
            && let Some(label) = self.read_label(context)?
        {
            return Ok(Some(Item::Label(label)));
        }
        if is_data {
            self.line_has_cells = true;
            return Ok(Some(Item::Word));
        }
        if word.len() > MAX_WORD_LENGTH {
            self.token.offset += split_result.err().unwrap_or(0);
        }
        let invalid_text = &self.segment.text[self.token.offset..offset + word.len()];
        Err(self.create_error(ErrorKind::from_invalid_word(invalid_text)))
    }

    /// Reads the label that begins with the current word, if there is one.
    fn read_label(&mut self, context: Context) -> ParseResult<Option<Label>> {
        let text = &self.segment.text[self.token.offset..];
        let Some(span) = find_label(
            self.syntax,
            context.shape,
            text,
            self.line_has_cells,
            self.segment.position.line == 1,
        ) else {
            return Ok(None);
        };
        let label =
            Label::from_name(span.name, span.is_title).map_err(|kind| self.create_error(kind))?;
        self.tokens.offset = self.token.offset + span.length;
        if label.meaning.is_metadata && !context.expects_number {
            self.skip_single_number();
        }
        Ok(Some(label))
    }

    /// Skips the value of a label such as `moves: 31`, unless it begins a list of cells.
    fn skip_single_number(&mut self) {
        let mut tokens = self.tokens.clone();
        let is_number = |token: Token| token.class == Class::Digit && token.text.len() < 8;
        if tokens.next().is_some_and(is_number)
            && tokens.next().is_none_or(|token| token.class > Class::Blank)
        {
            self.tokens.next();
        }
    }

    /// Reads a `#` as a comment or a case label. Fails if it starts a missing-value marker, or if
    /// the adjacent cells form a board with `#` as the blank.
    #[inline(never)]
    fn read_hash(&mut self, context: Context) -> ParseResult<Item> {
        let (preceding_text, text) = self.segment.text.split_at(self.token.offset);
        if text.get(1).is_none_or(u8::is_ascii_whitespace) {
            return Ok(Item::Comment);
        }
        if starts_with_missing_value(text) {
            return Err(self.create_error(ErrorKind::from_invalid_word(text)));
        }
        if !context.is_between_boards {
            return Ok(Item::Comment);
        }
        let (cells, _) = self.peek_cells(&text[1..], context);
        if preceding_text.trim_ascii().is_empty()
            && let Some(length) = measure_case_number(text)
            && self.is_case_number(text.split_at(length), &cells, context)
        {
            self.tokens.offset = self.token.offset + length;
            return Ok(Item::Label(Label {
                is_case_label: true,
                ..Label::default()
            }));
        }
        // The cells before the `#` may have been read as a smaller board.
        let line_cells = [self.peek_cells(preceding_text, context).0, cells.clone()].concat();
        let completes_board = [9, 16]
            .into_iter()
            .any(|cell_count| lacks_only_blank(&line_cells, cell_count));
        if completes_board || lacks_only_blank(&cells, context.shape.cell_count()) {
            return Err(self.create_error(ErrorKind::InvalidToken("#".into())));
        }
        Ok(Item::Comment)
    }

    /// Whether `number`, a `#N` followed by `rest`, is a case label. It is not if the line is
    /// prose, or if `cells`, which follow the `#`, are commented-out data or lack only a blank.
    fn is_case_number(
        &self,
        (number, rest): (&[u8], &[u8]),
        cells: &[u64],
        context: Context,
    ) -> bool {
        let column_count = context.shape.column_count;
        let cell_count = context.shape.cell_count();
        let (cells_after_number, has_role) = self.peek_cells(rest, context);
        let is_whole_cases = !cells_after_number.is_empty()
            && cells_after_number
                .len()
                .is_multiple_of(cell_count * context.boards_per_case);
        if has_role || is_whole_cases || starts_with_missing_value(rest.trim_ascii_start()) {
            return true;
        }
        let mut tokens = Tokenizer::new(self.syntax, rest);
        let Some(first_token) = tokens
            .clone()
            .next()
            .filter(|token| token.class != Class::Hash)
        else {
            return false;
        };
        let is_prose = cells_after_number.len() < column_count.min(3)
            && tokens.any(|token| {
                token
                    .text
                    .iter()
                    .filter(|byte| byte.is_ascii_alphabetic())
                    .count()
                    > 2
            });
        let has_same_style = first_token.class != Class::OpeningBracket
            && (first_token.text.len() <= 2) == (number.len() <= 3);
        let is_board_or_row = cells.len().is_multiple_of(cell_count) || cells.len() == column_count;
        let is_commented_out = is_board_or_row
            && cells
                .chunks(cell_count)
                .all(|board| are_distinct_tiles(board, cell_count));
        !(is_prose || has_same_style && (is_commented_out || lacks_only_blank(cells, cell_count)))
    }

    /// Returns the cell values at the start of `text`, and whether a label among them has a role. A
    /// mistyped cell yields one zero, and a mistyped board yields a zero per cell.
    fn peek_cells(&self, text: &[u8], context: Context) -> (Vec<u64>, bool) {
        let context = Context {
            is_between_boards: false,
            expects_number: false,
            ..context
        };
        let mut scratch = Vec::new();
        let mut lexer = Lexer::new(
            self.syntax,
            Segment {
                text,
                ..self.segment
            },
            &mut scratch,
        );
        let mut values = Vec::new();
        let mut has_role = false;
        loop {
            match lexer.read_item(context) {
                Ok(Some(Item::Word)) => values.extend(lexer.cells.iter().map(|cell| cell.value)),
                Ok(Some(Item::Label(label))) => {
                    has_role |= label.meaning.role.is_some() && !label.is_title
                }
                Ok(Some(Item::Break(_))) => {}
                Err(_) if self.syntax.resembles_cells(lexer.token.text, context.shape) => {
                    values.resize(values.len() + context.shape.cell_count(), 0);
                    return (values, has_role);
                }
                Err(_) if lexer.token.text.len() <= 2 && !values.is_empty() => values.push(0),
                _ => return (values, has_role),
            }
        }
    }
}

/// Whether `cells` are distinct tiles of a board with `cell_count` cells.
fn are_distinct_tiles(cells: &[u64], cell_count: usize) -> bool {
    let mut seen_tiles = FxHashSet::default();
    cells
        .iter()
        .all(|&cell| cell <= cell_count as u64 && seen_tiles.insert(cell % cell_count as u64))
}

/// Whether prepending a blank to `cells` gives whole boards, of which the first is valid.
fn lacks_only_blank(cells: &[u64], cell_count: usize) -> bool {
    if cells.is_empty() || !(cells.len() + 1).is_multiple_of(cell_count) {
        return false;
    }
    let tiles = &cells[..cell_count - 1];
    are_distinct_tiles(tiles, cell_count) && tiles.iter().all(|tile| tile % cell_count as u64 != 0)
}
