//! Pods that an operator runs, placed by a setting of its own.

use crate::constraints::Constraints;
use crate::host_ports::Taken;
use crate::volumes::Volume;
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
    /// Whether its old pods stop before new ones start.
    pub stops_first: bool,
    pub host_ports: Vec<i64>,
    /// Where each replica has a volume of its own: those that are bound.
    pub replica_volumes: Vec<Volume>,
}

impl Service {
    /// Where two want the same ports, the later one is to blame.
    pub fn check_all(cluster: &Cluster, services: &[Self]) -> Verdict {
        if services.is_empty() {
            return Ok(Vec::new());
        }
        let index = NodeIndex::of(cluster)?;
        let mut findings = Vec::new();
        for (position, service) in services.iter().enumerate() {
            let shortage = service.too_few_nodes(cluster, index, &services[..position]);
            findings.extend(shortage.or_else(|| service.stranded_replicas(cluster, index)));
        }
        Ok(findings)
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

    /// Whether its own terms leave it, or one of its replicas, no node.
    pub fn lacks_any_node(&self, index: &NodeIndex) -> bool {
        !self.constraints.can_place(index) || !self.stranded(index).is_empty()
    }

    fn too_few_nodes(
        &self,
        cluster: &Cluster,
        index: &NodeIndex,
        earlier: &[Self],
    ) -> Option<Finding> {
        let fitting = self.constraints.fitting(index);
        let taken = Taken::from(self, &fitting, earlier, index);
        let free = fitting.len() - taken.count;
        if free > 0 && free >= self.nodes_needed {
            return None;
        }
        let (severity, lacking) = if free == 0 {
            (Severity::Error, 1)
        } else {
            (Severity::Warning, self.nodes_needed - free)
        };
        let placement = self.constraints.on_new_nodes();
        let fault = match Prospect::suppliers(cluster, &placement, lacking)[..] {
            [] => self.fault(free),
            _ => format!("For now there are too few nodes for {}.", self.pods),
        };
        let finding = if taken.count > 0 {
            self.clash(&fault, fitting.len(), &taken)
        } else {
            self.finding(index, &fault, &self.constraints, self.nodes_needed.max(1))
        };
        Prospect::allow_for_new_nodes(cluster, &placement, lacking, finding.severity(severity))
    }

    fn clash(&self, fault: &str, fitting: usize, taken: &Taken) -> Finding {
        let message = format!(
            "{fault} Of the {} that suit them, the routers of {} bind the same host ports on {}.",
            text::count(fitting, "node"),
            text::list(&taken.by),
            taken.count
        );
        let help = "Give it nodes of its own, or other ports in spec.endpointPublishingStrategy.hostNetwork.";
        self.bare_finding(message).help(help)
    }

    /// The constraints of each replica that cannot be where its volume is.
    fn stranded(&self, index: &NodeIndex) -> Vec<Constraints> {
        let with_volume = |volume: &Volume| Constraints {
            volumes: vec![volume.clone()],
            ..self.constraints.clone()
        };
        let replicas = self.replica_volumes.iter().map(with_volume);
        replicas
            .filter(|replica| !replica.can_place(index))
            .collect()
    }

    fn stranded_replicas(&self, cluster: &Cluster, index: &NodeIndex) -> Option<Finding> {
        let stranded = self.stranded(index);
        let first = stranded.first()?;
        let (severity, fault) = if stranded.len() >= self.nodes_needed {
            (Severity::Error, self.fault(0))
        } else {
            (
                Severity::Warning,
                format!("No node can take one of {}.", self.pods),
            )
        };
        let finding = self.finding(index, &fault, first, 1).severity(severity);
        Prospect::allow_for_new_nodes(cluster, &first.on_new_nodes(), 1, finding)
    }

    fn finding(
        &self,
        index: &NodeIndex,
        fault: &str,
        constraints: &Constraints,
        nodes_needed: usize,
    ) -> Finding {
        let help = match constraints.plain_remedy(index, nodes_needed) {
            Some(remedy) => remedy.into(),
            None => format!(
                "Label or add nodes for them, or correct the selector and tolerations in {}.",
                text::list(self.placement_fields)
            ),
        };
        self.bare_finding(format!("{fault} {}", constraints.explain(index)))
            .help(help)
    }

    fn bare_finding(&self, message: String) -> Finding {
        Finding::new(self.object, message)
            .discriminator(self.component)
            .field(self.field)
            .fix(Fix::manual("Provide the nodes, or change the placement"))
    }

    fn fault(&self, free: usize) -> String {
        let Self {
            pods,
            outage,
            nodes_needed,
            ..
        } = self;
        if free > 0 {
            let nodes = text::count(free, "node");
            return format!(
                "Only {nodes} can take {pods}, which need {nodes_needed}, so some stay Pending."
            );
        }
        if self.stops_first {
            return format!(
                "No node can take {pods}. With the strategy Recreate, a change to them stops the old ones at once, and {outage}."
            );
        }
        format!("No node can take {pods}. Once the running ones stop, {outage}.")
    }
}
