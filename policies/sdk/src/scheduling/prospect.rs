//! Nodes that do not exist yet.

use crate::{
    Cluster, Finding, Labels, Machine, MachineSet, Need, Node, Placement, ProviderSpec,
    Requirement, Selector, Severity, Term, keys, text,
};
use std::collections::HashMap;

/// The nodes that a MachineSet is about to make, or that an autoscaler would have it make.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    machine_set: MachineSet,
    /// How many nodes may come.
    count: usize,
    /// Whether they come only when a pod needs them.
    on_demand: bool,
    labels: Labels,
}

impl Prospect {
    pub fn needs() -> Vec<Need> {
        let need = MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE);
        vec![
            ProviderSpec::add_to(need, MachineSet::PROVIDER_SPEC),
            Machine::need().fields(&[Machine::CREATED]),
        ]
    }

    /// The finding for pods with this placement that have too few nodes, given how many more they need. It becomes a
    /// note while those nodes are on their way, and goes away where an autoscaler would make them.
    pub fn allow_for_new_nodes(
        cluster: &Cluster,
        placement: &Placement,
        lacking: usize,
        finding: Finding,
    ) -> Option<Finding> {
        let suitable = Self::suiting(cluster, placement);
        if Self::count(&suitable) < lacking {
            return Some(finding);
        }
        if suitable.iter().any(|prospect| prospect.on_demand) {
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
        suitable
            .iter()
            .map(|prospect| prospect.machine_set)
            .collect()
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
        let mut settled_by_set: HashMap<_, usize> = HashMap::new();
        for machine in Machine::seen(cluster) {
            if machine.is_settled(cluster)
                && let Some(set) = MachineSet::of_machine(cluster, machine)
            {
                *settled_by_set.entry(set.name()).or_default() += 1;
            }
        }
        let mut prospects = Vec::new();
        for set in MachineSet::seen(cluster) {
            let settled = settled_by_set.get(set.name()).copied().unwrap_or(0);
            prospects.extend(Self::new(set, settled));
        }
        prospects
    }

    /// None if the set will make no more nodes.
    fn new(machine_set: MachineSet, settled_machines: usize) -> Option<Self> {
        let present = machine_set.ready_replicas().max(settled_machines);
        let on_demand = present == 0 && machine_set.autoscaler_maximum() > 0;
        let wanted = if on_demand {
            machine_set.autoscaler_maximum()
        } else {
            machine_set.replicas()
        };
        if wanted <= present || machine_set.is_deleting() {
            return None;
        }
        Some(Self {
            machine_set,
            count: wanted - present,
            on_demand,
            labels: machine_set.labels_at_birth(),
        })
    }

    fn may_take(&self, placement: &Placement) -> bool {
        if !self.may_match(&placement.selector) {
            return false;
        }
        if let Some(terms) = &placement.affinity
            && !terms.iter().any(|term| self.may_match_term(term))
        {
            return false;
        }
        if self.machine_set.is_windows() && !placement.tolerates(Node::WINDOWS_TAINT) {
            return false;
        }
        self.machine_set
            .node_taints()
            .all(|taint| !taint.blocks() || placement.tolerates(taint))
    }

    /// A new node's name is not known, so it can meet only requirements that rule names out.
    fn may_match_term(&self, term: &Term) -> bool {
        self.may_match(&term.labels) && term.names.iter().all(|name| name.accepts(None))
    }

    fn may_match(&self, selector: &Selector) -> bool {
        selector
            .requirements
            .iter()
            .all(|requirement| self.may_meet(requirement))
    }

    fn may_meet(&self, requirement: &Requirement) -> bool {
        if requirement.matches(self.labels) {
            return true;
        }
        let key = requirement.key;
        !self.labels.has(key) && keys::is_from_hardware(key)
    }
}
