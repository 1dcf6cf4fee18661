//! Plays a rollout: the series go side by side, and a node that is drained comes back empty.

use super::{Fate, Trial};
use crate::plan::rollout;
use crate::rehearsal::agenda::Task;
use crate::rehearsal::sequel::Sequel;
use std::collections::VecDeque;

/// What becomes of one node's drain.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    NotStarted,
    Hangs,
    Finished,
}

/// One pool's nodes, by the numbers of their occasions.
struct Series {
    /// Each with how many nodes may be away when it starts, itself included.
    waiting: VecDeque<(usize, usize)>,
    draining: Vec<usize>,
}

impl Series {
    /// The last wave may be smaller than the pool's budget, so the widest so far stands for that.
    fn new(waves: Vec<Vec<usize>>) -> Self {
        let mut waiting = VecDeque::new();
        let mut at_once = 0;
        for wave in waves {
            at_once = wave.len().max(at_once);
            waiting.extend(wave.into_iter().map(|occasion| (occasion, at_once)));
        }
        Self {
            waiting,
            draining: Vec::new(),
        }
    }

    /// A node that hangs keeps its place, and the others go on around it.
    fn start_next(&mut self) -> Option<usize> {
        let &(occasion, at_once) = self.waiting.front()?;
        if self.draining.len() >= at_once {
            return None;
        }
        self.waiting.pop_front();
        self.draining.push(occasion);
        Some(occasion)
    }
}

impl Trial<'_> {
    pub(super) fn play_rollout(&mut self) {
        let mut all: Vec<_> = rollout::waves(self.stage.plan)
            .into_iter()
            .map(Series::new)
            .collect();
        while !all.is_empty() {
            for series in &mut all {
                while let Some(occasion) = series.start_next() {
                    self.begin_update(occasion);
                }
            }
            self.finish();

            let mut emptied = Vec::new();
            for series in &mut all {
                emptied.extend(
                    series
                        .draining
                        .extract_if(.., |occasion| self.is_emptied(*occasion)),
                );
            }
            if emptied.is_empty() {
                break;
            }
            self.note_who_waits();
            for occasion in emptied {
                self.end_update(occasion);
            }
            self.finish();
            all.retain(|series| !series.waiting.is_empty() || !series.draining.is_empty());
        }
        self.give_up();
        for &actor in &self.have_waited {
            if matches!(self.fates[actor], Fate::Moves(_) | Fate::ComesBack) {
                self.fates[actor] = Fate::AwaitsReturn;
            }
        }
    }

    /// Cordons the node, and evicts its own pods and those that have come to it.
    fn begin_update(&mut self, occasion: usize) {
        let mut actors = self.stage.cast.by_occasion[occasion].clone();
        if let Some(node) = self.node_of(occasion) {
            self.packing.cordon(node);
            actors.extend(self.arrivals.remove(&node).unwrap_or_default());
        }
        self.progress[occasion] = Progress::Hangs;
        self.to_leave[occasion] = actors.len();
        for actor in actors {
            self.occasion_of[actor] = Some(occasion);
            self.agenda.add(Task::Leave, actor);
        }
    }

    fn is_emptied(&self, occasion: usize) -> bool {
        self.to_leave[occasion] == 0 && !self.stage.plan.occasions[occasion].is_endless
    }

    fn end_update(&mut self, occasion: usize) {
        self.progress[occasion] = Progress::Finished;
        self.events += 1;
        if let Some(node) = self.node_of(occasion) {
            self.packing.uncordon_emptied(node);
        }
        for &actor in &self.stage.cast.by_occasion[occasion] {
            if let Sequel::Returns(_) = self.actor(actor).sequel {
                self.agenda.add(Task::BecomeReady, actor);
            }
        }
    }

    /// For the moment before nodes come back.
    fn note_who_waits(&mut self) {
        self.explain_parked();
        let parked = self.parked.iter().map(|&(actor, _)| actor);
        self.have_waited
            .extend(parked.filter(|&actor| self.fates[actor] == Fate::HasNoNode));
    }

    /// It has to leave again if the node is yet to be updated.
    pub(super) fn note_arrival(&mut self, number: usize, node: usize) {
        let has_left_a_node =
            self.actor(number).pod.is_some() && self.occasion_of[number].is_some();
        if has_left_a_node && self.packing.awaits_update(node) {
            self.landed_on[number] = Some(node);
            self.arrivals.entry(node).or_default().push(number);
        }
    }
}
