//! `--svg` and `--frames`: the options, and the file that they write.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::board::moves::Move;
use crate::board::puzzle::Puzzle;
use crate::cli::exit::{CliResult, Exit};
use crate::input::format::InputFormat;
use crate::system::atomic_file;
use crate::tools::picture::{PictureError, PictureKind};

#[derive(Args)]
#[command(next_help_heading = "Picture options")]
pub struct PictureOptions {
    /// Write one case's moves to this file as an animated SVG
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// With --svg: draw the boards side by side instead, for print
    #[arg(long, requires = "svg")]
    frames: bool,
}

impl PictureOptions {
    pub fn is_requested(&self) -> bool {
        self.svg.is_some()
    }

    /// Returns `None` without `--svg`. Fails if its file cannot be written.
    pub fn validate_request(&self) -> CliResult<Option<PictureRequest<'_>>> {
        let Some(path) = &self.svg else {
            return Ok(None);
        };
        Ok(Some(PictureRequest {
            file: SvgFile::new(path)?,
            kind: match self.frames {
                true => PictureKind::Frames,
                false => PictureKind::Animation,
            },
        }))
    }
}

#[derive(Clone, Copy)]
pub struct PictureRequest<'a> {
    file: SvgFile<'a>,
    pub kind: PictureKind,
}

impl PictureRequest<'_> {
    /// `path` must be legal from `puzzle.start`. `format` names the tiles.
    pub fn write_file(self, puzzle: Puzzle, path: &[Move], format: &InputFormat) -> CliResult {
        let svg = self.kind.render_svg(puzzle, path, format)?;
        self.file.replace_contents(&svg)
    }
}

/// The value of an `--svg` option.
#[derive(Clone, Copy)]
pub struct SvgFile<'a>(&'a Path);

impl<'a> SvgFile<'a> {
    /// Fails if `path` cannot be written, so that the error precedes any long search.
    pub fn new(path: &'a Path) -> CliResult<SvgFile<'a>> {
        if path == Path::new("-") {
            return Err(Exit::usage(
                "--svg needs a file name, since standard output has the results; got -",
            ));
        }
        atomic_file::check_writable(path)
            .map_err(|error| Exit::from_file_error("write", path, error))?;
        Ok(SvgFile(path))
    }

    pub fn replace_contents(self, svg: &str) -> CliResult {
        atomic_file::replace_file(self.0, svg.as_bytes())
            .map_err(|error| Exit::from_file_error("write", self.0, error))
    }
}

impl From<PictureError> for Exit {
    fn from(error: PictureError) -> Exit {
        Exit::failure(format!("--svg: {error}"))
    }
}
