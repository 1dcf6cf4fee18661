//! Selectors of pods, which go by namespace as well as by labels.

use noderoles_sdk::{Json, Labels, Selector, SelectorIndex};
use std::collections::HashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PodSelector {
    /// None stands for all.
    pub namespaces: Option<Vec<&'static str>>,
    pub labels: Selector,
}

impl PodSelector {
    /// An absent or invalid label selector selects no pod.
    pub fn new(namespaces: Option<Vec<&'static str>>, label_selector: Json) -> Self {
        match Selector::from_label_selector(label_selector) {
            Ok(labels) if !label_selector.is_null() => Self { namespaces, labels },
            _ => Self::of_no_pod(),
        }
    }

    pub fn of_no_pod() -> Self {
        Self {
            namespaces: Some(Vec::new()),
            labels: Selector::default(),
        }
    }

    fn covers(&self, namespace: &str) -> bool {
        let namespaces = self.namespaces.as_ref();
        namespaces.is_none_or(|listed| listed.contains(&namespace))
    }

    /// Selects the pods that both do.
    pub fn and(mut self, other: &Self) -> Self {
        match &mut self.namespaces {
            Some(listed) => listed.retain(|namespace| other.covers(namespace)),
            None => self.namespaces = other.namespaces.clone(),
        }
        let requirements = &mut self.labels.requirements;
        requirements.extend_from_slice(&other.labels.requirements);
        self
    }

    /// Each namespace, or None alone for all of them.
    pub fn scopes(&self) -> Vec<Option<&'static str>> {
        match &self.namespaces {
            Some(listed) => listed.iter().copied().map(Some).collect(),
            None => vec![None],
        }
    }
}

/// Many selectors, indexed so that a pod is not held against each of them.
pub struct PodSelectorIndex(HashMap<Option<&'static str>, SelectorIndex<usize>>);

impl PodSelectorIndex {
    /// Each selector comes with the number by which it is to be known.
    pub fn new<'a>(selectors: impl IntoIterator<Item = (usize, &'a PodSelector)>) -> Self {
        let mut by_scope = HashMap::<_, Vec<_>>::new();
        for (number, selector) in selectors {
            for scope in selector.scopes() {
                let entry = (number, selector.labels.clone());
                by_scope.entry(scope).or_default().push(entry);
            }
        }
        let indexes = by_scope
            .into_iter()
            .map(|(scope, entries)| (scope, SelectorIndex::new(entries)));
        Self(indexes.collect())
    }

    pub fn matching(&self, namespace: &'static str, labels: Labels) -> Vec<usize> {
        let scopes = [Some(namespace), None];
        let indexes = scopes.iter().filter_map(|scope| self.0.get(scope));
        let entries = indexes.flat_map(|index| index.matching(labels));
        entries.map(|(number, _)| number).collect()
    }
}
