//! All the pods, indexed by node and by label.

use super::pod::{self, Pod, State};
use super::pod_selector::PodSelector;
use noderoles_sdk::{Cluster, Coverage, Object, Operator, kinds};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// A namespace, or None for all of them.
type Scope = Option<&'static str>;
/// The positions of the pods that share each value of one label.
type ByValue = HashMap<&'static str, Vec<usize>>;

pub struct Pods {
    /// Sorted by namespace and name.
    all: &'static [Object],
    states: &'static [State],
    pub coverage: Coverage,
    by_node: HashMap<&'static str, Vec<usize>>,
    by_label: RefCell<HashMap<(Scope, &'static str), Rc<ByValue>>>,
}

impl Pods {
    /// On a live cluster, this is what has the pods listed.
    pub fn of(cluster: &Cluster) -> &'static Self {
        cluster.derived(Self::new)
    }

    fn new(cluster: &Cluster) -> Self {
        let all = cluster.objects_of(&pod::need()).unwrap_or_default();
        let states: Vec<_> = all.iter().copied().map(State::of).collect();
        let mut pods = Self {
            all,
            states: states.leak(),
            coverage: cluster.coverage(kinds::POD),
            by_node: HashMap::new(),
            by_label: RefCell::default(),
        };
        for position in 0..all.len() {
            if let Some(node) = pods.at(position).node_name() {
                pods.by_node.entry(node).or_default().push(position);
            }
        }
        pods
    }

    /// Whether the source shows what runs. Manifests of pods, or Pending ones alone, do not.
    pub fn are_known(&self) -> bool {
        self.coverage == Coverage::Whole || !self.by_node.is_empty()
    }

    fn at(&self, position: usize) -> Pod {
        Pod {
            position,
            object: self.all[position],
            state: &self.states[position],
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Pod> {
        (0..self.all.len()).map(|position| self.at(position))
    }

    pub fn on(&self, node: &str) -> impl Iterator<Item = Pod> {
        let positions = self.by_node.get(node).into_iter().flatten();
        positions.map(|&position| self.at(position))
    }

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = Pod> {
        self.range(Some(namespace))
            .map(|position| self.at(position))
    }

    pub fn find(&self, pod: Object) -> Option<Pod> {
        let range = self.range(pod.namespace());
        let offset = self.all[range.clone()].binary_search_by_key(&pod.name(), |pod| pod.name());
        Some(self.at(range.start + offset.ok()?))
    }

    fn range(&self, scope: Option<&str>) -> Range<usize> {
        if scope.is_none() {
            return 0..self.all.len();
        }
        let start = self.all.partition_point(|pod| pod.namespace() < scope);
        let end = self.all.partition_point(|pod| pod.namespace() <= scope);
        start..end
    }

    pub fn matching(&self, selector: &PodSelector) -> Vec<Pod> {
        let mut pods = Vec::new();
        for scope in selector.scopes() {
            let candidates = self.candidates(scope, selector).into_iter();
            let candidates = candidates.map(|position| self.at(position));
            pods.extend(candidates.filter(|pod| selector.labels.matches(pod.labels())));
        }
        pods
    }

    /// The pods with the rarest label that the selector asks for, or else all in the scope.
    fn candidates(&self, scope: Scope, selector: &PodSelector) -> Vec<usize> {
        let requirements = selector.labels.requirements.iter();
        let choices = requirements
            .filter(|requirement| requirement.operator == Operator::In)
            .map(|requirement| (self.by_value(scope, requirement.key), &requirement.values));
        let size = |(groups, values): &(Rc<ByValue>, &Vec<&str>)| -> usize {
            let groups = values.iter().filter_map(|value| groups.get(value));
            groups.map(Vec::len).sum()
        };
        let Some((groups, values)) = choices.min_by_key(size) else {
            return self.range(scope).collect();
        };
        let groups = values.iter().filter_map(|value| groups.get(value));
        let mut positions: Vec<_> = groups.flatten().copied().collect();
        // A selector may repeat a value.
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    fn by_value(&self, scope: Scope, key: &'static str) -> Rc<ByValue> {
        let group = || {
            let mut groups = ByValue::new();
            for position in self.range(scope) {
                if let Some(value) = self.all[position].label(key) {
                    groups.entry(value).or_default().push(position);
                }
            }
            Rc::new(groups)
        };
        let mut known = self.by_label.borrow_mut();
        known.entry((scope, key)).or_insert_with(group).clone()
    }
}
