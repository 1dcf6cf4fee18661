//! The policies' answers to `facts`, put together.

use super::Answers;
use crate::model::{Explanation, Fact, FactKey};
use crate::snapshot::ObjectRef;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

/// Every policy's facts, by object and key.
pub struct FactTable {
    pub keys: Vec<FactKey>,
    /// Those of explanations, as far as any object has them.
    pub explained_keys: Vec<FactKey>,
    pub facts: BTreeMap<ObjectRef, BTreeMap<String, Fact>>,
}

impl FactTable {
    pub fn of(answers: &Answers<Vec<Fact>>) -> Self {
        Self::of_columns(columns(answers))
    }

    pub fn explained(answers: &Answers<Vec<Fact>>, explanations: &Answers<Explanation>) -> Self {
        let mut all = columns(answers);
        let plain_keys: usize = all.iter().map(|columns| columns.keys.len()).sum();
        for (policy, explanation) in &explanations.given {
            let keys = &policy.manifest.explained_keys;
            all.push(Columns::after(
                &all,
                policy.name(),
                keys,
                &explanation.facts,
            ));
        }
        let mut table = Self::of_columns(all);
        let is_stated = |key: &FactKey| {
            table
                .facts
                .values()
                .any(|facts| facts.contains_key(&key.key))
        };
        let explained = table.keys.drain(plain_keys..);
        table.explained_keys = explained.filter(is_stated).collect();
        table
    }

    fn of_columns(all: Vec<Columns>) -> Self {
        let mut table = Self {
            keys: Vec::new(),
            explained_keys: Vec::new(),
            facts: BTreeMap::new(),
        };
        for columns in all {
            for declared in columns.keys {
                let key = columns.shown_keys[declared.key.as_str()].clone();
                table.keys.push(FactKey {
                    key,
                    ..declared.clone()
                });
            }
            for fact in columns.facts {
                let of_object = table.facts.entry(fact.object.clone()).or_default();
                of_object.insert(columns.shown_key(fact).to_owned(), fact.clone());
            }
        }
        table
    }
}

/// One policy's facts.
struct Columns<'a> {
    keys: &'a [FactKey],
    shown_keys: HashMap<&'a str, String>,
    facts: &'a [Fact],
}

impl<'a> Columns<'a> {
    /// A key that an earlier policy has taken is shown as `POLICY/KEY`, so that no policy speaks for
    /// another.
    fn after(earlier: &[Self], policy: &str, keys: &'a [FactKey], facts: &'a [Fact]) -> Self {
        let mut shown_keys = HashMap::new();
        for key in keys.iter().map(|declared| declared.key.as_str()) {
            let is_taken = earlier
                .iter()
                .any(|other| other.shown_keys.contains_key(key));
            let shown = if is_taken {
                format!("{policy}/{key}")
            } else {
                key.to_owned()
            };
            shown_keys.insert(key, shown);
        }
        Self {
            keys,
            shown_keys,
            facts,
        }
    }

    fn shown_key(&self, fact: &Fact) -> &str {
        &self.shown_keys[fact.key.as_str()]
    }
}

fn columns<'a>(answers: &'a Answers<Vec<Fact>>) -> Vec<Columns<'a>> {
    let mut all = Vec::new();
    for (policy, facts) in &answers.given {
        let keys = &policy.manifest.fact_keys;
        all.push(Columns::after(&all, policy.name(), keys, facts));
    }
    all
}

/// `from` and `to` are null where there is none, and absent where it is unknown or the object does
/// not exist.
#[derive(Serialize)]
pub struct FactChange {
    pub object: ObjectRef,
    pub fact: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Option<String>>,
    pub reason: String,
}

impl FactChange {
    /// Sorted by object and key.
    pub fn between(earlier: &Answers<Vec<Fact>>, later: &Answers<Vec<Fact>>) -> Vec<Self> {
        let earlier = columns(earlier);
        let later = columns(later);
        let mut unmatched = by_object_and_key(&earlier);
        let mut changes = Vec::new();
        for ((object, key), to) in by_object_and_key(&later) {
            let from = unmatched.remove(&(object, key));
            if from.is_none_or(|from| from.value != to.value) {
                changes.push(Self::new(object, key, from, Some(to)));
            }
        }
        for ((object, key), from) in unmatched {
            changes.push(Self::new(object, key, Some(from), None));
        }
        changes.sort_by(|a, b| (&a.object, &a.fact).cmp(&(&b.object, &b.fact)));
        changes
    }

    fn new(object: &ObjectRef, key: &str, from: Option<&Fact>, to: Option<&Fact>) -> Self {
        Self {
            object: object.clone(),
            fact: key.into(),
            from: from.map(|fact| fact.value.clone()),
            to: to.map(|fact| fact.value.clone()),
            reason: to.map(|fact| fact.reason.clone()).unwrap_or_default(),
        }
    }
}

fn by_object_and_key<'a>(all: &'a [Columns]) -> HashMap<(&'a ObjectRef, &'a str), &'a Fact> {
    let mut index = HashMap::with_capacity(all.iter().map(|columns| columns.facts.len()).sum());
    for columns in all {
        for fact in columns.facts {
            index.insert((&fact.object, columns.shown_key(fact)), fact);
        }
    }
    index
}
