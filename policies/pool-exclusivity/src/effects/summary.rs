//! The answer that opens a forecast, and the table of each pool's order.

use super::news::{News, NodeNews};
use super::nodes;
use super::upgrade::Verdict;
use crate::members::{self, Member};
use crate::operator::{Cost, Planner, Start, Wait};
use crate::standing::Standing;
use noderoles_sdk::{Consequences, codes, text};
use std::collections::HashSet;

/// What another policy finds when it plays the drains.
pub const BUILT_ON: [&str; 4] = [
    codes::DRAIN_FINISHES,
    codes::DRAIN_HANGS,
    codes::DRAIN_NEVER_STARTS,
    codes::QUORUM_LOST,
];

const TITLES: [&str; 4] = ["POOL", "NODES", "AT ONCE", "ORDER"];
const POOLS_SHOWN: usize = 10;
/// An order names nodes until it is this wide.
const ORDER_WIDTH: usize = 40;

/// The nodes with each code of [`BUILT_ON`].
struct Drains(HashSet<(String, String)>);

impl Drains {
    fn has(&self, node: &NodeNews, code: &str) -> bool {
        self.0
            .contains(&(code.into(), node.turn.node.name().into()))
    }
}

/// How far one pool gets.
struct Course<'a> {
    news: &'a News<'a>,
    /// The nodes that take their turn, in order, up to the last that hangs.
    started: Vec<&'a NodeNews<'a>>,
    /// The places in `started` of those that never finish.
    hanging: Vec<usize>,
    never_starting: usize,
    /// Why it makes no start, as the rest of a sentence about it.
    standstill: Option<&'static str>,
    /// The nodes that wait for a reason of their own.
    passed_over: usize,
}

impl<'a> Course<'a> {
    fn of(planner: &Planner, news: &'a News, drains: &Drains) -> Self {
        let mut course = Self {
            news,
            started: Vec::new(),
            hanging: Vec::new(),
            never_starting: 0,
            standstill: None,
            passed_over: 0,
        };
        for node in news
            .nodes
            .iter()
            .filter(|node| node.update.cost() > Some(Cost::Nothing))
        {
            let is_stuck = node.update.cost() == Some(Cost::Stuck)
                || Standing::of(node.turn.node).failure.is_some();
            match node.turn.start {
                Start::Waits(Wait::Itself(_)) => course.passed_over += 1,
                Start::Waits(_) => course.never_starting += 1,
                Start::Wave(_) if drains.has(node, codes::DRAIN_NEVER_STARTS) => {
                    course.never_starting += 1
                }
                Start::Wave(_) => {
                    if is_stuck || drains.has(node, codes::DRAIN_HANGS) {
                        course.hanging.push(course.started.len());
                    }
                    course.started.push(node);
                }
            }
        }
        if course.started.is_empty() {
            course.standstill = standstill(planner, news);
        }
        if course.standstill == Some(CANNOT_RENDER) {
            course.never_starting = Member::of(planner.cluster(), news.pool).count();
            course.passed_over = 0;
        }
        course
    }

    fn size(&self) -> usize {
        self.started.len() + self.never_starting + self.passed_over
    }

    /// A pause of any other pool is how upgrades are staged.
    fn is_staged(&self) -> bool {
        self.standstill == Some(PAUSED) && !members::is_required_for_upgrade(self.news.pool)
    }

    /// Such as `pool worker stops at wave 4`. None if it finishes.
    fn trouble(&self) -> Option<String> {
        let pool = self.news.pool.name();
        if let Some(standstill) = self.standstill {
            return Some(format!("pool {pool} {standstill}"));
        }
        let wave_of = |place: &usize| self.started[*place].turn.wave();
        match (
            self.hanging.first().and_then(wave_of),
            self.hanging.last().and_then(wave_of),
        ) {
            (_, Some(last)) if self.never_starting > 0 => {
                Some(format!("pool {pool} stops at wave {last}"))
            }
            (Some(first), _) => Some(format!("pool {pool} hangs at wave {first}")),
            _ if self.never_starting > 0 => Some(format!("pool {pool} waits for the masters")),
            _ => (self.passed_over > 0).then(|| {
                format!(
                    "pool {pool} passes over {}",
                    text::count(self.passed_over, "node")
                )
            }),
        }
    }

    fn row(&self) -> Vec<String> {
        let budget = self.news.rollout.budget.as_ref();
        let at_once = budget.map_or(0, |budget| budget.room().min(self.size()));
        vec![
            self.news.pool.name().into(),
            self.size().to_string(),
            at_once.to_string(),
            self.order(),
        ]
    }

    fn order(&self) -> String {
        if let Some(standstill) = self.standstill {
            return format!("none starts: it {standstill}");
        }
        let name = |place: usize| self.started[place].turn.node.name();
        let first_hang = self.hanging.first().copied();
        let before_hang = first_hang.unwrap_or(self.started.len());
        let mut names = Vec::new();
        let mut width = 0;
        while names.len() < before_hang
            && (names.is_empty() || width + name(names.len()).len() <= ORDER_WIDTH)
        {
            width += name(names.len()).len() + 2;
            names.push(name(names.len()).to_owned());
        }
        if names.len() < before_hang {
            names.push(format!("{} more", before_hang - names.len()));
        }
        names.extend(first_hang.map(|place| name(place).to_owned()));

        let mut remarks = Vec::new();
        if first_hang.is_some() {
            remarks.push(
                if self.hanging.len() == 1 && self.never_starting > 0 {
                    "stops here"
                } else {
                    "hangs"
                }
                .to_owned(),
            );
        }
        let finishing_later = self.started.len() - before_hang - self.hanging.len();
        for (count, fate) in [
            (
                self.hanging.len().saturating_sub(1),
                ["more hangs", "more hang"],
            ),
            (finishing_later, ["goes on", "go on"]),
            (self.never_starting, ["never starts", "never start"]),
            (self.passed_over, ["is passed over", "are passed over"]),
        ] {
            remarks
                .extend((count > 0).then(|| format!("{count} {}", fate[usize::from(count > 1)])));
        }
        match remarks.is_empty() {
            true => names.join(", "),
            false => format!("{} ({})", names.join(", "), remarks.join("; "))
                .trim_start()
                .into(),
        }
    }
}

const PAUSED: &str = "is paused";
const CANNOT_RENDER: &str = "cannot render";

fn standstill(planner: &Planner, news: &News) -> Option<&'static str> {
    if planner.is_upgrade() && planner.renderer.failure(news.pool).is_some() {
        return Some(CANNOT_RENDER);
    }
    if news.nodes.is_empty() {
        return None;
    }
    match &news.rollout.budget {
        _ if members::is_paused(news.pool) => Some(PAUSED),
        None => Some("has a malformed maxUnavailable"),
        Some(budget) => (budget.room() == 0).then_some("is blocked"),
    }
}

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
    let foreseen = planner.cluster().foreseen().iter();
    let drains = Drains(
        foreseen
            .map(|effect| (effect.code.clone(), effect.object.name.clone()))
            .collect(),
    );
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
        are_drains_played: nodes::skips_drains(planner.cluster()) || every_node().all(is_played),
        courses: &courses,
    };
    let verdict = match upgrade {
        Some(upgrade) => outlook.of_upgrade(upgrade),
        None => outlook.of_change(),
    };
    let mut answer = format!("{verdict} {}", outlook.toll());
    if let Some(steps @ 2..) = upgrade.map(|upgrade| upgrade.minor_steps) {
        answer += &format!(" That happens for each of the {steps} minor releases.");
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
