//! The effect on each node that takes a config.

use super::moves::{Moves, movement};
use super::news::{News, NodeNews, Reason, disruption_of};
use crate::operator::{Cost, Gone, Planner, Start, Update, Wait, skips_drains};
use crate::rules::config_stuck;
use noderoles_sdk::{
    Cause, Cluster, Consequences, Effect, Finding, Node, Severity, codes, kinds, text,
};

pub fn foresee(planner: &Planner, news: &News, moves: &Moves, consequences: &mut Consequences) {
    for of_node in &news.nodes {
        let (node, update) = (of_node.turn.node, &*of_node.update);
        let mut causes = news.causes.clone();
        if let Reason::Moves(_) = of_node.reason {
            causes.extend(moves.causes(node));
        }
        if let Update::ConfigGone(config) = update {
            causes.extend(deletions_of(planner.cluster(), *config));
        }
        // A node fails on a new config only once it gets it.
        let is_reached = of_node.turn.wave().is_some() || matches!(update, Update::ConfigGone(_));
        if update.cost() == Some(Cost::Stuck) && is_reached && of_node.reason != Reason::Upgrade {
            consequences.finding(&config_stuck::RULE, stuck_finding(node, update));
        }
        // The pool has the one effect for all of these.
        if of_node.turn.start == Start::Waits(Wait::Malformed) && of_node.is_drained() {
            continue;
        }
        let opening = opening(news, of_node);
        let ending = ending(news, of_node.turn.start);
        let mut effect =
            effect(planner.cluster(), node, update, &opening, &ending).caused_by(causes);
        if let Some(wave) = of_node
            .turn
            .wave()
            .filter(|_| update.cost() > Some(Cost::Nothing))
        {
            effect = effect.wave(wave).series(news.rollout.series);
        }
        consequences.add(effect);
    }
}

/// `opening` is a sentence on why, and `ending` the last words of the one on the cost.
pub fn effect(
    cluster: &Cluster,
    node: Node,
    update: &Update,
    opening: &str,
    ending: &str,
) -> Effect {
    let (code, outcome) = match *update {
        Update::Unknown(why) => (None, format!("Whether it reboots cannot be known: {why}.")),
        Update::Known {
            cost: Cost::Stuck, ..
        } if !ending.is_empty() => (
            Some(codes::NODE_STUCK),
            format!("It fails on that{ending}."),
        ),
        Update::ConfigGone(_)
        | Update::Known {
            cost: Cost::Stuck, ..
        } => (Some(codes::NODE_STUCK), why_stuck(update)),
        Update::Known {
            cost, assumption, ..
        } => {
            let (code, words) = of_cost(cluster, cost);
            let mut sentences = match cost {
                Cost::Nothing => format!("It is {words}."),
                Cost::Live => format!("It is {words}{ending}, with no drain or reboot."),
                _ => format!("It is {words}{ending}."),
            };
            sentences.extend(assumption.map(|assumption| format!(" {assumption}")));
            (code, sentences)
        }
    };
    let effect = Effect::new(node, disruption_of(update), format!("{opening} {outcome}"));
    match code {
        Some(code) => effect.code(code),
        None => effect,
    }
}

fn of_cost(cluster: &Cluster, cost: Cost) -> (Option<&'static str>, &'static str) {
    match (cost, skips_drains(cluster)) {
        (Cost::Nothing, _) => (None, "not drained or rebooted"),
        (Cost::Live, _) => (Some(codes::NODE_RELOADS), "updated live"),
        (Cost::Drain, _) => (Some(codes::NODE_DRAINS), "drained, but not rebooted"),
        (Cost::Reboot | Cost::Stuck, true) => (Some(codes::NODE_REBOOTS), "rebooted"),
        (Cost::Reboot | Cost::Stuck, false) => (Some(codes::NODE_REBOOTS), "drained and rebooted"),
    }
}

fn opening(news: &News, of_node: &NodeNews) -> String {
    let pool = news.pool.name();
    let which = match (of_node.update.cost(), of_node.update.items_in_words()) {
        (Some(Cost::Nothing), _) => ", which holds what the node has".into(),
        (_, items) if items.is_empty() => items,
        (_, items) => format!(", which differs in {items}"),
    };
    let is_gone = matches!(*of_node.update, Update::ConfigGone(_));
    match of_node.reason {
        Reason::Upgrade => format!("Pool {pool} hands it the new release."),
        Reason::Moves(from) if is_gone => format!("{}.", movement(from, pool)),
        Reason::Moves(from) => format!("{} and takes its config{which}.", movement(from, pool)),
        Reason::Resumes => format!("Pool {pool} goes on to hand out its config{which}."),
        Reason::Rerender if is_gone => format!("Stays in pool {pool}."),
        Reason::Rerender if news.culprits.is_empty() => {
            format!("Pool {pool} renders a new config{which}.")
        }
        Reason::Rerender => format!(
            "Because of {}, pool {pool} renders a new config{which}.",
            culprits(news)
        ),
    }
}

pub fn culprits(news: &News) -> String {
    let culprits = news.culprits.iter();
    text::list(culprits.map(|object| format!("{} {}", object.kind(), object.name())))
}

fn ending(news: &News, start: Start) -> String {
    let Start::Waits(wait) = start else {
        return String::new();
    };
    match wait {
        Wait::Paused => " once the pool is unpaused".into(),
        Wait::Malformed => " once the pool's maxUnavailable is corrected".into(),
        Wait::Masters => " once the masters are done".into(),
        Wait::Itself(state) => format!(" as soon as it is no longer {state}"),
        Wait::Blocked => match news
            .rollout
            .budget
            .as_ref()
            .filter(|budget| budget.room() == 0)
        {
            Some(budget) => format!(" once the pool has room: {}", budget.holders_in_words()),
            None => " once the nodes before it are no longer stuck".into(),
        },
    }
}

/// A sentence.
pub fn why_stuck(update: &Update) -> String {
    match update {
        Update::ConfigGone(config) => format!(
            "It is stuck, as its daemon needs {config} for comparison, and that is deleted."
        ),
        _ => format!(
            "It is stuck, as {} cannot be changed on a running host.",
            update.items_in_words()
        ),
    }
}

pub fn stuck_finding(node: Node, update: &Update) -> Finding {
    let help = match update {
        Update::ConfigGone(_) => {
            "Move the nodes first: have them take another config, wait until their pool is updated, and only then delete."
        }
        _ => "Make such a change only for new hosts, in a pool of their own.",
    };
    Finding::new(node, why_stuck(update))
        .severity(Severity::Error)
        .help(help)
}

/// A rendered config goes by itself, or with its pool.
fn deletions_of(after: &Cluster, config: Gone) -> Vec<Cause> {
    let pool = config
        .pool()
        .filter(|name| crate::configs::pool_named(after, name).is_none());
    let mut deleted = Vec::from_iter(pool.map(|name| kinds::MACHINE_CONFIG_POOL.object(name)));
    if let Gone::Named(config) = config {
        deleted.push(kinds::MACHINE_CONFIG.object(config.name()));
    }
    deleted.into_iter().map(Cause::existence).collect()
}
