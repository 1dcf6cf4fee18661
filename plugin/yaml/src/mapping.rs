//! Gives a mapping one value for each key: the last, whether it is written out or merged in by `<<`.

use crate::scalar::push_string;
use crate::{RepeatedKey, SyntaxError};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

pub const JOINED_OBJECTS: &str =
    "`kind` and `metadata` appear twice in one object; is a `---` missing?";

const MERGE_KEY: &str = "<<";

/// One key of a mapping that has been written as JSON.
pub(crate) struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub line: usize,
    /// Where its value lies in the JSON.
    pub value: Range<usize>,
}

/// Whether a mapping that repeats these keys is two objects that lack a separator. If the last
/// value won, the first object would be lost.
pub fn joins_two_objects(is_repeated: impl Fn(&str) -> bool) -> bool {
    is_repeated("kind") && is_repeated("metadata")
}

/// Whether the JSON is right as it stands.
pub(crate) fn is_settled(entries: &[Entry]) -> bool {
    if entries.iter().any(|entry| entry.key == MERGE_KEY) {
        return false;
    }
    // Dumps have their keys in order.
    if entries.is_sorted_by(|a, b| a.key < b.key) {
        return true;
    }
    repeated(entries).is_empty()
}

/// Each key that an earlier entry has too.
fn repeated(entries: &[Entry]) -> Vec<RepeatedKey> {
    let mut seen = HashSet::<&str>::new();
    let mut repeated = Vec::new();
    for entry in entries.iter().filter(|entry| entry.key != MERGE_KEY) {
        if !seen.insert(&entry.key) {
            repeated.push(RepeatedKey {
                key: entry.key.to_string(),
                line: entry.line,
            });
        }
    }
    repeated
}

/// Rewrites the mapping with which `json` ends, from `start` on. Returns the keys that it repeated.
pub(crate) fn settle(
    json: &mut String,
    start: usize,
    entries: &[Entry],
) -> Result<Vec<RepeatedKey>, SyntaxError> {
    let repeated = repeated(entries);
    let is_repeated = |key: &str| repeated.iter().any(|one| one.key == key);
    if joins_two_objects(is_repeated) {
        return Err(SyntaxError::at(repeated[0].line, JOINED_OBJECTS));
    }

    let written = json.split_off(start);
    // Each value with the position of the entry that gives it, the strongest first.
    let mut values = Vec::new();
    for (position, entry) in entries.iter().enumerate().rev() {
        let value = &written[entry.value.start - start..entry.value.end - start];
        if entry.key != MERGE_KEY {
            values.push((position, entry.key.to_string(), value.to_owned()));
            continue;
        }
        let Some(mappings) = merged_mappings(value) else {
            return Err(SyntaxError::at(entry.line, "`<<` takes only mappings"));
        };
        for (key, value) in mappings.iter().flatten() {
            values.push((position, key.clone(), value.get().replace('\n', "")));
        }
    }
    let mut seen = HashSet::<&str>::new();
    let winners: Vec<_> = values
        .iter()
        .filter(|(_, key, _)| seen.insert(key))
        .collect();

    let mut copied_to = 0;
    json.push('{');
    for (position, key, value) in winners.into_iter().rev() {
        // What is left out keeps its line breaks, so that later fields stay on their lines.
        let entry = &entries[*position];
        let value_start = entry.value.start - start;
        json.extend(written[copied_to..value_start].matches('\n'));
        copied_to = if entry.key == MERGE_KEY {
            value_start
        } else {
            entry.value.end - start
        };
        push_string(json, key);
        json.extend([":", value, ","]);
    }
    if json.ends_with(',') {
        json.pop();
    }
    json.extend(written[copied_to..].matches('\n'));
    json.push('}');
    Ok(repeated)
}

fn merged_mappings(json: &str) -> Option<Vec<BTreeMap<String, &RawValue>>> {
    if json.starts_with('[') {
        return serde_json::from_str(json).ok();
    }
    let mapping = serde_json::from_str(json).ok()?;
    Some(vec![mapping])
}
