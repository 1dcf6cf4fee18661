//! A mapping that may be an object, with where it was found.

use crate::source::parse::fields::Fields;
use crate::source::parse::wrappers::Wrapping;
use memchr::memmem::Finder;
use std::sync::LazyLock;

const SET_BY_THE_SERVER: [&str; 2] = ["creationTimestamp", "uid"];

pub struct Candidate<'c> {
    pub fields: &'c Fields<'c>,
    pub metadata: Fields<'c>,
    pub line: usize,
    pub wrapping: Wrapping,
    /// It is an item of a list that may be long, and that nobody edits by hand.
    pub is_listed: bool,
}

impl Candidate<'_> {
    pub fn was_in_a_cluster(&self) -> bool {
        let is_set = |key: &&str| self.metadata.json(key).is_some();
        SET_BY_THE_SERVER.iter().any(is_set)
    }
}

/// The same for metadata that is still text, which is quicker to search than to parse.
pub fn seems_from_a_cluster(metadata: &str) -> bool {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| SET_BY_THE_SERVER.map(Finder::new));
    FINDERS.iter().any(|key| {
        let Some(start) = key.find(metadata.as_bytes()) else {
            return false;
        };
        let after_key = &metadata[start + key.needle().len()..];
        let value = after_key.strip_prefix("\":").unwrap_or_default();
        value.trim_start().starts_with('"')
    })
}
