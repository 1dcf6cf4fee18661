//! Fixes that change node labels so that no controller undoes them, graded by what they cost.

use crate::{
    Cluster, Coverage, Fix, Grade, Json, Labels, Machine, MachineSet, Need, Node, Object, Operator,
    Patch, Placement, Pool, Pools, Profile, ProjectSelector, Selector, Workload, keys, kinds,
};
use std::collections::HashSet;

/// If pools select on more label keys than these, a fix relies on all of its node's labels as one.
const MAX_SINGLE_LABELS: usize = 16;

/// A change to the labels of nodes.
#[derive(Clone, Debug, Default)]
pub struct Relabel {
    /// Each key with its new value, or with none to remove it.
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
            Pool::need().fields(&[Pool::MAX_UNAVAILABLE]),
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
        let mut relabel = Self::default();
        for unmet in selector.unmet(labels) {
            if !keys::is_administrators(unmet.key) {
                return None;
            }
            let value = match unmet.operator {
                Operator::In => unmet.values.first()?,
                Operator::Exists => "",
                _ => return None,
            };
            relabel = relabel.set(unmet.key, value);
        }
        Some(relabel)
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
        labels.with_all(&self.edits)
    }

    /// Patches the MachineSet, then the Machine, then the Node, wherever a label comes from there. The fix is safe
    /// only if no node would take a different config or lose a DaemonSet's pod.
    pub fn fix(&self, cluster: &Cluster, nodes: &[Node], summary: impl Into<String>) -> Fix {
        let is_safe = nodes.iter().all(|&node| self.is_safe(cluster, node));
        let grade = if is_safe {
            Grade::Safe
        } else {
            Grade::Disruptive
        };
        let mut fix = Fix::new(grade, summary);
        for &node in nodes {
            if let Some(machine) = Machine::of_node(cluster, node) {
                fix = self.add_machine_patches(cluster, machine, fix);
            }
            fix = fix.patch(self.patch(*node, "metadata.labels", true));
            fix = self.add_premises(cluster, node, fix);
        }
        fix
    }

    fn add_machine_patches(&self, cluster: &Cluster, machine: Machine, mut fix: Fix) -> Fix {
        let may_add = self.through_machine;
        if !self.spares_machine_set
            && let Some(set) = MachineSet::of_machine(cluster, machine)
        {
            fix = fix.patch(self.patch(*set, MachineSet::NODE_LABELS, may_add));
        }
        fix = fix.patch(self.patch(*machine, Machine::NODE_LABELS, may_add));
        // A label that the Machine gained in the meantime would undo the change to the node.
        for (key, _) in &self.edits {
            if !may_add && !machine.node_labels().has(key) {
                fix = fix.relies_on(machine, format!("{}[{key}]", Machine::NODE_LABELS));
            }
        }
        fix
    }

    /// Edits the labels at this path of an object. One that is not there yet is set only if `may_add`.
    fn patch(&self, object: Object, path: &str, may_add: bool) -> Patch {
        let labels = Labels::new(object.get(path));
        let mut patch = Patch::of(object);
        for &(key, wanted) in &self.edits {
            let present = labels.get(key);
            if present == wanted || (present.is_none() && !may_add) {
                continue;
            }
            let field = format!("{path}[{key}]");
            patch = match wanted {
                Some(value) => patch.set(field, value),
                None => patch.remove(field),
            };
        }
        patch
    }

    /// The grade holds only while the node ends up in the same pool, with the same two configs.
    fn add_premises(&self, cluster: &Cluster, node: Node, mut fix: Fix) -> Fix {
        if node.is_windows() {
            return fix;
        }
        let Ok(pools) = Pools::of(cluster) else {
            return fix;
        };
        fix = fix.relies_on_every(kinds::MACHINE_CONFIG_POOL, Pool::NODE_SELECTOR);
        let deciding_keys = pools.deciding_keys();
        if deciding_keys.len() > MAX_SINGLE_LABELS {
            fix = fix.relies_on(node, "metadata.labels");
        } else {
            for key in deciding_keys {
                if self.edits.iter().all(|(edited, _)| edited != key) {
                    fix = fix.relies_on(node, format!("metadata.labels[{key}]"));
                }
            }
        }
        let new_labels = self.applied_to(node.labels());
        if let Some(pool) = pools.membership(new_labels).pool() {
            fix = fix.relies_on(pool, Pool::TARGET);
            if pools.membership(node.labels()).pool() != Some(pool) {
                fix = fix.relies_on(pool, Pool::MAX_UNAVAILABLE);
            }
            for &field in Node::CONFIG {
                fix = fix.relies_on(node, field);
            }
        }
        fix
    }

    fn is_safe(&self, cluster: &Cluster, node: Node) -> bool {
        self.keeps_config(cluster, node)
            && self.keeps_daemons(cluster, node)
            && !self.may_be_undone(cluster, node)
    }

    fn keeps_config(&self, cluster: &Cluster, node: Node) -> bool {
        let Ok(pools) = Pools::whole(cluster) else {
            // Without all the pools, only a node that no pool manages is sure to be left alone.
            return node.current_config().is_none() || !may_have_unread_pools(cluster);
        };
        let old_pool = pools.membership(node.labels()).pool();
        let new_pool = pools.membership(self.applied_to(node.labels())).pool();
        if new_pool == old_pool {
            return true;
        }
        // A node that leaves may free a place in its pool's budget, and one that joins may enlarge a share.
        let grows_with_members =
            |pool: &Pool| matches!(pool.get(Pool::MAX_UNAVAILABLE), Json::Text(_));
        let mut roomier = old_pool
            .into_iter()
            .chain(new_pool.filter(grows_with_members));
        let WaitingPools(waiting) = cluster.derived(WaitingPools::of);
        let may_release_others = roomier.any(|pool| waiting.contains(pool.name()));
        let takes_another = |pool| pools.joining_reboots(cluster, node, pool) != Some(false);
        !may_release_others && !new_pool.is_some_and(takes_another)
    }

    /// A Machine that was not read may put the old label back.
    fn may_be_undone(&self, cluster: &Cluster, node: Node) -> bool {
        let loses_label = self.edits.iter().any(|&(key, wanted)| {
            let present = node.label(key);
            present.is_some() && present != wanted
        });
        loses_label
            && node.machine_name().is_some()
            && cluster.coverage(kinds::MACHINE) != Coverage::Whole
            && Machine::of_node(cluster, node).is_none()
    }

    fn keeps_daemons(&self, cluster: &Cluster, node: Node) -> bool {
        if cluster.coverage(kinds::DAEMON_SET) == Coverage::Refused {
            return false;
        }
        let new_labels = self.applied_to(node.labels());
        let relabelled = Node(node.with_labels(new_labels));
        let placements = cluster.derived(daemon_set_placements);
        placements
            .iter()
            .all(|placement| !placement.selects(node) || placement.selects(relabelled))
    }
}

/// The names of the pools that have a node which is yet to be handed their config.
struct WaitingPools(HashSet<&'static str>);

impl WaitingPools {
    fn of(cluster: &Cluster) -> Self {
        let waited_for = |node: Node| {
            let pool = Pools::of(cluster).ok()?.membership(node.labels()).pool()?;
            (node.desired_config()? != pool.target()?).then_some(pool.name())
        };
        Self(
            Node::seen(cluster)
                .into_iter()
                .filter_map(waited_for)
                .collect(),
        )
    }
}

/// What the pods of each DaemonSet ask for, their namespace's selector included.
fn daemon_set_placements(cluster: &Cluster) -> Vec<Placement> {
    let mut placements = Vec::new();
    for &daemon_set in cluster.seen(kinds::DAEMON_SET) {
        let mut placement = Workload(daemon_set).placement();
        if let Some(project) = ProjectSelector::for_pods_of(cluster, daemon_set)
            && let Ok(selector) = project.parsed
        {
            placement
                .selector
                .requirements
                .extend(selector.requirements);
        }
        placements.push(placement);
    }
    placements
}

fn may_have_unread_pools(cluster: &Cluster) -> bool {
    match cluster.coverage(kinds::MACHINE_CONFIG_POOL) {
        Coverage::NotServed | Coverage::Whole => false,
        _ => !Profile::of(cluster).is_hosted(),
    }
}
