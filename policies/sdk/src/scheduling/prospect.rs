//! Nodes that do not exist yet.

use crate::{
    Cluster, Finding, Labels, Machine, MachineSet, Need, Node, Placement, ProviderSpec,
    Requirement, Selector, Severity, Taint, Term, keys, kinds, text,
};
use std::collections::HashMap;

/// The nodes that a MachineSet is about to make, or that an autoscaler would have it make.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    machine_set: MachineSet,
    /// How many nodes may come.
    count: usize,
    labels: Labels,
    /// None unless they come only when a pod needs them.
    on_demand: Option<Model>,
}

/// What an autoscaler takes a set's new nodes to be. It adds one only for a pod that fits this.
#[derive(Clone, Copy, Debug)]
enum Model {
    Like(Node),
    Labelled(Labels),
}

/// The Machines of one set that bring no new node.
#[derive(Clone, Copy, Default)]
struct Members {
    settled: usize,
    /// One of their nodes that is in good health.
    sibling: Option<Node>,
}

impl Prospect {
    pub fn needs() -> Vec<Need> {
        let need = MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE);
        vec![
            ProviderSpec::add_to(need, MachineSet::PROVIDER_SPEC),
            Machine::need().fields(&[Machine::CREATED]),
            Node::need().fields(Node::SCHEDULING),
        ]
    }

    /// The finding for pods with this placement that have too few nodes, given how many more they need. It becomes a
    /// note while those nodes are on their way, and goes away where an autoscaler would make them.
    pub fn allow_for_new_nodes(
        cluster: &Cluster,
        placement: &Placement,
        lacking: usize,
        mut finding: Finding,
    ) -> Option<Finding> {
        let suitable = Self::suiting(cluster, placement);
        if Self::count(&suitable) < lacking {
            finding.0.message.extend(
                Self::overlooked(cluster, placement).map(|sentence| format!(" {sentence}")),
            );
            return Some(finding);
        }
        if suitable.iter().any(|prospect| prospect.on_demand.is_some()) {
            return None;
        }
        let sets: Vec<_> = suitable
            .iter()
            .map(|prospect| prospect.machine_set)
            .collect();
        let names = text::list(sets.iter().map(|set| set.name()));
        let mut finding = finding.severity(Severity::Note).related(sets);
        finding.0.message += &format!(" Suitable nodes are on their way from MachineSet {names}.");
        finding.0.fix = None;
        Some(finding)
    }

    /// The sets that bring nodes for pods with this placement; none unless they bring as many as are lacking.
    pub fn suppliers(cluster: &Cluster, placement: &Placement, lacking: usize) -> Vec<MachineSet> {
        let mut suitable = Self::suiting(cluster, placement);
        if Self::count(&suitable) < lacking {
            suitable.clear();
        }
        let mut sets: Vec<_> = suitable
            .iter()
            .map(|prospect| prospect.machine_set)
            .collect();
        sets.dedup();
        sets
    }

    /// A sentence on the nodes that may yet come for pods with this placement, if there is anything to say.
    pub fn outlook(cluster: &Cluster, placement: &Placement) -> Option<String> {
        let sets = Self::suppliers(cluster, placement, 1);
        if sets.is_empty() {
            return Self::overlooked(cluster, placement);
        }
        let names = text::list(sets.iter().map(|set| set.name()));
        Some(format!(
            "MachineSet {names} is making a node for it, or an autoscaler would have it make one."
        ))
    }

    /// A sentence on an empty set whose nodes are sure to suit, although its autoscaler cannot tell.
    fn overlooked(cluster: &Cluster, placement: &Placement) -> Option<String> {
        let is_overlooked = |prospect: &&Self| {
            matches!(prospect.on_demand, Some(model @ Model::Labelled(_)) if !model.suits(placement))
                && selects_new_node(placement, |requirement| meets(prospect.labels, requirement))
                && prospect.is_tolerated(placement)
        };
        let prospect = cluster.derived(Self::all).iter().find(is_overlooked)?;
        Some(format!(
            "The nodes of MachineSet {} would suit, but while it has none an autoscaler sees only the labels in its \
             template and in its annotation capacity.cluster-autoscaler.kubernetes.io/labels.",
            prospect.machine_set.name()
        ))
    }

    fn suiting(cluster: &Cluster, placement: &Placement) -> Vec<Self> {
        let prospects = cluster.derived(Self::all).iter().copied();
        prospects
            .filter(|prospect| prospect.may_take(placement))
            .collect()
    }

    fn count(prospects: &[Self]) -> usize {
        let counts = prospects.iter().map(|prospect| prospect.count);
        counts.fold(0, usize::saturating_add)
    }

    fn all(cluster: &Cluster) -> Vec<Self> {
        let mut by_set: HashMap<_, Members> = HashMap::new();
        for machine in Machine::seen(cluster) {
            if machine.is_settled(cluster)
                && let Some(set) = MachineSet::of_machine(cluster, machine)
            {
                let members = by_set.entry(set.name()).or_default();
                members.settled += 1;
                members.sibling = members.sibling.or_else(|| healthy_node(cluster, machine));
            }
        }
        let mut prospects = Vec::new();
        for set in MachineSet::seen(cluster) {
            if !set.is_deleting() {
                let members = by_set.get(set.name()).copied().unwrap_or_default();
                prospects.extend(Self::of_set(set, members));
            }
        }
        prospects.retain(|prospect| prospect.count > 0);
        prospects
    }

    /// The nodes that it lacks, and those that an autoscaler may add to them.
    fn of_set(machine_set: MachineSet, members: Members) -> [Self; 2] {
        let present = machine_set.ready_replicas().max(members.settled);
        let mut labels = machine_set.labels_at_birth();
        for (key, value) in members.sibling.iter().flat_map(|node| node.labels().iter()) {
            if keys::is_from_hardware(key) && !labels.has(key) {
                labels = labels.with(key, Some(value));
            }
        }
        let model = match members.sibling {
            Some(sibling) => Model::Like(sibling),
            // It has nodes, but the input does not say which.
            None if members.settled == 0 && present > 0 => Model::Labelled(labels),
            None => Model::Labelled(machine_set.labels_seen_from_zero()),
        };
        let coming = Self {
            machine_set,
            count: machine_set.replicas().saturating_sub(present),
            labels,
            on_demand: None,
        };
        let expected = machine_set.replicas().max(present);
        let autoscaled = Self {
            count: machine_set.autoscaler_maximum().saturating_sub(expected),
            on_demand: Some(model),
            ..coming
        };
        [coming, autoscaled]
    }

    fn may_take(&self, placement: &Placement) -> bool {
        let may_meet = |requirement: &Requirement| {
            let key = requirement.key;
            meets(self.labels, requirement)
                || (!self.labels.has(key) && keys::is_from_hardware(key))
        };
        selects_new_node(placement, may_meet)
            && self.is_tolerated(placement)
            && self.on_demand.is_none_or(|model| model.suits(placement))
    }

    fn is_tolerated(&self, placement: &Placement) -> bool {
        let mut taints = self.machine_set.taints_at_birth();
        taints.all(|taint| !taint.blocks() || placement.tolerates(taint))
    }
}

impl Model {
    fn suits(self, placement: &Placement) -> bool {
        let labels = match self {
            Self::Like(node) if !node.barriers().all(|taint| placement.tolerates(taint)) => {
                return false;
            }
            Self::Like(node) => node.labels(),
            Self::Labelled(labels) => labels,
        };
        selects_new_node(placement, |requirement| meets(labels, requirement))
    }
}

fn healthy_node(cluster: &Cluster, machine: Machine) -> Option<Node> {
    let node = Node(cluster.named(kinds::NODE, machine.node_name()?).ok()??);
    let is_healthy = !node.is_part() && !node.barriers().any(Taint::is_passing);
    is_healthy.then_some(node)
}

/// A new node has a host name, but none that anything names.
fn meets(labels: Labels, requirement: &Requirement) -> bool {
    const UNNAMED: &str = "/";
    match requirement.key {
        keys::HOSTNAME => requirement.accepts(Some(UNNAMED)),
        _ => requirement.matches(labels),
    }
}

/// Its name is not known, so it can meet only requirements that rule names out.
fn selects_new_node(placement: &Placement, is_met: impl Fn(&Requirement) -> bool) -> bool {
    let matches = |selector: &Selector| selector.requirements.iter().all(&is_met);
    let matches_term =
        |term: &Term| matches(&term.labels) && term.names.iter().all(|name| name.accepts(None));
    matches(&placement.selector)
        && placement
            .affinity
            .as_ref()
            .is_none_or(|terms| terms.iter().any(matches_term))
}
