//! `ninegrid rank` and `ninegrid unrank`: conversion between permutations and Cantor ranks.

use std::io::{self, Write};
use std::num::NonZeroU64;

use clap::Args;

use crate::board::cantor::{self, MAX_EXACT_LENGTH};
use crate::board::permutation::{standardize_items, standardize_small_items};
use crate::cli::exit::{CliResult, Exit};
use crate::cli::options::values;
use crate::input::error::{ErrorKind, ParseResult, to_excerpt};
use crate::input::lines::Position;
use crate::input::queries::Query;
use crate::input::source::Source;
use crate::input::syntax::parse_number;
use crate::input::words::{WordConsumer, WordStream};
use crate::output::ranks::write_answer;
use crate::output::writer::push_number_line;
use crate::problem::error::PipelineError;

/// Bounds the memory that one line can use.
const MAX_ITEMS: usize = 5_000_000;
const EXPECTED_RANK: &str = "a rank in the range 1 to N!";

#[derive(Args)]
pub struct RankOptions {
    /// Distinct integers, or one token of distinct digits; if omitted, each line of standard input
    /// is a query
    #[arg(value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,
    /// Print the rank modulo M, which allows more than 34 items
    #[arg(long = "mod", value_name = "M", value_parser = values::parse_positive::<NonZeroU64>)]
    modulus: Option<NonZeroU64>,
}

#[derive(Args)]
pub struct UnrankOptions {
    /// The item count, up to 34, and a 1-based rank; if omitted, each line of standard input is a
    /// query
    #[arg(value_names = ["N", "RANK"], num_args = 2, allow_negative_numbers = true)]
    query: Vec<String>,
    /// The minimum item; 0 produces a board
    #[arg(long = "from", value_name = "ITEM", default_value = "1")]
    #[arg(allow_negative_numbers = true)]
    min_item: i64,
}

/// The index of an invalid word within its line, and the error.
type WordError = (usize, ErrorKind);

/// Parses one query per line.
trait QueryParser {
    /// Parses the line's next `word`. The error describes the expected token.
    fn parse_word(&mut self, word: &[u8]) -> Result<(), &'static str>;
    /// Appends the line's answer to `out`, and resets the parser.
    fn finish_query(&mut self, out: &mut Vec<u8>) -> Result<(), WordError>;
}

#[derive(Default)]
struct RankParser {
    modulus: Option<u64>,
    items: Vec<i128>,
    first_word: Vec<u8>,
    /// Reused across lines.
    query: Query,
}

impl QueryParser for RankParser {
    fn parse_word(&mut self, word: &[u8]) -> Result<(), &'static str> {
        match self.items.len() {
            0 => word.clone_into(&mut self.first_word),
            MAX_EXACT_LENGTH if self.modulus.is_none() => {
                return Err("at most 34 items, unless --mod is given");
            }
            MAX_ITEMS => return Err("at most 5,000,000 items"),
            _ => {}
        }
        let item = parse_number(word)
            .map(i128::from)
            .or_else(|| str::from_utf8(word).ok()?.parse().ok());
        self.items.push(item.ok_or("an integer")?);
        Ok(())
    }

    fn finish_query(&mut self, out: &mut Vec<u8>) -> Result<(), WordError> {
        let RankParser {
            items,
            first_word,
            query,
            ..
        } = self;
        // With a repeated digit, up to 3 digits are one item, and more are an invalid board.
        let is_digit_string = items.len() == 1
            && first_word.iter().all(u8::is_ascii_digit)
            && (first_word.len() > 3 || standardize_items(first_word).is_ok());
        if is_digit_string {
            items.clear();
            items.extend(first_word.iter().map(|digit| i128::from(digit - b'0')));
        }
        if !standardize_small_items(items, &mut query.permutation) {
            query.permutation = standardize_items(items).map_err(|duplicate_index| {
                let duplicate = items[duplicate_index].to_string();
                let word_index = if is_digit_string { 0 } else { duplicate_index };
                (
                    word_index,
                    ErrorKind::UnexpectedToken("a distinct item", duplicate),
                )
            })?;
        }
        items.clear();
        write_answer(query, self.modulus, out);
        Ok(())
    }
}

struct UnrankParser {
    min_item: i64,
    /// The item count, then the rank.
    values: Vec<u128>,
}

impl QueryParser for UnrankParser {
    fn parse_word(&mut self, word: &[u8]) -> Result<(), &'static str> {
        let value = str::from_utf8(word)
            .ok()
            .and_then(|word| word.parse::<u128>().ok());
        self.values.push(match self.values.len() {
            0 => value
                .filter(|item_count| (1..=MAX_EXACT_LENGTH as u128).contains(item_count))
                .ok_or("an item count from 1 to 34")?,
            1 => value.ok_or(EXPECTED_RANK)?,
            _ => return Err("the end of the line"),
        });
        Ok(())
    }

    fn finish_query(&mut self, out: &mut Vec<u8>) -> Result<(), WordError> {
        let [item_count, rank] = std::mem::take(&mut self.values)[..] else {
            return Err((0, ErrorKind::MissingToken(EXPECTED_RANK)));
        };
        let Some(permutation) = cantor::unrank_permutation(item_count as usize, rank) else {
            return Err((
                1,
                ErrorKind::UnexpectedToken(EXPECTED_RANK, rank.to_string()),
            ));
        };
        let offset = i128::from(self.min_item);
        push_number_line(
            out,
            permutation.iter().map(|&item| i128::from(item) + offset),
        );
        Ok(())
    }
}

pub fn run_rank(options: RankOptions) -> CliResult {
    let parser = RankParser {
        modulus: options.modulus.map(NonZeroU64::get),
        ..RankParser::default()
    };
    run_queries(&options.items, parser)
}

pub fn run_unrank(options: UnrankOptions) -> CliResult {
    let parser = UnrankParser {
        min_item: options.min_item,
        values: Vec::new(),
    };
    run_queries(&options.query, parser)
}

/// Answers the query in `arguments` or, if it is empty, each line of standard input.
fn run_queries(arguments: &[String], parser: impl QueryParser) -> CliResult {
    let line = arguments.join(" ");
    let source = if arguments.is_empty() {
        Source::from_stdin().map_err(|error| Exit::from_file_error("read", "<stdin>", error))?
    } else {
        Source::new(line.as_bytes())
    };
    let mut processor = QueryProcessor {
        parser,
        word_positions: Vec::new(),
        case_number: 1,
        output_buffer: Vec::new(),
    };
    processor
        .answer_queries(source)
        .map_err(|error| match error {
            PipelineError::Input(error) if !arguments.is_empty() => Exit::failure(error.kind),
            _ => Exit::from_pipeline_error(error, "<stdin>"),
        })
}

struct QueryProcessor<P> {
    parser: P,
    /// The position of each word in the current line.
    word_positions: Vec<Position>,
    case_number: u64,
    output_buffer: Vec<u8>,
}

impl<P: QueryParser> QueryProcessor<P> {
    fn answer_queries(&mut self, source: Source) -> Result<(), PipelineError> {
        let mut words = WordStream::new(source);
        while !words.has_ended() {
            let result = words.read_words(self).map_err(PipelineError::Read)?;
            io::stdout()
                .write_all(&self.output_buffer)
                .map_err(PipelineError::Write)?;
            self.output_buffer.clear();
            if let Err(mut error) = result {
                error.case = self.case_number;
                return Err(error.into());
            }
        }
        Ok(())
    }
}

impl<P: QueryParser> WordConsumer for QueryProcessor<P> {
    fn push_word(&mut self, word: &[u8], position: Position) -> ParseResult {
        self.word_positions.push(position);
        let create_error =
            |expected| ErrorKind::UnexpectedToken(expected, to_excerpt(word)).into_error(position);
        self.parser.parse_word(word).map_err(create_error)
    }

    fn end_line(&mut self) -> ParseResult {
        if !self.word_positions.is_empty() {
            let result = self.parser.finish_query(&mut self.output_buffer);
            result.map_err(|(index, kind)| kind.into_error(self.word_positions[index]))?;
            self.word_positions.clear();
            self.case_number += 1;
        }
        Ok(())
    }
}
