//! The file format of stored pattern databases.
//!
//! A file is a header of three 64-bit words ([`MAGIC`], version, checksum) followed by the tables'
//! words, all in native byte order. Tables are copied into memory and the copy is verified, so a
//! concurrent modification of the file cannot change a result.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::system::pages::HugePageSlice;
use crate::system::threads::Threads;

const MAGIC: u64 = u64::from_ne_bytes(*b"ninegrid");
const HEADER_BYTES: u64 = 24;
/// The checksum is the wrapping sum of each block's XXH3 hash, seeded with its byte offset.
const BLOCK_WORDS: usize = 1 << 15;
/// The unit of parallel reading, large enough that two threads rarely fault in the same huge page.
const SEGMENT_WORDS: usize = 16 * BLOCK_WORDS;

/// Returns `$NINEGRID_CACHE` if it is non-empty, or `ninegrid` in the platform's cache directory.
#[cfg(feature = "cli")]
pub fn find_cache_directory() -> Option<PathBuf> {
    match std::env::var_os("NINEGRID_CACHE") {
        Some(directory) if !directory.is_empty() => Some(directory.into()),
        _ => Some(dirs::cache_dir()?.join("ninegrid")),
    }
}

pub struct TableFile {
    pub path: PathBuf,
    pub version: u64,
    /// The length of each table, in words.
    pub table_lengths: &'static [usize],
}

/// The payload of an [`io::Error`] of kind [`ErrorKind::InvalidData`].
#[derive(Debug, thiserror::Error)]
enum TableFileError {
    #[error("invalid magic number {actual:#018x}; expected {MAGIC:#018x}")]
    Magic { actual: u64 },
    #[error("unsupported table version {actual}; expected {expected}")]
    Version { actual: u64, expected: u64 },
    #[error("invalid file length {actual}; expected {expected} bytes")]
    Length { actual: u64, expected: u64 },
    #[error("invalid checksum {actual:#018x}; expected {expected:#018x}")]
    Checksum { actual: u64, expected: u64 },
}

impl From<TableFileError> for io::Error {
    fn from(error: TableFileError) -> io::Error {
        io::Error::new(ErrorKind::InvalidData, error)
    }
}

impl TableFile {
    /// Returns the length of a valid file, in bytes.
    pub fn get_expected_length(&self) -> u64 {
        HEADER_BYTES + 8 * self.table_lengths.iter().sum::<usize>() as u64
    }

    /// Validates the magic number, the version and the file length, and returns the stored
    /// checksum.
    pub fn read_header(&self) -> io::Result<u64> {
        let mut file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        let length_error = TableFileError::Length {
            actual: length,
            expected: self.get_expected_length(),
        };
        if length < HEADER_BYTES {
            return Err(length_error.into());
        }
        let mut header = [0u64; 3];
        file.read_exact(bytemuck::cast_slice_mut(&mut header))?;
        let [magic, version, checksum] = header;
        let error = if magic != MAGIC {
            TableFileError::Magic { actual: magic }
        } else if version != self.version {
            TableFileError::Version {
                actual: version,
                expected: self.version,
            }
        } else if length != self.get_expected_length() {
            length_error
        } else {
            return Ok(checksum);
        };
        Err(error.into())
    }

    /// Splits the concatenated tables into word ranges of at most [`SEGMENT_WORDS`], none of which
    /// crosses a table boundary.
    fn list_segments(&self) -> Vec<Range<usize>> {
        let mut segments = Vec::new();
        let mut table_start = 0;
        for &table_length in self.table_lengths {
            let table_end = table_start + table_length;
            for start in (table_start..table_end).step_by(SEGMENT_WORDS) {
                segments.push(start..table_end.min(start + SEGMENT_WORDS));
            }
            table_start = table_end;
        }
        segments
    }

    /// Fills `segment` from the word offset `first_word`, and returns its partial checksum.
    fn read_segment(&self, first_word: usize, segment: &mut [u64]) -> io::Result<u64> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(HEADER_BYTES + 8 * first_word as u64))?;
        let mut sum = 0u64;
        // Each block is hashed right after it is read, while it is still in the CPU cache.
        for (index, block) in segment.chunks_mut(BLOCK_WORDS).enumerate() {
            file.read_exact(bytemuck::cast_slice_mut(block))?;
            sum = sum.wrapping_add(compute_checksum(first_word + index * BLOCK_WORDS, block));
        }
        Ok(sum)
    }

    /// Reads the tables into `words` in parallel, and verifies the checksum.
    pub fn load(&self, mut words: &mut [u64], threads: &Threads) -> io::Result<()> {
        let expected = self.read_header()?;
        let segments = self.list_segments().into_iter().map(|range| {
            let segment = words
                .split_off_mut(..range.len())
                .expect("`words` must be as long as all tables together");
            (range.start, segment)
        });
        let partial_sums = Mutex::new(Vec::new());
        threads.for_each(segments, |(first_word, segment)| {
            let sum = self.read_segment(first_word, segment);
            partial_sums.lock().unwrap().push(sum);
        });
        verify_checksum(expected, partial_sums.into_inner().unwrap())
    }

    /// Verifies the header and the checksum, holding one segment in memory at a time.
    pub fn verify(&self) -> io::Result<()> {
        let expected = self.read_header()?;
        let mut buffer = vec![0; SEGMENT_WORDS];
        let read_range =
            |range: Range<usize>| self.read_segment(range.start, &mut buffer[..range.len()]);
        verify_checksum(expected, self.list_segments().into_iter().map(read_range))
    }

    /// Writes the tables that `build` returns, unless a valid file exists. A lock file serializes
    /// concurrent builds, and the file is renamed to `path` only when it is complete.
    pub fn write_unless_valid(
        &self,
        build: impl FnOnce() -> io::Result<HugePageSlice<u64>>,
    ) -> io::Result<()> {
        fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
        let lock = File::create(self.path.with_extension("lock"))?;
        lock.lock()?;
        if self.verify().is_ok() {
            return Ok(());
        }
        let words = build()?;
        let partial_path = self.path.with_extension("partial");
        let result = self
            .write_words(&partial_path, &words)
            .and_then(|()| fs::rename(&partial_path, &self.path));
        if result.is_err() {
            fs::remove_file(&partial_path).ok();
        }
        result
    }

    fn write_words(&self, path: &Path, words: &[u64]) -> io::Result<()> {
        assert_eq!(
            HEADER_BYTES + size_of_val(words) as u64,
            self.get_expected_length()
        );
        let mut sum = 0u64;
        for range in self.list_segments() {
            sum = sum.wrapping_add(compute_checksum(range.start, &words[range]));
        }
        let mut file = File::create(path)?;
        file.write_all(bytemuck::cast_slice(&[MAGIC, self.version, sum]))?;
        file.write_all(bytemuck::cast_slice(words))?;
        file.sync_all()
    }

    /// Removes the table file, its partial file and its lock file, if they exist.
    pub fn remove(&self) -> io::Result<()> {
        for extension in ["tables", "partial", "lock"] {
            match fs::remove_file(self.path.with_extension(extension)) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Returns the partial checksum of `words`, which start a block at the word offset `first_word`.
fn compute_checksum(first_word: usize, words: &[u64]) -> u64 {
    let mut sum = 0u64;
    for (index, block) in words.chunks(BLOCK_WORDS).enumerate() {
        let offset = 8 * (first_word + index * BLOCK_WORDS) as u64;
        sum = sum.wrapping_add(xxh3_64_with_seed(bytemuck::cast_slice(block), offset));
    }
    sum
}

fn verify_checksum(
    expected: u64,
    partial_sums: impl IntoIterator<Item = io::Result<u64>>,
) -> io::Result<()> {
    let mut actual = 0u64;
    for partial_sum in partial_sums {
        actual = actual.wrapping_add(partial_sum?);
    }
    if actual != expected {
        return Err(TableFileError::Checksum { actual, expected }.into());
    }
    Ok(())
}
