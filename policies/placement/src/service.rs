//! Pods that an operator runs, placed by a setting of its own.

use crate::constraints::Constraints;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NodeIndex, Object, Prospect, Severity, Verdict, Workload, text,
};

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
    /// Tells apart the services of one object; empty if it has only one.
    pub part: &'static str,
    /// Its pods as messages name them, such as `its routers`.
    pub pods: String,
    pub field: &'static str,
    /// Where the operator runs the pods.
    pub namespace: &'static str,
    pub constraints: Constraints,
    /// How many nodes it needs, since replicas that repel each other take one each.
    pub nodes_needed: usize,
    /// What is lost while no pod runs.
    pub outage: &'static str,
}

impl Service {
    pub fn check_all(cluster: &Cluster, services: &[Self]) -> Verdict {
        if services.is_empty() {
            return Ok(Vec::new());
        }
        let node_index = NodeIndex::of(cluster)?;
        Ok(services
            .iter()
            .filter_map(|service| service.finding(cluster, node_index))
            .collect())
    }

    /// Whether this is the workload that the operator made of it, or one of its pods.
    pub fn is_run_by(&self, workload: Workload, constraints: &Constraints) -> bool {
        let theirs = &constraints.own.selector.requirements;
        workload.namespace() == Some(self.namespace)
            && self
                .constraints
                .own
                .selector
                .requirements
                .iter()
                .all(|requirement| theirs.contains(requirement))
    }

    fn finding(&self, cluster: &Cluster, node_index: &NodeIndex) -> Option<Finding> {
        let (fitting, pods) = (node_index.fitting(&self.constraints.own).len(), &self.pods);
        let (severity, fault) = match fitting {
            0 => (
                Severity::Error,
                format!(
                    "No node can take {pods}. Once the running ones stop, {}.",
                    self.outage
                ),
            ),
            _ if fitting < self.nodes_needed => {
                let (nodes, needed) = (text::count(fitting, "node"), self.nodes_needed);
                (
                    Severity::Warning,
                    format!(
                        "Only {nodes} can take {pods}, which need {needed}, so some stay Pending."
                    ),
                )
            }
            _ => return None,
        };
        let finding = Finding::new(
            self.object,
            format!("{fault} {}", self.constraints.explain(node_index)),
        )
        .severity(severity)
        .discriminator(self.part)
        .field(self.field)
        .help(format!(
            "Label or add nodes for them, or correct the selector and tolerations in {}.",
            self.field
        ))
        .fix(Fix::manual("Provide the nodes, or change the placement"));
        Prospect::allow_for_new_nodes(
            cluster,
            &self.constraints.own,
            if fitting == 0 {
                1
            } else {
                self.nodes_needed - fitting
            },
            finding,
        )
    }
}
