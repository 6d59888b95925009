//! `ninegrid bundle`: prints one source file for a judge.

use clap::Args;

use crate::cli::exit::{CliResult, Exit, print_to_stderr, print_to_stdout};
use crate::cli::options::{FormatOptions, hide_options};
use crate::problem::judges::{Judge, Languages};
use crate::tools::bundle::{Algorithm, BundleRequest, Language};

#[derive(Args)]
#[command(mut_args = hide_options(&["accept"]))]
pub struct Options {
    /// The language of the source file
    #[arg(long, value_name = "NAME", default_value = "rust")]
    language: Language,
    /// The search algorithm [default: for up to 10 cells, bfs with --judge and otherwise bibfs; for
    /// more, idastar]
    #[arg(long = "algo", value_name = "NAME")]
    algorithm: Option<Algorithm>,
    #[command(flatten)]
    format: FormatOptions,
}

pub fn run_command(options: Options) -> CliResult {
    let problem = options.format.build_problem()?.with_default_size();
    let mut arguments = options.format.to_arguments();
    if options.language == Language::Cpp {
        arguments.extend(["--language".into(), "cpp".into()]);
    }
    if let Some(algorithm) = options.algorithm {
        arguments.extend(["--algo".into(), algorithm.to_string()]);
    }
    let request = BundleRequest {
        problem: &problem,
        judge: options.format.judge,
        language: options.language,
        algorithm: options.algorithm,
        arguments: &arguments,
    };
    print_to_stdout(request.render_source().map_err(Exit::usage)?)?;
    let Some(judge) = options.format.judge else {
        return Ok(());
    };
    if let Some(warning) = find_language_warning(judge, options.language) {
        print_to_stderr(format_args!("ninegrid: warning: {} {warning}", judge.id));
    }
    if let Some(algorithm) = options.algorithm
        && !algorithm.fits_limits(&problem)
    {
        let default = Algorithm::select_default(&problem, true);
        print_to_stderr(format_args!(
            "ninegrid: warning: {algorithm} is likely to exceed the limits of {}; \
             the default is {default}",
            judge.id
        ));
    }
    Ok(())
}

fn find_language_warning(judge: &Judge, language: Language) -> Option<&'static str> {
    Some(match (judge.languages, language) {
        (Languages::Closed, _) => "has closed; the file still compiles and runs elsewhere",
        (Languages::Java, _) => "accepts only Java; the file still compiles and runs elsewhere",
        (_, Language::Cpp) | (Languages::CppAndRust, _) => return None,
        (Languages::Cpp, _) => "does not accept Rust; use --language cpp",
        (Languages::CppAndUnconfirmedRust, _) => "is not known to accept Rust; use --language cpp",
        (Languages::CppAndOldRust, _) => "may have a Rust older than 1.63; use --language cpp",
    })
}
