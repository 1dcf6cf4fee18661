//! Routers that cannot share a node, as they bind the same ports on it.

use crate::service::Service;
use noderoles_sdk::{NodeIndex, NodeSet};

/// The nodes that other routers hold, of those that suit a service.
#[derive(Default)]
pub struct Taken {
    /// At least so many, however the others are spread.
    pub count: usize,
    /// The names of their IngressControllers.
    pub by: Vec<&'static str>,
}

impl Taken {
    /// `earlier` are the services that were there first.
    pub fn from(
        service: &Service,
        fitting: &NodeSet,
        earlier: &[Service],
        index: &NodeIndex,
    ) -> Self {
        let mut by = Vec::new();
        let mut most = 0;
        for port in &service.host_ports {
            // Those that bind one port clash with each other too, so no two hold the same node.
            let mut count = 0;
            for rival in earlier
                .iter()
                .filter(|rival| rival.host_ports.contains(port))
            {
                let held = held_among(rival, fitting, index);
                count += held;
                if held > 0 && !by.contains(&rival.object.name()) {
                    by.push(rival.object.name());
                }
            }
            most = most.max(count);
        }
        Self {
            count: most.min(fitting.len()),
            by,
        }
    }
}

/// How many of its pods have no node outside these.
fn held_among(rival: &Service, nodes: &NodeSet, index: &NodeIndex) -> usize {
    let mut elsewhere = rival.constraints.fitting(index);
    let running = rival.nodes_needed.min(elsewhere.len());
    elsewhere.remove(nodes);
    running.saturating_sub(elsewhere.len())
}
