//! The options that select the search strategy.

use clap::{Args, ValueEnum};

use crate::cli::exit::{CliResult, Exit};
use crate::cli::options::values;
use crate::search::quick::MAX_EFFORT;
use crate::search::solver::Strategy;
use crate::search::textbook::{Algorithm, HeuristicKind, TextbookMethod};

pub const DEFAULT_HEURISTIC: HeuristicKind = HeuristicKind::Conflict;

#[derive(Args)]
#[command(next_help_heading = "Method options")]
pub struct MethodOptions {
    /// Find a short, possibly suboptimal path on a board of any size; implies --path
    #[arg(long, conflicts_with_all = ["algo", "heuristic", "weight", "trace"])]
    pub quick: bool,
    /// With --quick: do about N times the work, for a path of equal or shorter length [default: 1]
    #[arg(long, value_name = "N", requires = "quick")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_EFFORT as i64))]
    effort: Option<u32>,
    /// The search algorithm. All but auto keep no state between cases, for study and comparison
    /// [default: auto]
    #[arg(long, value_name = "METHOD")]
    algo: Option<AlgorithmName>,
    /// The heuristic for astar, idastar and greedy [default: conflict]
    #[arg(long, value_name = "NAME")]
    heuristic: Option<HeuristicKind>,
    /// For astar and idastar: f = g + W*h. If W > 1, a path may be up to W times the optimal length
    #[arg(long, value_name = "W", value_parser = values::parse_weight)]
    weight: Option<f64>,
    /// Print each expanded state, with g, h and f, to standard error
    #[arg(long)]
    pub trace: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AlgorithmName {
    Auto,
    Bfs,
    Bibfs,
    Dfs,
    Greedy,
    Astar,
    Idastar,
}

impl AlgorithmName {
    /// Returns `None` for `auto`, which is not a textbook algorithm.
    pub fn to_algorithm(self) -> Option<Algorithm> {
        Some(match self {
            AlgorithmName::Auto => return None,
            AlgorithmName::Bfs => Algorithm::Bfs,
            AlgorithmName::Bibfs => Algorithm::BidirectionalBfs,
            AlgorithmName::Dfs => Algorithm::Dfs,
            AlgorithmName::Greedy => Algorithm::Greedy,
            AlgorithmName::Astar => Algorithm::AStar,
            AlgorithmName::Idastar => Algorithm::IdaStar,
        })
    }

    pub fn has_weight(self) -> bool {
        matches!(self, AlgorithmName::Astar | AlgorithmName::Idastar)
    }

    pub fn has_heuristic(self) -> bool {
        self.has_weight() || self == AlgorithmName::Greedy
    }
}

impl MethodOptions {
    fn get_algorithm(&self) -> Option<Algorithm> {
        self.algo?.to_algorithm()
    }

    /// Whether the search generates moves in `--order`, even if no path is printed.
    pub fn uses_move_order(&self) -> bool {
        self.get_algorithm().is_some()
    }

    pub fn select_strategy(&self) -> CliResult<Strategy> {
        if self.quick {
            return Ok(Strategy::Quick {
                effort: self.effort.unwrap_or(1),
            });
        }
        let name = self.algo.unwrap_or(AlgorithmName::Auto);
        let reject_option = |option, algorithms| {
            Err(Exit::usage(format!(
                "{option} has an effect only with --algo {algorithms}"
            )))
        };
        if self.heuristic.is_some() && !name.has_heuristic() {
            return reject_option("--heuristic", "astar, idastar or greedy");
        }
        if self.weight.is_some() && !name.has_weight() {
            return reject_option("--weight", "astar or idastar");
        }
        if self.weight.is_some() && self.heuristic == Some(HeuristicKind::None) {
            return Err(Exit::usage("--weight has no effect with --heuristic none"));
        }
        let Some(algorithm) = name.to_algorithm() else {
            if self.trace {
                return reject_option("--trace", "bfs, bibfs, dfs, greedy, astar or idastar");
            }
            return Ok(Strategy::Fastest);
        };
        Ok(Strategy::Textbook(TextbookMethod {
            algorithm,
            heuristic: self.heuristic.unwrap_or(DEFAULT_HEURISTIC),
            weight: self.weight.unwrap_or(1.0),
            is_traced: self.trace,
        }))
    }
}
