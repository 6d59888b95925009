//! `ninegrid check`: a checker with the arguments and exit codes of testlib, or of Kattis.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::exit::{CliResult, Exit, format_count, print_to_stderr};
use crate::cli::options::FormatOptions;
use crate::cli::{create_default_solver, solve};
use crate::tools::check::{Checker, ContestantOutput, RejectionKind};

// The exit codes of testlib.
const ACCEPTED: u8 = 0;
const WRONG_ANSWER: u8 = 1;
const PRESENTATION_ERROR: u8 = 2;
/// Any error that the contestant's output did not cause.
const CHECKER_FAILURE: u8 = 3;

const KATTIS_ACCEPTED: u8 = 42;
const KATTIS_REJECTED: u8 = 43;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Protocol {
    /// INPUT OUTPUT [ANSWER [REPORT [-appes]]]
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR, with the output on standard input; exits with 42 or 43
    Kattis,
}

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 accepted, 1 wrong answer, 2 malformed, short or long output, \
                  3 invalid INPUT, ANSWER or arguments."
)]
pub struct Options {
    /// The input file
    input: PathBuf,
    /// The output to check; - is standard input
    output: PathBuf,
    /// A reference output, which is also checked rather than trusted
    answer: Option<PathBuf>,
    /// A file to write the verdict to
    report: Option<PathBuf>,
    /// -appes writes REPORT as XML
    #[arg(value_name = "-appes", allow_hyphen_values = true, value_parser = ["-appes", "-APPES"])]
    #[arg(hide_possible_values = true)]
    appes: Option<String>,
    /// The convention for arguments and exit codes
    #[arg(long, value_name = "NAME", default_value = "testlib")]
    protocol: Protocol,
    /// Ignored; accepted for compatibility with testlib
    #[arg(long, hide = true)]
    testset: Option<String>,
    /// Ignored; accepted for compatibility with testlib
    #[arg(long, hide = true)]
    group: Option<String>,
    #[command(flatten)]
    format: FormatOptions,
}

/// Prints `error`. Clap's exit code, 2, would be read as the contestant's presentation error.
pub fn reject_arguments(error: &clap::Error) -> CliResult {
    error.print().ok();
    Err(Exit::from_code(CHECKER_FAILURE))
}

pub fn run_command(options: Options) -> CliResult {
    match options.protocol {
        Protocol::Testlib => run_testlib(options),
        Protocol::Kattis => run_kattis(options),
    }
}

fn write_report(path: &Path, report: String) -> CliResult {
    fs::write(path, report)
        .map_err(|error| Exit::from_file_error("write", path, error).with_code(CHECKER_FAILURE))
}

fn run_kattis(mut options: Options) -> CliResult {
    // The positional arguments were parsed in testlib's order.
    let (Some(feedback_directory), None) = (options.answer.take(), &options.report) else {
        let message = "--protocol kattis expects the arguments INPUT ANSWER FEEDBACK_DIR";
        return Err(Exit::new(CHECKER_FAILURE, message));
    };
    let answer_path = std::mem::replace(&mut options.output, "-".into());
    // A problem with a custom validator may have empty answer files.
    let is_empty = answer_path
        .metadata()
        .is_ok_and(|metadata| metadata.len() == 0);
    options.answer = (!is_empty).then_some(answer_path);
    let (code, message) = compute_verdict(&options);
    let report_path = feedback_directory.join("judgemessage.txt");
    write_report(&report_path, format!("{message}\n"))?;
    Err(match code {
        ACCEPTED => Exit::from_code(KATTIS_ACCEPTED),
        CHECKER_FAILURE => Exit::new(code, message),
        _ => Exit::from_code(KATTIS_REJECTED),
    })
}

fn run_testlib(options: Options) -> CliResult {
    let (code, message) = compute_verdict(&options);
    if let Some(report_path) = &options.report {
        let report = match options.appes {
            Some(_) => format_xml_report(code, &message),
            None => format!("{message}\n"),
        };
        write_report(report_path, report)?;
    }
    if code != ACCEPTED {
        return Err(Exit::new(code, message));
    }
    print_to_stderr(message);
    Ok(())
}

/// Returns the testlib exit code and the message.
fn compute_verdict(options: &Options) -> (u8, String) {
    match check_output(options) {
        Ok(case_count) => (
            ACCEPTED,
            format!("ok: {}", format_count(case_count, "case")),
        ),
        Err(exit) => (exit.code, exit.message.unwrap_or_default()),
    }
}

/// Returns the case count if the output is accepted.
fn check_output(options: &Options) -> CliResult<u64> {
    let problem = options.format.build_problem();
    let problem = problem.map_err(|exit| exit.with_code(CHECKER_FAILURE))?;
    let solver = create_default_solver();
    let mut checker = Checker::new(&problem, &solver);
    checker.suggests_options = options.format.judge.is_none();
    let to_exit = |error| {
        Exit::from_pipeline_error(error, &options.input.to_string_lossy())
            .with_code(CHECKER_FAILURE)
    };
    let open_input = || solve::open_path(&options.input).map_err(to_exit);

    // Regular files can be read twice, so try the faster byte comparison first.
    let mut paths = [&options.input, &options.output]
        .into_iter()
        .chain(&options.answer);
    if paths.all(|path| path.is_file())
        && let Some(case_count) =
            checker.match_reference_output(open_input()?, &mut open_outputs(options)?)
    {
        return Ok(case_count);
    }
    let input = open_input()?;
    let mut outputs = open_outputs(options)?;
    let case_count = checker
        .check_outputs(input, &mut outputs)
        .map_err(to_exit)?;
    if let Some(rejection) = outputs.get(1).and_then(|answer| answer.rejection.as_ref()) {
        return Err(Exit::new(
            CHECKER_FAILURE,
            format!("bad ANSWER: {rejection}"),
        ));
    }
    let Some(rejection) = &outputs[0].rejection else {
        return Ok(case_count);
    };
    Err(match rejection.kind {
        RejectionKind::WrongAnswer => Exit::new(WRONG_ANSWER, format!("wrong answer: {rejection}")),
        _ => Exit::new(
            PRESENTATION_ERROR,
            format!("unreadable output: {rejection}"),
        ),
    })
}

/// Returns the contestant's output, followed by the reference output if there is one.
fn open_outputs(options: &Options) -> CliResult<Vec<ContestantOutput<'static>>> {
    let open_output = |path: &Path, error_code| -> CliResult<_> {
        if path.to_str() == Some("-") {
            return Ok(ContestantOutput::new(io::stdin()));
        }
        let file = File::open(path)
            .map_err(|error| Exit::from_file_error("read", path, error).with_code(error_code))?;
        Ok(ContestantOutput::new(file))
    };
    // The reference is opened first, so that its error takes precedence.
    let mut outputs = Vec::new();
    if let Some(path) = &options.answer {
        outputs.push(open_output(path, CHECKER_FAILURE)?);
    }
    outputs.insert(0, open_output(&options.output, PRESENTATION_ERROR)?);
    Ok(outputs)
}

fn format_xml_report(code: u8, message: &str) -> String {
    let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][code as usize];
    let escape_character = |character: char| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        ' '..='~' => character.to_string(),
        _ if character.is_control() => ".".into(),
        _ => format!("&#{};", character as u32),
    };
    let text: String = message.chars().map(escape_character).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?>\
         <result outcome = \"{outcome}\">{text}</result>\n"
    )
}
