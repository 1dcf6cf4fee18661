//! A policy's recent answers, so that it is not asked the same thing again.

use anyhow::Result;
use std::collections::VecDeque;
use std::sync::Arc;

/// Enough for the cluster before a step, after it, and the rounds between. A proof makes any number
/// of trials, whose answers must not pile up.
const KEPT: usize = 4;

pub(super) struct Memo<Question, Answer> {
    /// The most recently used comes first.
    entries: VecDeque<(Question, Arc<Answer>)>,
}

impl<Question, Answer> Default for Memo<Question, Answer> {
    fn default() -> Self {
        Self {
            entries: VecDeque::new(),
        }
    }
}

impl<Question: PartialEq, Answer> Memo<Question, Answer> {
    pub fn answer(
        &mut self,
        question: Question,
        ask: impl FnOnce(&Question) -> Result<Answer>,
    ) -> Result<Arc<Answer>> {
        let position = self
            .entries
            .iter()
            .position(|(asked, _)| *asked == question);
        let answer = match position.and_then(|position| self.entries.remove(position)) {
            Some((_, answer)) => answer,
            None => Arc::new(ask(&question)?),
        };
        self.entries.push_front((question, answer.clone()));
        self.entries.truncate(KEPT);
        Ok(answer)
    }
}
