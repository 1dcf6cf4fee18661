//! The answer that opens a forecast, and the table of each pool's order.

use super::course::{Course, Drains};
use super::news::{News, NodeNews};
use super::upgrade::Verdict;
use crate::operator::{Cost, Planner, skips_drains};
use noderoles_sdk::{Consequences, codes, text};

/// What another policy finds when it plays the drains.
pub const BUILT_ON: [&str; 4] = [
    codes::DRAIN_FINISHES,
    codes::DRAIN_HANGS,
    codes::DRAIN_NEVER_STARTS,
    codes::QUORUM_LOST,
];

const TITLES: [&str; 4] = ["POOL", "NODES", "AT ONCE", "ORDER"];
const POOLS_SHOWN: usize = 10;

/// `upgrade` is None for any other step, which gets a summary only if it drains a node.
pub fn write(
    planner: &Planner,
    news: &[News],
    upgrade: Option<&Verdict>,
    consequences: &mut Consequences,
) {
    let every_node = || news.iter().flat_map(|pool| &pool.nodes);
    if upgrade.is_none() && !every_node().any(NodeNews::is_drained) {
        return;
    }
    let drains = Drains::new(planner.cluster());
    let mut courses: Vec<_> = news
        .iter()
        .map(|pool| Course::of(planner, pool, &drains))
        .collect();
    courses.retain(|course| course.size() > 0 || course.standstill.is_some());
    courses.sort_by_key(|course| course.news.pool.name() != "master");

    let is_played =
        |node: &NodeNews| node.turn.wave().is_none() || drains.has(node, codes::DRAIN_FINISHES);
    let outlook = Outlook {
        loses_quorum: every_node().any(|node| drains.has(node, codes::QUORUM_LOST)),
        are_drains_played: skips_drains(planner.cluster()) || every_node().all(is_played),
        courses: &courses,
    };
    let verdict = match upgrade {
        Some(upgrade) => outlook.of_upgrade(upgrade),
        None => outlook.of_change(),
    };
    let mut answer = match upgrade.is_some_and(|upgrade| upgrade.refusal.is_some()) {
        true => format!(
            "{verdict} If it is forced, {}",
            outlook.toll().replacen("No node", "no node", 1)
        ),
        false => format!("{verdict} {}", outlook.toll()),
    };
    if let Some(steps @ 2..) = upgrade.map(|upgrade| upgrade.minor_steps) {
        answer += &format!(" That happens for each of the {steps} minor releases.");
    }
    if upgrade.is_some() && courses.iter().any(Course::is_staged) {
        answer += " The drains of paused pools were not played.";
    }
    consequences.summary(answer, table(&courses));
}

struct Outlook<'a> {
    courses: &'a [Course<'a>],
    loses_quorum: bool,
    are_drains_played: bool,
}

impl Outlook<'_> {
    fn of_upgrade(&self, upgrade: &Verdict) -> String {
        let hangs = self
            .courses
            .iter()
            .any(|course| course.trouble().is_some() && !course.is_staged());
        let doubt = upgrade
            .doubt
            .or((!self.are_drains_played).then_some("not every drain is sure to finish"));
        if let Some(refusal) = &upgrade.refusal {
            format!("This upgrade would be refused: {refusal}.")
        } else if self.loses_quorum {
            "This upgrade would cost etcd its quorum.".into()
        } else if hangs {
            "This upgrade would hang.".into()
        } else if upgrade.left_behind > 0 {
            format!(
                "This upgrade would leave {} behind.",
                text::count(upgrade.left_behind, "node")
            )
        } else if let Some(doubt) = doubt {
            format!("Whether this upgrade can finish cannot be known: {doubt}.")
        } else {
            "This upgrade can finish.".into()
        }
    }

    fn of_change(&self) -> String {
        let sentence = if self.loses_quorum {
            "This starts a rollout that would cost etcd its quorum."
        } else if self.courses.iter().any(|course| !course.hanging.is_empty()) {
            "This starts a rollout that would hang."
        } else if self.courses.iter().all(|course| course.started.is_empty()) {
            "This leaves a rollout waiting."
        } else {
            "This starts a rollout."
        };
        sentence.into()
    }

    /// A sentence on what the rollout costs, and where it stops.
    fn toll(&self) -> String {
        let every_node = || self.courses.iter().flat_map(|course| &course.news.nodes);
        let mut parts = Vec::new();
        for (cost, of_one, of_several) in [
            (Cost::Reboot, "reboots", "reboot"),
            (Cost::Drain, "is drained", "are drained"),
        ] {
            match every_node()
                .filter(|node| node.update.cost() == Some(cost) && node.turn.wave().is_some())
                .count()
            {
                0 => {}
                1 => parts.push(format!("1 node {of_one}")),
                count => parts.push(format!("{count} nodes {of_several}")),
            }
        }
        let toll = if parts.is_empty() {
            "No node reboots yet".into()
        } else {
            parts.join(" and ")
        };
        let troubles: Vec<_> = self.courses.iter().filter_map(Course::trouble).collect();
        match every_node().filter_map(|node| node.turn.wave()).max() {
            _ if !troubles.is_empty() => format!("{toll}, and {}.", text::list(troubles)),
            Some(waves @ 2..) => format!("{toll}, in {waves} waves."),
            _ => format!("{toll}."),
        }
    }
}

fn table(courses: &[Course]) -> Vec<Vec<String>> {
    if courses.is_empty() {
        return Vec::new();
    }
    let mut shown: Vec<_> = courses.iter().collect();
    if shown.len() > POOLS_SHOWN {
        shown.sort_by_key(|course| course.trouble().is_none());
    }
    let hidden = shown.split_off(shown.len().min(POOLS_SHOWN));
    let mut rows = vec![TITLES.map(String::from).into()];
    rows.extend(shown.iter().map(|course| course.row()));
    if !hidden.is_empty() {
        let nodes: usize = hidden.iter().map(|course| course.size()).sum();
        rows.push(vec![format!("{} more", hidden.len()), nodes.to_string()]);
    }
    rows
}
