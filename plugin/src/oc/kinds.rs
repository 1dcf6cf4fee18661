//! The names that `oc` takes for a kind.

use super::Unforeseeable;
use crate::short_names;
use anyhow::Result;
use noderoles_engine::snapshot::{Demand, Resource};
use noderoles_engine::suggest;

/// Takes `machineset`, `MachineSets`, `machinesets.machine.openshift.io` or `mcp`.
pub fn find_resource(word: &str, demand: &Demand) -> Result<Resource> {
    let lower = word.to_lowercase();
    let (name, qualifier) = lower.split_once('.').unwrap_or((&lower, ""));
    let name = short_names::plural_of(name).unwrap_or(name);
    let resources = || demand.kinds().iter().map(|kind| &kind.resource);
    let found = resources().find(|resource| is_named(resource, name, qualifier));
    found.cloned().ok_or_else(|| {
        let suggestion = suggest(name, resources().map(|resource| &resource.plural));
        let message =
            format!("no policy reads `{word}`, so a change to it cannot be foreseen{suggestion}");
        Unforeseeable(message).into()
    })
}

/// `qualifier` is `GROUP` or `VERSION.GROUP`, and the group may be cut short.
fn is_named(resource: &Resource, name: &str, qualifier: &str) -> bool {
    let version = format!("{}.", resource.version);
    let group = qualifier.strip_prefix(&version).unwrap_or(qualifier);
    let has_name = resource.plural == name || resource.kind.eq_ignore_ascii_case(name);
    has_name && resource.group.starts_with(group)
}
