//! A client of the library. The benchmark runs itself in this mode to time the API as a process.

use std::io::{self, BufReader, BufWriter, Read, Write};

use ninegrid::{Board, Solver};

/// Parses a 3x3 board from `text`, in which each cell is one digit and one separator.
#[inline(always)]
fn parse_board(text: &[u8]) -> Board {
    let tiles: [u32; 9] = std::array::from_fn(|cell| (text[2 * cell] - b'0').into());
    Board::new(3, 3, tiles).unwrap()
}

/// Solves the standard input with `solve_text` if that is `api_name`, or else `Solver::moves`.
pub fn run_client(api_name: &str) {
    if api_name == "solve_text" {
        return ninegrid::solve_text(io::stdin(), io::stdout()).unwrap();
    }
    let mut solver = Solver::new();
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let answer_lines: Vec<String> = (0..32).map(|moves| format!("{moves}\n")).collect();
    let mut case = [0; 36];
    while input.read_exact(&mut case).is_ok() {
        let line = match solver
            .moves(&parse_board(&case[..18]), &parse_board(&case[18..]))
            .unwrap()
        {
            Some(moves) => &answer_lines[moves as usize],
            None => "Impossible\n",
        };
        out.write_all(line.as_bytes()).unwrap();
    }
}
