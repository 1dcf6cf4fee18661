//! Pods that an operator runs, placed by a setting of its own.

use crate::constraints::Constraints;
use noderoles_sdk::{
    Cluster, Finding, Fix, Kind, Need, NodeIndex, Object, Prospect, Severity, Verdict, Workload,
    text,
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
}

impl Service {
    pub fn check_all(cluster: &Cluster, services: &[Self]) -> Verdict {
        if services.is_empty() {
            return Ok(Vec::new());
        }
        let index = NodeIndex::of(cluster)?;
        Ok(services
            .iter()
            .filter_map(|service| service.finding(cluster, index))
            .collect())
    }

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

    fn finding(&self, cluster: &Cluster, index: &NodeIndex) -> Option<Finding> {
        let placement = &self.constraints.own;
        let fitting = index.fitting(placement).len();
        if fitting > 0 && fitting >= self.nodes_needed {
            return None;
        }
        let (severity, lacking) = if fitting == 0 {
            (Severity::Error, 1)
        } else {
            (Severity::Warning, self.nodes_needed - fitting)
        };
        let fault = match Prospect::suppliers(cluster, placement, lacking)[..] {
            [] => self.fault(fitting),
            _ => format!("For now there are too few nodes for {}.", self.pods),
        };
        let message = format!("{fault} {}", self.constraints.explain(index));
        let help = format!(
            "Label or add nodes for them, or correct the selector and tolerations in {}.",
            self.field
        );
        let finding = Finding::new(self.object, message)
            .severity(severity)
            .discriminator(self.component)
            .field(self.field)
            .help(help)
            .fix(Fix::manual("Provide the nodes, or change the placement"));
        Prospect::allow_for_new_nodes(cluster, placement, lacking, finding)
    }

    fn fault(&self, fitting: usize) -> String {
        let Self {
            pods,
            outage,
            nodes_needed,
            ..
        } = self;
        if fitting == 0 {
            return format!("No node can take {pods}. Once the running ones stop, {outage}.");
        }
        let nodes = text::count(fitting, "node");
        format!("Only {nodes} can take {pods}, which need {nodes_needed}, so some stay Pending.")
    }
}
