//! Pods that an operator runs, placed by a setting of its own.

use crate::constraints::Constraints;
use crate::volumes::Volume;
use noderoles_sdk::{Kind, Need, NodeIndex, Object, Prospect, Workload};

/// For finding nodes for a service.
pub fn needs() -> Vec<Need> {
    let mut needs = NodeIndex::needs();
    needs.extend(Prospect::needs());
    needs
}

/// The routers of one IngressController, the image registry, or one monitoring component.
#[derive(Clone)]
pub struct Service {
    /// The object that configures it.
    pub object: Object,
    /// Its name within a monitoring stack; empty for any other service.
    pub component: &'static str,
    /// Its pods as messages name them, such as `its routers`.
    pub pods: String,
    /// The field that findings point to.
    pub field: &'static str,
    pub placement_fields: &'static [&'static str],
    /// Where the operator runs the pods.
    pub namespace: &'static str,
    /// What runs them there, by kind and name.
    pub workload: (Kind, String),
    pub constraints: Constraints,
    /// How many nodes it needs, since replicas that repel each other take one each.
    pub nodes_needed: usize,
    /// What is lost while no pod runs.
    pub outage: &'static str,
    /// Whether its old pods stop before new ones start.
    pub stops_first: bool,
    pub host_ports: Vec<i64>,
    /// Where each replica has a volume of its own: those that are bound.
    pub replica_volumes: Vec<Volume>,
}

impl Service {
    pub fn is_same(&self, other: &Self) -> bool {
        self.namespace == other.namespace
            && self.object.name() == other.object.name()
            && self.component == other.component
    }

    /// Whether this is the workload that the operator made of it, or one of its pods.
    pub fn is_run_by(&self, workload: Workload, constraints: &Constraints) -> bool {
        let ours = &self.constraints.own.selector.requirements;
        let theirs = &constraints.own.selector.requirements;
        workload.namespace() == Some(self.namespace)
            && ours.iter().all(|requirement| theirs.contains(requirement))
    }

    /// Whether its own terms leave it, or one of its replicas, no node.
    pub fn lacks_any_node(&self, index: &NodeIndex) -> bool {
        !self.constraints.can_place(index) || !self.stranded(index).is_empty()
    }

    /// The constraints of each replica that cannot be where its volume is.
    pub fn stranded(&self, index: &NodeIndex) -> Vec<Constraints> {
        let with_volume = |volume: &Volume| Constraints {
            volumes: vec![volume.clone()],
            ..self.constraints.clone()
        };
        let replicas = self.replica_volumes.iter().map(with_volume);
        replicas
            .filter(|replica| !replica.can_place(index))
            .collect()
    }
}
