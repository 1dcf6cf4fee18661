//! Findings about a service that has too few nodes.

use crate::constraints::Constraints;
use crate::host_ports::Taken;
use crate::service::Service;
use noderoles_sdk::{Cluster, Finding, Fix, NodeIndex, Prospect, Severity, Verdict, text};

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
