//! A default or namespace selector is applied when a pod is created, and never afterwards.

use noderoles_sdk::{Change, Cluster, Consequences, Disruption, ProjectSelector, kinds};

const MESSAGE: &str = "Only pods created from now on get the changed node selector. It moves no running pod, other \
than a DaemonSet's.";

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    if let (Ok(was), Ok(default)) = (
        ProjectSelector::cluster_default(before),
        ProjectSelector::cluster_default(after),
    ) && was.text != default.text
    {
        consequences.effect(default.holder, Disruption::No, MESSAGE);
    }
    for change in Change::all(before, after, kinds::NAMESPACE) {
        if let Change::Edited {
            before: was,
            after: namespace,
        } = change
            && ProjectSelector::of_namespace(before, was)
                != ProjectSelector::of_namespace(after, namespace)
        {
            consequences.effect(namespace, Disruption::No, MESSAGE);
        }
    }
}
