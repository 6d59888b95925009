//! Splits a problem's answer templates into output statements that fit a line of source.

use serde::Serialize;

use crate::output::template::{Piece, Template};
use crate::problem::Problem;
use crate::tools::bundle::Language;

/// One `write!` or `cout <<`.
#[derive(Default, PartialEq, Serialize)]
pub struct Statement {
    /// In Rust, the parts of a format string. In C++, the operands.
    pieces: Vec<String>,
    /// In Rust, whether `writeln!` supplies a last line feed.
    ends_line: bool,
}

#[derive(Serialize)]
pub struct Answers {
    solved: Vec<Statement>,
    /// Empty unless a solution of zero moves is written differently.
    zero_moves: Vec<Statement>,
    impossible: Vec<Statement>,
    between: Vec<Statement>,
}

/// Converts templates to statements, and records the variables that they print.
pub struct StatementBuilder {
    pub language: Language,
    /// The variable `path` already holds capital letters.
    pub has_upper_case_path: bool,
    pub variables: Vec<&'static str>,
}

impl StatementBuilder {
    pub fn build_answers(&mut self, problem: &Problem) -> Answers {
        let formatter = problem.create_formatter();
        let mut between = Template::default();
        between.push_text(problem.output.separator);
        let mut answers = Answers {
            solved: self.build_statements(formatter.get_template(Some(1))),
            zero_moves: self.build_statements(formatter.get_template(Some(0))),
            impossible: self.build_statements(formatter.get_template(None)),
            between: self.build_statements(&between),
        };
        if answers.zero_moves == answers.solved {
            answers.zero_moves.clear();
        }
        answers
    }

    fn build_statements(&mut self, template: &Template) -> Vec<Statement> {
        // The width that is left for the pieces at the deepest indentation, and what a piece adds.
        let (max_width, piece_overhead) = match self.language {
            Language::Rust => (52, 0),
            Language::Cpp => (76, r#" << """#.len()),
        };
        let mut lines: Vec<Vec<Fragment>> = Vec::new();
        let mut width = max_width;
        for fragment in self.split_template(template) {
            let previous = lines.last().and_then(|line| line.last());
            let continues_text = fragment.is_text && previous.is_some_and(|last| last.is_text);
            width += fragment.source.len() + if continues_text { 0 } else { piece_overhead };
            if width > max_width {
                width = fragment.source.len() + piece_overhead;
                lines.push(Vec::new());
            }
            lines.last_mut().expect("one line or more").push(fragment);
        }
        lines.iter().map(|line| self.join_fragments(line)).collect()
    }

    fn split_template(&mut self, template: &Template) -> Vec<Fragment> {
        let mut fragments = Vec::new();
        for piece in &template.pieces {
            let variable = match piece {
                Piece::Text(text) => {
                    let characters = self.language.escape_characters(text);
                    fragments.extend(
                        characters
                            .into_iter()
                            .map(|source| self.create_text(source)),
                    );
                    continue;
                }
                Piece::Ignore => continue,
                Piece::CaseNumber => "case",
                Piece::Distance => "moves",
                Piece::UppercasePath if !self.has_upper_case_path => "upper_path",
                Piece::Path | Piece::UppercasePath => "path",
                Piece::Boards => "boards",
                Piece::LastBoard => "end",
            };
            self.variables.push(variable);
            let source = match (self.language, variable) {
                (Language::Rust, _) => format!("{{{variable}}}"),
                (Language::Cpp, "case") => "case_number".into(),
                (Language::Cpp, _) => variable.into(),
            };
            fragments.push(Fragment {
                source,
                is_text: false,
            });
        }
        fragments
    }

    fn create_text(&self, escaped: String) -> Fragment {
        let source = match (self.language, escaped.as_str()) {
            (Language::Rust, "{" | "}") => escaped.repeat(2),
            // `{ignore}` may have split a `??`, which could start a trigraph.
            (Language::Cpp, "?") => r"\?".into(),
            _ => escaped,
        };
        Fragment {
            source,
            is_text: true,
        }
    }

    fn join_fragments(&self, mut fragments: &[Fragment]) -> Statement {
        let mut statement = Statement::default();
        if let (Language::Rust, [rest @ .., last]) = (self.language, fragments)
            && last.source == r"\n"
        {
            statement.ends_line = true;
            fragments = rest;
        }
        for run in fragments.chunk_by(|left, right| left.is_text && right.is_text) {
            let source: String = run
                .iter()
                .map(|fragment| fragment.source.as_str())
                .collect();
            statement.pieces.push(match self.language {
                Language::Cpp if run[0].is_text => format!("\"{source}\""),
                _ => source,
            });
        }
        statement
    }
}

/// One escaped character, or one variable.
struct Fragment {
    source: String,
    is_text: bool,
}
