//! The languages of submissions, and how text is escaped in each. A submission is pure ASCII.

/// A longer string literal continues on the next line.
const MAX_LITERAL_WIDTH: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    /// Rust 1.63 or later, in any edition
    Rust,
    /// C++98 or later
    Cpp,
}

impl Language {
    /// Returns each character of `text` as it is written in a string literal.
    pub fn escape_characters(self, text: &str) -> Vec<String> {
        let escape = |(offset, character): (usize, char)| match (self, character) {
            (_, '\'') => character.to_string(),
            // `??` could start a trigraph.
            (Language::Cpp, '?') if text[..offset].ends_with('?') => r"\?".into(),
            (Language::Rust, _) | (_, ' '..='~' | '\n' | '\r' | '\t') => {
                character.escape_default().to_string()
            }
            (Language::Cpp, _) => character.to_string().bytes().map(format_octal).collect(),
        };
        text.char_indices().map(escape).collect()
    }

    /// Returns a string literal for `text`, which must have no white space.
    pub fn format_string(self, text: &str) -> String {
        let mut lines = vec![String::new()];
        for escaped in self.escape_characters(text) {
            if lines[lines.len() - 1].len() + escaped.len() > MAX_LITERAL_WIDTH {
                lines.push(String::new());
            }
            lines
                .last_mut()
                .expect("one line or more")
                .push_str(&escaped);
        }
        format!("\"{}\"", lines.join("\\\n"))
    }

    /// Returns a literal for `bytes`, without Rust's `b` prefix.
    pub fn format_bytes(self, bytes: &[u8]) -> String {
        let escape = |&byte: &u8| match self {
            Language::Cpp if !byte.is_ascii() => format_octal(byte),
            _ => byte.escape_ascii().to_string(),
        };
        format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
    }
}

/// Unlike a hexadecimal escape, this cannot absorb a digit that follows it.
fn format_octal(byte: u8) -> String {
    format!("\\{byte:03o}")
}
