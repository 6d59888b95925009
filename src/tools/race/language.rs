//! The languages that `race` builds.

use std::ffi::OsStr;
use std::path::Path;

/// In a directory with sources of several languages, the earliest variant takes precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Cpp,
    C,
    Java,
    Rust,
    Go,
    Python,
}

impl Language {
    pub fn from_extension(file: &Path) -> Option<Language> {
        let extension = file.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Language::C,
            "c" | "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "java" => Language::Java,
            "rs" => Language::Rust,
            "go" => Language::Go,
            "py" => Language::Python,
            _ => return None,
        })
    }

    /// Detects a runtime with language-specific limits from a command's `program`.
    pub fn from_program_name(program: &OsStr) -> Option<Language> {
        match Path::new(program).file_stem()?.to_str()? {
            "java" => Some(Language::Java),
            name if name.starts_with("python") || name.starts_with("pypy") => {
                Some(Language::Python)
            }
            _ => None,
        }
    }
}
