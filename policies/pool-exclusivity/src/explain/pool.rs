//! A pool's nodes, its configs, and where its rollout stands.

use super::by_reason;
use crate::blockage::Budget;
use crate::configs::{self, RENDER_DEGRADED};
use crate::facts;
use crate::members::{self, Member};
use crate::operator::tunings::Tuning;
use crate::standing::Standing;
use noderoles_sdk::{Cluster, Fact, FactKey, Need, Node, Pool, Pools, evidence, kinds, text};

pub const NODES: &str = "nodes";
const CONFIGS: &str = "configs";
const ROLLOUT: &str = "rollout";

pub fn need() -> Need {
    Pool::need().fields(&[
        "status.conditions[*].message",
        "status.conditions[*].status",
        "status.conditions[*].type",
    ])
}

pub fn keys() -> [FactKey; 3] {
    [
        FactKey::new(NODES, "The nodes that a pool configures"),
        FactKey::new(CONFIGS, "The configs that it takes"),
        FactKey::new(ROLLOUT, "Where its rollout stands"),
    ]
}

pub fn facts(cluster: &Cluster, pools: &Pools, pool: Pool) -> Vec<Fact> {
    let mut facts = Vec::from_iter(taken_configs(cluster, pool));
    match Member::all(cluster) {
        Ok(members) => facts.extend([nodes(cluster, pools, pool, members), rollout(cluster, pool)]),
        Err(why) => facts.push(Fact::unknown(pool, NODES, why)),
    }
    facts
}

fn nodes(cluster: &Cluster, pools: &Pools, pool: Pool, members: &[Member]) -> Fact {
    let names: Vec<_> = Member::of(cluster, pool).map(|node| node.name()).collect();
    let mut lines = Vec::new();
    match pools.named(pool.name()) {
        Some((_, selector)) => {
            lines.push(match names.is_empty() {
                true => format!("It selects {selector}."),
                false => format!(
                    "It selects {selector}, and configures {}.",
                    text::list(&names)
                ),
            });
            let is_lost = |member: &&Member| {
                member.pool_name() != Some(pool.name()) && selector.matches(member.node.labels())
            };
            let lost = members.iter().filter(is_lost);
            let lost =
                by_reason(lost.map(|member| (facts::reason(pools, member), member.node.name())));
            if !lost.is_empty() {
                lines.push("It selects these too, but does not configure them:".into());
                lines.extend(lost);
            }
        }
        None => lines.push("Its node selector is empty or invalid, and selects no node.".into()),
    }
    if !evidence::has_every_node(cluster) {
        lines.push("The input lacks some nodes.".into());
    }
    Fact::new(pool, NODES, names.len().to_string(), lines.join("\n"))
}

fn taken_configs(cluster: &Cluster, pool: Pool) -> Option<Fact> {
    cluster.objects(kinds::MACHINE_CONFIG).ok()?;
    let taken = configs::taken_by(cluster, pool);
    let mut lines: Vec<_> = taken
        .iter()
        .map(|config| format!("- {}", config.name()))
        .collect();
    if taken.is_empty() {
        lines.push("Its config selector takes no MachineConfig.".into());
    }
    for Tuning(tuning) in Tuning::all(cluster)
        .into_iter()
        .filter(|tuning| tuning.selects(pool))
    {
        lines.push(format!("{} {} selects it.", tuning.kind(), tuning.name()));
    }
    Some(Fact::new(
        pool,
        CONFIGS,
        taken.len().to_string(),
        lines.join("\n"),
    ))
}

fn rollout(cluster: &Cluster, pool: Pool) -> Fact {
    let nodes: Vec<_> = Member::of(cluster, pool).collect();
    let behind: Vec<_> = nodes
        .iter()
        .filter_map(|&node| Some((why_behind(pool, node)?, node.name())))
        .collect();
    let mut lines = vec![match pool.target() {
        Some(target) => format!(
            "{} of {} are on its target, {target}.",
            nodes.len() - behind.len(),
            text::count(nodes.len(), "node")
        ),
        None => "It has rendered no config.".into(),
    }];
    let (state, detail) = state(cluster, pool, behind.is_empty());
    lines.extend(by_reason(behind));
    lines.extend(detail);
    Fact::new(pool, ROLLOUT, state, lines.join("\n"))
}

/// None for a node that is done.
fn why_behind(pool: Pool, node: Node) -> Option<String> {
    let standing = Standing::of(node);
    if let Some(failure) = standing.failure {
        return Some(failure.into());
    }
    if standing.is_updating {
        return Some("updating".into());
    }
    if pool.target().is_some() && node.current_config() == pool.target() {
        return None;
    }
    Some(match (standing.out_of_service, node.current_config()) {
        (Some(state), _) => format!("{state}, and so passed over"),
        (None, Some(current)) => format!("waiting, on {current}"),
        (None, None) => "no config is reported".into(),
    })
}

/// A word or two, and a sentence.
fn state(cluster: &Cluster, pool: Pool, is_done: bool) -> (&'static str, Option<String>) {
    if configs::is_render_degraded(pool) == Some(true) {
        let message = pool
            .condition(RENDER_DEGRADED)
            .and_then(|condition| condition.key("message").text());
        return (
            "cannot render",
            message.map(|message| format!("The operator says {}.", text::excerpt(message))),
        );
    }
    if members::is_paused(pool) {
        return (
            "paused",
            Some("No node is handed a new config until it is unpaused.".into()),
        );
    }
    let Some(budget) = Budget::at_rest(cluster, pool) else {
        return (
            "blocked",
            Some("Its maxUnavailable is neither an integer nor a percentage.".into()),
        );
    };
    let places = text::count(budget.places, "node");
    let detail = match budget.holders.is_empty() {
        true => format!("It updates {places} at a time."),
        false => format!(
            "It may have {places} unavailable, and {}.",
            budget.holders_in_words()
        ),
    };
    let state = if pool.target().is_none() {
        "not begun"
    } else if is_done {
        "done"
    } else if budget.room() == 0 {
        "blocked"
    } else {
        "under way"
    };
    (state, Some(detail))
}
