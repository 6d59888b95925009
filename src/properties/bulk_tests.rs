//! Long inputs without a fixed layout: masked records, and speculative parsing.

use fastrand::Rng;

use super::tests::{find_problem_id, mutate_input};
use super::{FragmentedReader, check_bulk_path};
use crate::bulk::speculation::Speculation;
use crate::input::cases::Cases;
use crate::input::chunks::StreamState;
use crate::input::format::InputFormat;
use crate::input::reader::Reader;
use crate::input::stream::read_all_cases;

/// `(header, case, footer)`. In a case, `<` and `>` become boards, and `@` a random value.
const FORMS: [(&str, &str, &str); 10] = [
    ("id,start,goal\n", "@,<,>\n", ""),
    ("goal;note;start;moves\r\n", ">;@;\"<\";@\r\n", ""),
    ("", "{\"id\": @, \"start\": \"<\", \"goal\": \">\"}\n", ""),
    (
        "[\n",
        " {\"to\":\">\",\"a\":@,\"from\":\"<\",\"b\":@},\n",
        "",
    ),
    (
        "[\n",
        "{\n \"id\": @,\n \"start\": \"<\",\n \"goal\": \">\"\n},\n",
        "]",
    ),
    ("", "< > # @\n", ""),
    ("290\n", "< > # @\n", ""),
    ("", "< # @\n>\n", ""),
    ("", "start: < # @\ngoal: >\n", ""),
    ("goal: 123456780\n", "start: < # @\nstart: <\ngoal: >\n", ""),
];
const VALID_VALUES: [&str; 8] = [
    "7",
    "1234",
    "-0.5e3",
    "null",
    "\"\"",
    "\"a, b;\"",
    "\"goal\"",
    "[1]",
];
#[rustfmt::skip]
const UNUSUAL_VALUES: [&str; 16] = [
    "", "01", "1,2", "1;2", "\"a\"\"b\"", "\"a\\\"b\"", "\"a\nb\"", "\"a\rb\"", " \"a,b\"", "a\"b",
    "\"a\"b", "\"", "[1,\r2]", "[{\"start\":\"123456780\"}]", "{\"goal\":\"123456780\"}", "é",
];

fn generate_text(form: (&str, &str, &str), unusual_rate: f64, rng: &mut Rng) -> Vec<u8> {
    let (header, case, footer) = form;
    let mut text = Vec::from(header);
    let mut board = *b"012345678";
    for byte in case.repeat(300).bytes() {
        match byte {
            b'<' | b'>' => {
                rng.shuffle(&mut board);
                text.extend(board);
            }
            b'@' if rng.f64() < unusual_rate => {
                text.extend(rng.choice(UNUSUAL_VALUES).unwrap().bytes())
            }
            b'@' => text.extend(rng.choice(VALID_VALUES).unwrap().bytes()),
            _ => text.push(byte),
        }
    }
    text.extend(footer.bytes());
    text
}

#[test]
fn bulk_path_matches_scalar_on_fields_of_varying_width() {
    let rng = &mut Rng::with_seed(12);
    let problem_id = find_problem_id(|problem| problem.input == InputFormat::DEFAULT);
    for form in FORMS.into_iter().cycle().take(1500) {
        let mut text = generate_text(form, 0.003, rng);
        if rng.bool() {
            text = mutate_input(text, rng);
        }
        let reader = FragmentedReader::new(&text, rng.usize(..300), rng.usize(400..1200));
        check_bulk_path(problem_id, reader);
    }
}

/// Returns the reader after the first lines of `text` that contain five cases, and the rest.
fn read_prefix(text: &[u8]) -> (Reader, &[u8]) {
    let mut reader = Reader::new(&InputFormat::DEFAULT, 0);
    let mut offset = 0;
    for _ in 0..5 {
        let result = reader.read_through_case(text, offset, &mut Cases::default());
        offset = result.unwrap();
    }
    (reader, &text[offset..])
}

#[test]
fn masking_gives_one_line_records_one_length() {
    let rng = &mut Rng::with_seed(13);
    for form in &FORMS[..4] {
        let text = generate_text(*form, 0.0, rng);
        let (mut reader, rest) = read_prefix(&text);
        let result = reader.read_through_case(rest, 0, &mut Cases::default());
        let mask = reader.find_field_mask(&rest[..result.unwrap()]).unwrap();
        let mut masked = Vec::new();
        mask.mask_text(rest, &mut masked);
        let lines: Vec<_> = masked.split_inclusive(|&byte| byte == b'\n').collect();
        assert_eq!(lines.len(), 295);
        assert!(lines.iter().all(|line| line.len() == lines[0].len()));
    }
}

#[test]
fn speculation_is_accepted_unless_it_starts_inside_a_case() {
    let rng = &mut Rng::with_seed(14);
    let one_board_per_line = FORMS[7];
    for (form, is_accepted) in [
        (FORMS[0], true),
        (FORMS[4], true),
        (FORMS[5], true),
        (one_board_per_line, false),
    ] {
        let text = generate_text(form, 0.0, rng);
        let (mut reader, rest) = read_prefix(&text);
        let mut cases = Cases::default();
        // The speculation skips the first line, as if it were incomplete.
        let speculation = Speculation::parse_text(rest, &reader, &mut cases).unwrap();
        let head = &rest[..speculation.range.start];
        let result = reader.read_bytes(head, StreamState::Ready, &mut Cases::default());
        result.unwrap();
        let first_index = reader.get_last_case_number() as usize;
        let actual = reader.try_fast_forward(&speculation.start_reader, speculation.end_reader);
        assert_eq!(actual, is_accepted, "{form:?}");
        if is_accepted {
            let (expected, _) = read_all_cases(&text, &InputFormat::DEFAULT).unwrap();
            assert!(cases.len() > 250);
            for (case, expected) in cases.iter().zip(expected.iter().skip(first_index)) {
                assert_eq!(case.puzzle, expected.puzzle);
            }
        }
    }
}
