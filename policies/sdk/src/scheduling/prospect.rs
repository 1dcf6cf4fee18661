//! Nodes that do not exist yet.

use crate::{
    Cluster, Finding, Labels, Machine, MachineSet, Need, Node, Placement, ProviderSpec,
    Requirement, Selector, Severity, text,
};
use std::collections::HashMap;

/// Labels that a new node gets from its hardware, which a MachineSet does not spell out.
const DISCOVERED: [&str; 8] = [
    "kubernetes.io/arch",
    "instance-type",
    "/zone",
    "/region",
    "windows-build",
    "interruptible-instance",
    "feature.node.kubernetes.io/",
    "nvidia.com/",
];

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
        let prospects: Vec<_> = cluster
            .derived(Self::all)
            .iter()
            .filter(|it| it.may_take(placement))
            .collect();
        if prospects
            .iter()
            .fold(0, |sum: usize, prospect| sum.saturating_add(prospect.count))
            < lacking
        {
            return Some(finding);
        }
        if prospects.iter().any(|prospect| prospect.on_demand) {
            return None;
        }
        let names = text::list(prospects.iter().map(|prospect| prospect.machine_set.name()));
        let mut finding = finding
            .severity(Severity::Note)
            .related(prospects.iter().map(|it| it.machine_set));
        finding.0.message += &format!(" Suitable nodes are on their way from MachineSet {names}.");
        finding.0.fix = None;
        Some(finding)
    }

    fn all(cluster: &Cluster) -> Vec<Self> {
        // A Machine brings no new node if it has one already, Ready or not, or if it is stuck.
        let is_spent = |it: &Machine| {
            it.node_name().is_some() || it.phase() == Some("Failed") || it.is_overdue(cluster)
        };
        let mut spent: HashMap<_, usize> = HashMap::new();
        for machine in Machine::seen(cluster)
            .into_iter()
            .filter(|it| is_spent(it) && it.phase() != Some("Deleting"))
        {
            if let Some(set) = MachineSet::of_machine(cluster, machine) {
                *spent.entry(set.name()).or_default() += 1;
            }
        }
        let prospect = |machine_set: MachineSet| {
            let present = machine_set
                .ready_replicas()
                .max(spent.get(machine_set.name()).copied().unwrap_or(0));
            let on_demand = present == 0 && machine_set.autoscaler_maximum() > 0;
            let wanted = if on_demand {
                machine_set.autoscaler_maximum()
            } else {
                machine_set.replicas()
            };
            let count = wanted
                .checked_sub(present)
                .filter(|&count| count > 0 && !machine_set.is_deleting())?;
            Some(Self {
                machine_set,
                count,
                on_demand,
                labels: machine_set.labels_at_birth(),
            })
        };
        MachineSet::seen(cluster)
            .into_iter()
            .filter_map(prospect)
            .collect()
    }

    fn may_take(&self, placement: &Placement) -> bool {
        let may_meet = |requirement: &Requirement| {
            let is_discovered = || DISCOVERED.iter().any(|part| requirement.key.contains(part));
            requirement.matches(self.labels)
                || (!self.labels.has(requirement.key) && is_discovered())
        };
        let may_match = |selector: &Selector| selector.requirements.iter().all(may_meet);
        let affinity_allows = placement.affinity.as_ref().is_none_or(|terms| {
            terms.iter().any(|term| {
                may_match(&term.labels) && term.names.iter().all(|name| name.accepts(None))
            })
        });
        let windows_taint = self.machine_set.is_windows().then_some(Node::WINDOWS_TAINT);
        let mut barriers = self
            .machine_set
            .node_taints()
            .chain(windows_taint)
            .filter(|taint| taint.blocks());
        may_match(&placement.selector)
            && affinity_allows
            && barriers.all(|taint| placement.tolerates(taint))
    }
}
