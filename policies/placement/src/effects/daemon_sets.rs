//! Pods that are evicted because their DaemonSet no longer selects their node.

use super::LABELS;
use crate::constraints::Constraints;
use crate::workloads;
use noderoles_sdk::{
    Cause, Cluster, Consequences, Coverage, Disruption, Edit, Effect, Node, NotRunCode,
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

    let earlier: HashMap<_, _> = active(before).map(|set| (full_name(set), set)).collect();
    for set in active(after) {
        let name = full_name(set);
        let Some(&was) = earlier.get(&name) else {
            continue;
        };
        let old = workloads::constraints(before, was);
        let new = workloads::constraints(after, set);
        for &EditedNode { was, node } in &edited {
            if old.selects(was) && !old.selects(node) && !new.selects(node) {
                let message =
                    format!("DaemonSet {name} no longer selects it, so that pod is evicted.");
                consequences.add(
                    Effect::new(node, Disruption::Yes, message)
                        .caused_by([Cause::field(node, LABELS)]),
                );
            }
        }
        if may_narrow {
            without_namespace(after, set, consequences);
        }
        if old != new {
            reselected(after, set, &old, &new, consequences);
        }
    }
}

fn active(cluster: &Cluster) -> impl Iterator<Item = Workload> {
    let sets = workloads::active(cluster, &[kinds::DAEMON_SET]);
    sets.unwrap_or_default().into_iter()
}

fn full_name(set: Workload) -> String {
    format!("{}/{}", set.namespace().unwrap_or_default(), set.name())
}

fn default_selector(cluster: &Cluster) -> Option<&'static str> {
    let default = ProjectSelector::cluster_default(cluster).ok()?;
    Some(default.text)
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

/// For a DaemonSet whose own selector, or its namespace's, has changed.
fn reselected(
    after: &Cluster,
    set: Workload,
    old: &Constraints,
    new: &Constraints,
    consequences: &mut Consequences,
) {
    let had_pod = |node: Node| {
        old.selects(node)
            && node
                .barriers()
                .all(|taint| taint.is_automatic() || old.own.tolerates(taint))
    };
    let mut dropped = Node::seen(after);
    dropped.retain(|&node| had_pod(node) && !new.selects(node));
    if dropped.is_empty() {
        return;
    }
    let mut causes = Vec::new();
    if old.project != new.project {
        for project in [old.project, new.project].into_iter().flatten() {
            causes.push(Cause::field(project.holder.clone(), project.field));
        }
    }
    let names = text::list(dropped.iter().map(|node| node.name()));
    let message = format!("It no longer selects {names}, so its pods there are evicted.");
    consequences.add(Effect::new(set, Disruption::Yes, message).caused_by(causes));
}
