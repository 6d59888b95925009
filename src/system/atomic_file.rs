//! Replaces a file atomically, so that a failed write leaves the existing file intact.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Fails if [`replace_file`] could not create `path`. Leaves no file behind.
pub fn check_writable(path: &Path) -> io::Result<()> {
    create_temporary_file(path).map(drop)
}

/// Writes `contents` to a temporary file, then renames it to `path` or to the target of that link.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let (mut file, destination) = create_temporary_file(path)?;
    file.as_file_mut().write_all(contents)?;
    file.persist(destination)?;
    Ok(())
}

/// Returns a file in the destination's directory, and the destination with links resolved.
fn create_temporary_file(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let existing = fs::metadata(path).ok();
    let destination = match &existing {
        // A rename would replace a device or a pipe instead of writing to it.
        Some(metadata) if !metadata.is_file() => {
            return Err(io::Error::other("not a regular file"));
        }
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let directory = destination.parent().unwrap_or(&destination);
    // `create_new` applies the default permissions; those of a temporary file are owner-only.
    let file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    Ok((file, destination))
}
