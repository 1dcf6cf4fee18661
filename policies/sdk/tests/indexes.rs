//! The indexes and their short cuts, held against trying every node and every selector.
#![cfg(feature = "testing")]

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{
    Cluster, Finding, Json, Node, NodeIndex, Placement, Policy, Rule, SelectorIndex, Severity,
    Verdict, json,
};
use serde_json::Value;

const NODES: usize = 150;
const PODS: usize = 3000;

struct Dice {
    state: u64,
    taint_values: usize,
}

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.state >> 33) as usize % sides
    }

    /// Keys range from a few common values to one value a node, and some keys are rare.
    fn label(&mut self) -> (String, String) {
        if self.roll(8) == 0 {
            return (format!("rare{}", self.roll(60)), "0".into());
        }
        let values = [2, 5, 40, NODES][self.roll(4)];
        (format!("key{values}"), self.roll(values).to_string())
    }

    fn several(&mut self, most: usize, make: fn(&mut Self) -> Value) -> Vec<Value> {
        (0..self.roll(most + 1)).map(|_| make(self)).collect()
    }

    fn labels(&mut self, count: usize) -> Value {
        (0..count).map(|_| self.label()).collect()
    }

    fn taint(&mut self) -> Value {
        let effect = ["NoSchedule", "NoExecute", "PreferNoSchedule"][self.roll(3)];
        let value = self.roll(self.taint_values).to_string();
        json!({ "key": format!("taint{}", self.roll(2)), "value": value, "effect": effect })
    }

    fn toleration(&mut self) -> Value {
        let mut toleration = self.taint();
        match self.roll(8) {
            0 => toleration = json!({ "operator": "Exists", "effect": toleration["effect"] }),
            1 => toleration = json!({ "operator": "Exists", "key": toleration["key"] }),
            _ => {}
        }
        toleration
    }

    fn term(&mut self) -> Value {
        let expressions = self.several(2, |dice| {
            let (key, value) = dice.label();
            let operator = ["In", "NotIn", "Gt", "Lt", "Exists", "DoesNotExist"][dice.roll(6)];
            let values = if operator.contains("Exist") {
                vec![]
            } else {
                vec![value]
            };
            json!({ "key": key, "operator": operator, "values": values })
        });
        let fields = self.several(1, |dice| {
            let operator = ["In", "NotIn"][dice.roll(2)];
            json!({ "key": "metadata.name", "operator": operator, "values": [format!("n{}", dice.roll(NODES))] })
        });
        json!({ "matchExpressions": expressions, "matchFields": fields })
    }

    fn placement(&mut self) -> Placement {
        let required = (self.roll(2) == 0)
            .then(|| json!({ "nodeSelectorTerms": self.several(2, Self::term) }));
        let selected = self.roll(3);
        let spec = json!({
            "nodeSelector": self.labels(selected),
            "tolerations": self.several(3, Self::toleration),
            "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": required } },
        });
        Placement::new(Json::parse(spec.to_string()).unwrap())
    }
}

/// One finding for each pod that can be placed.
fn compare<const TAINT_VALUES: usize>(cluster: &Cluster) -> Verdict {
    let (node_index, nodes) = (NodeIndex::of(cluster)?, Node::all(cluster)?);
    let mut dice = Dice {
        state: 2,
        taint_values: TAINT_VALUES,
    };
    let mut placed = Vec::new();
    for placement in (0..PODS).map(|_| dice.placement()) {
        let takes = |node: &Node| {
            placement.selects(*node) && node.barriers().all(|taint| placement.tolerates(taint))
        };
        let expected: Vec<_> = nodes.iter().copied().filter(takes).collect();
        assert_eq!(
            node_index
                .nodes(&node_index.fitting(&placement))
                .collect::<Vec<_>>(),
            expected,
            "{placement:?}"
        );
        assert_eq!(
            node_index.can_place(&placement),
            !expected.is_empty(),
            "{placement:?}"
        );
        placed.extend(expected.first().map(|node| Finding::new(*node, "")));
    }
    Ok(placed)
}

/// One finding for each match of a selector and a node.
fn compare_selectors(cluster: &Cluster) -> Verdict {
    let mut dice = Dice {
        state: 3,
        taint_values: 1,
    };
    let mut selectors = Vec::new();
    for placement in (0..200).map(|_| dice.placement()) {
        selectors.push(placement.selector);
        selectors.extend(
            placement
                .affinity
                .into_iter()
                .flatten()
                .map(|term| term.labels),
        );
    }
    let index = SelectorIndex::new(selectors.iter().cloned().enumerate().collect());
    let mut matches = Vec::new();
    for node in Node::all(cluster)? {
        let is_match = |place: &usize| selectors[*place].matches(node.labels());
        let expected: Vec<_> = (0..selectors.len()).filter(is_match).collect();
        let found: Vec<_> = index
            .matching(node.labels())
            .map(|(place, _)| place)
            .collect();
        assert_eq!(found, expected);
        matches.extend(
            found
                .iter()
                .map(|place| Finding::new(node, "").discriminator(place.to_string())),
        );
    }
    Ok(matches)
}

#[test]
fn the_node_index_agrees_with_trying_every_node() {
    for placed in [
        count_findings(1, compare::<1>),
        count_findings(12, compare::<12>),
    ] {
        assert!((PODS / 4..PODS * 3 / 4).contains(&placed), "{placed}");
    }
}

#[test]
fn the_selector_index_agrees_with_trying_every_selector() {
    assert!(count_findings(1, compare_selectors) > NODES);
}

fn count_findings(taint_values: usize, check: fn(&Cluster) -> Verdict) -> usize {
    let mut dice = Dice {
        state: 1,
        taint_values,
    };
    let node = |index| {
        let metadata = json!({ "name": format!("n{index}"), "labels": dice.labels(6) });
        let taints = dice.several(2, Dice::taint);
        json!({ "apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": { "taints": taints } })
    };
    let nodes = json!({ "items": (0..NODES).map(node).collect::<Vec<_>>() });
    let rule = Rule {
        id: "compare",
        severity: Severity::Note,
        summary: "",
        documentation: "",
        check,
    };
    let policy = Policy::new("example", "1.0.0", "")
        .needs(NodeIndex::needs())
        .rules([rule]);
    Fixture::yaml(&nodes.to_string())
        .check(&policy)
        .findings
        .len()
}
