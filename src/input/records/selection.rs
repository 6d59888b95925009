//! Selects the fields that contain a record's boards, from their names and one record's values.

use std::collections::BTreeMap;

use crate::input::error::{ErrorKind, to_excerpt};
use crate::input::format::InputFormat;
use crate::input::names::{Meaning, Role, interpret_name, validate_name};
use crate::input::syntax::parse_number;
use crate::input::text::FragmentParser;
use crate::input::text::reader::TextKind;

/// The indexes of fields that are read as one text.
pub type FieldGroup = Vec<usize>;

#[derive(Clone, PartialEq, Eq)]
pub enum Selection {
    /// These fields contain the whole case, in order.
    Case(FieldGroup),
    Roles {
        start: FieldGroup,
        goal: FieldGroup,
    },
    /// No field contains a start board.
    Empty,
}

impl Selection {
    pub fn has_field(&self, index: usize) -> bool {
        match self {
            Selection::Case(fields) => fields.contains(&index),
            Selection::Roles { start, goal } => start.contains(&index) || goal.contains(&index),
            Selection::Empty => false,
        }
    }
}

/// Fields whose names differ only in numbers, such as `c1` to `c9`.
struct Candidate {
    fields: FieldGroup,
    meaning: Meaning,
    /// The number of cells per board in the fields, or 0 if they are not valid boards.
    cell_count: usize,
}

/// Returns the values of `fields`, joined by spaces in `buffer`. A single value is not copied.
pub fn join_fields<'a>(fields: &[usize], values: &[&'a [u8]], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let get_value = |index: usize| values.get(index).copied().unwrap_or_default();
    if let [index] = *fields {
        return get_value(index);
    }
    buffer.clear();
    for &index in fields {
        buffer.extend_from_slice(get_value(index));
        buffer.push(b' ');
    }
    buffer
}

fn list_candidates(format: &InputFormat, names: &[Vec<u8>], values: &[&[u8]]) -> Vec<Candidate> {
    let mut groups: BTreeMap<Vec<u8>, FieldGroup> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        let stem = name.iter().filter(|byte| !byte.is_ascii_digit());
        // Each unnamed field, such as a data frame's index, is a separate group.
        let key = if name.is_empty() {
            index.to_string().into()
        } else {
            stem.copied().collect()
        };
        groups.entry(key).or_default().push(index);
    }
    let mut groups: Vec<FieldGroup> = groups.into_values().collect();
    groups.sort();
    let mut parser = FragmentParser::new(format, TextKind::BoardField);
    let mut candidates = Vec::new();
    for mut fields in groups {
        fields.sort_by_cached_key(|&index| list_numbers(&names[index]));
        let is_valid = parser
            .parse_fragment(join_fields(&fields, values, &mut Vec::new()))
            .is_ok();
        let first_board = parser.cases.iter().next().filter(|_| is_valid);
        let cell_count = first_board.map_or(0, |case| case.puzzle.shape.cell_count());
        let meaning = interpret_name(&names[fields[0]]);
        if !meaning.is_metadata {
            candidates.push(Candidate {
                fields,
                meaning,
                cell_count,
            });
        }
    }
    candidates
}

fn list_numbers(name: &[u8]) -> Vec<u64> {
    name.split(|byte| !byte.is_ascii_digit())
        .filter_map(parse_number)
        .collect()
}

/// Returns the fields of the highest-priority candidate with `role`, and fails on a tie. An inexact
/// name, such as `source` or `goal_reached`, is eligible only if its value is a board.
fn find_fields_with_role(
    role: Role,
    candidates: &[Candidate],
    names: &[Vec<u8>],
) -> Result<Option<FieldGroup>, ErrorKind> {
    let is_eligible = |candidate: &&Candidate| {
        candidate.meaning.role == Some(role)
            && (candidate.meaning.is_exact || candidate.cell_count > 0)
    };
    let get_priority =
        |candidate: &Candidate| (candidate.meaning.is_exact, candidate.meaning.strength);
    let mut eligible_candidates: Vec<&Candidate> = candidates.iter().filter(is_eligible).collect();
    eligible_candidates.sort_by_key(|candidate| std::cmp::Reverse(get_priority(candidate)));
    if let [first, second, ..] = eligible_candidates[..]
        && get_priority(first) == get_priority(second)
    {
        let [first_name, second_name] =
            [first, second].map(|candidate| to_excerpt(&names[candidate.fields[0]]));
        return Err(ErrorKind::DuplicateRole(first_name, second_name));
    }
    Ok(eligible_candidates
        .first()
        .map(|candidate| candidate.fields.clone()))
}

pub fn select_fields(
    format: &InputFormat,
    names: &[Vec<u8>],
    values: &[&[u8]],
) -> Result<Selection, ErrorKind> {
    let candidates = list_candidates(format, names, values);
    let mut start_fields = find_fields_with_role(Role::Start, &candidates, names)?;
    let mut goal_fields = find_fields_with_role(Role::Goal, &candidates, names)?;
    // A short number can parse as a 2x2 board, so only the largest boards are eligible.
    let max_cell_count = candidates
        .iter()
        .map(|candidate| candidate.cell_count)
        .max()
        .unwrap_or(0)
        .max(1);
    let is_board_without_role = |candidate: &&Candidate| {
        candidate.meaning.role.is_none() && candidate.cell_count == max_cell_count
    };
    let groups_without_role: Vec<FieldGroup> = candidates
        .iter()
        .filter(is_board_without_role)
        .map(|candidate| candidate.fields.clone())
        .collect();
    match (&start_fields, &goal_fields, &groups_without_role[..]) {
        (None, Some(_), [group]) => start_fields = Some(group.clone()),
        (Some(_), None, [group]) if format.goal.is_none() => goal_fields = Some(group.clone()),
        (None, None, [_, ..]) => start_fields = Some(groups_without_role.concat()),
        _ => {}
    }
    for &index in start_fields.iter().chain(&goal_fields).flatten() {
        validate_name(&names[index])?;
    }
    Ok(match (start_fields, goal_fields) {
        (Some(start), Some(goal)) => Selection::Roles { start, goal },
        (Some(fields), None) => Selection::Case(fields),
        (None, _) => Selection::Empty,
    })
}

/// Returns the fields to parse when [`select_fields`] selects none, so that the error is specific:
/// the named non-metadata fields, or only the start fields if any name has a role.
pub fn select_fallback_fields(names: &[Vec<u8>]) -> FieldGroup {
    let meanings: Vec<Meaning> = names.iter().map(|name| interpret_name(name)).collect();
    let mut fields: FieldGroup = (0..names.len())
        .filter(|&index| !names[index].is_empty() && !meanings[index].is_metadata)
        .collect();
    if fields.iter().any(|&index| meanings[index].role.is_some()) {
        fields.retain(|&index| meanings[index].role == Some(Role::Start));
    }
    fields
}
