//! Routers, components and workloads whose pods are replaced, or get other nodes to land on.

use crate::components::Components;
use crate::routers;
use crate::service::Service;
use noderoles_sdk::{
    Change, Cluster, Consequences, Disruption, Node, NodeIndex, Workload, kinds, text,
};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let services = |cluster| {
        [
            routers::services(cluster),
            Components::of(cluster).services.clone(),
        ]
        .concat()
    };
    let (earlier, later) = (services(before), services(after));
    let is_same = |a: &Service, b: &Service| {
        (a.namespace, a.object.name(), a.part) == (b.namespace, b.object.name(), b.part)
    };
    for service in &later {
        let was = earlier.iter().find(|was| is_same(was, service));
        consequences_for(before, after, was, service, consequences);
    }
    // Routers whose selector is refused stay as they are. A monitoring component that loses its selector moves.
    let wanting_routers = routers::controllers(after).unwrap_or_default();
    let is_refused = |was: &Service| {
        wanting_routers
            .iter()
            .any(|it| (it.kind(), it.name()) == (was.object.kind(), was.object.name()))
    };
    for was in earlier
        .iter()
        .filter(|was| !is_refused(was) && later.iter().all(|service| !is_same(was, service)))
    {
        consequences.effect(
            was.object,
            Disruption::Yes,
            format!("This removes or replaces {}.", was.pods),
        );
    }
    for kind in [
        kinds::DEPLOYMENT,
        kinds::STATEFUL_SET,
        kinds::DAEMON_SET,
        kinds::NAMESPACE,
    ] {
        for change in Change::all(before, after, kind) {
            let message = match change {
                Change::Deleted(_) => "Its pods are deleted with it.",
                Change::Edited { before, after }
                    if Workload(before).placement() != Workload(after).placement() =>
                {
                    "Its placement changes, so its pods are replaced."
                }
                _ => continue,
            };
            consequences.effect(change.object(), Disruption::Yes, message);
        }
    }
}

fn consequences_for(
    before: &Cluster,
    after: &Cluster,
    was: Option<&Service>,
    service: &Service,
    consequences: &mut Consequences,
) {
    let nodes = fitting(after, service);
    let destination = match nodes.as_deref() {
        None => "Where new ones land cannot be known: not all nodes were read.".into(),
        Some([]) => "No node can take new ones.".into(),
        Some(nodes) => format!("New ones can land on {}.", text::list(nodes)),
    };
    let pods = &service.pods;
    let (disruption, change) = match was {
        None if service.part.is_empty() => (Disruption::No, format!("This starts {pods}.")),
        Some(was) if was.constraints.own == service.constraints.own => {
            let Some(earlier) = fitting(before, was)
                .filter(|earlier| nodes.as_ref().is_some_and(|now| now != earlier))
            else {
                return;
            };
            let evicts = |node: &Node| {
                node.taints()
                    .any(|taint| taint.evicts() && !service.constraints.own.tolerates(taint))
            };
            match Node::seen(after)
                .into_iter()
                .filter(evicts)
                .any(|node| earlier.contains(&node.name()))
            {
                true => (
                    Disruption::Yes,
                    format!("This evicts {pods} from the tainted nodes at once."),
                ),
                false => (
                    Disruption::No,
                    format!(
                        "This changes which nodes suit {pods}, but does not by itself move them."
                    ),
                ),
            }
        }
        _ => (
            Disruption::Yes,
            format!("This replaces {pods} in a rolling update."),
        ),
    };
    consequences.effect(
        service.object,
        disruption,
        format!("{change} {destination}"),
    );
}

fn fitting(cluster: &Cluster, service: &Service) -> Option<Vec<&'static str>> {
    let node_index = NodeIndex::of(cluster).ok()?;
    Some(
        node_index
            .nodes(&node_index.fitting(&service.constraints.own))
            .map(|node| node.name())
            .collect(),
    )
}
