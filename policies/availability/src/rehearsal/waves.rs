//! Plays a rollout: the series go side by side, and a node that is drained comes back empty.

use super::trial::Trial;
use crate::plan::{Plan, rollout};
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

pub fn play(plan: &Plan, trial: &mut Trial) {
    let mut all: Vec<_> = rollout::waves(plan).into_iter().map(Series::new).collect();
    while !all.is_empty() {
        for series in &mut all {
            while let Some(occasion) = series.start_next() {
                trial.begin_update(occasion);
            }
        }
        trial.finish();

        let mut emptied = Vec::new();
        for series in &mut all {
            emptied.extend(
                series
                    .draining
                    .extract_if(.., |occasion| trial.is_emptied(*occasion)),
            );
        }
        if emptied.is_empty() {
            break;
        }
        trial.note_who_waits();
        for occasion in emptied {
            trial.end_update(occasion);
        }
        trial.finish();
        all.retain(|series| !series.waiting.is_empty() || !series.draining.is_empty());
    }
}
