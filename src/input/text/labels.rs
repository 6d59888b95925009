//! Recognizes labels and titles among the words that are not cells.
//!
//! | Words that are not cells | Parsed as |
//! |---|---|
//! | Before `:`, `=` or `(`, with at most one number: `Case 1:`, `start =`, `array(` | A label |
//! | Before cells, if they name a role: `from 283104765` | A label |
//! | Up to the end of a line that has no cell: `Goal state` | A title |
//! | Anywhere else, or if one may be a mistyped board | An error |

use crate::board::shape::Shape;
use crate::input::error::{ErrorKind, to_excerpt};
use crate::input::names::{Meaning, interpret_name, starts_with_missing_value, validate_name};
use crate::input::syntax::{Class, MAX_WORD_LENGTH, Syntax, count_digits, parse_number};
use crate::input::tokenizer::{Token, Tokenizer};

/// A longer number could be an undelimited 3x3 board.
const MAX_CASE_NUMBER_DIGITS: usize = 8;
/// Bounds the lookahead for the end of a label.
const MAX_LABEL_WORDS: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    pub meaning: Meaning,
    /// Whether the label starts a case, as `Case 1:` and `#3` do.
    pub is_case_label: bool,
    /// Whether the label extends to the end of its line, with no `:` or `=`.
    pub is_title: bool,
}

impl Label {
    pub fn from_name(name: &[u8], is_title: bool) -> Result<Label, ErrorKind> {
        let mut meaning = interpret_name(name);
        match validate_name(name) {
            Err(ErrorKind::InvalidEncoding(_)) if is_title => {}
            result => result?,
        }
        if is_title && meaning.lists_goal_first {
            return Err(ErrorKind::GoalFirstTitle(to_excerpt(name)));
        }
        // As a title, `end` terminates a file or a case and does not label a goal.
        if is_title && name.eq_ignore_ascii_case(b"end") {
            meaning.role = None;
        }
        let is_case_label = meaning.has_case_noun && name.iter().any(u8::is_ascii_digit);
        Ok(Label {
            meaning,
            is_case_label,
            is_title,
        })
    }
}

pub struct LabelSpan<'a> {
    pub name: &'a [u8],
    /// The number of bytes to skip.
    pub length: usize,
    pub is_title: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WordKind {
    Name,
    /// Letters that are also valid cells, such as `a` and `x`.
    Letters,
    Number,
}

/// Returns `None` if `word` cannot be part of a label: it is a long number, cells other than
/// letters, a possibly mistyped board, or not text.
fn classify_word(syntax: &Syntax, shape: Shape, word: &[u8]) -> Option<WordKind> {
    let digit_count = count_digits(word);
    if parse_number(word).is_some() {
        return (digit_count <= MAX_CASE_NUMBER_DIGITS).then_some(WordKind::Number);
    }
    if syntax.split_word(word, shape, &mut Vec::new()).is_ok() {
        return (digit_count == 0 && syntax.tiles.is_empty()).then_some(WordKind::Letters);
    }
    let is_text = word.len() <= MAX_WORD_LENGTH && !word.iter().any(u8::is_ascii_control);
    let is_mostly_digits =
        digit_count > 0 && !word[0].is_ascii_alphabetic() && word.len() < 2 * digit_count + 2;
    (is_text && !is_mostly_digits && !syntax.resembles_cells(word, shape)).then_some(WordKind::Name)
}

/// Returns the words at the start of `text` that a label may contain, and the next token, which is
/// `None` at a comment or at the end of the line.
fn scan_phrase<'a>(
    syntax: &'a Syntax,
    shape: Shape,
    text: &'a [u8],
) -> (Vec<(WordKind, Token<'a>)>, Option<Token<'a>>) {
    let mut words: Vec<(WordKind, Token)> = Vec::new();
    let mut tokens = Tokenizer::new(syntax, text);
    while let Some(token) = tokens.next() {
        let rest = &text[token.offset..];
        // A number ends the phrase, because cells could follow it.
        let follows_number = words
            .last()
            .is_some_and(|&(kind, _)| kind == WordKind::Number);
        let accepts_word = !follows_number && words.len() < MAX_LABEL_WORDS;
        match token.class {
            Class::RowEnd => {}
            _ if let Some(length) = measure_annotation(rest) => {
                tokens.offset = token.offset + length
            }
            Class::Hash => break,
            _ if accepts_word
                && token.is_word()
                && let Some(kind) = classify_word(syntax, shape, token.text) =>
            {
                words.push((kind, token))
            }
            _ => return (words, Some(token)),
        }
    }
    (words, None)
}

/// Returns the label or the title at the start of `text`, the remainder of a line. A title cannot
/// follow cells on its line.
pub fn find_label<'a>(
    syntax: &'a Syntax,
    shape: Shape,
    text: &'a [u8],
    follows_cells: bool,
    is_first_line: bool,
) -> Option<LabelSpan<'a>> {
    if starts_with_missing_value(text) {
        return None;
    }
    let create_span = |name_length: usize, length| LabelSpan {
        name: text[..name_length].trim_ascii_end(),
        length,
        is_title: false,
    };
    let mut tokens = Tokenizer::new(syntax, text);
    if let (Some(word), Some(delimiter)) = (tokens.next(), tokens.next())
        && delimiter.text == b"="
        && word.text.len() <= 2
        && word.text[0].is_ascii_alphabetic()
    {
        // As in `x = [...]`, whose name is also a cell.
        return Some(create_span(delimiter.offset, delimiter.end_offset()));
    }
    let (words, terminator) = scan_phrase(syntax, shape, text);
    let has_name = words.iter().any(|&(kind, _)| kind == WordKind::Name);
    match terminator {
        Some(delimiter) if has_name && delimiter.class == Class::LabelEnd => Some(create_span(
            delimiter.offset,
            delimiter.end_offset() + measure_suffix(text, delimiter),
        )),
        Some(delimiter) if has_name && delimiter.text == b"(" => {
            Some(create_span(delimiter.offset, delimiter.offset))
        }
        None if !follows_cells && is_title(&words, text, shape, is_first_line) => Some(LabelSpan {
            is_title: true,
            ..create_span(text.len(), text.len())
        }),
        _ => {
            let (_, last_name) = words
                .iter()
                .take_while(|&&(kind, _)| kind == WordKind::Name)
                .last()?;
            let meaning = interpret_name(&text[..last_name.end_offset()]);
            let precedes_cells =
                terminator.is_some() || last_name.end_offset() < words.last()?.1.end_offset();
            (precedes_cells && meaning.role.is_some() && !meaning.is_metadata)
                .then(|| create_span(last_name.end_offset(), last_name.end_offset()))
        }
    }
}

/// Whether the line `text`, which consists of `words`, is a title.
fn is_title(words: &[(WordKind, Token)], text: &[u8], shape: Shape, is_first_line: bool) -> bool {
    if let Some((WordKind::Number, number)) = words.last() {
        let meaning = interpret_name(text);
        let may_be_board = meaning.role.is_some()
            && number.text.len() >= shape.cell_count().min(2 * shape.column_count);
        return meaning.has_case_noun && !may_be_board;
    }
    if words.len() < 3 || words.iter().any(|(_, word)| word.text.len() > 1) {
        return words.iter().any(|&(kind, _)| kind == WordKind::Name);
    }
    // Single characters are cells, unless they are column letters on the first line.
    let is_next_letter =
        |[left, right]: &[(WordKind, Token); 2]| left.1.text[0].wrapping_add(1) == right.1.text[0];
    is_first_line && words.array_windows().all(is_next_letter)
}

/// Returns the length of the case number, subscript or parenthetical at the start of `text`.
fn measure_annotation(text: &[u8]) -> Option<usize> {
    match text {
        [b'#', ..] => measure_case_number(text),
        [b'[', b'0'..=b'9', b']', ..] => Some(3),
        [b'[', b'0'..=b'9', b'0'..=b'9', b']', ..] => Some(4),
        _ => measure_parenthetical(text),
    }
}

/// Returns the length of the `#3`, `#3.` or `#3)` at the start of `text`.
pub fn measure_case_number(text: &[u8]) -> Option<usize> {
    let digit_count = text
        .strip_prefix(b"#")?
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let suffix_length = match text[1 + digit_count..] {
        [b'.' | b')', b' ', ..] => 1,
        [] | [b' ' | b'\t' | b':' | b',' | b'=', ..] => 0,
        _ => return None,
    };
    (1..=MAX_CASE_NUMBER_DIGITS)
        .contains(&digit_count)
        .then_some(1 + digit_count + suffix_length)
}

/// Returns the length of the parenthetical at the start of `text`, such as `(31 moves)`.
fn measure_parenthetical(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"(")?;
    let length = rest
        .iter()
        .take(MAX_WORD_LENGTH)
        .position(|byte| b"()[".contains(byte))?;
    let content = &rest[..length];
    let has_word = content
        .array_windows()
        .any(|pair: &[u8; 2]| pair.iter().all(u8::is_ascii_lowercase));
    let is_parenthetical = has_word && rest[length] == b')' || rest[length..].starts_with(b"):");
    (is_parenthetical && count_digits(content) <= 3).then_some(length + 2)
}

/// Returns the number of bytes after `delimiter` that belong to the label `text`: the end of
/// Markdown's `**Goal:**`, or the value in NumPy's `dtype=int64)`.
fn measure_suffix(text: &[u8], delimiter: Token) -> usize {
    let value = &text[delimiter.end_offset()..];
    if text.starts_with(b"**") && value.starts_with(b"**") {
        return 2;
    }
    let length = value
        .iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.')
        .count();
    let is_keyword_argument =
        value[length..].starts_with(b")") && count_digits(&value[..length]) <= 2 && length > 2;
    if is_keyword_argument { length } else { 0 }
}
