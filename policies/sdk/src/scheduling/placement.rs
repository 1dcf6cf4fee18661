//! What a pod asks of a node.

use crate::{Json, Node, Operator, Requirement, Selector, Taint, Toleration};
use std::fmt;

/// A pod's node selector, required node affinity and tolerations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placement {
    pub selector: Selector,
    /// A node must meet one of the terms. Empty and invalid terms match nothing, and are left out.
    pub affinity: Option<Vec<Term>>,
    pub tolerations: Vec<Toleration>,
}

impl Placement {
    /// From a pod's spec, or anything else with `nodeSelector`, `affinity` and `tolerations`.
    pub fn new(spec: Json) -> Self {
        let required =
            spec.get("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution");
        let tolerations = spec.key("tolerations").items();
        Self {
            selector: Selector::from_map(spec.key("nodeSelector")),
            affinity: Term::all(required),
            tolerations: tolerations.iter().copied().map(Toleration::new).collect(),
        }
    }

    /// Whether the selector and the affinity allow the node. Taints are not looked at.
    pub fn selects(&self, node: Node) -> bool {
        if !self.selector.matches(node.labels()) {
            return false;
        }
        match &self.affinity {
            Some(terms) => terms.iter().any(|term| term.matches(node)),
            None => true,
        }
    }

    pub fn tolerates(&self, taint: Taint) -> bool {
        self.tolerations
            .iter()
            .any(|toleration| toleration.covers(taint))
    }
}

impl From<Selector> for Placement {
    fn from(selector: Selector) -> Self {
        Self {
            selector,
            ..Self::default()
        }
    }
}

/// One of the alternatives of a required node affinity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    pub labels: Selector,
    /// Requirements on the node's name.
    pub names: Vec<Requirement>,
}

impl Term {
    const NAME_FIELD: &str = "metadata.name";

    /// The valid ones among the `nodeSelectorTerms` of a required affinity. None if there is no such affinity.
    pub fn all(required: Json) -> Option<Vec<Self>> {
        if required.is_null() {
            return None;
        }
        let terms = required.key("nodeSelectorTerms").items();
        Some(terms.iter().copied().filter_map(Self::new).collect())
    }

    /// None if it is empty or invalid.
    fn new(term: Json) -> Option<Self> {
        let mut labels = Selector::default();
        for &expression in term.key("matchExpressions").items() {
            let requirement = Requirement::from_expression(expression).ok()?;
            labels.requirements.push(requirement.validated().ok()?);
        }
        let mut names = Vec::new();
        for &expression in term.key("matchFields").items() {
            let requirement = Requirement::from_expression(expression).ok()?;
            let is_on_name = requirement.key == Self::NAME_FIELD
                && requirement.values.len() == 1
                && matches!(requirement.operator, Operator::In | Operator::NotIn);
            if !is_on_name {
                return None;
            }
            names.push(requirement);
        }
        if labels.is_empty() && names.is_empty() {
            return None;
        }
        Some(Self { labels, names })
    }

    pub fn matches(&self, node: Node) -> bool {
        self.labels.matches(node.labels())
            && self
                .names
                .iter()
                .all(|name| name.accepts(Some(node.name())))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut selector = self.labels.clone();
        selector.requirements.extend_from_slice(&self.names);
        selector.fmt(f)
    }
}
