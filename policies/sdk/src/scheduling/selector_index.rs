//! Many selectors, indexed so that a set of labels is not held against each of them.

use super::FEW;
use crate::{Labels, Operator, Requirement, Selector};
use std::collections::HashMap;

/// A label's key and value. No value stands for any.
type Label = (&'static str, Option<&'static str>);

/// Selectors, each with what it belongs to.
pub struct SelectorIndex<T> {
    entries: Vec<(T, Selector)>,
    /// Places in `entries`, under labels of which the selector needs one.
    by_label: HashMap<Label, Vec<usize>>,
    /// The places of the other selectors.
    always_tried: Vec<usize>,
}

impl<T: Copy> SelectorIndex<T> {
    pub fn new(entries: Vec<(T, Selector)>) -> Self {
        let mut demand = HashMap::<Label, usize>::new();
        for (_, selector) in &entries {
            for label in selector.requirements.iter().flat_map(labels_that_meet) {
                *demand.entry(label).or_default() += 1;
            }
        }
        let mut by_label = HashMap::<_, Vec<_>>::new();
        let mut always_tried = Vec::new();
        for (place, (_, selector)) in entries.iter().enumerate() {
            let choices = selector.requirements.iter().map(labels_that_meet);
            let rarest = choices
                .filter(|labels| !labels.is_empty())
                .min_by_key(|labels| labels.iter().map(|label| demand[label]).sum::<usize>());
            match rarest {
                Some(labels) if entries.len() > FEW => {
                    for label in labels {
                        by_label.entry(label).or_default().push(place);
                    }
                }
                _ => always_tried.push(place),
            }
        }
        Self {
            entries,
            by_label,
            always_tried,
        }
    }

    pub fn entries(&self) -> &[(T, Selector)] {
        &self.entries
    }

    /// The entries whose selectors match, in their order.
    pub fn matching(&self, labels: Labels) -> impl Iterator<Item = (T, &Selector)> + use<'_, T> {
        let mut places = self.always_tried.clone();
        if !self.by_label.is_empty() {
            for (key, value) in labels.iter() {
                for label in [(key, Some(value)), (key, None)] {
                    places.extend(self.by_label.get(&label).into_iter().flatten());
                }
            }
            places.sort_unstable();
            places.dedup();
        }
        places.into_iter().filter_map(move |place| {
            let (owner, selector) = &self.entries[place];
            selector.matches(labels).then_some((*owner, selector))
        })
    }
}

/// Empty if the requirement can be met without a label.
fn labels_that_meet(requirement: &Requirement) -> Vec<Label> {
    let key = requirement.key;
    if requirement.operator == Operator::In {
        let values = requirement.values.iter();
        values.map(|&value| (key, Some(value))).collect()
    } else if requirement.accepts(None) {
        Vec::new()
    } else {
        vec![(key, None)]
    }
}
