//! The count of pods' fates, as one effect on the nodes that they leave.

use crate::plan::{Event, Exit, Occasion, Plan};
use crate::rehearsal::Rehearsal;
use crate::scheduler::Origin;
use noderoles_sdk::{Consequences, Disruption, Effect, codes, text};

pub const NO_POD_LEAVES: &str = "No running pod has to leave it.";

/// Each code with its wording for one pod and for several, the gravest first.
const FATES: [(Option<&str>, &str, &str); 6] = [
    (Some(codes::POD_BLOCKED), "is blocked", "are blocked"),
    (Some(codes::POD_PENDING), "has no node", "have no node"),
    (Some(codes::POD_LOST), "is lost", "are lost"),
    (None, "may or may not fit", "may or may not fit"),
    (Some(codes::POD_RETURNS), "comes back", "come back"),
    (Some(codes::POD_MOVES), "moves", "move"),
];

/// `codes` has each actor's.
pub fn write(
    plan: &Plan,
    rehearsal: &Rehearsal,
    codes: &[Option<&str>],
    consequences: &mut Consequences,
) {
    let is_told = |number: &usize| {
        let occasion = &plan.occasions[*number];
        occasion.befalls_a_node() && occasion.turn().is_none() && plan.shows_pods_of(occasion)
    };
    let of_nodes: Vec<_> = (0..plan.occasions.len()).filter(is_told).collect();
    let shared = tally(rehearsal, codes, of_nodes.iter().copied());

    let mut is_behind_a_hang = false;
    for number in of_nodes {
        let (occasion, actors) = (&plan.occasions[number], &rehearsal.cast.by_occasion[number]);
        let (disruption, mut message) = match actors.is_empty() {
            // Beside the node's own end, this would read as an all clear.
            true if matches!(occasion.event, Event::Outage | Event::Removal) => continue,
            true => (Disruption::No, NO_POD_LEAVES.into()),
            false => (Disruption::Yes, shared.clone()),
        };
        message += &remarks(occasion, is_behind_a_hang);
        let is_blocked = |&actor: &usize| codes[actor] == Some(codes::POD_BLOCKED);
        is_behind_a_hang |= occasion.event == Event::Drain && actors.iter().any(is_blocked);
        consequences.add(
            Effect::new(occasion.subject, disruption, message).caused_by(occasion.causes.clone()),
        );
    }
}

/// Sentences on the pods of some occasions. They fit only the nodes that those pods leave.
pub fn tally(
    rehearsal: &Rehearsal,
    codes: &[Option<&str>],
    occasions: impl Iterator<Item = usize>,
) -> String {
    let of_each = occasions.map(|number| &rehearsal.cast.by_occasion[number]);
    let of_each: Vec<_> = of_each.filter(|actors| !actors.is_empty()).collect();
    let codes: Vec<_> = of_each
        .iter()
        .copied()
        .flatten()
        .map(|&actor| codes[actor])
        .collect();
    count(&codes, of_each.len()) + &new_nodes(rehearsal)
}

fn count(codes: &[Option<&str>], nodes: usize) -> String {
    let mut parts = Vec::new();
    for (code, of_one, of_several) in FATES {
        match codes.iter().filter(|&&other| other == code).count() {
            0 => {}
            1 => parts.push(format!("1 {of_one}")),
            number => parts.push(format!("{number} {of_several}")),
        }
    }
    let (pods, fates) = (text::count(codes.len(), "pod"), parts.join(", "));
    match nodes {
        0 => NO_POD_LEAVES.into(),
        1 => format!("{pods} must leave it: {fates}."),
        _ => format!("In all, {pods} must leave {nodes} nodes: {fates}."),
    }
}

/// Sentences, each after a space.
pub fn new_nodes(rehearsal: &Rehearsal) -> String {
    let mut autoscaled = Vec::new();
    let mut coming = Vec::new();
    for &(origin, added) in &rehearsal.new_nodes {
        let nodes = text::count(added, "node");
        match origin {
            Origin::Autoscaled(set) => autoscaled.push(format!("{nodes} to MachineSet {set}")),
            Origin::Coming(set) => coming.push(format!("{nodes} from MachineSet {set}")),
            Origin::ControlPlane => {}
        }
    }
    let mut sentences = String::new();
    if !coming.is_empty() {
        sentences += &format!(" This counts on {}.", text::list(coming));
    }
    if !autoscaled.is_empty() {
        sentences += &format!(" The autoscaler would add {}.", text::list(autoscaled));
    }
    sentences
}

/// Sentences, each after a space.
fn remarks(occasion: &Occasion, is_behind_a_hang: bool) -> String {
    let mut sentences = String::new();
    if let Some(set) = occasion.worst_case_of {
        sentences += &format!(
            " This is the worst case found: MachineSet {set} may give up another node. To choose, annotate a Machine with \
             machine.openshift.io/delete-machine=true."
        );
    }
    if occasion.event == Event::Removal
        && occasion.exit == Exit::Deletion
        && !occasion.pods.is_empty()
    {
        sentences += " There is no drain, so no budget protects them.";
    }
    if is_behind_a_hang {
        sentences += " oc gets to this node only once it gives up on an earlier one.";
    }
    sentences
}
