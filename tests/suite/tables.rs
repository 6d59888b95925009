//! The pattern database files, valid and corrupt.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Stdio;

use crate::command::{
    ChildGuard, CommandOutput, capture_stdout, create_command, generate_input, run_with_stdin,
};
use crate::fifteen::HARD_BOARD;

// Existing files stay valid only while a build reproduces these checksums. If one changes,
// increment the file format version.
const CHECKSUM_4X4: u64 = 0x6ebf_6be4_d85c_aee0;
const CHECKSUM_5X5: u64 = 0x677d_c876_5722_a595;
pub const FILE_BYTES_4X4: u64 = 195_685_640;
const PATH_OPTIONS_4X4: &str = "--size 4 --goal last --path";

fn run_with_cache(cache_directory: &Path, options: &str, input: &str) -> CommandOutput {
    run_with_stdin(
        create_command(options).env("NINEGRID_CACHE", cache_directory),
        input,
    )
}

fn get_table_status(cache_directory: &Path) -> String {
    run_with_cache(cache_directory, "tables status", "").assert_success()
}

/// Generates 4x4 boards that are deep enough for the solver to load the table file.
pub fn generate_hard_boards() -> String {
    generate_input("--size 4 --goal last --cases 4 --depth 56 --seed 1")
}

pub fn encode_header(version: u64, checksum: u64) -> Vec<u8> {
    [*b"ninegrid", version.to_ne_bytes(), checksum.to_ne_bytes()].concat()
}

/// Writes a 4x4 table file of `file_bytes` bytes to `cache_directory`: `header`, then zeros.
pub fn write_table_file(cache_directory: &Path, header: &[u8], file_bytes: u64) {
    let mut file = File::create(cache_directory.join("fifteen.tables")).unwrap();
    file.write_all(header).unwrap();
    file.set_len(file_bytes).unwrap();
}

/// Asserts that the file at `path` has version 1 and `checksum`, then flips a bit at `offset`.
fn assert_header_and_flip_bit(path: &Path, checksum: u64, offset: u64) {
    let mut file = File::options().read(true).write(true).open(path).unwrap();
    let mut header = [0; 24];
    file.read_exact(&mut header).unwrap();
    assert_eq!(header[..], encode_header(1, checksum));

    let mut byte = [0];
    file.seek(SeekFrom::Start(offset)).unwrap();
    file.read_exact(&mut byte).unwrap();
    file.seek(SeekFrom::Start(offset)).unwrap();
    file.write_all(&[byte[0] ^ 1]).unwrap();
}

#[test]
fn corrupt_file_is_reported_and_ignored() {
    let invalid_header = b"not a table file at all!".to_vec();
    let corrupt_files = [
        (Vec::new(), 0, "invalid file length"),
        (
            encode_header(1, 7),
            FILE_BYTES_4X4 - 1,
            "invalid file length",
        ),
        (
            encode_header(1, 7),
            FILE_BYTES_4X4 + 1,
            "invalid file length",
        ),
        (
            encode_header(2, 7),
            FILE_BYTES_4X4,
            "unsupported table version 2; expected 1",
        ),
        (invalid_header, FILE_BYTES_4X4, "invalid magic number"),
        (encode_header(1, 7), FILE_BYTES_4X4, "invalid checksum"),
    ];
    let cache_directory = tempfile::tempdir().unwrap();
    let boards = generate_hard_boards();
    let expected = capture_stdout(PATH_OPTIONS_4X4, &boards);
    for (header, file_bytes, message) in corrupt_files {
        write_table_file(cache_directory.path(), &header, file_bytes);
        let output = run_with_cache(cache_directory.path(), PATH_OPTIONS_4X4, &boards);
        assert_eq!(output.assert_exit(0, message), expected);
        assert!(get_table_status(cache_directory.path()).contains(message));
    }
}

#[test]
fn solving_writes_no_file_and_clear_removes_only_tables() {
    let directory = tempfile::tempdir().unwrap();
    let cache_directory = directory.path();
    let count_files = || fs::read_dir(cache_directory).unwrap().count();
    let output = run_with_cache(cache_directory, "--size 4 --goal last", HARD_BOARD);
    assert_eq!(output.assert_success(), "46\n");
    assert!(get_table_status(cache_directory).contains("not built"));
    assert_eq!(count_files(), 0);
    for name in ["fifteen.tables", "fifteen.partial", "notes.txt"] {
        fs::write(cache_directory.join(name), "").unwrap();
    }
    run_with_cache(cache_directory, "tables clear", "").assert_success();
    assert!(count_files() == 1 && cache_directory.join("notes.txt").exists());
}

#[test]
#[ignore = "builds the 5x5 tables"]
fn stored_5x5_tables_preserve_paths() {
    let directory = tempfile::tempdir().unwrap();
    let cache_directory = directory.path();
    let options = "--goal last --time-limit 0 --path";
    let boards = generate_input("--size 5 --goal last --cases 30 --depth 48-52 --seed 1");
    let expected = capture_stdout(&format!("{options} --algo idastar"), &boards);
    assert_eq!(capture_stdout(options, &boards), expected);
    let status = run_with_cache(cache_directory, "tables build --size 5", "").assert_success();
    assert!(status.contains("ready"));
    assert_eq!(
        run_with_cache(cache_directory, options, &boards).assert_success(),
        expected
    );

    // The solver loads the file only for a board whose search amortizes the loading time.
    let hard_board = generate_input("--size 5 --goal last --cases 1 --depth 76 --seed 1");
    let expected = capture_stdout(options, &hard_board);
    let output = run_with_cache(cache_directory, options, &hard_board);
    assert_eq!(output.assert_success(), expected);
    let output = run_with_cache(cache_directory, "--goal last --time-limit 0", &hard_board);
    assert_eq!(output.assert_success(), "76\n");

    assert_header_and_flip_bit(&cache_directory.join("twentyfour.tables"), CHECKSUM_5X5, 24);
    let output = run_with_cache(cache_directory, options, &hard_board);
    assert_eq!(output.assert_exit(0, "invalid checksum"), expected);

    run_with_cache(cache_directory, "tables clear --size 5", "").assert_success();
    assert_eq!(fs::read_dir(cache_directory).unwrap().count(), 0);
}

#[test]
#[ignore = "builds the 4x4 tables"]
fn build_is_atomic_under_full_disk_kill_and_concurrent_build() {
    let directory = tempfile::tempdir().unwrap();
    let cache_directory = directory.path();
    let table_path = cache_directory.join("fifteen.tables");
    let partial_path = cache_directory.join("fifteen.partial");
    let spawn_build = || {
        let mut command = create_command("tables build");
        ChildGuard::spawn(
            command
                .env("NINEGRID_CACHE", cache_directory)
                .stdout(Stdio::null()),
        )
    };
    #[cfg(target_os = "linux")]
    {
        std::os::unix::fs::symlink("/dev/full", &partial_path).unwrap();
        run_with_cache(cache_directory, "tables build", "").assert_exit(1, "No space left");
        assert!(!table_path.exists() && !partial_path.exists());
    }
    let mut killed_build = spawn_build();
    killed_build.wait_for_file(&partial_path);
    drop(killed_build);
    assert!(partial_path.exists() || table_path.exists());
    assert!(!get_table_status(cache_directory).contains("not used"));

    for build in [spawn_build(), spawn_build()] {
        assert_eq!(build.wait_for_output().exit_code, 0);
    }
    assert!(get_table_status(cache_directory).contains("ready"));
    let boards = generate_hard_boards();
    let expected = capture_stdout(PATH_OPTIONS_4X4, &boards);
    let output = run_with_cache(cache_directory, PATH_OPTIONS_4X4, &boards);
    assert_eq!(output.assert_success(), expected);

    assert_header_and_flip_bit(&table_path, CHECKSUM_4X4, FILE_BYTES_4X4 / 2);
    let output = run_with_cache(cache_directory, PATH_OPTIONS_4X4, &boards);
    assert_eq!(output.assert_exit(0, "checksum"), expected);
}
