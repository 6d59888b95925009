//! CSV and JSON records, and labeled boards. No board may be dropped, swapped or mispaired.

use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use ninegrid::Board;

use crate::command::{
    ChildGuard, REPLY_TIMEOUT, assert_same_text, capture_stdout, create_command, generate_input,
    run_ninegrid, run_with_stdin, spawn_line_reader,
};

/// Template placeholders. `A` is 4 moves from `G`, and `B` is 1 move from `H`. Swapping a start
/// with its goal changes the path, so [`ANSWERS`] detects the swap.
const BOARDS: [(&str, &str); 4] = [
    ("<A>", "283104765"),
    ("<G>", "123804765"),
    ("<B>", "123456708"),
    ("<H>", "123456780"),
];
const ANSWERS: &str = "4 uldr\n1 r\n";
/// How long [`assert_replies`] waits to confirm that there is no reply.
const NO_REPLY_TIMEOUT: Duration = Duration::from_millis(50);

fn fill_template(template: &str) -> String {
    let mut text = template.to_owned();
    for (placeholder, board) in BOARDS {
        text = text.replace(placeholder, board);
    }
    text
}

#[test]
fn field_names_determine_start_and_goal_in_any_order() {
    let templates = [
        "goal,start\n<G>,<A>\n<H>,<B>\n",
        "Exported on 2024-01-02\n\n#;Target;Initial State;note\n\
         1;<G>;<A>;C#\n;;;\n2;<H>;<B>;\"a;\nb\"\n",
        "goal, state\n\"<G>\", \"<A>\"\n<H>, <B>\n",
        "目标，初始\n<G>，<A>\n<H>，<B>\n",
        "| goal | start |\n|---|---|\n| <G> | <A> |\n| <H> | <B> |\n",
        ",a,b,moves\n0,<A>,<G>,4\n1,<B>,<H>,1\n",
        "{\"goal\":\"<G>\",\"start\":<A>}\n\
         {\"start\":\"<B>\",\"id\":7,\"goal\":{\"tiles\":\"<H>\"}}\n",
        "[\n {\n  \"to\": \"<G>\",\n  \"from\": \"<A>\"\n },\n \
         {\"from\": \"<B>\", \"to\": \"<H>\"}\n]",
        "{\"goal\":\"<G>\",\"cases\":[{\"start\":\"<A>\"},{\"start\":\"<B>\",\"goal\":\"<H>\"}]}",
        "{\"start\":[\"<A>\",\"<B>\"],\"goal\":[\"<G>\",\"<H>\"]}",
        "{'id': 1, 'goal': '<G>', 'start': '<A>'}\n{'id': 2, 'goal': '<H>', 'start': '<B>'}\n",
        "Puzzle #1: <A>\nGoal: <G>\nmoves: 4\nPuzzle #2 (easy): <B>\nGoal: <H>\n",
        "Case 1\nGoal state\n<G>\nStart state\n<A>\nEND\n\
         Case 2\nStart state\n<B>\nGoal state\n<H>\nEND\n",
        "#1 <A> -> <G>\n#283104765 123456780\n#2 <B> → <H> # easy\n",
        "Hello, world\nGood morning, all\n<A> <G>\n<B> <H>\n",
        "from <A> to <G>\nto <H> from <B>\n",
        "Source: my notes\n**Goal:** <G>\n**Start:** <A>\n目标：<H>\n初始：<B>\n",
    ];
    for template in templates {
        assert_eq!(
            capture_stdout("--path", fill_template(template)),
            ANSWERS,
            "{template}"
        );
    }
}

#[test]
fn labeled_goal_applies_to_later_starts() {
    let text = fill_template("goal: <H>\nstart: <B>\nstart: <H>\ngoal: <G>\nstart: <A>\n");
    assert_eq!(capture_stdout("", text), "1\n0\n4\n");
    let text = fill_template("start: <B>\ngoal: <H>\nstart: <H>\n");
    assert_eq!(capture_stdout("", text), "1\n0\n");
}

#[test]
fn ambiguous_or_incomplete_input_reports_cause() {
    let cases = [
        (
            "",
            "start,goal\n<A>,\n<B>,<H>\n",
            ":2:1: case 1: field \"goal\": expected a board",
        ),
        (
            "",
            "start,goal\n#N/A,<G>\n",
            "field \"start\": \"#N\" is not a tile",
        ),
        (
            "",
            "start,goal,note\n<A>,<G>,\"oops\n<B>,<H>,x\n",
            "a closing quote",
        ),
        (
            "--goal last",
            "name;from\nfirst;NaN\nsecond;<B>\n",
            "\"NaN\" is not a tile",
        ),
        ("", "<A>,\n<B>,<H>\n,<G>\n", "never paired across rows"),
        ("", "<A>\t\n\t<G>\n", "never paired across rows"),
        (
            "",
            "{\"start\":\"<A>\"}\n{\"start\":\"<G>\"}\n",
            ":1:10: case 1: field \"start\": the start has no goal",
        ),
        (
            "",
            "{\"start\":\"<A>\",\"goal\":\"<G>\",}",
            "invalid JSON: trailing comma",
        ),
        (
            "",
            "start: <A>\nstart: <B>\ngoal: <H>\n",
            "the start has no goal",
        ),
        (
            "",
            "goal: <G>\ngoal: <H>\nstart: <B>\n",
            "the goal has no start",
        ),
        (
            "",
            "goal start\n<G> <A>\n",
            "names the goal before the start",
        ),
        ("", "Goal: find a path\n<A> <G>\n", "the label has no board"),
        ("", "start_position,goal\n<A>,<G>\n", "is ambiguous"),
        ("", "13425786 <H>\n", "8 cells"),
        (
            "--goal last",
            "start: <A>\ngoal: <G>\n",
            "differs from the one that --goal",
        ),
        (
            "--goal last",
            "start,goal\n<A>,<G>\n",
            "differs from the one that --goal",
        ),
        ("--goal last", "board\nNaN\n<B>\n", "\"NaN\" is not a tile"),
        ("--goal last", "#12 1 2 3 4 5 6 7 8\n", "8 cells"),
        ("", "#1 0 2 / 1 3 -> NaN\n", "\"NaN\" is not a tile"),
        ("--goal last", "#12345678\n", "--blank '#'"),
        ("--goal last", "1234#5678\n", "--blank '#'"),
        ("--goal last --columns 2-2", "1,\n2,<B>\n", ":1:1:"),
    ];
    for (options, template, message) in cases {
        assert_eq!(
            run_ninegrid(options, fill_template(template)).assert_exit(1, message),
            "",
            "{template}"
        );
    }
}

#[test]
fn no_suggestion_discards_board_or_treats_goal_as_start() {
    for template in [
        "<A> <G>\n<B>\n",
        "<A>\n<H>\n<B>\n",
        "13425786 <H>\n13425786 <H>\n",
        "<A> ~ <G>\n<B> ~ <H>\n",
    ] {
        let output = run_ninegrid("", fill_template(template));
        assert_eq!(output.exit_code, 1, "{template}");
        assert!(
            !output.stderr.contains("--goal") && !output.stderr.contains("--columns"),
            "{output:?}"
        );
    }
}

#[test]
fn columns_option_counts_delimited_fields() {
    let text = fill_template("C#,<B>\n\"very, hard\",<H>\n,<B>\n");
    assert_eq!(
        capture_stdout("--goal last --columns 2-2", text),
        "1\n0\n1\n"
    );
    let text = fill_template("C# <B>\n\"very hard\" <H>\n");
    assert_eq!(capture_stdout("--goal last --columns 2-2", text), "1\n0\n");
}

#[test]
fn row_delimiters_determine_shape() {
    for text in [
        "1 2 3/4 0 5",
        "[[1,2,3,4],[5,6,0,7]]",
        "array([[1, 2],\n [3, 4],\n [0, 5]], dtype=int64)",
        "１２３／４０５",
    ] {
        assert_eq!(capture_stdout("--goal last", text), "1\n", "{text}");
    }
    assert_eq!(
        capture_stdout("--goal last --size header", "2x3\n1 2 3\n4 0 5\n"),
        "1\n"
    );
}

#[test]
fn goal_option_and_library_share_input_syntax() {
    let mut solver = create_command("--goal");
    assert_eq!(
        run_with_stdin(solver.arg("goal: 1 2 3 / 4 5 0"), "1 2 3 4 0 5").assert_success(),
        "1\n"
    );
    let board: Board = "目标：１、２、３／４、５、０".parse().unwrap();
    assert_eq!(board, Board::new(2, 3, [1, 2, 3, 4, 5, 0]).unwrap());
}

#[test]
fn large_record_files_match_canonical_input() {
    let canonical_input = generate_input("--cases 30000 --seed 1");
    let expected = capture_stdout("--path", &canonical_input);
    let mut csv = String::from("id,goal,start\n");
    let mut json_lines = String::new();
    for (index, line) in canonical_input.lines().enumerate() {
        let (start, goal) = (line[..17].replace(' ', ","), line[18..].replace(' ', ","));
        csv += &format!("{index},\"{goal}\",\"{start}\"\n");
        json_lines += &format!("{{\"goal\":[{goal}],\"id\":{index},\"start\":[{start}]}}\n");
    }
    let minified = format!("[{}]", json_lines.trim_end().replace('\n', ","));
    for text in [&csv, &json_lines, &minified] {
        assert_same_text(&capture_stdout("--path", text), &expected, &text[..20]);
    }
    // A record of a different shape may follow the records that activated the SIMD path.
    json_lines += "{\"start\":[[1,2],[0,3]],\"goal\":[[1,2],[3,0]]}\n";
    assert_same_text(
        &capture_stdout("--path", json_lines),
        &(expected + "1 r\n"),
        "mixed sizes",
    );
}

#[test]
fn record_size_and_nesting_are_limited() {
    let unbounded_inputs: [(&[u8], u8, &str); 4] = [
        (b"{\"start\":", b'[', "32 levels of JSON nesting"),
        (b"{\"start\":\"", b'a', "64 MB per record"),
        (b"start,goal\n\"", b'1', "64 MB per record"),
        (
            b"start,goal\n283104765,123804765\n",
            b',',
            "64 MB per record",
        ),
    ];
    for (prefix, byte, message) in unbounded_inputs {
        let error = ninegrid::solve_text(prefix.chain(io::repeat(byte)), io::sink()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

/// Writes each `(fragment, expected)` of `exchanges` to the standard input of one process. Asserts
/// that the reply is `expected`, or that there is no reply if it is `None`, before the next write.
#[track_caller]
pub fn assert_replies(options: &str, exchanges: &[(&str, Option<&str>)]) {
    let mut command = create_command(options);
    let mut solver = ChildGuard::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
    let replies = spawn_line_reader(solver.child.stdout.take().unwrap());
    let stdin = solver.child.stdin.as_mut().unwrap();
    for &(fragment, expected) in exchanges {
        stdin.write_all(fill_template(fragment).as_bytes()).unwrap();
        let timeout = expected.map_or(NO_REPLY_TIMEOUT, |_| REPLY_TIMEOUT);
        let expected = expected.map(String::from).ok_or(RecvTimeoutError::Timeout);
        assert_eq!(
            replies.recv_timeout(timeout),
            expected,
            "after {fragment:?}"
        );
    }
    assert_eq!(solver.wait_for_output().exit_code, 0);
    assert_eq!(
        replies.recv_timeout(REPLY_TIMEOUT),
        Err(RecvTimeoutError::Disconnected)
    );
}

#[test]
fn flushes_each_answer_when_its_line_ends() {
    assert_replies(
        "--goal last",
        &[
            ("1 2 3 4 5 6 7 8 9 ", None),
            ("10 11 12 13 14 0 15\n", Some("1")),
        ],
    );
    assert_replies(
        "--goal last",
        &[("1 2 3 4 5 6 7 9 8\n", Some("1")), ("<H>\n", Some("0"))],
    );
    assert_replies("--goal last", &[("1 2\n0 3\n", Some("1"))]);
    assert_replies(
        "",
        &[
            ("goal: <H>\nstart: <B>\n", Some("1")),
            ("start: <H>\n", Some("0")),
        ],
    );
    assert_replies(
        "",
        &[("2\n#1 <A> <G>\n", Some("4")), ("#2 <B> <H>\n", Some("1"))],
    );
    assert_replies(
        "",
        &[
            ("goal,start\n<G>,<A>\n", Some("4")),
            ("<H>,<B>\n", Some("1")),
        ],
    );
    assert_replies(
        "",
        &[
            ("[{\"start\":\"<A>\",\"goal\":\"<G>\"},\n", Some("4")),
            ("]", None),
        ],
    );
}
