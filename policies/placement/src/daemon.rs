//! A DaemonSet as its controller sees it, which is less than admission and the scheduler do.

use crate::constraints::{Constraints, unknown_tolerations};
use crate::workloads;
use noderoles_sdk::{
    Cluster, Need, Node, NodeIndex, NodeSet, NotRun, Placement, Profile, Taint, Toleration,
    Workload, kinds, text,
};

pub fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&[kinds::DAEMON_SET]);
    needs.extend(NodeIndex::needs());
    needs
}

pub struct Daemon {
    pub set: Workload,
    /// Of its pods, once they are admitted.
    pub constraints: Constraints,
    /// The controller makes a pod for each node that this allows.
    pub wanted: Placement,
}

impl Daemon {
    pub fn all(cluster: &Cluster) -> Result<Vec<Self>, NotRun> {
        let sets = workloads::active(cluster, &[kinds::DAEMON_SET])?.into_iter();
        Ok(sets.map(|set| Self::of(cluster, set)).collect())
    }

    pub fn of(cluster: &Cluster, set: Workload) -> Self {
        let constraints = workloads::constraints(cluster, set);
        let mut wanted = set.placement();
        wanted
            .tolerations
            .extend(unknown_tolerations(*set, set.spec_path()));
        let profile = Profile::of(cluster);
        if constraints
            .project
            .is_some_and(|project| project.is_known_to_daemon_sets(profile))
        {
            wanted
                .selector
                .requirements
                .extend_from_slice(constraints.inherited());
        }
        Self {
            set,
            constraints,
            wanted,
        }
    }

    pub fn full_name(&self) -> String {
        format!(
            "{}/{}",
            self.set.namespace().unwrap_or_default(),
            self.set.name()
        )
    }

    /// Whether the controller would make a pod for it, once its passing taints have passed.
    pub fn is_meant_for(&self, node: Node) -> bool {
        self.wanted.selects(node) && self.lasting_barriers(node).next().is_none()
    }

    /// The taints that keep it off a node for good.
    pub fn lasting_barriers(&self, node: Node) -> impl Iterator<Item = Taint> {
        node.barriers()
            .filter(|&taint| !taint.is_passing() && !self.wanted.tolerates(taint))
    }

    /// The nodes that it selects, and that such a taint keeps it off.
    pub fn kept_off(&self, cluster: &Cluster, index: &NodeIndex) -> NodeSet {
        struct Passing(Vec<Toleration>);
        let Passing(passing) = cluster.derived(|_| {
            let taints = index.barriers().iter().map(|(taint, _)| *taint);
            let keys = text::sorted(
                taints
                    .filter(|taint| taint.is_passing())
                    .map(|taint| taint.key),
            );
            Passing(
                keys.into_iter()
                    .map(|key| Toleration::exists(key, ""))
                    .collect(),
            )
        });
        let mut patient = self.wanted.clone();
        patient.tolerations.extend_from_slice(passing);
        let mut kept_off = index.selected(&patient);
        kept_off.remove(&index.tolerated(kept_off.clone(), &patient));
        kept_off
    }

    /// Such as `the taint a:NoSchedule`, for those that keep it off these nodes.
    pub fn barriers_in_words(&self, nodes: &[Node]) -> String {
        let taints = nodes.iter().flat_map(|&node| self.lasting_barriers(node));
        let taints: Vec<_> = taints.map(|taint| taint.to_string()).collect();
        let taints = text::sorted(taints.iter().map(String::as_str));
        let noun = if taints.len() == 1 { "taint" } else { "taints" };
        format!("the {noun} {}", text::list(taints))
    }
}
