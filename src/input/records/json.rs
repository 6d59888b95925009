//! JSON objects, JSON Lines and JSON arrays of objects.
//!
//! To stream the input, [`JsonReader`] finds the end of each outermost object and enforces the size
//! and depth limits. `serde_json` then parses that object. Values stay unparsed, since the JSON
//! text of a board is valid free text.

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::input::cases::Cases;
use crate::input::error::{ErrorKind, ParseResult, to_excerpt};
use crate::input::format::InputFormat;
use crate::input::lines::{Position, Segment};
use crate::input::names::{Role, Strength, interpret_name};
use crate::input::records::check_record_size;
use crate::input::records::mask::{FieldMask, ValueSyntax};
use crate::input::records::parser::{FieldError, RecordParser};
use crate::input::records::selection::{Selection, select_fallback_fields, select_fields};

const MAX_NESTING_DEPTH: usize = 32;
/// The key path of a nested object is truncated to this many bytes.
const MAX_KEY_PREFIX_LENGTH: usize = 200;

/// Returns whether `prefix`, the start of an input, is opening brackets followed by an object key.
/// Returns `None` if `prefix` has only opening brackets and whitespace.
pub fn detect_json(prefix: &[u8]) -> Option<bool> {
    let is_bracket_or_whitespace = |byte: &u8| byte.is_ascii_whitespace() || b"[{".contains(byte);
    let (brackets, rest) = prefix.split_at(
        prefix
            .iter()
            .position(|byte| !is_bracket_or_whitespace(byte))?,
    );
    if !brackets.trim_ascii_end().ends_with(b"{") || rest[0] != b'"' {
        return Some(false);
    }
    let key_length = memchr::memchr(b'"', &rest[1..]);
    Some(key_length.is_some_and(|length| rest[length + 2..].trim_ascii_start().starts_with(b":")))
}

/// An object's members in order, with duplicates, as unparsed text.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A member that is neither an object nor a list of objects.
#[derive(Clone)]
struct Field<'a> {
    /// The key path, joined by periods.
    name: Cow<'a, str>,
    json: &'a str,
}

/// Returns the content of a string, or the text of any other value on one line.
fn decode_value(json: &str) -> Cow<'_, str> {
    match json.strip_circumfix('"', '"') {
        Some(content) if content.contains('\\') => {
            serde_json::from_str::<String>(json).map_or(content.into(), Cow::from)
        }
        Some(content) => content.into(),
        None if json.contains('\n') => json.replace('\n', " ").into(),
        None => json.into(),
    }
}

/// The members of an object and of the objects inside it.
#[derive(Default)]
struct FlatObject<'a> {
    fields: Vec<Field<'a>>,
    /// Objects that may be records: the elements of a list, or the values of a map by case name.
    children: Vec<&'a str>,
}

impl<'a> FlatObject<'a> {
    fn add_members(&mut self, prefix: &str, json: &'a str) -> serde_json::Result<()> {
        let Members(members) = serde_json::from_str(json)?;
        // As in `{"easy": {...}, "hard": {...}}`.
        let is_named_record = |(key, value): &(&RawValue, &RawValue)| {
            value.get().starts_with('{')
                && interpret_name(key.get().as_bytes()).strength == Strength::Generic
        };
        if prefix.is_empty() && members.len() > 1 && members.iter().all(is_named_record) {
            self.children
                .extend(members.iter().map(|(_, value)| value.get()));
            return Ok(());
        }
        for (key, value) in members {
            let json = value.get();
            let mut name = decode_value(key.get());
            if !prefix.is_empty() {
                name = format!("{prefix}.{name}").into();
            }
            if json.starts_with('{') {
                self.add_members(
                    &name[..name.floor_char_boundary(MAX_KEY_PREFIX_LENGTH)],
                    json,
                )?;
            } else if json.starts_with('[') && json[1..].trim_start().starts_with('{') {
                let elements: Vec<&RawValue> = serde_json::from_str(json)?;
                self.children
                    .extend(elements.iter().map(|element| element.get()));
            } else {
                self.fields.push(Field { name, json });
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct JsonReader {
    pub parser: RecordParser,
    /// The buffered text of the current outermost object.
    object: Vec<u8>,
    /// The start position of `object`.
    position: Position,
    /// The number of unclosed brackets outside `object`.
    outer_depth: usize,
    /// The number of unclosed brackets in `object`, including its own brace.
    inner_depth: usize,
    is_in_string: bool,
    is_after_backslash: bool,
}

impl JsonReader {
    pub fn new(format: &InputFormat) -> JsonReader {
        JsonReader {
            parser: RecordParser::new(format, true),
            object: Vec::new(),
            position: Position::default(),
            outer_depth: 0,
            inner_depth: 0,
            is_in_string: false,
            is_after_backslash: false,
        }
    }

    pub fn is_between_records(&self) -> bool {
        self.inner_depth == 0
    }

    pub fn has_same_state(&self, other: &JsonReader) -> bool {
        self.outer_depth == other.outer_depth && self.parser.has_same_state(&other.parser)
    }

    pub fn skip_lines(&mut self, line_count: u64) {
        self.position.line += line_count;
    }

    pub fn read_segment(&mut self, segment: Segment, cases: &mut Cases) -> ParseResult {
        let mut offset = 0;
        while let Some(rest @ [byte, ..]) = segment.text.get(offset..) {
            if self.inner_depth > 0 || *byte == b'{' {
                if self.inner_depth == 0 {
                    self.position = segment.get_position(offset);
                }
                offset += self.read_object_text(rest, cases)?;
                continue;
            }
            match byte {
                b'[' => self.outer_depth += 1,
                b']' if self.outer_depth > 0 => self.outer_depth -= 1,
                b',' | b' ' | b'\t' | b'`' | b'\x1a' => {}
                _ if segment.ends_line && (rest.starts_with(b"//") || rest.starts_with(b"# ")) => {
                    break;
                }
                _ => {
                    return self.report_error(
                        ErrorKind::UnexpectedToken("a JSON object", to_excerpt(rest)),
                        segment.get_position(offset),
                    );
                }
            }
            self.check_depth(segment.get_position(offset))?;
            offset += 1;
        }
        if segment.ends_line && self.inner_depth > 0 {
            self.object.push(b'\n');
            // A JSON string cannot contain a line break, so parsing reports the error.
            if self.is_in_string {
                return self.parse_object(cases);
            }
        }
        check_record_size(self.object.len(), self.position)
    }

    /// `line` must contain the latest record and no other. Returns `None` for a nested object.
    pub fn find_field_mask(&self, line: &[u8]) -> Option<FieldMask> {
        let object = line.get(memchr::memchr(b'{', line)?..=memchr::memrchr(b'}', line)?)?;
        let Members(members) = serde_json::from_slice(object).ok()?;
        let mut ignored_values = Vec::new();
        for (index, (_, value)) in members.iter().enumerate() {
            let value = value.get();
            if !value.starts_with('"') && value.contains('{') {
                return None;
            }
            if !self.parser.selection.has_field(index) {
                ignored_values.push(value.as_bytes());
            }
        }
        FieldMask::new(ValueSyntax::Json, line, &ignored_values)
    }

    pub fn finish(&self) -> ParseResult {
        match (self.inner_depth, self.outer_depth) {
            (0, 0) => Ok(()),
            (0, _) => self.report_error(
                ErrorKind::MissingToken("the ] that ends the list of records"),
                self.position,
            ),
            _ => self.report_error(
                ErrorKind::MissingToken("the } that ends this record"),
                self.position,
            ),
        }
    }

    fn report_error(&self, kind: ErrorKind, position: Position) -> ParseResult {
        Err(self.parser.locate_error(kind.into(), position))
    }

    fn check_depth(&self, position: Position) -> ParseResult {
        if self.outer_depth + self.inner_depth > MAX_NESTING_DEPTH {
            return self.report_error(
                ErrorKind::LimitExceeded(MAX_NESTING_DEPTH, "levels of JSON nesting"),
                position,
            );
        }
        Ok(())
    }

    /// Consumes `text` up to the end of the current object, and parses the object if it is
    /// complete. Returns the number of bytes consumed.
    fn read_object_text(&mut self, text: &[u8], cases: &mut Cases) -> ParseResult<usize> {
        for (offset, &byte) in text.iter().enumerate() {
            match byte {
                _ if self.is_after_backslash => self.is_after_backslash = false,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => self.is_after_backslash = byte == b'\\',
                b'[' | b'{' => {
                    self.inner_depth += 1;
                    self.check_depth(self.position)?;
                }
                b']' | b'}' if self.inner_depth > 1 => self.inner_depth -= 1,
                b']' | b'}' => {
                    self.inner_depth = 0;
                    self.object.extend_from_slice(&text[..=offset]);
                    self.parse_object(cases)?;
                    return Ok(offset + 1);
                }
                _ => {}
            }
        }
        self.object.extend_from_slice(text);
        Ok(text.len())
    }

    fn parse_object(&mut self, cases: &mut Cases) -> ParseResult {
        let text = str::from_utf8(&self.object)
            .map_or_else(|_| String::from_utf8_lossy(&self.object), Cow::from);
        let result =
            parse_record(&mut self.parser, &text, &[], cases).map_err(|(error, error_text)| {
                let offset = text.substr_range(error_text).map_or(0, |range| range.start);
                let mut position = self.position;
                for (index, line) in text[..offset].split('\n').enumerate() {
                    if index > 0 {
                        position = Position {
                            line: position.line + 1,
                            column: 1,
                        };
                    }
                    position = position.advance_past(line.as_bytes());
                }
                self.parser.locate_error(error, position)
            });
        self.object.clear();
        result
    }
}

/// Parses the object `json` as a record or, if it has no start board, as a container of records.
/// `outer_goals` are the goal fields of the enclosing containers. An error includes the substring
/// of the input that locates it.
fn parse_record<'a>(
    parser: &mut RecordParser,
    json: &'a str,
    outer_goals: &[Field<'a>],
    cases: &mut Cases,
) -> Result<(), (FieldError, &'a str)> {
    let mut object = FlatObject::default();
    object
        .add_members("", json)
        .map_err(|error| convert_syntax_error(&error, json))?;
    let FlatObject {
        mut fields,
        children,
    } = object;
    let is_goal = |field: &Field| interpret_name(field.name.as_bytes()).role == Some(Role::Goal);
    if !outer_goals.is_empty() && !fields.iter().any(is_goal) {
        fields.extend_from_slice(outer_goals);
    }
    let texts: Vec<Cow<str>> = fields
        .iter()
        .map(|field| decode_value(field.json))
        .collect();
    let values: Vec<&[u8]> = texts.iter().map(|text| text.as_bytes()).collect();
    let names = fields.iter().map(|field| field.name.as_bytes());
    if !names.clone().eq(&parser.names) || matches!(parser.selection, Selection::Empty) {
        parser.names = names.map(Vec::from).collect();
        let selection = select_fields(&parser.format, &parser.names, &values);
        parser.selection = selection.map_err(|kind| (kind.into(), json))?;
    }
    if matches!(parser.selection, Selection::Empty) {
        if !children.is_empty() {
            fields.retain(is_goal);
            return children
                .into_iter()
                .try_for_each(|child| parse_record(parser, child, &fields, cases));
        }
        let fallback_fields = select_fallback_fields(&parser.names);
        if !fallback_fields.is_empty() {
            parser.selection = Selection::Case(fallback_fields);
        }
    }
    parser.parse_record(&values, cases).map_err(|error| {
        let error_text = error.field_index.map_or(json, |index| fields[index].json);
        (error, error_text)
    })
}

fn convert_syntax_error<'a>(error: &serde_json::Error, json: &'a str) -> (FieldError, &'a str) {
    let line = json
        .split('\n')
        .nth(error.line().saturating_sub(1))
        .unwrap_or(json);
    let message = error.to_string();
    // The position in the message is relative to the record.
    let cause = message.split(" at line ").next().unwrap_or_default();
    (
        ErrorKind::InvalidJson(cause.into()).into(),
        &line[line.floor_char_boundary(error.column().saturating_sub(1))..],
    )
}
