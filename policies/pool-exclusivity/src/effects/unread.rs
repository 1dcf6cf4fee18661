//! What cannot be known where the input lacks pools, nodes or configs, and what is harmless where it lacks none.

use super::news::News;
use super::{LABELS, UNSCHEDULABLE, membership, moves};
use crate::configs::{CONFIG_SELECTOR, TUNING_KINDS};
use crate::members::{self, Member, PAUSED};
use crate::operator::{ConfigChange, Planner};
use noderoles_sdk::{
    Cause, Cluster, Consequences, Coverage, Disruption, Edit, Effect, Kind, Node, NotRun,
    NotRunCode, Object, Pool, evidence, kinds,
};

fn unknown(object: Object, message: &str, causes: Vec<Cause>) -> Effect {
    Effect::new(object, Disruption::Unknown, message).caused_by(causes)
}

pub fn without_pools(
    planner: &Planner,
    changes: &[ConfigChange],
    why: &NotRun,
    consequences: &mut Consequences,
) {
    let (before, after) = (planner.before(), planner.cluster());
    let has_pools = !why.is(NotRunCode::NotServed) && !why.is(NotRunCode::NotApplicable);
    let may_be_managed = |node: Node| has_pools && node.current_config().is_some();
    for node in membership::relabelled_nodes(before, after) {
        let causes = vec![Cause::field(node, LABELS)];
        if may_be_managed(node) {
            let message =
                "Whether it changes pool and reboots cannot be known: not all the pools were read.";
            consequences.add(unknown(*node, message, causes));
        } else {
            consequences.harmless(causes, "No pool manages it, so no label makes it reboot.");
        }
    }
    for node in uncordoned_nodes(before, after).filter(|&node| !may_be_managed(node)) {
        consequences.harmless([Cause::field(node, UNSCHEDULABLE)], IN_NO_POOL);
    }
    for change in changes.iter().filter(|change| !change.causes.is_empty()) {
        let message = "Which nodes it reboots cannot be known: not all the pools were read.";
        consequences.add(unknown(change.object, message, change.causes.clone()));
    }
    for change in moves::reselections(before, after)
        .into_iter()
        .filter(|_| has_pools)
    {
        let message =
            "Which nodes change pool and reboot cannot be known: not all the pools are there.";
        consequences.add(unknown(
            change.object(),
            message,
            vec![change.cause(Pool::NODE_SELECTOR)],
        ));
    }
    if planner.is_upgrade() {
        consequences.summary(
            format!("This upgrade cannot be rehearsed: {}.", why.reason),
            Vec::new(),
        );
    }
}

const IN_NO_POOL: &str = "It is in no pool, so it holds up no rollout.";

fn uncordoned_nodes(before: &Cluster, after: &Cluster) -> impl Iterator<Item = Node> {
    let edits = Edit::all(before, after, kinds::NODE).into_iter();
    let nodes = edits
        .filter(|edit| edit.touches(UNSCHEDULABLE))
        .map(|edit| Node(edit.after));
    nodes.filter(|node| !node.is_cordoned())
}

pub fn uncordons(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for node in uncordoned_nodes(before, after) {
        let reason = match Member::pool_of(after, node.name()) {
            Some(_) => NOTHING_WAITS,
            None => IN_NO_POOL,
        };
        consequences.harmless([Cause::field(node, UNSCHEDULABLE)], reason);
    }
}

const NOTHING_WAITS: &str = "It lets no waiting config go.";

pub fn in_pool(planner: &Planner, news: &News, consequences: &mut Consequences) {
    let Some(old) = news.old_rollout else {
        return;
    };
    let pool = news.pool;
    if !evidence::has_every_node(planner.before()) {
        let room = |rollout: &crate::operator::Rollout| {
            let budget = rollout
                .budget
                .as_ref()
                .filter(|_| !members::is_paused(rollout.pool));
            budget.map_or(0, |budget| budget.room())
        };
        let is_widened = old.pool.get(Pool::MAX_UNAVAILABLE) != pool.get(Pool::MAX_UNAVAILABLE)
            && room(news.rollout) > 0;
        if news.is_rerendered || planner.is_upgrade() {
            let message = "It renders a new config. Which nodes reboot cannot be known: not all of them were read.";
            consequences.add(unknown(*pool, message, news.causes.clone()));
        } else if room(news.rollout) > room(old) || is_widened {
            let message = "It has more room. Whether a config waits for that cannot be known: not all nodes were read.";
            consequences.add(unknown(*pool, message, news.budget_causes(planner)));
        }
    }
    if old.pool != pool {
        consequences.harmless(
            Cause::fields(pool, &[PAUSED, Pool::MAX_UNAVAILABLE]),
            NOTHING_WAITS,
        );
        other_configs(planner.cluster(), old.pool, news, consequences);
    }
}

/// A pool's config selector and its labels decide which configs it takes, and some may be unread.
fn other_configs(after: &Cluster, was: Pool, news: &News, consequences: &mut Consequences) {
    let pool = news.pool;
    let may_reboot_unforeseen = !news.is_rerendered && members::may_have_nodes(after, pool);
    let is_unread =
        |&kind: &Kind| !matches!(after.coverage(kind), Coverage::Whole | Coverage::NotServed);
    let may_take_configs =
        was.get(CONFIG_SELECTOR) != pool.get(CONFIG_SELECTOR) && is_unread(&kinds::MACHINE_CONFIG);
    // What a tuning has made stays in force when its label goes.
    let may_wake_tunings =
        !pool.labels().is_within(was.labels()) && TUNING_KINDS.iter().any(is_unread);

    for (field, is_in_doubt, doubt) in [
        (
            CONFIG_SELECTOR,
            may_take_configs,
            "it may select MachineConfigs that were not read",
        ),
        (
            LABELS,
            may_wake_tunings,
            "a KubeletConfig or ContainerRuntimeConfig that was not read may select it by its labels",
        ),
    ] {
        let causes = vec![Cause::field(pool, field)];
        if is_in_doubt && may_reboot_unforeseen {
            consequences.add(unknown(
                *pool,
                &format!("Whether its nodes reboot cannot be known: {doubt}."),
                causes,
            ));
        } else {
            consequences.harmless(
                causes,
                "It gives no node a config beyond those that the effects name.",
            );
        }
    }
}
