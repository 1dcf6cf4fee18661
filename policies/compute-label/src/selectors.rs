//! The selectors that namespaces, and the cluster's default, impose on pods.

use noderoles_sdk::{Cluster, Need, NotRun, Object, ProjectSelector, Selector, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = ProjectSelector::needs();
    needs.push(Need::of(kinds::NAMESPACE).fields(&["metadata.deletionTimestamp"]));
    needs
}

/// Each Namespace that sets a selector of its own and is not being deleted.
pub fn namespace_selectors(cluster: &Cluster) -> Result<Vec<(Object, ProjectSelector)>, NotRun> {
    let mut selectors = Vec::new();
    for &namespace in cluster.objects(kinds::NAMESPACE)? {
        if !namespace.is_deleting()
            && let Some(selector) = ProjectSelector::of_namespace(cluster, namespace)
        {
            selectors.push((namespace, selector));
        }
    }
    Ok(selectors)
}

/// The default node selector, or an empty one if it is unknown or invalid.
pub fn default_or_empty(cluster: &Cluster) -> Selector {
    match ProjectSelector::cluster_default(cluster) {
        Ok(default) => default.parsed.unwrap_or_default(),
        Err(_) => Selector::default(),
    }
}

/// Advice, followed by how to give the selector another value, if there is one that would work.
pub fn help(advice: &str, selector: &ProjectSelector, value: Option<&str>) -> String {
    let Some(command) = selector.command_to_set(value.unwrap_or_default()) else {
        return format!(
            "{advice} It is {} in master-config.yaml on every master.",
            selector.field
        );
    };
    match value {
        None => advice.into(),
        Some("") => format!("{advice} To lift it altogether:\n$ {command}"),
        Some(_) => format!("{advice}\n$ {command}"),
    }
}
