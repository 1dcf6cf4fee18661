//! The node index and its short cuts, held against trying every node.
#![cfg(feature = "testing")]

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{
    Cluster, Finding, Json, Node, NodeIndex, Placement, Policy, Rule, Severity, Verdict, json,
};
use serde_json::Value;

const NODES: usize = 150;
const PODS: usize = 3000;

struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % sides
    }

    /// Keys range from a few common values to one value a node.
    fn label(&mut self) -> (String, String) {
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
        json!({ "key": format!("taint{}", self.roll(2)), "effect": effect })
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
            "tolerations": self.several(3, Self::taint),
            "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": required } },
        });
        Placement::new(Json::parse(spec.to_string()).unwrap())
    }
}

/// One finding for each pod that can be placed.
fn compare(cluster: &Cluster) -> Verdict {
    let (node_index, nodes, mut dice) = (NodeIndex::of(cluster)?, Node::all(cluster)?, Dice(2));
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

#[test]
fn the_index_agrees_with_trying_every_node() {
    let mut dice = Dice(1);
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
        check: compare,
    };
    let policy = Policy::new("example", "1.0.0", "")
        .needs(NodeIndex::needs())
        .rules([rule]);
    let placed = Fixture::yaml(&nodes.to_string())
        .check(&policy)
        .findings
        .len();
    assert!((PODS / 4..PODS * 3 / 4).contains(&placed), "{placed}");
}
