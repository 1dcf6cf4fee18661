//! Fixes that change node labels, last against controllers, and are graded by what they cost.

use crate::{
    Cluster, Coverage, Fix, Grade, Labels, Machine, MachineSet, Need, Node, Object, Operator,
    Patch, Pool, Pools, ProjectSelector, Selector, Workload, kinds,
};

/// A change to the labels of nodes.
#[derive(Clone, Debug, Default)]
pub struct Relabel {
    edits: Vec<(&'static str, Option<&'static str>)>,
    through_machine: bool,
    spares_machine_set: bool,
}

impl Relabel {
    /// All that [`Relabel::fix`] reads and patches, for a rule that declares its own needs.
    pub fn fix_needs() -> Vec<Need> {
        let mut needs = Self::label_needs();
        needs.extend(Self::daemon_set_needs());
        needs
    }

    /// The same, for [`Policy::needs`](crate::Policy::needs). DaemonSets decide the grade, and are read only for the
    /// given rules.
    pub fn needs(rules: &[&str]) -> Vec<Need> {
        let mut needs = Self::label_needs();
        for need in Self::daemon_set_needs() {
            needs.push(need.for_rules(rules));
        }
        needs
    }

    fn label_needs() -> Vec<Need> {
        let mut needs = Pools::needs();
        needs.extend([
            Node::need()
                .fields(Node::MACHINE)
                .patches(&["metadata.labels"]),
            Machine::need().patches(&[Machine::NODE_LABELS]),
            MachineSet::need().patches(&[MachineSet::NODE_LABELS]),
        ]);
        needs
    }

    fn daemon_set_needs() -> Vec<Need> {
        let mut needs = vec![Workload::need(kinds::DAEMON_SET)];
        needs.extend(ProjectSelector::needs());
        needs
    }

    /// The change that makes these labels match a selector; none if that takes more than setting labels.
    pub fn to_match(selector: &Selector, labels: Labels) -> Option<Self> {
        selector
            .unmet(labels)
            .try_fold(Self::default(), |change, unmet| match unmet.operator {
                _ if !crate::keys::is_administrators(unmet.key) => None,
                Operator::In => Some(change.set(unmet.key, unmet.values.first()?)),
                Operator::Exists => Some(change.set(unmet.key, "")),
                _ => None,
            })
    }

    pub fn set(mut self, key: &'static str, value: &'static str) -> Self {
        self.edits.push((key, Some(value)));
        self
    }

    pub fn remove(mut self, key: &'static str) -> Self {
        self.edits.push((key, None));
        self
    }

    /// Also writes new labels to the node's Machine and MachineSet, so that a replacement node gets them.
    pub fn through_machine(mut self) -> Self {
        self.through_machine = true;
        self
    }

    /// Leaves the MachineSet alone, for a fault that is one node's and not its template's.
    pub fn sparing_machine_set(mut self) -> Self {
        self.spares_machine_set = true;
        self
    }

    pub fn applied_to(&self, labels: Labels) -> Labels {
        self.edits
            .iter()
            .fold(labels, |labels, &(key, value)| labels.with(key, value))
    }

    /// Patches the MachineSet, then the Machine, then the Node, wherever a label comes from there. The fix is safe
    /// only if no node would take a different config or lose a DaemonSet's pod.
    pub fn fix(&self, cluster: &Cluster, nodes: &[Node], summary: impl Into<String>) -> Fix {
        let is_safe = nodes.iter().all(|&node| {
            self.keeps_config(cluster, node)
                && self.keeps_daemons(cluster, node)
                && !self.may_be_undone(cluster, node)
        });
        let fix = Fix::new(
            if is_safe {
                Grade::Safe
            } else {
                Grade::Disruptive
            },
            summary,
        );
        nodes.iter().fold(fix, |fix, &node| {
            self.add_premises(cluster, node, self.add_patches(cluster, node, fix))
        })
    }

    fn add_patches(&self, cluster: &Cluster, node: Node, mut fix: Fix) -> Fix {
        if let Some(machine) = Machine::of_node(cluster, node) {
            if let Some(set) =
                MachineSet::of_machine(cluster, machine).filter(|_| !self.spares_machine_set)
            {
                fix = fix.patch(self.patch(
                    Patch::of(set),
                    MachineSet::NODE_LABELS,
                    set.node_labels(),
                    self.through_machine,
                ));
            }
            fix = fix.patch(self.patch(
                Patch::of(machine),
                Machine::NODE_LABELS,
                machine.node_labels(),
                self.through_machine,
            ));
            // A label that the Machine gained in the meantime would undo the change to the node.
            for (key, _) in self
                .edits
                .iter()
                .filter(|(key, _)| !self.through_machine && !machine.node_labels().has(key))
            {
                fix = fix.relies_on(machine, format!("{}[{key}]", Machine::NODE_LABELS));
            }
        }
        fix.patch(self.patch(Patch::of(node), "metadata.labels", node.labels(), true))
    }

    fn patch(&self, patch: Patch, path: &str, labels: Labels, may_add: bool) -> Patch {
        self.edits.iter().fold(patch, |patch, &(key, wanted)| {
            match (labels.get(key), wanted) {
                (Some(_), None) => patch.remove(format!("{path}[{key}]")),
                (present, Some(value)) if present != wanted && (may_add || present.is_some()) => {
                    patch.set(format!("{path}[{key}]"), value)
                }
                _ => patch,
            }
        })
    }

    /// The grade holds only while the node ends up in the same pool, with the same two configs.
    fn add_premises(&self, cluster: &Cluster, node: Node, mut fix: Fix) -> Fix {
        let Some(pools) = Pools::of(cluster).ok().filter(|_| !node.is_windows()) else {
            return fix;
        };
        let mut deciding_keys = Vec::new();
        for (pool, selector) in pools.selectors() {
            fix = fix.relies_on(pool, Pool::NODE_SELECTOR);
            deciding_keys.extend(
                selector
                    .requirements
                    .iter()
                    .map(|requirement| requirement.key),
            );
        }
        for key in crate::text::sorted(deciding_keys) {
            if self.edits.iter().all(|(edited, _)| *edited != key) {
                fix = fix.relies_on(node, format!("metadata.labels[{key}]"));
            }
        }
        if let Some(pool) = pools.membership(self.applied_to(node.labels())).pool() {
            fix = Node::CONFIG
                .iter()
                .fold(fix.relies_on(pool, Pool::TARGET), |fix, &field| {
                    fix.relies_on(node, field)
                });
        }
        fix
    }

    fn keeps_config(&self, cluster: &Cluster, node: Node) -> bool {
        let Ok(pools) = Pools::whole(cluster) else {
            // With the pools out of sight, only a node that no pool manages is sure to be left alone.
            return node.current_config().is_none() || !may_have_pools(cluster);
        };
        match pools.membership(self.applied_to(node.labels())).pool() {
            Some(pool) if Some(pool) != pools.membership(node.labels()).pool() => {
                pools.joining_reboots(cluster, node, pool) == Some(false)
            }
            _ => true,
        }
    }

    /// A Machine that was not read may put the old label back.
    fn may_be_undone(&self, cluster: &Cluster, node: Node) -> bool {
        let is_lost =
            |&(key, wanted): &(&str, _)| node.label(key).is_some() && node.label(key) != wanted;
        self.edits.iter().any(is_lost)
            && node.machine_name().is_some()
            && cluster.coverage(kinds::MACHINE) != Coverage::Whole
            && Machine::of_node(cluster, node).is_none()
    }

    fn keeps_daemons(&self, cluster: &Cluster, node: Node) -> bool {
        let placements = cluster.derived(|cluster| {
            let admitted = |&daemons: &Object| {
                let mut placement = Workload(daemons).placement();
                let project =
                    ProjectSelector::for_pods_of(cluster, daemons).and_then(|it| it.parsed.ok());
                placement
                    .selector
                    .requirements
                    .extend(project.into_iter().flat_map(|it| it.requirements));
                placement
            };
            cluster
                .seen(kinds::DAEMON_SET)
                .iter()
                .map(admitted)
                .collect::<Vec<_>>()
        });
        let changed = Node(node.with_labels(self.applied_to(node.labels())));
        cluster.coverage(kinds::DAEMON_SET) != Coverage::Refused
            && placements
                .iter()
                .all(|placement| !placement.selects(node) || placement.selects(changed))
    }
}

fn may_have_pools(cluster: &Cluster) -> bool {
    !matches!(
        cluster.coverage(kinds::MACHINE_CONFIG_POOL),
        Coverage::NotServed | Coverage::Whole
    ) && !crate::Profile::of(cluster).is_hosted()
}
