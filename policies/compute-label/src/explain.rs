//! The roles, labels and taints that a MachineSet's nodes are born with.

use noderoles_sdk::{Cluster, Fact, FactKey, MachineSet, Need, Object, keys, kinds, text};

const ROLES: &str = "new-roles";
const LABELS: &str = "new-labels";
const TAINTS: &str = "new-taints";

pub fn needs() -> Vec<Need> {
    vec![MachineSet::need().fields(MachineSet::NODE_TEMPLATE)]
}

pub fn keys() -> [FactKey; 3] {
    [
        FactKey::new(ROLES, "The roles of a MachineSet's new nodes"),
        FactKey::new(LABELS, "The other labels that its template gives them"),
        FactKey::new(TAINTS, "Their taints"),
    ]
}

pub fn facts(_: &Cluster, object: Object) -> Vec<Fact> {
    if object.kind() != kinds::MACHINE_SET.name || object.is_part() {
        return Vec::new();
    }
    let set = MachineSet(object);
    let roles = set.labels_at_birth().roles();
    let of_kubelet = match set.is_windows() {
        true => "a Windows kubelet registers with none",
        false => "a Linux kubelet registers as a worker",
    };
    let roles_reason = format!(
        "{of_kubelet}, and others come from {}",
        MachineSet::NODE_LABELS
    );
    let labels = set
        .node_labels()
        .iter()
        .filter(|(key, _)| !key.starts_with(keys::ROLE_PREFIX));
    let labels = labels.map(|(key, value)| format!("{key}={value}"));
    let taints: Vec<_> = set.taints_at_birth().collect();
    let taints_reason = match taints.iter().filter(|taint| taint.blocks()).count() {
        0 => "ordinary pods can land on them".into(),
        count => format!(
            "a pod has to tolerate {} to land on them",
            text::count(count, "taint")
        ),
    };
    let labels_reason = "only Machines that are made from now on get what the template has today";
    vec![
        Fact::listing(set, ROLES, roles, roles_reason),
        Fact::listing(set, LABELS, labels, labels_reason),
        Fact::listing(set, TAINTS, taints, taints_reason),
    ]
}
