//! Parses an element of `--methods`.

use clap::ValueEnum;

use crate::cli::options::get_value_name;
use crate::cli::options::values::{ValueError, parse_weight};
use crate::cli::solve::method::{AlgorithmName, DEFAULT_HEURISTIC};
use crate::search::solver::Strategy;
use crate::search::textbook::TextbookMethod;
use crate::tools::compare::Method;

#[derive(Debug, thiserror::Error)]
pub enum MethodError {
    #[error("unknown {kind} {actual:?}; expected one of {expected}")]
    UnknownName {
        kind: &'static str,
        actual: String,
        expected: String,
    },
    #[error("{0} takes no heuristic")]
    UnexpectedHeuristic(String),
    #[error("{0} takes no weight")]
    UnexpectedWeight(String),
    #[error("invalid weight: {0}")]
    InvalidWeight(#[from] ValueError),
}

/// Parses `ALGO[:HEURISTIC[:WEIGHT]]`. The method's name includes a default heuristic.
pub fn parse_method(text: &str) -> Result<Method, MethodError> {
    let mut parts = text.splitn(3, ':').map(str::trim);
    let algorithm: AlgorithmName = parse_name("algorithm", parts.next().unwrap_or_default())?;
    let mut name = get_value_name(algorithm);
    let heuristic = match parts.next() {
        None => DEFAULT_HEURISTIC,
        Some(text) if algorithm.has_heuristic() => parse_name("heuristic", text)?,
        Some(_) => return Err(MethodError::UnexpectedHeuristic(name)),
    };
    let weight = match parts.next() {
        None => 1.0,
        Some(text) if algorithm.has_weight() => parse_weight(text)?,
        Some(_) => return Err(MethodError::UnexpectedWeight(name)),
    };
    if algorithm.has_heuristic() {
        name += &format!(":{}", get_value_name(heuristic));
    }
    if weight != 1.0 {
        name += &format!(":{weight}");
    }
    let strategy = match algorithm.to_algorithm() {
        None => Strategy::Fastest,
        Some(algorithm) => Strategy::Textbook(TextbookMethod {
            algorithm,
            heuristic,
            weight,
            is_traced: false,
        }),
    };
    Ok(Method { name, strategy })
}

fn parse_name<T: ValueEnum>(kind: &'static str, text: &str) -> Result<T, MethodError> {
    T::from_str(text, true).map_err(|_| {
        let variants = T::value_variants().iter().cloned();
        let names: Vec<String> = variants.map(get_value_name).collect();
        MethodError::UnknownName {
            kind,
            actual: text.into(),
            expected: names.join(", "),
        }
    })
}
