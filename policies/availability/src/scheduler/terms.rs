//! What a pod asks of the pods around it: affinity, anti-affinity and spread.

use crate::cluster::pod_selector::PodSelector;
use noderoles_sdk::{Cluster, Json, Labels, Operator, Requirement, Selector, kinds, text};

/// Some pods, and the label of nodes whose value makes them neighbours.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PodTerm {
    pub pods: PodSelector,
    pub topology_key: &'static str,
}

/// The pod whose terms are read.
#[derive(Clone, Copy)]
pub struct Holder {
    pub namespace: &'static str,
    pub labels: Labels,
}

impl PodTerm {
    /// From a list of required affinity or anti-affinity terms.
    pub fn all(cluster: &Cluster, terms: Json, holder: Holder) -> Vec<Self> {
        let term = |&term: &Json| Self::new(term, namespaces_of(cluster, term, holder), holder);
        terms.items().iter().map(term).collect()
    }

    fn new(term: Json, namespaces: Option<Vec<&'static str>>, holder: Holder) -> Self {
        let mut pods = PodSelector::new(namespaces, term.key("labelSelector"));
        for (list, operator) in [
            ("matchLabelKeys", Operator::In),
            ("mismatchLabelKeys", Operator::NotIn),
        ] {
            for key in texts(term.key(list)) {
                let Some(value) = holder.labels.get(key) else {
                    continue;
                };
                let requirement = Requirement {
                    operator,
                    ..Requirement::equals(key, value)
                };
                // A stored pod shows it already.
                if !pods.labels.requirements.contains(&requirement) {
                    pods.labels.requirements.push(requirement);
                }
            }
        }
        Self {
            pods,
            topology_key: term.key("topologyKey").text().unwrap_or_default(),
        }
    }
}

/// None for all of them.
fn namespaces_of(cluster: &Cluster, term: Json, holder: Holder) -> Option<Vec<&'static str>> {
    let mut names: Vec<_> = texts(term.key("namespaces")).collect();
    let namespace_selector = term.key("namespaceSelector");
    if namespace_selector.is_null() {
        if names.is_empty() {
            names.push(holder.namespace);
        }
    } else if let Ok(selector) = Selector::from_label_selector(namespace_selector) {
        if selector.is_empty() {
            return None;
        }
        let namespaces = cluster.seen(kinds::NAMESPACE).iter();
        let selected = namespaces.filter(|namespace| selector.matches(namespace.labels()));
        names.extend(selected.map(|namespace| namespace.name()));
    }
    Some(text::sorted(names))
}

fn texts(list: Json) -> impl Iterator<Item = &'static str> {
    list.items().iter().filter_map(|item| item.text())
}

/// A topology spread constraint that the scheduler does not bend.
#[derive(Clone, PartialEq)]
pub struct Spread {
    pub term: PodTerm,
    pub max_skew: usize,
    pub min_domains: usize,
    /// Whether only the nodes that the pod selects make up the domains.
    pub honours_selection: bool,
    /// Whether only those whose taints it tolerates do.
    pub honours_taints: bool,
}

impl Spread {
    pub fn all(constraints: Json, holder: Holder) -> Vec<Self> {
        let is_binding = |constraint: &&Json| {
            constraint.key("whenUnsatisfiable").text() != Some("ScheduleAnyway")
        };
        let binding = constraints.items().iter().filter(is_binding);
        binding
            .map(|&constraint| Self::new(constraint, holder))
            .collect()
    }

    fn new(constraint: Json, holder: Holder) -> Self {
        let mut term = PodTerm::new(constraint, Some(vec![holder.namespace]), holder);
        // Here the scheduler counts no pod for an empty selector.
        if term.pods.labels.is_empty() {
            term.pods = PodSelector::of_no_pod();
        }
        Self {
            term,
            max_skew: constraint.key("maxSkew").count().unwrap_or(1),
            min_domains: constraint.key("minDomains").count().unwrap_or(1),
            honours_selection: constraint.key("nodeAffinityPolicy").text() != Some("Ignore"),
            honours_taints: constraint.key("nodeTaintsPolicy").text() == Some("Honor"),
        }
    }
}
