//! Pods that are evicted because their DaemonSet no longer selects their node.

use super::LABELS;
use crate::daemon::Daemon;
use crate::workloads;
use noderoles_sdk::{
    Cause, Cluster, Consequences, Coverage, Disruption, Edit, Effect, Node, NotRunCode, Profile,
    ProjectSelector, Workload, kinds, text,
};
use std::collections::HashMap;

/// A node before and after an edit.
#[derive(Clone, Copy)]
struct EditedNode {
    was: Node,
    node: Node,
}

impl EditedNode {
    fn has_lost_label(self) -> bool {
        !self.was.labels().is_within(self.node.labels())
    }
}

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let edits = Edit::all(before, after, kinds::NODE).into_iter();
    let edited: Vec<_> = edits
        .map(|edit| EditedNode {
            was: Node(edit.before),
            node: Node(edit.after),
        })
        .collect();
    for edit in edited.iter().filter(|edit| edit.has_lost_label()) {
        without_daemon_sets(after, edit.node, consequences);
    }
    let may_narrow = default_selector(before) != default_selector(after)
        || edited.iter().any(|edit| edit.has_lost_label());

    let earlier: HashMap<_, _> = active(before)
        .map(|daemon| (daemon.full_name(), daemon))
        .collect();
    for new in active(after) {
        let name = new.full_name();
        let Some(old) = earlier.get(&name) else {
            continue;
        };
        for &EditedNode { was, node } in &edited {
            if old.wanted.selects(was) && !old.wanted.selects(node) && !new.wanted.selects(node) {
                let message =
                    format!("DaemonSet {name} no longer selects it, so that pod is evicted.");
                consequences.add(
                    Effect::new(node, Disruption::Yes, message)
                        .caused_by([Cause::field(node, LABELS)]),
                );
            }
        }
        if may_narrow {
            without_namespace(after, new.set, consequences);
        }
        if old.wanted != new.wanted {
            reselected(after, old, &new, consequences);
        }
    }
}

fn active(cluster: &Cluster) -> impl Iterator<Item = Daemon> {
    Daemon::all(cluster).unwrap_or_default().into_iter()
}

/// None unless the DaemonSet controller goes by it.
fn default_selector(cluster: &Cluster) -> Option<&'static str> {
    let default = ProjectSelector::cluster_default(cluster).ok()?;
    default
        .is_known_to_daemon_sets(Profile::of(cluster))
        .then_some(default.text)
}

fn without_daemon_sets(after: &Cluster, node: Node, consequences: &mut Consequences) {
    let (disruption, message) = match after.coverage(kinds::DAEMON_SET) {
        Coverage::Refused => (
            Disruption::Unknown,
            "Whether it loses a DaemonSet's pod cannot be known: DaemonSets could not be read.",
        ),
        // Nothing is ever written from files, and most hold no workloads: this is a caveat, not a
        // cost.
        Coverage::NotCollected => (
            Disruption::No,
            "The input holds no DaemonSets. One that selects the old label would lose its pod here.",
        ),
        _ => return,
    };
    consequences.add(Effect::new(node, disruption, message));
}

fn without_namespace(after: &Cluster, set: Workload, consequences: &mut Consequences) {
    let Some(why) = workloads::why_selector_is_unknown(after, set) else {
        return;
    };
    let disruption = if why.is(NotRunCode::Refused) {
        Disruption::Unknown
    } else {
        Disruption::No
    };
    let message = format!(
        "Its namespace's selector may now shut it out of a node, but {}.",
        why.reason
    );
    consequences.add(Effect::new(set, disruption, message));
}

/// For a DaemonSet whose own placement, or its namespace's selector, has changed.
fn reselected(after: &Cluster, old: &Daemon, new: &Daemon, consequences: &mut Consequences) {
    let keeps_pod = |node: Node| {
        new.wanted.selects(node) && !new.lasting_barriers(node).any(|taint| taint.evicts())
    };
    let mut dropped = Node::seen(after);
    dropped.retain(|&node| old.is_meant_for(node) && !keeps_pod(node));
    if dropped.is_empty() {
        return;
    }
    let mut causes = Vec::new();
    let projects = [old.constraints.project, new.constraints.project];
    if projects[0] != projects[1] {
        for project in projects.into_iter().flatten() {
            causes.push(Cause::field(project.holder.clone(), project.field));
        }
    }
    let names = text::list(dropped.iter().map(|node| node.name()));
    let message = format!("It no longer selects {names}, so its pods there are evicted.");
    consequences.add(Effect::new(new.set, Disruption::Yes, message).caused_by(causes));
}
