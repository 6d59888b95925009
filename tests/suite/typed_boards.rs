//! Free-form board syntaxes: grids, tables, labels and command-line arguments.

use std::fs;

use crate::command::{
    assert_same_text, capture_stdout, create_command, generate_input, run_ninegrid, run_with_stdin,
};

#[test]
fn parses_every_board_syntax() {
    let distance_2_boards = [
        "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15",
        "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 __ 14 15\n",
        "123456789ABCD0EF",
        "1 2 3 4 / 5 6 7 8 / 9 a b c / d 16 e f",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n\
         | 4 | 5 | 6 |\n| _ | 7 | 8 |\n+---+---+---+\n",
        "┌───────┐\n│ 1 2 3 │\n│ 4 5 6 │\n│ . 7 8 │\n└───────┘\n",
        "| 1 | 2 | 3 |\n|---|---|---|\n| 4 | 5 | 6 |\n| 0 | 7 | 8 |\n",
        "My puzzles\n\nstart: 1 2 3 4 5 6 0 7 8\nEND OF FILE\n",
        "c1,c2,c3,c4,c5,c6,c7,c8,c9\r\n1,2,3,4,5,6,0,7,8\r\n",
        "array([[1, 2, 3],\n       [4, 5, 6],\n       [0, 7, 8]])",
        "{\"board\": [[1, 2, 3], [4, 5, 6], [0, 7, 8]]}",
        "1 2 3 4 5 6 xx 7 8",
        "0 2\n1 3\n",
    ];
    for text in distance_2_boards {
        assert_eq!(capture_stdout("--goal last", text), "2\n", "{text}");
    }
    let boards_with_options = [
        ("--columns 2-10", "17 1 2 3 4 5 6 0 7 8 2\n"),
        ("--tiles ABCDEFGH", "ABC\nDEF\n.GH\n"),
        ("--count", "1 1 2 3 4 5 6 0 7 8"),
    ];
    for (options, text) in boards_with_options {
        assert_eq!(
            capture_stdout(&format!("--goal last {options}"), text),
            "2\n"
        );
    }
}

#[test]
fn rejects_rows_that_contradict_size() {
    for (size, text) in [
        ("3x2", "1 2 3\n4 0 5\n"),
        ("3x2", "1 2 3/4 0 5"),
        ("header", "3 2\n1 2 3\n4 0 5\n"),
    ] {
        assert_eq!(
            run_ninegrid(&format!("--goal last --size {size}"), text).assert_exit(1, "2 rows of 3"),
            ""
        );
    }
}

#[test]
fn distinguishes_case_count_from_board() {
    let counted_input = format!("128\n{}", "3 4 5\n6 7 0\n2 1 8\n".repeat(128));
    let answer = capture_stdout("--goal last", "345670218");
    assert_same_text(
        &capture_stdout("--goal last", counted_input),
        &answer.repeat(128),
        "128",
    );
    assert_eq!(capture_stdout("--goal last", "123\n456\n708\n"), "1\n");
    let input_with_headers = "2\n2\n1 2\n0 3\n2\n1 2\n3 0\n";
    assert_eq!(
        capture_stdout("--goal last --size header", input_with_headers),
        "1\n0\n"
    );
    run_ninegrid("--goal last", "a\x01b c1 c2\n123456708\n").assert_exit(1, "is not a tile");
    run_ninegrid("--goal last", "Only a title\n").assert_exit(1, "no case");
}

#[test]
fn accepts_boards_as_arguments_and_goal_as_file() {
    assert_eq!(capture_stdout("283104765 123804765", ""), "4\n");
    let goal = tempfile::NamedTempFile::new().unwrap();
    fs::write(&goal, "Goal\n1 2 3\n8 0 4\n7 6 5\n").unwrap();
    assert_eq!(
        run_with_stdin(create_command("283104765 --goal").arg(goal.path()), "").assert_success(),
        "4\n"
    );
}

#[test]
fn multibyte_blank_token_is_one_cell_in_batch() {
    let canonical_input = generate_input("--goal last --cases 200000 --seed 1");
    let expected = capture_stdout("--goal last", &canonical_input);
    for blank in ["___", "-1", "[]", "□", "gap", "--"] {
        let delimited_input = canonical_input.replace('0', blank);
        let mut texts = vec![format!("Boards\n{delimited_input}")];
        if blank != "___" && blank != "--" {
            texts.push(delimited_input.replace([' ', '\n'], ""));
        }
        for text in texts {
            let answers = capture_stdout(&format!("--goal last --blank={blank}"), text);
            assert_same_text(&answers, &expected, blank);
        }
    }
}
