//! Where a volume can be used from.

use crate::{Json, NodeIndex, NodeSet, Object, Operator, Requirement, Term, keys};

/// Each label that ties a volume to a place, with the one that a node may have in its stead.
const PLACE_LABELS: [(&str, &str); 4] = [
    (keys::ZONE, keys::ZONE),
    (keys::REGION, keys::REGION),
    (keys::LEGACY_ZONE, keys::ZONE),
    (keys::LEGACY_REGION, keys::REGION),
];

/// The nodes that one volume can be used from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reach(Vec<Term>);

impl Reach {
    pub const NODE_AFFINITY: &str = "spec.nodeAffinity.required";

    /// From its affinity and its labels. A node has to be within each. Reads
    /// [`Reach::NODE_AFFINITY`].
    pub fn of_volume(volume: Object) -> Vec<Self> {
        let mut reaches = Vec::from_iter(Term::all(volume.get(Self::NODE_AFFINITY)).map(Self));
        for (key, successor) in PLACE_LABELS {
            if let Some(places) = volume.label(key) {
                reaches.push(Self::of_label(key, successor, places));
            }
        }
        reaches
    }

    fn of_label(key: &'static str, successor: &'static str, places: &'static str) -> Self {
        let is_in = |key| requirement(key, Operator::In, places.split("__").collect());
        let lacks = |key| requirement(key, Operator::DoesNotExist, Vec::new());
        let is_in_no_place = PLACE_LABELS.map(|(key, _)| lacks(key));
        Self(vec![
            term(vec![is_in(key)]),
            term(vec![lacks(key), is_in(successor)]),
            term(is_in_no_place.into()),
        ])
    }

    /// Where a class makes new volumes. None if anywhere. Reads `allowedTopologies`.
    pub fn of_class(class: Object) -> Option<Self> {
        let is_in = |expression: &Json| {
            let key = expression.key("key").text().unwrap_or_default();
            let values = expression.key("values").items().iter();
            requirement(
                key,
                Operator::In,
                values.filter_map(|value| value.text()).collect(),
            )
        };
        let topologies = class.get("allowedTopologies").items().iter();
        let expressions = topologies.map(|topology| topology.key("matchLabelExpressions").items());
        let terms: Vec<_> = expressions
            .map(|all| term(all.iter().map(is_in).collect()))
            .collect();
        (!terms.is_empty()).then_some(Self(terms))
    }

    pub fn nodes(&self, index: &NodeIndex) -> NodeSet {
        index.matching_any(&self.0)
    }

    /// The first alternative, which is what the volume itself states.
    pub fn stated(&self) -> Option<&Term> {
        self.0.first()
    }

    pub fn in_words(&self) -> String {
        self.stated().map_or("no node".into(), Term::to_string)
    }
}

fn requirement(key: &'static str, operator: Operator, values: Vec<&'static str>) -> Requirement {
    Requirement {
        key,
        operator,
        values,
    }
}

fn term(requirements: Vec<Requirement>) -> Term {
    let mut term = Term::default();
    term.labels.requirements = requirements;
    term
}
