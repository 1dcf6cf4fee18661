//! Routers, components and workloads whose pods are replaced, or get other nodes to land on.

use crate::components::Components;
use crate::routers;
use crate::service::Service;
use noderoles_sdk::{Change, Cluster, Consequences, Disruption, Fleet, Workload, kinds, text};

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let services = |cluster| [routers::services(cluster), Components::of(cluster).services.clone()].concat();
    let (earlier, later) = (services(before), services(after));
    let is_same =
        |a: &Service, b: &Service| (a.namespace, a.object.name(), a.part) == (b.namespace, b.object.name(), b.part);
    for service in &later {
        let was = earlier.iter().find(|was| is_same(was, service));
        consequences_for(before, after, was, service, consequences);
    }
    // A monitoring component is listed only while it has a selector, so losing that moves it too.
    for was in earlier.iter().filter(|was| !was.part.is_empty() && later.iter().all(|service| !is_same(was, service))) {
        consequences.effect(was.object, Disruption::Yes, format!("This replaces or removes {}.", was.pods));
    }
    for change in Change::all(before, after, kinds::INGRESS_CONTROLLER) {
        if let Change::Deleted(controller) = change {
            consequences.effect(controller, Disruption::Yes, "Its routers are removed, and its routes go down.");
        }
    }
    for change in [kinds::DEPLOYMENT, kinds::STATEFUL_SET, kinds::DAEMON_SET]
        .into_iter()
        .flat_map(|it| Change::all(before, after, it))
    {
        if let Change::Edited { before, after } = change
            && Workload(before).placement() != Workload(after).placement()
        {
            consequences.effect(after, Disruption::Yes, "Its placement changes, so its pods are replaced.");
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
        Some(was) if was.demand.own == service.demand.own => {
            if nodes.is_none() || fitting(before, was) == nodes {
                return;
            }
            (Disruption::No, format!("This changes which nodes suit {pods}, but does not by itself move them."))
        }
        _ => (Disruption::Yes, format!("This replaces {pods} in a rolling update.")),
    };
    consequences.effect(service.object, disruption, format!("{change} {destination}"));
}

fn fitting(cluster: &Cluster, service: &Service) -> Option<Vec<&'static str>> {
    let fleet = Fleet::of(cluster).ok()?;
    Some(fleet.nodes(&fleet.fitting(&service.demand.own)).map(|node| node.name()).collect())
}
