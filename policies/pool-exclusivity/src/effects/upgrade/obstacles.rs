//! The pools and nodes at which an upgrade would stop.

use crate::effects::news::News;
use crate::effects::{nodes, pools};
use crate::operator::{Cost, Planner, Start, Wait};
use crate::rules::config_stuck;
use crate::standing::Standing;
use crate::{blockage, members};
use noderoles_sdk::{Finding, Node, text};

pub fn of_pool(planner: &Planner, news: &News) -> Option<Finding> {
    let pool = news.pool;
    if let Some(failure) = planner.renderer.failure(pool) {
        let message = format!(
            "It cannot render the new release: {}.",
            pools::why_failing(&failure, news)
        );
        return Some(Finding::new(pool, message).help(pools::how_to_render(&failure)));
    }
    let waits_for = |wait| {
        news.nodes
            .iter()
            .any(|node| node.turn.start == Start::Waits(wait))
    };
    if waits_for(Wait::Paused) {
        let finding = Finding::new(pool, "It is paused, and no upgrade finishes without it.")
            .help("Unpause it first.");
        return members::is_required_for_upgrade(pool).then_some(finding);
    }
    if waits_for(Wait::Malformed) {
        let finding = Finding::new(
            pool,
            "Its maxUnavailable is neither an integer nor a percentage, so it updates no node.",
        );
        return Some(finding.help("Write it like 2, without quotes, or \"10%\"."));
    }
    let budget = news
        .rollout
        .budget
        .as_ref()
        .filter(|budget| budget.room() == 0 && !news.nodes.is_empty())?;
    let message = format!(
        "It may have {} unavailable, and {}, so it updates no node.",
        text::count(budget.places, "node"),
        budget.holders_in_words()
    );
    let holders: Vec<Node> = budget.holders.iter().map(|&(node, _)| node).collect();
    Some(
        Finding::new(pool, message)
            .help(budget.how_to_free())
            .related(holders),
    )
}

/// For a pool that makes a start. One that does not has a finding that names them.
pub fn of_nodes(news: &News) -> Vec<Finding> {
    let has_room = news
        .rollout
        .budget
        .as_ref()
        .is_some_and(|budget| budget.room() > 0);
    let mut findings = Vec::new();
    for of_node in news
        .nodes
        .iter()
        .filter(|_| has_room && !members::is_paused(news.pool))
    {
        let node = of_node.turn.node;
        if of_node.update.cost() == Some(Cost::Stuck) {
            findings.push(
                Finding::new(node, nodes::why_stuck(&of_node.update))
                    .help("Restore the rendered MachineConfig first."),
            );
        } else if let Some(state) = Standing::of(node).failure {
            findings.push(
                Finding::new(node, format!("It is {state}, so it takes no new release."))
                    .help(config_stuck::HELP),
            );
        } else if let Start::Waits(Wait::Itself(state)) = of_node.turn.start {
            let finding = Finding::new(
                node,
                format!("It is {state}, so its pool passes it over and never finishes."),
            );
            findings.push(finding.help(blockage::how_to_free(&[node])));
        }
    }
    findings
}
