//! The effects on a pool as a whole: it is paused, goes on, or cannot render.

use super::news::{News, NodeNews, Reason, disruption_of};
use super::nodes;
use crate::members::{self, PAUSED};
use crate::operator::{Failure, Planner, Start, Wait};
use crate::rules::render_failed;
use noderoles_sdk::{Cause, Consequences, Disruption, Effect, Finding, text};

pub fn foresee(planner: &Planner, news: &News, consequences: &mut Consequences) {
    let pool = news.pool;
    let was_running = news
        .old_rollout
        .is_some_and(|old| !members::is_paused(old.pool));
    if was_running && members::is_paused(pool) {
        let message = "Its nodes take no new config until it is unpaused.";
        consequences.add(
            Effect::new(pool, Disruption::No, message).caused_by([Cause::field(pool, PAUSED)]),
        );
    }
    resumption(planner, news, consequences);
    malformed_budget(news, consequences);
    if planner.may_rerender() {
        failure(planner, news, consequences);
    }
}

/// It names the causes once for all of the nodes, as there may be many of both.
fn resumption(planner: &Planner, news: &News, consequences: &mut Consequences) {
    let released: Vec<_> = news
        .nodes
        .iter()
        .filter(|node| node.reason == Reason::Resumes)
        .collect();
    let Some(disruption) = released.iter().map(|node| node.disruption()).max() else {
        return;
    };
    let message = format!(
        "It has room to hand its waiting config to {}.",
        names(&released)
    );
    consequences
        .add(Effect::new(news.pool, disruption, message).caused_by(news.budget_causes(planner)));
}

fn malformed_budget(news: &News, consequences: &mut Consequences) {
    let is_held =
        |node: &&NodeNews| node.turn.start == Start::Waits(Wait::Malformed) && node.is_drained();
    let held: Vec<_> = news.nodes.iter().filter(is_held).collect();
    if held.is_empty() {
        return;
    }
    let message = format!(
        "Its malformed maxUnavailable stops it. Once that is corrected, it drains {} for a new config.",
        names(&held)
    );
    let mut causes = news.causes.clone();
    let moved = held
        .iter()
        .filter(|node| matches!(node.reason, Reason::Moves(_)));
    causes.extend(moved.map(|node| Cause::field(node.turn.node, super::LABELS)));
    consequences.add(Effect::new(news.pool, Disruption::Yes, message).caused_by(causes));
}

fn names(nodes: &[&NodeNews]) -> String {
    text::list(nodes.iter().map(|node| node.turn.node.name()))
}

fn failure(planner: &Planner, news: &News, consequences: &mut Consequences) {
    let (renderer, pool) = (planner.renderer, news.pool);
    let Some(failure) = renderer.failure(pool) else {
        return;
    };
    let has_failed_before = news
        .old_rollout
        .is_some_and(|old| renderer.before().failure(old.pool).is_some());
    let why = why_failing(&failure, news);
    if !has_failed_before {
        let finding = Finding::new(
            pool,
            format!("It cannot render its config, so its nodes get no updates: {why}."),
        );
        let finding = finding
            .related(failure.object())
            .help(how_to_render(&failure));
        consequences.finding(&render_failed::RULE, finding);
        let message = "It keeps its old config, so no node reboots. Other changes to it wait too.";
        return consequences
            .add(Effect::new(pool, Disruption::No, message).caused_by(news.causes.clone()));
    }
    let difference = renderer.change_to(pool);
    if !difference.is_empty() && members::may_have_nodes(planner.cluster(), pool) {
        let update = planner.priced(&difference);
        let message = format!(
            "The change to {} reaches its nodes only once it can render: {why}.",
            update.items_in_words()
        );
        consequences
            .add(Effect::new(pool, disruption_of(&update), message).caused_by(news.causes.clone()));
    }
}

/// The rest of a sentence.
pub fn why_failing(failure: &Failure, news: &News) -> String {
    match failure {
        Failure::InvalidConfig(object, fault) | Failure::RejectedTuning(object, fault) => {
            format!("{} {} {fault}", object.kind(), object.name())
        }
        Failure::Irreconcilable(item) if news.culprits.is_empty() => {
            format!("{item} cannot be changed on a running host")
        }
        Failure::Irreconcilable(item) => format!(
            "{} would change {item}, which cannot be done on a running host",
            nodes::culprits(news)
        ),
        Failure::NoConfig => "it selects no MachineConfig".into(),
        Failure::Reported => "it has the condition RenderDegraded".into(),
    }
}

pub fn how_to_render(failure: &Failure) -> &'static str {
    match failure {
        Failure::InvalidConfig(..) | Failure::RejectedTuning(..) => {
            "Correct or delete that object."
        }
        Failure::Irreconcilable(_) => {
            "Make such a change only for new hosts, in a pool of their own."
        }
        Failure::NoConfig => {
            "Select machineconfiguration.openshift.io/role In [worker, the pool's own role]."
        }
        Failure::Reported => "Correct or delete the config that the condition's message names.",
    }
}
