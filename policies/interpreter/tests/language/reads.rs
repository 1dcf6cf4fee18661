//! The fields that are found from expressions.

use crate::{cluster, one_rule, outcome, policy};
use noderoles_sdk::testing::Fixture;

/// A rule that reports the value of an expression for each node.
fn showing(expression: &str, more_keys: &str) -> String {
    one_rule(&format!(
        "for: nodes\nexpect: false\nmessage: >\n  {{{{ {expression} }}}}\n{more_keys}"
    ))
}

#[test]
fn only_what_is_used_is_read() {
    for (expression, fields) in [
        (
            "object.metadata.name + object.metadata.labels['team'] + object.zone",
            "",
        ),
        (
            "has(object.metadata) && has(object.spec.taints)",
            "spec.taints",
        ),
        (
            "has(object.spec.taints) && object.spec.taints.exists(t, t.key == 'a')",
            "spec.taints.key",
        ),
        ("object.spec.taints[0].effect", "spec.taints.effect"),
        ("size(object.spec.taints)", "spec.taints"),
        (
            "'a/b' in object.metadata.annotations",
            "metadata.annotations[a/b]",
        ),
        (
            "'keep' in object.metadata.finalizers",
            "metadata.finalizers",
        ),
        (
            "object.metadata.?annotations[?'a/b'].orValue('')",
            "metadata.annotations[a/b]",
        ),
        (
            "object.metadata.annotations[object.metadata.name]",
            "metadata.annotations",
        ),
        (
            "object.status.allocatable.all(k, true)",
            "status.allocatable",
        ),
        (
            "object.status.conditions.filter(c, c.type == 'Ready')[0].status",
            "status.conditions.type status.conditions.status",
        ),
        (
            "cel.bind(info, object.status.nodeInfo, info.osImage)",
            "status.nodeInfo.osImage",
        ),
        (
            "[object].map(object, object.spec).map(spec, spec.podCIDR)",
            "spec.podCIDR",
        ),
    ] {
        let mut needs = policy(&showing(expression, "")).manifest().needs;
        assert_eq!(needs.remove(0).fields.join(" "), fields, "{expression}");
    }
}

#[test]
fn listed_fields_narrow_only_what_is_used_as_a_whole() {
    let definition = showing(
        "size(object.spec.taints) + size(object.spec.providerID)",
        "fields: ['spec.taints[*].key']",
    );
    let fields = policy(&definition).manifest().needs.remove(0).fields;
    assert_eq!(fields, ["spec.taints.key", "spec.providerID"]);
    assert_eq!(outcome(&definition, &cluster())[0], "infra-0: 14");
}

/// Each way of handing a value on, around each other, under each use of it.
#[test]
fn an_expression_gives_on_the_fields_found_what_it_gives_on_the_whole_object() {
    const CARRIERS: [&str; 14] = [
        "X",
        "(true ? X : X)",
        "[X][0]",
        "[X][size([X]) - 1]",
        "([] + [X]).reverse().slice(0, 1)[0]",
        "[X].filter(x, true)[0]",
        "[X].map(x, [x])[0][0]",
        "[X].sortBy(x, 1)[0]",
        "[X].transformList(i, x, x)[0]",
        "cel.bind(x, X, x)",
        "optional.of(X).value()",
        "optional.none().orValue(X)",
        "optional.of(X).optMap(x, x).value()",
        "{'k': X}.k",
    ];
    const USES: [(&str, &str); 13] = [
        ("object.spec", "has(X.taints)"),
        ("object.spec", "X.?providerID.hasValue()"),
        ("object.spec", "size(X)"),
        ("object.spec", "X.taints.map(t, t.?value)"),
        (
            "object.spec",
            "X['taints'][1] == {'key': 'dedicated', 'effect': 'NoExecute'}",
        ),
        ("object.spec.taints", "X.exists(t, has(t.value))"),
        ("object.spec.taints", "size(X.distinct())"),
        (
            "object.status.allocatable",
            "size(X.filter(k, true)) + size(X.cpu)",
        ),
        ("object.status.allocatable", "X.all(k, v, v == '4')"),
        ("object.metadata.annotations", "'note' in X"),
        ("object.metadata.annotations", "X['no' + 'te']"),
        ("object.metadata.finalizers", "'keep' in X"),
        ("object.spec.labels", "'linux' in X"),
    ];
    let cluster = cluster();
    for (value, usage) in USES {
        let mut expressions = Vec::new();
        for inner in CARRIERS {
            for outer in CARRIERS {
                expressions
                    .push(usage.replace('X', &outer.replace('X', &inner.replace('X', value))));
            }
        }
        let on = |expression: &str, fields| {
            outcome(
                &showing(expression, &format!("name: infra-0\n{fields}")),
                &cluster,
            )
        };
        let expected = on(&expressions[0], "fields: [metadata, spec, status]");
        assert!(
            expected[0].starts_with("infra-0: "),
            "{usage}: {expected:?}"
        );
        for expression in expressions {
            assert_eq!(on(&expression, ""), expected, "{expression}");
        }
    }
}

#[test]
fn a_map_that_is_taken_for_a_list_fails_and_does_not_pass_as_empty() {
    let rule = one_rule(
        "for: nodes\nexpect: object.status.allocatable.all(r, r.name == 'cpu')\nmessage: m",
    );
    assert_eq!(
        outcome(&rule, &cluster()),
        [
            "policy-failed: on node/infra-0, in line 8 of the policy: a loop over a map takes its keys, and those have no fields"
        ]
    );
}

/// An object that is like one that has passed is not evaluated.
#[test]
fn an_object_is_judged_the_same_whatever_comes_before_it() {
    const SPECS: [&str; 9] = [
        "{}",
        "{ taints: [] }",
        "{ taints: [{ key: a }] }",
        "{ taints: [{ key: a, value: b }] }",
        "{ taints: [{ key: b }] }",
        "{ taints: [{ key: a }, { key: b }] }",
        "{ configSource: {} }",
        "{ configSource: { configMap: { name: a } } }",
        "{ configSource: { configMap: { name: b } } }",
    ];
    let node = |name, position: usize| {
        let labels = format!(
            "{{ topology.kubernetes.io/zone: z{}, kubernetes.io/role: r{} }}",
            position % 2,
            position % 3
        );
        format!(
            "{{ apiVersion: v1, kind: Node, metadata: {{ name: {name}, labels: {labels} }}, spec: {} }}",
            SPECS[position]
        )
    };
    for expectation in [
        "object.spec.taints.all(t, t.key == 'a')",
        "object.spec.taints.exists(t, !has(t.value))",
        "size(object.spec.taints.map(t, t.key)) < 2",
        "!has(object.spec.configSource) || object.spec.configSource.configMap.name == 'a'",
        "object.spec.?configSource.configMap.name.orValue('a') == 'a'",
        "object.zone == 'z0'",
        "object.roles == ['r0']",
    ] {
        let policy = policy(&one_rule(&format!(
            "for: nodes\nexpect: >\n  {expectation}\nmessage: m"
        )));
        let faults = |yaml: &str| {
            let outcome = Fixture::yaml(yaml).live().check(&policy);
            outcome.findings.len() + outcome.not_run.len()
        };
        let (passing, others): (Vec<_>, Vec<_>) =
            (0..SPECS.len()).partition(|&position| faults(&node("a", position)) == 0);
        assert!(!passing.is_empty() && !others.is_empty(), "{expectation}");
        for first in passing {
            for &second in &others {
                let both = format!("{}\n---\n{}", node("a", first), node("b", second));
                assert_eq!(faults(&both), 1, "{expectation} on\n{both}");
            }
        }
    }
}
