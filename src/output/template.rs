//! Answer templates, which are parsed once and rendered for each case.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    CaseNumber,
    Distance,
    Path,
    UppercasePath,
    /// Every board along the path.
    Boards,
    /// The board at the end of the path.
    LastBoard,
    /// Matches any text in a checked output, and renders as nothing.
    Ignore,
}

const PLACEHOLDERS: [(&str, Piece); 7] = [
    ("{case}", Piece::CaseNumber),
    ("{moves}", Piece::Distance),
    ("{path}", Piece::Path),
    ("{PATH}", Piece::UppercasePath),
    ("{boards}", Piece::Boards),
    ("{end}", Piece::LastBoard),
    ("{ignore}", Piece::Ignore),
];

const ESCAPES: [(&str, char); 5] = [
    ("\\n", '\n'),
    ("\\t", '\t'),
    ("\\\\", '\\'),
    ("{{", '{'),
    ("}}", '}'),
];

/// The template of one answer, including its trailing line feed.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub pieces: Vec<Piece>,
}

impl Template {
    /// On failure, returns the unknown placeholder or unmatched brace in `source`.
    pub fn parse(mut source: &str) -> Result<Template, &str> {
        let mut template = Template::default();
        while let Some(character) = source.chars().next() {
            let escape = ESCAPES
                .iter()
                .find(|(escape, _)| source.starts_with(escape));
            let placeholder = PLACEHOLDERS
                .iter()
                .find(|(name, _)| source.starts_with(name));
            let token_length = if let Some((escape, unescaped)) = escape {
                template.push_text(&unescaped.to_string());
                escape.len()
            } else if let Some((name, piece)) = placeholder {
                template.pieces.push(piece.clone());
                name.len()
            } else if character == '{' || character == '}' {
                return Err(source.find('}').map_or(source, |end| &source[..=end]));
            } else {
                template.push_text(&source[..character.len_utf8()]);
                character.len_utf8()
            };
            source = &source[token_length..];
        }
        template.push_text("\n");
        Ok(template)
    }

    /// Appends `text`, merging it into a preceding [`Piece::Text`].
    pub fn push_text(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(previous)) => previous.push_str(text),
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    /// Counts the line feeds in the literal text, including the trailing one.
    pub fn count_line_breaks(&self) -> usize {
        let count_in_piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.matches('\n').count(),
            _ => 0,
        };
        self.pieces.iter().map(count_in_piece).sum()
    }

    /// Whether it contains `{path}` or `{PATH}`.
    pub fn has_path(&self) -> bool {
        self.pieces.contains(&Piece::Path) || self.pieces.contains(&Piece::UppercasePath)
    }

    pub fn has_boards(&self) -> bool {
        self.pieces.contains(&Piece::Boards) || self.pieces.contains(&Piece::LastBoard)
    }

    /// Whether rendering it requires a path.
    pub fn needs_path(&self) -> bool {
        self.has_path() || self.has_boards()
    }
}
