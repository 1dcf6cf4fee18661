//! For `explain`: which of the nodes that a pod may use could take it now.

use crate::cluster::owners::SCALABLE;
use crate::plan::Plan;
use crate::scheduler::{Explainer, Hosts, Newcomer, Newcomers, Origin, Packing, Scheduler, Taste};
use fastrand::Rng;
use noderoles_sdk::{Cluster, Fact, FactKey, Object, evidence, kinds, text};

const ROOM: &str = "room";
/// Its number, as the scheduler's only newcomer.
const NEWCOMER: usize = 0;

pub fn keys() -> [FactKey; 1] {
    [FactKey::new(
        ROOM,
        "The allowed nodes that resources, ports and other pods leave to a new pod",
    )]
}

pub fn facts(cluster: &Cluster, object: Object) -> Vec<Fact> {
    let is_placed =
        object.kind() == kinds::POD.name || SCALABLE.iter().any(|kind| kind.name == object.kind());
    if !is_placed || object.is_part() || !evidence::has_every_node(cluster) {
        return Vec::new();
    }
    room(cluster, object).into_iter().collect()
}

/// None if its placement leaves no node to have room on.
fn room(cluster: &Cluster, object: Object) -> Option<Fact> {
    let mut plan = Plan::new(cluster, cluster);
    let pods = plan.pods();
    let pod = match object.kind() == kinds::POD.name {
        true => Some(pods.find(object)?),
        false => None,
    };
    let newcomer = match pod {
        Some(pod) => Newcomer::waiting(cluster, pod),
        None => Newcomer::of_template(cluster, object, None),
    };
    if let Some(obstacle) = &newcomer.obstacle {
        return Some(Fact::none(
            object,
            ROOM,
            format!("No node will do, as {obstacle}."),
        ));
    }
    // A pod that runs does not stand in its own way.
    plan.leaving.extend(pod.map(|pod| pod.position));
    let mut newcomers = Newcomers::default();
    newcomers.add(newcomer);
    let scheduler = Scheduler::new(Hosts::new(&plan, 1), newcomers);
    let mut packing = Packing::new(&scheduler);
    if let Some(pod) = pod {
        packing.take_out(pod, false);
    }

    let hosts = &scheduler.hosts;
    let allowed = hosts
        .allowed(&scheduler.newcomers[NEWCOMER])
        .shared_with(&hosts.existing);
    if allowed.is_empty() {
        return None;
    }
    let value = |fitting: usize| format!("on {fitting} of {}", text::count(allowed.len(), "node"));
    let causes = Explainer::new(&mut packing).among(NEWCOMER, allowed.clone());
    let mut lines: Vec<_> = causes.iter().map(|cause| format!("- {cause}")).collect();
    let mut fitting = packing.all_fitting(NEWCOMER);
    fitting.sort_unstable();
    if fitting.is_empty() {
        lines.extend(way_out(&mut packing, hosts));
    } else {
        let names = text::list(fitting.iter().map(|&node| hosts.index.node(node).name()));
        let which = if pod.is_some() { "It" } else { "One more pod" };
        lines.push(format!("{which} fits on {names}."));
    }
    if !pods.are_known() {
        lines.push("The input holds no running pods, so the nodes count as empty.".into());
    }
    if allowed
        .positions()
        .any(|node| hosts.capacity(node).allocatable.is_none())
    {
        lines.push("Some nodes state no allocatable resources, and count as large enough.".into());
    }
    Some(Fact::new(
        object,
        ROOM,
        value(fitting.len()),
        lines.join("\n"),
    ))
}

/// What could still give it a node.
fn way_out(packing: &mut Packing, hosts: &Hosts) -> Option<String> {
    let berth = packing.place(NEWCOMER, Taste::Roomiest, &mut Rng::with_seed(0))?;
    if berth.preempts {
        return Some("It may get a node by preempting pods of a lower priority.".into());
    }
    match hosts.spare_group_of(berth.node)?.origin {
        Origin::Coming(set) => Some(format!(
            "A node that MachineSet {set} is about to make may take it."
        )),
        Origin::Autoscaled(set) => Some(format!(
            "An autoscaler may add a node for it to MachineSet {set}."
        )),
        Origin::ControlPlane => None,
    }
}
