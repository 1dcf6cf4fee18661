//! Running pods that are driven off a node: by a NoExecute taint, or because their DaemonSet no longer selects it.

use crate::workloads;
use noderoles_sdk::{
    Change, Cluster, Consequences, Coverage, Disruption, Node, ObjectRef, ProjectSelector,
    Workload, kinds, text,
};
use std::collections::HashMap;

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let was_and_is = |change| {
        if let Change::Edited { before, after } = change {
            Some((Node(before), Node(after)))
        } else {
            None
        }
    };
    let edited: Vec<_> = Change::all(before, after, kinds::NODE)
        .into_iter()
        .filter_map(was_and_is)
        .collect();
    for &(was, node) in &edited {
        for taint in node
            .taints()
            .filter(|taint| taint.evicts() && was.taints().all(|old| old != *taint))
        {
            let message = format!("Every pod that does not tolerate the taint {taint} is evicted.");
            consequences.effect(node, Disruption::Yes, message);
        }
        match after.coverage(kinds::DAEMON_SET) {
            Coverage::Refused if has_lost_label(was, node) => {
                let message = "Whether it loses a DaemonSet's pod cannot be known: DaemonSets could not be read.";
                consequences.effect(node, Disruption::Unknown, message);
            }
            // Nothing is ever written from files, and most hold no workloads: this is a caveat, not a cost.
            Coverage::NotCollected if has_lost_label(was, node) => {
                let message = "The input holds no DaemonSets. One that selects the old label would lose its pod here.";
                consequences.effect(node, Disruption::No, message);
            }
            _ => {}
        }
    }
    daemon_sets(before, after, &edited, consequences);
}

fn has_lost_label(was: Node, node: Node) -> bool {
    !was.labels().is_within(node.labels())
}

fn daemon_sets(
    before: &Cluster,
    after: &Cluster,
    edited: &[(Node, Node)],
    consequences: &mut Consequences,
) {
    let identity = |daemons: &Workload| (daemons.namespace(), daemons.name());
    let earlier = workloads::active(before, &[kinds::DAEMON_SET]).unwrap_or_default();
    let earlier: HashMap<_, _> = earlier
        .into_iter()
        .map(|daemons| (identity(&daemons), daemons))
        .collect();
    let default = |cluster| ProjectSelector::cluster_default(cluster).map(|default| default.text);
    let may_narrow = default(before) != default(after)
        || edited.iter().any(|(was, node)| has_lost_label(*was, *node));
    for daemons in workloads::active(after, &[kinds::DAEMON_SET]).unwrap_or_default() {
        let Some(&was) = earlier.get(&identity(&daemons)) else {
            continue;
        };
        let (old, new) = (
            workloads::constraints(before, was),
            workloads::constraints(after, daemons),
        );
        let name = format!(
            "{}/{}",
            daemons.namespace().unwrap_or_default(),
            daemons.name()
        );
        for (_, node) in edited
            .iter()
            .filter(|(was, node)| old.selects(*was) && !old.selects(*node) && !new.selects(*node))
        {
            consequences.effect(
                *node,
                Disruption::Yes,
                format!("DaemonSet {name} no longer selects it, so that pod is evicted."),
            );
        }
        if let Some(why) = workloads::blind_spot(after, daemons).filter(|_| may_narrow) {
            let disruption = if why.code == "refused" {
                Disruption::Unknown
            } else {
                Disruption::No
            };
            let message = format!(
                "Its namespace's selector may now shut it out of a node, but {}.",
                why.reason
            );
            consequences.effect(daemons, disruption, message);
        }
        if old == new {
            continue;
        }
        let is_dropped = |node: &Node| {
            old.selects(*node)
                && !new.selects(*node)
                && node
                    .barriers()
                    .all(|it| it.is_automatic() || old.own.tolerates(it))
        };
        let dropped: Vec<_> = Node::seen(after)
            .into_iter()
            .filter(is_dropped)
            .map(|node| node.name())
            .collect();
        if !dropped.is_empty() {
            let holder = |project: &ProjectSelector| project.holder.clone();
            let holders = [old.project, new.project].into_iter().flatten().map(holder);
            let causes: Vec<ObjectRef> = holders.filter(|_| old.project != new.project).collect();
            let message = format!(
                "It no longer selects {}, so its pods there are evicted.",
                text::list(dropped)
            );
            consequences.effect_of(causes, daemons, Disruption::Yes, message);
        }
    }
}
