//! Builds submissions from the arguments of a race.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::cli::exit::{CliResult, Exit};
use crate::problem::judges::Judge;
use crate::problem::judges::platform::Interface;
use crate::tools::bundle::{self, Algorithm, BundleRequest};
use crate::tools::race::build::{BuildError, build_solution, detect_language};
use crate::tools::race::grader::{CaseMode, SolutionProgram};
use crate::tools::race::language::Language;
use crate::tools::race::limits::LimitPolicy;
use crate::tools::race::{Race, RaceError, Submission};

const FILE_PLACEHOLDER: &str = "{file}";

pub struct SubmissionBuilder<'a> {
    pub policy: LimitPolicy<'a>,
    pub case_mode: CaseMode,
}

impl SubmissionBuilder<'_> {
    /// Builds each of `paths`, and adds it to `race`.
    pub fn add_solutions(&self, paths: &[PathBuf], race: &mut Race) -> Result<(), RaceError> {
        for path in paths {
            let submission =
                self.build_submission(path, path.display().to_string(), paths, race)?;
            race.submissions.extend(submission);
        }
        Ok(())
    }

    /// Builds ninegrid's own Rust submission for each of `algorithms`, and adds it to `race`.
    pub fn add_references(
        &self,
        algorithms: &[Algorithm],
        judge: Option<&Judge>,
        race: &mut Race,
    ) -> CliResult {
        for &algorithm in algorithms {
            let request = BundleRequest {
                problem: &self.policy.problem.clone().with_default_size(),
                judge,
                language: bundle::Language::Rust,
                algorithm: Some(algorithm),
                arguments: &[],
            };
            let source = request.render_source().map_err(Exit::usage)?;
            let path = race
                .grader
                .runner
                .temporary_directory
                .join(format!("{algorithm}.rs"));
            std::fs::write(&path, source).map_err(RaceError::TemporaryDirectory)?;
            let name = format!("reference {algorithm}");
            let mut submission = self
                .build_submission(&path, name, &[], race)?
                .expect("only Java sources are skipped");
            submission.is_reference = true;
            race.submissions.push(submission);
        }
        Ok(())
    }

    /// Returns `None` if `path` is a Java class that another of `paths` uses.
    fn build_submission(
        &self,
        path: &Path,
        name: String,
        paths: &[PathBuf],
        race: &Race,
    ) -> Result<Option<Submission>, RaceError> {
        (race.report_progress)(format!("{name}: compiling"));
        let runner = &race.grader.runner;
        let output_directory = runner
            .temporary_directory
            .join(format!("solution-{}", race.submissions.len()));
        let build_result = build_solution(path, &output_directory, self.policy.platform);
        // Ctrl-C also kills the compiler, which must not be reported as a compile error.
        runner.check_open().or(Err(RaceError::Interrupted))?;
        let program = match build_result {
            Ok(command) => Ok(self.create_program(command, detect_language(path), race)),
            Err(BuildError::NoEntryPoint) if is_helper_class(path, paths) => {
                std::fs::remove_dir_all(output_directory).map_err(RaceError::TemporaryDirectory)?;
                return Ok(None);
            }
            Err(BuildError::NoEntryPoint) => Err("no class has a main method".into()),
            Err(BuildError::Compile(messages)) => Err(messages),
            Err(BuildError::Race(error)) => return Err(error),
        };
        Ok(Some(Submission::new(name, program)))
    }

    /// Adds the `command` that the user gave after `--`.
    pub fn add_command(&self, command: &[OsString], race: &mut Race) {
        let input_path = race.grader.get_input_path();
        let expand_placeholder = |argument: &OsString| match argument.to_str() {
            Some(text) => text
                .replace(FILE_PLACEHOLDER, &input_path.to_string_lossy())
                .into(),
            None => argument.clone(),
        };
        let language = Language::from_program_name(&command[0]);
        let program = self.create_program(
            command.iter().map(expand_placeholder).collect(),
            language,
            race,
        );
        let name = command.join(" ".as_ref()).to_string_lossy().into();
        race.submissions.push(Submission::new(name, Ok(program)));
    }

    fn create_program(
        &self,
        mut command: Vec<OsString>,
        language: Option<Language>,
        race: &Race,
    ) -> SolutionProgram {
        let limits = self.policy.compute_limits(language);
        if language == Some(Language::Java) {
            let jvm_options = limits.list_jvm_options().into_iter().map(OsString::from);
            command.splice(1..1, jvm_options);
        }
        let input_path = race.grader.get_input_path();
        let has_input_path = command.iter().any(|argument| {
            argument
                .to_string_lossy()
                .contains(&*input_path.to_string_lossy())
        });
        if self.policy.platform.interface == Interface::FileArgument && !has_input_path {
            command.push(input_path.into());
        }
        SolutionProgram {
            command,
            limits,
            case_mode: self.case_mode,
            accepted_inputs: Default::default(),
        }
    }
}

/// Whether the Java file `path` is used by another of `paths`, as in `race Main.java Board.java`.
fn is_helper_class(path: &Path, paths: &[PathBuf]) -> bool {
    let class_name = path.file_stem().unwrap_or_default().to_string_lossy();
    let uses_class = |other: &PathBuf| {
        let text = std::fs::read(other).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let has_word = |word: &str| {
            text.split(|character: char| !character.is_alphanumeric())
                .any(|part| part == word)
        };
        let defines_class = text.contains(&format!("class {class_name} "));
        other != path && other.parent() == path.parent() && has_word(&class_name) && !defines_class
    };
    path.is_file() && paths.iter().any(uses_class)
}
