//! Infers a board's role from its name: a label, a title, a CSV column name or a JSON key.

use crate::input::error::{ErrorKind, to_excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Start,
    Goal,
}

/// The precedence of a keyword. In `goal_board` the stronger keyword determines the role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    #[default]
    Generic,
    Weak,
    Strong,
}

const KEYWORDS: [(&str, Role, Strength); 14] = [
    ("start", Role::Start, Strength::Strong),
    ("initial", Role::Start, Strength::Strong),
    ("init", Role::Start, Strength::Strong),
    ("初始", Role::Start, Strength::Strong),
    ("from", Role::Start, Strength::Weak),
    ("source", Role::Start, Strength::Weak),
    ("board", Role::Start, Strength::Generic),
    ("puzzle", Role::Start, Strength::Generic),
    ("goal", Role::Goal, Strength::Strong),
    ("target", Role::Goal, Strength::Strong),
    ("目标", Role::Goal, Strength::Strong),
    ("to", Role::Goal, Strength::Weak),
    ("final", Role::Goal, Strength::Weak),
    ("end", Role::Goal, Strength::Weak),
];
/// Words that may accompany a keyword in an exact name.
const BOARD_NOUNS: &str = "state states board puzzle grid tiles config configuration the";
/// A name that ends in one of these identifies metadata, not a board.
const METADATA_NOUNS: &str =
    "id no num number index name file size time ms length count depth cost moves steps";
/// With a number, these label a case.
const CASE_NOUNS: &str = "case test testcase puzzle board example sample problem instance input";
/// The markers that spreadsheets and data frames write for an empty cell or an error.
const MISSING_VALUES: &str = "na n/a nan null none #n/a #ref! #value! #div/0! #name? #num! #null!";

#[derive(Clone, Copy, Debug, Default)]
pub struct Meaning {
    pub role: Option<Role>,
    pub strength: Strength,
    /// Whether the name is a strong keyword with at most board nouns, as `Initial State` is.
    pub is_exact: bool,
    pub is_metadata: bool,
    pub has_case_noun: bool,
    /// Whether the name's strongest keywords are a goal keyword followed by a start keyword.
    pub lists_goal_first: bool,
}

fn is_listed(word: &[u8], list: &str) -> bool {
    let mut entries = list.as_bytes().split(|&byte| byte == b' ');
    entries.any(|entry| word.eq_ignore_ascii_case(entry))
}

/// Whether the first field of `text` marks a missing value, such as `NaN` or `#N/A`.
pub fn starts_with_missing_value(text: &[u8]) -> bool {
    let mut fields = text.split(|byte| b" \t,;\"".contains(byte));
    fields
        .next()
        .is_some_and(|field| is_listed(field, MISSING_VALUES))
}

/// Splits `name` into lower-case words, at punctuation, at digits and between camelCase words.
fn split_words(name: &[u8]) -> Vec<String> {
    let mut spaced_name = String::with_capacity(2 * name.len());
    let mut previous_character = ' ';
    for character in String::from_utf8_lossy(name).chars() {
        if previous_character.is_ascii_lowercase() && character.is_ascii_uppercase() {
            spaced_name.push(' ');
        }
        spaced_name.push(if character.is_alphabetic() {
            character.to_ascii_lowercase()
        } else {
            ' '
        });
        previous_character = character;
    }
    spaced_name.split_whitespace().map(String::from).collect()
}

/// Whether `word` contains `keyword`. `total` has no `to`, but `goalstate` has `goal`.
fn has_keyword(word: &str, keyword: &str) -> bool {
    match word.strip_prefix(keyword) {
        _ if !keyword.is_ascii() => word.contains(keyword),
        Some(rest) if matches!(keyword, "from" | "to" | "end") => {
            matches!(rest, "" | "ing") || is_listed(rest.as_bytes(), BOARD_NOUNS)
        }
        Some(_) => true,
        None => keyword.len() >= 4 && word.ends_with(keyword),
    }
}

/// Whether the keyword in `words[index]` is only part of a phrase, and so assigns no role.
fn is_incidental(words: &[String], index: usize, role: Role) -> bool {
    let next_word = words.get(index + 1).map(String::as_str);
    match (words[index].as_str(), next_word) {
        ("end", Some("of")) | ("to", Some("solve")) => true,
        ("from" | "to", Some(_)) => index > 0 || words.len() > 2,
        // As in "moves to the goal".
        _ => role == Role::Goal && index > 1 && words[1..index].iter().any(|word| word == "to"),
    }
}

pub fn interpret_name(name: &[u8]) -> Meaning {
    let words = split_words(name);
    let mut meaning = Meaning::default();
    let mut matches = Vec::new();
    let mut is_exact = true;
    for (index, word) in words.iter().enumerate() {
        for (keyword, role, strength) in KEYWORDS {
            if has_keyword(word, keyword) && !is_incidental(&words, index, role) {
                matches.push((role, strength));
            }
        }
        let is_keyword = KEYWORDS.iter().any(|entry| entry.0 == word);
        is_exact &= is_keyword || is_listed(word.as_bytes(), BOARD_NOUNS);
        meaning.has_case_noun |= is_listed(word.as_bytes(), CASE_NOUNS);
        meaning.is_metadata = is_listed(word.as_bytes(), METADATA_NOUNS);
    }
    meaning.strength = matches
        .iter()
        .map(|&(_, strength)| strength)
        .max()
        .unwrap_or_default();
    matches.retain(|&(_, strength)| strength == meaning.strength);
    matches.dedup();
    match matches[..] {
        [(role, _)] => meaning.role = Some(role),
        [(Role::Goal, _), (Role::Start, _)] => meaning.lists_goal_first = true,
        _ => {}
    }
    meaning.is_exact = is_exact && meaning.strength == Strength::Strong && meaning.role.is_some();
    meaning
}

/// Rejects a `name` that makes its board ambiguous: it contains `position`, or invalid UTF-8.
pub fn validate_name(name: &[u8]) -> Result<(), ErrorKind> {
    if name
        .windows(8)
        .any(|part| part.eq_ignore_ascii_case(b"position"))
    {
        return Err(ErrorKind::PositionLabel(to_excerpt(name)));
    }
    // A keyword in a legacy encoding would go unrecognized, and the boards could be swapped.
    if String::from_utf8_lossy(name).contains("\u{fffd}\u{fffd}") {
        return Err(ErrorKind::InvalidEncoding(to_excerpt(name)));
    }
    Ok(())
}
