//! Renders submissions: single source files that solve one problem.
//!
//! Each language has the same set of files in `templates/`, and `program` includes the others.

mod algorithm;
mod answers;
mod context;
mod language;
mod scanner;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};

use crate::problem::judges::Judge;
use crate::problem::{Problem, ProblemKind};
pub use algorithm::Algorithm;
use context::Context;
pub use language::Language;

/// A list that is wider than this is written on lines of its own.
const MAX_INLINE_LIST_WIDTH: usize = 64;
const MAX_LINE_WIDTH: usize = 100;

/// Expands to `(name, [Rust source, C++ source])` for each template name.
macro_rules! include_templates {
    ($($name:literal)*) => {
        [$(($name, [
            include_str!(concat!("templates/rust/", $name, ".jinja")),
            include_str!(concat!("templates/cpp/", $name, ".jinja")),
        ])),*]
    };
}

const TEMPLATES: &[(&str, [&str; 2])] = &include_templates!(
    "program" "constants" "scanner" "board" "moves" "goal" "parity" "rank" "bfs" "bibfs" "astar"
    "idastar" "manhattan" "patterns" "path" "farthest" "answer" "cantor" "streams" "main"
);

/// The problem to solve, and how.
pub struct BundleRequest<'a> {
    /// Its size must not be [`Size::Inferred`](crate::input::format::Size::Inferred).
    pub problem: &'a Problem,
    pub judge: Option<&'a Judge>,
    pub language: Language,
    /// `None` selects [`Algorithm::select_default`].
    pub algorithm: Option<Algorithm>,
    /// The arguments of `ninegrid bundle`, for the header comment.
    pub arguments: &'a [String],
}

#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error("this problem needs no search, so it takes no algorithm; got {0}")]
    NoSearch(Algorithm),
    #[error("only bfs finds a farthest board; got {0}")]
    NeedsBfs(Algorithm),
}

impl BundleRequest<'_> {
    /// Returns the algorithm of the submission, or `None` if the problem needs no search.
    pub fn select_algorithm(&self) -> Result<Option<Algorithm>, BundleError> {
        match (self.problem.kind, self.algorithm) {
            (ProblemKind::ShortestPath, None) => Ok(Some(Algorithm::select_default(
                self.problem,
                self.judge.is_some(),
            ))),
            (ProblemKind::ShortestPath, requested) => Ok(requested),
            (ProblemKind::Farthest, None | Some(Algorithm::Bfs)) => Ok(Some(Algorithm::Bfs)),
            (ProblemKind::Farthest, Some(requested)) => Err(BundleError::NeedsBfs(requested)),
            (_, None) => Ok(None),
            (_, Some(requested)) => Err(BundleError::NoSearch(requested)),
        }
    }

    pub fn render_source(&self) -> Result<String, BundleError> {
        let context = Context::new(self, self.select_algorithm()?);
        let environment = create_environment(self.language);
        let source = environment
            .get_template("program")
            .and_then(|template| template.render(Value::from(Serde(&context))));
        Ok(source.expect("the built-in templates are valid"))
    }
}

fn create_environment(language: Language) -> Environment<'static> {
    let syntax = SyntaxConfig::builder()
        .line_statement_prefix("//%")
        .keep_trailing_newline(true)
        .build();
    let mut environment = Environment::new();
    environment.set_syntax(syntax.expect("valid delimiters"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_loader(move |name| Ok(find_template(name, language).map(String::from)));
    environment.add_filter("literal", move |text: &str| language.format_string(text));
    environment.add_filter("bytes", move |bytes: Vec<u8>| language.format_bytes(&bytes));
    environment.add_filter("character", |text: &str| {
        format!("'{}'", text.escape_default())
    });
    environment.add_filter("join_list", join_list);
    environment
}

fn find_template(name: &str, language: Language) -> Option<&'static str> {
    match name {
        "header" => Some(include_str!("templates/header.jinja")),
        // Rust needs no definitions for its tables of distances.
        "distances" => Some(include_str!("templates/cpp/distances.jinja")),
        _ => {
            let (_, sources) = TEMPLATES.iter().find(|template| template.0 == name)?;
            Some(sources[language as usize])
        }
    }
}

/// Joins the elements of an array literal with commas, on indented lines if they are too wide.
fn join_list(items: Vec<Value>) -> String {
    let items: Vec<String> = items.iter().map(Value::to_string).collect();
    let inline = items.join(", ");
    if inline.len() <= MAX_INLINE_LIST_WIDTH {
        return inline;
    }
    let mut text = String::new();
    let mut line_width = MAX_LINE_WIDTH;
    for item in items {
        if line_width + item.len() + 2 > MAX_LINE_WIDTH {
            text += "\n   ";
            line_width = 3;
        }
        text += &format!(" {item},");
        line_width += item.len() + 2;
    }
    text + "\n"
}
