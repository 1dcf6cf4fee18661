//! JSON can repeat a key as YAML can, and there too the last value wins.

use super::Found;
use crate::source::entry::Entry;
use noderoles_engine::snapshot::Scanner;
use noderoles_yaml::RepeatedKey;
use rayon::prelude::*;
use std::borrow::Cow;

/// Only what was kept of each object is looked at, which is a small share of the text.
pub fn settle(found: &mut Found) {
    let entries = found.entries.par_iter_mut().with_min_len(100);
    let repeated: Vec<_> = entries.filter_map(settle_one).collect();
    found.repeated_keys.extend(repeated);
}

fn settle_one(entry: &mut Entry) -> Option<RepeatedKey> {
    let key = repeated_key(&entry.object.json)?;
    // A tree keeps only the last value.
    entry.object = entry.object.with_value(&entry.object.value());
    let line = entry.object.origin.as_ref()?.line;
    Some(RepeatedKey { key, line })
}

/// A key that some mapping in this JSON has twice.
fn repeated_key(json: &str) -> Option<String> {
    let mut repeated = None;
    find_repeated_key(
        &mut Scanner::new(json),
        &mut Vec::with_capacity(64),
        &mut repeated,
    );
    repeated
}

/// `keys` are those of the mappings around the next value.
fn find_repeated_key<'a>(
    scanner: &mut Scanner<'a>,
    keys: &mut Vec<Cow<'a, str>>,
    repeated: &mut Option<String>,
) -> Option<()> {
    match scanner.peek()? {
        b'[' => scanner.items(|scanner| find_repeated_key(scanner, keys, repeated)),
        b'{' => {
            let first = keys.len();
            scanner.entries(|scanner, key| {
                keys.push(key);
                find_repeated_key(scanner, keys, repeated)
            })?;
            let own = &mut keys[first..];
            // Lengths tell most keys apart, and are quicker to compare.
            own.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
            if let Some(pair) = own.windows(2).find(|pair| pair[0] == pair[1]) {
                *repeated = Some(pair[0].to_string());
            }
            keys.truncate(first);
            Some(())
        }
        _ => scanner.skip(),
    }
}
