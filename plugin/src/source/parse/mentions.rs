//! Guesses which needed kinds a text holds that cannot be parsed.

use noderoles_engine::snapshot::{Demand, KindDemand, Query, supplied};
use std::collections::BTreeSet;

pub fn kinds_named_in(text: &str, demand: &Demand) -> Vec<String> {
    let mut kinds = Vec::new();
    for name in values_of_kind(text) {
        let wanted = demand.essential_kind(name.trim_end_matches("List"));
        kinds.extend(wanted.filter(|kind| may_hold(text, kind)));
    }
    let sets_base_domain = |line: &str| {
        let key = line.trim_start_matches([' ', '"']);
        key.to_ascii_lowercase().starts_with("basedomain")
    };
    if text.lines().any(sets_base_domain) && !text.contains("kind") {
        kinds.extend(demand.kind(None, supplied::INSTALL_CONFIG));
    }
    if text.contains("kubeletVersion") {
        kinds.extend(demand.kind(Some(""), "Node"));
    }
    let name = |kind: &KindDemand| kind.resource.kind.clone();
    kinds.into_iter().map(name).collect()
}

/// The word after each key `kind`, in YAML or JSON.
fn values_of_kind(text: &str) -> BTreeSet<&str> {
    let mut values = BTreeSet::new();
    for (start, key) in text.match_indices("kind") {
        let after_key = text[start + key.len()..].trim_start_matches('"');
        if let Some(value) = after_key.strip_prefix(':') {
            let mut words = value.split(|c: char| !c.is_ascii_alphanumeric());
            values.extend(words.find(|word| !word.is_empty()));
        }
    }
    values
}

/// Other groups have kinds of the same name, and of some kinds only a few objects are needed.
fn may_hold(text: &str, kind: &KindDemand) -> bool {
    let may_be_of_group = text.contains(&kind.resource.group) || !text.contains("apiVersion");
    may_be_of_group && kind.queries.iter().any(|query| may_answer(text, query))
}

fn may_answer(text: &str, query: &Query) -> bool {
    let has_name = query.name.as_ref().is_none_or(|name| text.contains(name));
    let selectors = query.field_selector.iter();
    let mut selected_keys = selectors
        .flat_map(|selector| selector.fields())
        .flat_map(|field| field.named_keys());
    has_name && selected_keys.all(|key| text.contains(key))
}
