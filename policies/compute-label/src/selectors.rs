//! The selectors that namespaces impose on their pods.

use noderoles_sdk::{Cluster, Need, NotRun, Object, ProjectSelector, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = ProjectSelector::needs();
    needs.push(Need::of(kinds::NAMESPACE).fields(&["metadata.deletionTimestamp"]));
    needs
}

/// Each Namespace that sets a selector of its own and is not being deleted.
pub fn namespace_selectors(cluster: &Cluster) -> Result<Vec<(Object, ProjectSelector)>, NotRun> {
    let namespaces = cluster
        .objects(kinds::NAMESPACE)?
        .iter()
        .copied()
        .filter(|namespace| !namespace.is_deleting());
    Ok(namespaces
        .filter_map(|it| Some((it, ProjectSelector::of_namespace(cluster, it)?)))
        .collect())
}

/// Advice, followed by how to give the selector another value.
pub fn help(advice: &str, selector: &ProjectSelector, example: &str) -> String {
    match selector.command_to_set(example) {
        Some(command) => format!("{advice}\n$ {command}"),
        None => format!(
            "{advice} It is {} in master-config.yaml on every master.",
            selector.field
        ),
    }
}
