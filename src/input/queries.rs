//! Parses Cantor queries: the rank of a permutation, or the permutation with a given rank.

use crate::board::cantor::unrank_permutation;
use crate::input::error::{ErrorKind, InputError, ParseResult, to_excerpt};
use crate::input::lines::Position;
use crate::input::source::Source;
use crate::input::stream::ReadError;
use crate::input::syntax::parse_number;
use crate::input::words::{WordConsumer, WordStream};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// The length of the permutations.
    Items,
    /// The number of queries. Without this field there is one.
    Count,
    /// The token that selects rank or unrank. Without this field, every query is a rank query.
    Kind,
    /// The rank of an unrank query, or the permutation of a rank query.
    Argument,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueryFormat {
    /// The fields at the start of the input.
    pub prefix_fields: &'static [Field],
    /// The fields of each query.
    pub query_fields: &'static [Field],
    /// The [`Field::Kind`] tokens of an unrank query and a rank query, in that order.
    pub kind_tokens: [&'static str; 2],
    pub max_items: usize,
    /// The modulus of the ranks in the output, if any.
    pub modulus: Option<u64>,
}

/// A rank or unrank query, stored as its permutation of `0..n`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    pub permutation: Vec<u32>,
    /// Whether the input is the rank and the output is the permutation.
    pub is_unrank: bool,
}

/// An input as a stream of queries.
pub struct QueryStream<'a> {
    words: WordStream<'a>,
    parser: QueryParser,
    /// Reported after the queries that precede it.
    pending_error: Option<Box<InputError>>,
}

impl<'a> QueryStream<'a> {
    pub fn new(source: Source<'a>, format: QueryFormat) -> QueryStream<'a> {
        let parser = QueryParser {
            format,
            field_index: 0,
            item_count: 0,
            declared_count: 1,
            query_count: 0,
            query: Query::default(),
            is_seen: Vec::new(),
            position: Position::default(),
            queries: Vec::new(),
        };
        QueryStream {
            words: WordStream::new(source),
            parser,
            pending_error: None,
        }
    }

    /// Returns the queries that the next read completes, or `None` at the end.
    pub fn read_queries(&mut self) -> Result<Option<Vec<Query>>, ReadError> {
        if let Some(error) = self.pending_error.take() {
            return Err(ReadError::Input(error));
        }
        if self.words.has_ended() {
            let is_complete =
                self.parser.field_index == 0 || self.parser.get_next_field().is_none();
            return if is_complete {
                Ok(None)
            } else {
                Err(ReadError::Input(self.parser.create_error(None)))
            };
        }
        self.pending_error = self
            .words
            .read_words(&mut self.parser)
            .map_err(ReadError::Io)?
            .err();
        Ok(Some(std::mem::take(&mut self.parser.queries)))
    }
}

struct QueryParser {
    format: QueryFormat,
    /// The index of the next field, in `prefix_fields` followed by `query_fields`.
    field_index: usize,
    item_count: usize,
    declared_count: u64,
    query_count: u64,
    query: Query,
    is_seen: Vec<bool>,
    /// The position of the latest word.
    position: Position,
    queries: Vec<Query>,
}

impl WordConsumer for QueryParser {
    fn push_word(&mut self, word: &[u8], position: Position) -> ParseResult {
        self.position = position;
        self.parse_word(word)
            .ok_or_else(|| self.create_error(Some(word)))?;
        if self.field_index == self.format.prefix_fields.len() + self.format.query_fields.len() {
            self.field_index = self.format.prefix_fields.len();
            self.query_count += 1;
            self.is_seen.clear();
            self.queries.push(std::mem::take(&mut self.query));
        }
        Ok(())
    }
}

impl QueryParser {
    /// Returns the next expected field, or `None` after `declared_count` queries.
    fn get_next_field(&self) -> Option<Field> {
        match self
            .field_index
            .checked_sub(self.format.prefix_fields.len())
        {
            None => Some(self.format.prefix_fields[self.field_index]),
            Some(index) => {
                (self.query_count < self.declared_count).then(|| self.format.query_fields[index])
            }
        }
    }

    /// Returns the error for an invalid `word`, or for a truncated input if `word` is `None`.
    fn create_error(&self, word: Option<&[u8]>) -> Box<InputError> {
        let expected = match self.get_next_field() {
            Some(Field::Items) => "a number of items within the problem's bounds",
            Some(Field::Count) => "the number of queries",
            Some(Field::Kind) => "the kind of query",
            Some(Field::Argument) if self.query.is_unrank => "a rank from 1 to n!",
            Some(Field::Argument) => "an item from 1 to n that is not a repeat",
            None => "the end of the input after its last case",
        };
        let kind = word.map_or(ErrorKind::MissingToken(expected), |word| {
            ErrorKind::UnexpectedToken(expected, to_excerpt(word))
        });
        let mut error = kind.into_error(self.position);
        error.case = self.query_count + 1;
        error
    }

    /// Returns `None` if `word` is invalid for the next field.
    fn parse_word(&mut self, word: &[u8]) -> Option<()> {
        let parse_in_range =
            |max: usize| parse_number(word).filter(|value| (1..=max as u64).contains(value));
        match self.get_next_field()? {
            Field::Items => self.item_count = parse_in_range(self.format.max_items)? as usize,
            Field::Count => self.declared_count = parse_number(word)?,
            Field::Kind => {
                let kind_index = self
                    .format
                    .kind_tokens
                    .iter()
                    .position(|kind| kind.as_bytes() == word)?;
                self.query.is_unrank = kind_index == 0;
            }
            Field::Argument if self.query.is_unrank => {
                self.query.permutation =
                    unrank_permutation(self.item_count, parse_number(word)?.into())?;
            }
            Field::Argument => {
                let item = parse_in_range(self.item_count)? as usize - 1;
                self.is_seen.resize(self.item_count, false);
                if std::mem::replace(&mut self.is_seen[item], true) {
                    return None;
                }
                self.query.permutation.push(item as u32);
                if self.query.permutation.len() < self.item_count {
                    return Some(());
                }
            }
        }
        self.field_index += 1;
        Some(())
    }
}
