//! Empties the ignored fields of one-line records, so that records with IDs, names or timings of
//! varying width share one byte layout.

use serde::de::IgnoredAny;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueSyntax {
    Csv { delimiter: u8 },
    Json,
}

impl ValueSyntax {
    /// Returns the length of the value at the start of `line`. Returns `None` if it is invalid, or
    /// if it could change the structure of its record or the line count.
    #[inline]
    pub fn measure_value(self, line: &[u8]) -> Option<usize> {
        match self {
            ValueSyntax::Csv { delimiter } => measure_csv_field(line, delimiter),
            ValueSyntax::Json => measure_json_value(line),
        }
    }

    fn get_empty_value(self) -> &'static [u8] {
        match self {
            ValueSyntax::Csv { .. } => b"",
            ValueSyntax::Json => b"[]",
        }
    }
}

#[inline]
fn measure_csv_field(line: &[u8], delimiter: u8) -> Option<usize> {
    let ends_field = |&byte: &u8| byte == delimiter || matches!(byte, b'\r' | b'\n');
    let mut length = line
        .iter()
        .position(|byte| ends_field(byte) || *byte == b'"')?;
    if length > 0 && line[length] == b'"' {
        return None;
    }
    // A doubled quote ends one quoted part and starts the next.
    while line[length] == b'"' {
        length += 1 + memchr::memchr3(b'"', b'\r', b'\n', &line[length + 1..])?;
        line.get(length + 1).filter(|_| line[length] == b'"')?;
        length += 1;
    }
    ends_field(&line[length]).then_some(length)
}

#[inline]
fn measure_json_value(line: &[u8]) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let is_flat = match &line[..values.byte_offset()] {
        [b'[', items @ ..] => memchr::memchr3(b'[', b'{', b'\r', items).is_none(),
        [first_byte, ..] => !first_byte.is_ascii_whitespace() && *first_byte != b'{',
        [] => false,
    };
    is_flat.then(|| values.byte_offset())
}

/// The positions of the ignored values in a line.
#[derive(Clone, PartialEq, Eq)]
pub struct FieldMask {
    syntax: ValueSyntax,
    /// For each ignored value, the number of bytes since the previous one or the start of the line.
    gap_lengths: Vec<usize>,
}

impl FieldMask {
    /// `ignored_values` are subslices of `line`, in order. Returns `None` if there are none.
    pub fn new(syntax: ValueSyntax, line: &[u8], ignored_values: &[&[u8]]) -> Option<FieldMask> {
        let mut gap_lengths = Vec::new();
        let mut previous_end = 0;
        for value in ignored_values {
            let range = line.subslice_range(value)?;
            if syntax.measure_value(&line[range.start..]) == Some(value.len()) {
                gap_lengths.push(range.start - previous_end);
                previous_end = range.end;
            }
        }
        (!gap_lengths.is_empty()).then_some(FieldMask {
            syntax,
            gap_lengths,
        })
    }

    /// Replaces `output` with the masked `text`, line by line. A line that does not fit the mask is
    /// copied. A masked line parses like its original only if it has the layout of the masked sample.
    pub fn mask_text(&self, text: &[u8], output: &mut Vec<u8>) {
        output.clear();
        let mut line_start = 0;
        for line_feed_offset in memchr::memchr_iter(b'\n', text) {
            let line = &text[line_start..=line_feed_offset];
            let previous_length = output.len();
            if self.mask_line(line, output).is_none() {
                output.truncate(previous_length);
                output.extend_from_slice(line);
            }
            line_start = line_feed_offset + 1;
        }
        output.extend_from_slice(&text[line_start..]);
    }

    #[inline]
    fn mask_line(&self, mut line: &[u8], output: &mut Vec<u8>) -> Option<()> {
        for &gap_length in &self.gap_lengths {
            output.extend_from_slice(line.split_off(..gap_length)?);
            output.extend(self.syntax.get_empty_value().iter().copied());
            line = &line[self.syntax.measure_value(line)?..];
        }
        output.extend_from_slice(line);
        Some(())
    }
}
