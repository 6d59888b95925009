//! Formats the suggestions attached to an input error.

use crate::input::error::Suggestion;
use crate::input::format::Columns;

/// Returns the sentence to append to the error, which is empty if there is no suggestion.
pub fn format_suggestions(suggestions: &[Suggestion]) -> String {
    let condition = match suggestions.first() {
        None => return String::new(),
        Some(Suggestion::WriteBlank) => {
            return ". If the blank is left empty, write 0 or x for it".into();
        }
        Some(Suggestion::MoveGoalBelowStart) => {
            return ". If a start and its goal are side by side, put the goal below the start"
                .into();
        }
        Some(Suggestion::GoalLast) => "each case is one board whose goal is the sorted order",
        Some(Suggestion::Blank(_)) => "that is the blank",
        Some(Suggestion::Tiles(_)) => "the tiles are letters",
        Some(Suggestion::Size(_)) => "the board has another size",
        Some(Suggestion::SizeHeader) => "each case starts with its size",
        Some(Suggestion::Columns(_)) => "each line has extra fields",
    };
    let options: Vec<String> = suggestions.iter().filter_map(format_option).collect();
    format!(". If {condition}, use {}", options.join(" "))
}

/// Returns the option quoted for a shell, or `None` if `suggestion` is an edit to the input.
fn format_option(suggestion: &Suggestion) -> Option<String> {
    let is_shell_safe = |character: char| character.is_alphanumeric() || character == '-';
    Some(match suggestion {
        Suggestion::GoalLast => "--goal last".into(),
        Suggestion::Blank(blank) if blank.chars().all(is_shell_safe) => format!("--blank {blank}"),
        Suggestion::Blank(blank) => format!("--blank '{blank}'"),
        Suggestion::Tiles(tiles) => format!("--tiles {tiles}"),
        Suggestion::Size(shape) => format!("--size {shape}"),
        Suggestion::SizeHeader => "--size header".into(),
        Suggestion::Columns(Columns { first, last }) => format!("--columns {first}-{last}"),
        Suggestion::WriteBlank | Suggestion::MoveGoalBelowStart => return None,
    })
}
