//! The nodes, laid out by two of their facts.

use super::map;
use noderoles_engine::evaluate::FactTable;
use noderoles_engine::scenario::Scenario;
use noderoles_engine::snapshot::{ObjectRef, Resource};
use std::collections::{BTreeMap, BTreeSet};

/// The facts that run down and across, as in `map --by pool,zone`.
pub const DOWN: &str = "pool";
pub const ACROSS: &str = "zone";

/// Each node with its row and its column.
#[derive(Clone)]
pub struct NodeGrid(BTreeMap<ObjectRef, (String, String)>);

impl NodeGrid {
    /// A node stands where the last of the scenarios that has it puts it. None if there is no node,
    /// or no policy states either fact.
    pub fn of(scenarios: &[&Scenario]) -> Option<Self> {
        let mut places = BTreeMap::new();
        let mut has_either_fact = false;
        for scenario in scenarios {
            let table = FactTable::of(&scenario.facts());
            for node in scenario.now().of_kind(&Resource::nodes()) {
                let facts = table.facts.get(&node.id);
                has_either_fact |= facts
                    .is_some_and(|facts| facts.contains_key(DOWN) || facts.contains_key(ACROSS));
                let value = |key| {
                    map::shown(
                        facts
                            .and_then(|facts| facts.get(key))
                            .map(|fact| &fact.value),
                    )
                    .to_owned()
                };
                places.insert(node.id.as_ref().clone(), (value(DOWN), value(ACROSS)));
            }
        }
        has_either_fact.then_some(Self(places))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn columns(&self) -> BTreeSet<&str> {
        self.0.values().map(|(_, column)| column.as_str()).collect()
    }

    /// By row, and then by column.
    pub fn cells(&self) -> BTreeMap<&str, BTreeMap<&str, Vec<&ObjectRef>>> {
        let mut rows = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (node, (row, column)) in &self.0 {
            let cell = rows.entry(row.as_str()).or_default().entry(column.as_str());
            cell.or_default().push(node);
        }
        rows
    }
}
