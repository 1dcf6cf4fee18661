//! What a pod asks of a node.

use crate::{Json, Node, Operator, Requirement, Selector, Taint, Toleration};
use std::fmt;

/// A pod's node selector, required node affinity and tolerations.
#[derive(Clone, Debug, Default, PartialEq)]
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
        let terms = || {
            required
                .key("nodeSelectorTerms")
                .items()
                .iter()
                .copied()
                .filter_map(Term::new)
                .collect()
        };
        Self {
            selector: Selector::from_map(spec.key("nodeSelector")),
            affinity: (!required.is_null()).then(terms),
            tolerations: spec
                .key("tolerations")
                .items()
                .iter()
                .copied()
                .map(Toleration::new)
                .collect(),
        }
    }

    /// Whether the selector and the affinity allow the node. Taints are not looked at.
    pub fn selects(&self, node: Node) -> bool {
        self.selector.matches(node.labels())
            && self
                .affinity
                .as_ref()
                .is_none_or(|terms| terms.iter().any(|term| term.matches(node)))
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    pub labels: Selector,
    /// Requirements on the node's name.
    pub names: Vec<Requirement>,
}

impl Term {
    const NAME_FIELD: &str = "metadata.name";

    fn new(term: Json) -> Option<Self> {
        let parsed = |list| {
            term.key(list)
                .items()
                .iter()
                .copied()
                .map(Requirement::from_expression)
        };
        let labels: Vec<_> = parsed("matchExpressions")
            .map(|item| item.ok()?.validated().ok())
            .collect::<Option<_>>()?;
        let is_on_name = |field: &Requirement| {
            field.key == Self::NAME_FIELD
                && field.values.len() == 1
                && matches!(field.operator, Operator::In | Operator::NotIn)
        };
        let names: Vec<_> = parsed("matchFields")
            .map(|item| item.ok().filter(is_on_name))
            .collect::<Option<_>>()?;
        (labels.len() + names.len() > 0).then_some(Self {
            labels: Selector {
                requirements: labels,
            },
            names,
        })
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
        Selector {
            requirements: [&self.labels.requirements[..], &self.names].concat(),
        }
        .fmt(f)
    }
}
