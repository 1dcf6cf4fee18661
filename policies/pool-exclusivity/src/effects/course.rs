//! How far one pool's rollout gets, once its drains have been played.

use super::news::{News, NodeNews};
use crate::members::{self, Member};
use crate::operator::{Cost, Planner, Start, Wait};
use crate::standing::Standing;
use noderoles_sdk::{Cluster, codes, text};
use std::collections::HashSet;

/// An order names nodes until it is this wide.
const ORDER_WIDTH: usize = 40;

/// What another policy has found of the drains: each code with the name of its node.
pub struct Drains<'a>(HashSet<(&'a str, &'a str)>);

impl<'a> Drains<'a> {
    pub fn new(after: &'a Cluster) -> Self {
        let foreseen = after.foreseen().iter();
        Self(
            foreseen
                .map(|effect| (&*effect.code, &*effect.object.name))
                .collect(),
        )
    }

    pub fn has(&self, node: &NodeNews, code: &str) -> bool {
        self.0.contains(&(code, node.turn.node.name()))
    }
}

/// How far one pool gets.
pub struct Course<'a> {
    pub news: &'a News<'a>,
    /// The nodes that take their turn, in order, up to the last that hangs.
    pub started: Vec<&'a NodeNews<'a>>,
    /// The places in `started` of those that never finish.
    pub hanging: Vec<usize>,
    never_starting: usize,
    /// Why it makes no start, as the rest of a sentence about it.
    pub standstill: Option<&'static str>,
    /// The nodes that wait for a reason of their own.
    passed_over: usize,
}

impl<'a> Course<'a> {
    pub fn of(planner: &Planner, news: &'a News, drains: &Drains) -> Self {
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

    pub fn size(&self) -> usize {
        self.started.len() + self.never_starting + self.passed_over
    }

    /// A pause of any other pool is how upgrades are staged.
    pub fn is_staged(&self) -> bool {
        self.standstill == Some(PAUSED) && !members::is_required_for_upgrade(self.news.pool)
    }

    /// Such as `pool worker stops at wave 4`. None if it finishes.
    pub fn trouble(&self) -> Option<String> {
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

    pub fn row(&self) -> Vec<String> {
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
