//! Input syntaxes, encodings, case counts and streaming.

use crate::command::{assert_same_text, capture_stdout, create_command, run_with_stdin};
use crate::records::assert_replies;

const CASE: &str = "2 8 3 1 0 4 7 6 5 1 2 3 8 0 4 7 6 5\n";

#[test]
fn every_syntax_parses_in_single_case_and_batch() {
    let syntaxes = [
        CASE,
        "283104765 123804765\r\n",
        "283104765123804765",
        "283\n1x4\n765\n\n123\n8X4\n765\n\n",
        "[[2,8,3],[1,0,4],[7,6,5]] ((1, 2, 3), (8, 9, 4), (7, 6, 5))\n",
        "\"2 8 3|1 _ 4|7 6 5\";'123/8.4/765'\r",
        "{2，8，3，1，*，4，7，6，5}\u{3000}1\u{a0}2\t3 8 0 4 7 6 5 ",
        "02 08 03 01 00 04 07 06 05 # the start, 1 2 3\n123804765# the goal\n",
    ];
    for syntax in syntaxes {
        for case_count in [1, 60_000] {
            assert_same_text(
                &capture_stdout("--threads 2", syntax.repeat(case_count)),
                &"4\n".repeat(case_count),
                syntax,
            );
        }
    }
}

#[test]
fn handles_encodings_eof_marker_and_empty_input() {
    let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CASE}")
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    };
    let inputs: [Vec<u8>; 5] = [
        format!("\u{feff}{CASE}").into(),
        format!("{CASE}\x1a").into(),
        [b"# caf\xe9\n", CASE.as_bytes()].concat(),
        encode_utf16(u16::to_le_bytes),
        encode_utf16(u16::to_be_bytes),
    ];
    for input in inputs {
        assert_eq!(capture_stdout("", input), "4\n");
    }
    for input in ["", "\n\n", "# nothing", "0\n"] {
        assert_eq!(capture_stdout("", input), "");
    }
}

#[test]
fn single_first_number_is_count_unless_it_starts_board() {
    assert_eq!(capture_stdout("", format!("2\n{CASE}{CASE}")), "4\n4\n");
    assert_eq!(capture_stdout("", format!("1\n{CASE}")), "4\n");
    assert_eq!(capture_stdout("", CASE.replace(' ', "\n")), "4\n");
    assert_eq!(capture_stdout("", "283\n104\n765\n123\n804\n765\n"), "4\n");
    assert_eq!(
        capture_stdout("", format!("283\n{}", CASE.repeat(283))),
        "4\n".repeat(283)
    );
}

#[test]
fn blank_option_sets_blank_token() {
    for blank in ["#", "-", "-1", "b", "□", "nil"] {
        let input = format!("1 2 3 4 5 6 7 {blank} 8\n").repeat(20_000);
        assert_same_text(
            &capture_stdout(&format!("--goal last --blank {blank}"), input),
            &"1\n".repeat(20_000),
            blank,
        );
    }
}

#[test]
fn goal_and_size_options_set_shape() {
    assert_eq!(capture_stdout("--goal snail", "123804765"), "0\n");
    assert_eq!(
        capture_stdout("--goal snail --size 3x4", "1 2 3 4 10 11 0 5 9 8 7 6"),
        "0\n"
    );
    assert_eq!(capture_stdout("--goal 1,2,3,0", "1 2 0 3"), "1\n");
    assert_eq!(
        capture_stdout(
            "--goal last --size header",
            "2\n1 2\n0 3\n2 3\n123\n045\n1\n0\n"
        ),
        "1\n2\n0\n"
    );
}

#[test]
fn reads_files_in_argument_order() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(
        directory.path().join("a"),
        format!("1\n{}", CASE.trim_end()),
    )
    .unwrap();
    let mut command = create_command("a - a --format {case}:{moves}");
    assert_eq!(
        run_with_stdin(command.current_dir(&directory), "123456708 123456780").assert_success(),
        "1:4\n2:1\n3:4\n"
    );
}

#[test]
fn flushes_each_answer_when_its_case_is_complete() {
    // 5000 cases reach the scalar parser, the SIMD path and the multithreaded pipeline.
    assert_replies("--threads 2", &[(CASE, Some("4")); 5000]);
}
