//! Routers and components whose pods are replaced, or get other nodes to land on.

use super::REPLICAS;
use crate::components::Components;
use crate::routers;
use crate::service::Service;
use noderoles_sdk::{
    Cause, Cluster, Consequences, Disruption, Effect, Json, NodeIndex, Patch, Prospect, text,
};
use std::collections::BTreeMap;

/// The fields by which an operator is told to run a service at all.
const SWITCHES: [&str; 2] = [REPLICAS, "spec.managementState"];

/// They do not decide which nodes suit a pod, so a change to them is not examined. It still replaces the pods.
const FINER_TERMS: [&str; 4] = [
    "podAffinity",
    "podAntiAffinity",
    "preferredDuringSchedulingIgnoredDuringExecution",
    "tolerationSeconds",
];

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let earlier = all(before);
    let later = all(after);
    for service in &later {
        match earlier.iter().find(|was| was.is_same(service)) {
            None if service.component.is_empty() => {
                let change = format!("This starts {}.", service.pods);
                consequences.add(
                    effect(after, service, Disruption::No, change)
                        .caused_by(causes_of_start_or_end(service)),
                );
            }
            Some(was) if was.constraints.own == service.constraints.own => {
                // A monitoring stack's one field holds much besides placement.
                if service.component.is_empty() && finer_terms(was) == finer_terms(service) {
                    let causes = Cause::fields(service.object, service.placement_fields);
                    consequences.harmless(causes, "Its pods ask for the same nodes as before.");
                }
                same_placement(before, after, service, consequences);
            }
            // A monitoring component runs even before it has a selector of its own.
            _ => {
                let change = match service.stops_first {
                    true => format!(
                        "This stops {} before new ones start, so {}.",
                        service.pods, service.outage
                    ),
                    false => format!("This replaces {} in a rolling update.", service.pods),
                };
                let mut causes = Cause::fields(service.object, service.placement_fields);
                causes.push(Cause::existence(service.object));
                consequences.add(effect(after, service, Disruption::Yes, change).caused_by(causes));
                pass_on(after, service, consequences);
            }
        }
    }
    for was in &earlier {
        if !later.iter().any(|service| was.is_same(service)) {
            no_longer_placed(after, was, consequences);
        }
    }
}

fn all(cluster: &Cluster) -> Vec<Service> {
    let mut services = routers::services(cluster);
    services.extend_from_slice(&Components::of(cluster).services);
    services
}

fn causes_of_start_or_end(service: &Service) -> Vec<Cause> {
    let mut causes = vec![Cause::existence(service.object)];
    causes.extend(Cause::fields(service.object, service.placement_fields));
    causes.extend(Cause::fields(service.object, &SWITCHES));
    causes
}

/// The values of `FINER_TERMS` in its placement.
fn finer_terms(service: &Service) -> Vec<(&'static str, Json)> {
    let fields = service.placement_fields.iter();
    let mut pending: Vec<Json> = fields.map(|field| service.object.get(field)).collect();
    let mut terms = Vec::new();
    while let Some(value) = pending.pop() {
        pending.extend(value.items());
        for &(key, inner) in value.entries() {
            if FINER_TERMS.contains(&key) {
                terms.push((key, inner));
            } else {
                pending.push(inner);
            }
        }
    }
    terms
}

/// The service asks for the same, but the nodes may have changed.
fn same_placement(
    before: &Cluster,
    after: &Cluster,
    service: &Service,
    consequences: &mut Consequences,
) {
    let (Some(earlier), Some(later)) = (fitting(before, service), fitting(after, service)) else {
        return;
    };
    if earlier == later {
        return;
    }
    let change = format!(
        "This changes which nodes suit {}, but does not by itself move them.",
        service.pods
    );
    consequences.add(effect(after, service, Disruption::No, change));
}

/// The operator passes the placement on to its workload, where other policies see what it costs.
fn pass_on(after: &Cluster, service: &Service, consequences: &mut Consequences) {
    let (kind, name) = &service.workload;
    let Some(workload) = after.namespaced(*kind, service.namespace, name) else {
        return;
    };
    let placement = &service.constraints.own;
    let requirements = placement.selector.requirements.iter();
    let selector: BTreeMap<_, _> = requirements
        .map(|wanted| (wanted.key, wanted.values[0]))
        .collect();
    let tolerations: Vec<_> = placement
        .tolerations
        .iter()
        .map(|toleration| toleration.to_json())
        .collect();
    let mut patch = Patch::of(workload).set("spec.template.spec.nodeSelector", selector);
    patch = match tolerations.is_empty() {
        true => patch.remove("spec.template.spec.tolerations"),
        false => patch.set("spec.template.spec.tolerations", tolerations),
    };
    consequences.then_patch(patch);
}

/// Routers whose selector is refused stay as they are. A monitoring component that loses its
/// selector moves.
fn no_longer_placed(after: &Cluster, was: &Service, consequences: &mut Consequences) {
    let controllers = routers::controllers(after).unwrap_or_default();
    let is_refused = controllers.iter().any(|controller| {
        controller.kind() == was.object.kind() && controller.name() == was.object.name()
    });
    if is_refused {
        let causes = Cause::fields(was.object, was.placement_fields);
        consequences.harmless(
            causes,
            "The operator refuses the selector, and leaves the routers as they are.",
        );
    } else {
        let message = format!("This removes or replaces {}.", was.pods);
        consequences.add(
            Effect::new(was.object, Disruption::Yes, message)
                .caused_by(causes_of_start_or_end(was)),
        );
    }
}

/// Says what changes, and which nodes are open to new pods. Room is for `availability`.
fn effect(after: &Cluster, service: &Service, disruption: Disruption, change: String) -> Effect {
    let destination = match fitting(after, service).as_deref() {
        None => "Where new ones land cannot be known: not all nodes were read.".into(),
        Some([]) => match &Prospect::suppliers(after, &service.constraints.on_new_nodes(), 1)[..] {
            [] => "No node can take new ones.".into(),
            sets => format!(
                "New ones wait for the nodes of MachineSet {}.",
                text::list(sets.iter().map(|set| set.name()))
            ),
        },
        Some(nodes) => format!(
            "Their selector and tolerations allow {}.",
            text::list(nodes)
        ),
    };
    Effect::new(
        service.object,
        disruption,
        format!("{change} {destination}"),
    )
}

/// The names of the nodes that can take the service's pods. None if not all nodes were read.
fn fitting(cluster: &Cluster, service: &Service) -> Option<Vec<&'static str>> {
    let index = NodeIndex::of(cluster).ok()?;
    let fitting = service.constraints.fitting(index);
    Some(index.nodes(&fitting).map(|node| node.name()).collect())
}
