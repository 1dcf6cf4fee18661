//! The policies' answers to `facts`, put together.

use super::Answers;
use crate::sandbox::{Fact, FactKey};
use crate::snapshot::ObjectRef;
use std::collections::{BTreeMap, HashSet};

/// Every policy's facts, by object and key.
pub struct FactTable {
    pub keys: Vec<FactKey>,
    pub facts: BTreeMap<ObjectRef, BTreeMap<String, Fact>>,
}

impl FactTable {
    /// A key that an earlier policy has taken becomes `POLICY/KEY`, so that no policy speaks for another.
    pub fn of(answers: Answers<Vec<Fact>>) -> Self {
        let mut table = Self {
            keys: Vec::new(),
            facts: BTreeMap::new(),
        };
        for (policy, facts) in answers.given {
            let taken: HashSet<String> = table.keys.iter().map(|known| known.key.clone()).collect();
            let own = |key: &String| {
                if taken.contains(key) {
                    format!("{}/{key}", policy.name())
                } else {
                    key.clone()
                }
            };
            table
                .keys
                .extend(policy.manifest.fact_keys.iter().map(|declared| FactKey {
                    key: own(&declared.key),
                    ..declared.clone()
                }));
            for fact in facts {
                table
                    .facts
                    .entry(fact.object.clone())
                    .or_default()
                    .insert(own(&fact.key), fact);
            }
        }
        table
    }
}
