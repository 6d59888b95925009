//! The files in `samples`, the examples in `README.md` and `docs`, and `--help`.

use std::fs;

use crate::command::{
    PROCESS_TIMEOUT, capture_stdout, create_command, list_judge_ids, run_ninegrid, run_with_stdin,
};

#[test]
fn samples_are_matching_input_and_output_pairs() {
    let paths: Vec<_> = fs::read_dir("samples")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let input_paths: Vec<_> = paths
        .iter()
        .filter(|path| path.extension().unwrap() == "in")
        .collect();
    assert!(!input_paths.is_empty());
    assert_eq!(paths.len(), 2 * input_paths.len());
    for path in input_paths {
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        let output = run_with_stdin(create_command("").arg(path), "");
        assert_eq!(output.assert_success(), expected, "{path:?}");
    }
}

#[test]
fn console_examples_match_documented_output() {
    trycmd::TestCases::new()
        .timeout(PROCESS_TIMEOUT)
        .case("README.md")
        .case("docs/*.md");
}

#[test]
fn help_omits_options_that_are_accepted_without_effect() {
    for (command, arguments, option) in [
        ("", "123456708 123456780", "--accept any"),
        ("bundle", "", "--accept any"),
        ("gen", "--seed 1", "--accept any"),
        ("play", "last u", "--order rldu"),
        ("play", "last u", "--max-moves 0"),
        (
            "compare",
            "--csv --depth 2 --time-limit 0",
            "--notation tile",
        ),
    ] {
        let help = capture_stdout(&format!("{command} --help"), "");
        let (name, _) = option.split_once(' ').unwrap();
        assert!(
            help.contains("--goal <") && !help.contains(&format!("{name} <")),
            "{help}"
        );
        let output = run_ninegrid(&format!("{command} {arguments} {option}"), "");
        assert_eq!(output.exit_code, 0, "{output:?}");
    }
    assert!(capture_stdout("check --help", "").contains("--accept <"));
}

#[test]
fn every_judge_is_documented() {
    let page = fs::read_to_string("docs/judges.md").unwrap();
    for judge in list_judge_ids() {
        assert!(page.contains(&format!("| `{judge}` |")), "{judge}");
    }
}
