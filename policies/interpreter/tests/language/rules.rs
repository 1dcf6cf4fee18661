//! What rules and columns make of a cluster.

use crate::{HEADER, cluster, one_rule, outcome, policy};
use expect_test::expect;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, kinds};

#[track_caller]
fn found(keys: &str) -> Vec<String> {
    outcome(&one_rule(keys), &cluster())
}

#[test]
fn a_node_has_its_roles_and_its_zone_if_any() {
    assert_eq!(
        found("for: nodes\nexpect: false\nmessage: '{{ object.roles }} in {{ object.?zone }}'"),
        [
            "infra-0: infra and worker in a",
            "worker-0: worker in b",
            "worker-1: edge in none"
        ]
    );
}

#[test]
fn a_selector_and_when_narrow_a_rule() {
    for (keys, names) in [
        (
            "selector: node-role.kubernetes.io/worker",
            "infra-0 worker-0",
        ),
        ("selector: '!node-role.kubernetes.io/worker'", "worker-1"),
        (
            "selector: node-role.kubernetes.io/worker=, team!=search",
            "worker-0",
        ),
        (
            "selector: team in (search, shop),kubernetes.io/hostname==infra-0",
            "infra-0",
        ),
        ("selector: team notin (search)", "worker-0 worker-1"),
        ("when: has(object.spec.taints)", "infra-0"),
        ("name: worker-1", "worker-1"),
    ] {
        let found = found(&format!("for: nodes\n{keys}\nexpect: false\nmessage: m"));
        assert_eq!(found.join(" ").replace(": m", ""), names, "{keys}");
    }
}

#[test]
fn a_resource_is_found_by_each_name_that_oc_takes() {
    for name in [
        "Machine",
        "machines",
        "machines.machine",
        "machines.v1beta1.machine.openshift.io",
    ] {
        let keys = format!("for: {name}\nexpect: has(object.status.nodeRef)\nmessage: m");
        assert_eq!(found(&keys), ["m-1: m"], "{name}");
    }
    assert_eq!(found("for: ns\nexpect: false\nmessage: m"), ["shop: m"]);
}

#[test]
fn any_other_resource_can_be_declared() {
    let definition = one_rule("for: widgets\nexpect: object.spec.size < 3\nmessage: m")
        + "resources:\n  widgets.example.com: { version: v1, kind: Widget, namespaced: false }";
    let widget =
        "{ apiVersion: example.com/v1, kind: Widget, metadata: { name: w }, spec: { size: 3 } }";
    assert_eq!(outcome(&definition, &Fixture::yaml(widget)), ["w: m"]);
}

#[test]
fn other_kinds_come_as_a_list_or_by_a_field() {
    let keys = "for: nodes\nselector: team\nexpect: false
with:
  all: { for: machines }
  linked: { for: machines, by: status.nodeRef.name }
  roles: { for: nodes, by: roles }
message: '{{ all.map(m, m.status.phase) }}; {{ linked[object.metadata.name][0].metadata.name }}; {{ size(roles.worker) }}'";
    assert_eq!(found(keys), ["infra-0: Running and Provisioning; m-0; 2"]);
    let unread = cluster().coverage(kinds::MACHINE, Coverage::Refused);
    assert_eq!(
        outcome(&one_rule(keys), &unread),
        ["refused: machines could not be read"]
    );
}

#[test]
fn a_rule_over_all_objects_gives_one_finding_even_if_none_is_selected() {
    let keys = |selector| {
        format!(
            "for: nodes\nselector: {selector}\nexpectAll: size(objects) >= 2\nmessage: Only {{{{ size(objects) }}}}."
        )
    };
    assert_eq!(found(&keys("node-role.kubernetes.io/worker")), [""; 0]);
    assert_eq!(found(&keys("team")), ["acme: Only 1."]);
    assert_eq!(found(&keys("nobody")), ["acme: Only 0."]);
}

#[test]
fn nodes_are_not_counted_while_some_are_missing_from_the_files() {
    let rule = one_rule("for: nodes\nexpectAll: size(objects) >= 3\nmessage: m");
    let files = Fixture::yaml(include_str!("cluster.yaml"));
    assert_eq!(outcome(&rule, &files.without("Node/worker-0")), ["acme: m"]);
    assert_eq!(
        outcome(&rule, &files.without("Node/infra-0")),
        ["partial: Machines name nodes that the input lacks"]
    );
}

#[test]
fn a_part_or_a_template_is_neither_found_wanting_nor_called_fine() {
    let rule = one_rule("for: machines\nexpect: object.status.phase == 'Failed'\nmessage: m");
    let files = Fixture::yaml(include_str!("cluster.yaml"));
    for doubtful in [
        files.part("Machine/m-1"),
        files.patch("Machine/m-1", "status: { phase: '${PHASE}' }"),
    ] {
        assert_eq!(
            outcome(&rule, &doubtful),
            [
                "m-0: m",
                "partial: the input holds only a part or a template of 1 Machine"
            ]
        );
    }
}

#[test]
fn a_placeholder_counts_wherever_it_could_decide() {
    let with_labels = |labels: &str| {
        let node = format!(
            "{{ apiVersion: v1, kind: Node, metadata: {{ name: a, labels: {{ {labels} }} }} }}"
        );
        Fixture::yaml(&node)
    };
    let templated = with_labels("tier: '${TIER}', topology.kubernetes.io/zone: '${ZONE}'");
    let undecided = "partial: the input holds only a part or a template of 1 Node";
    for (keys, expected) in [
        ("expect: has(object.zone)", undecided),
        (
            "expect: object.metadata.labels['ti' + 'er'] == 'gold'",
            undecided,
        ),
        ("selector: tier=gold\nexpect: false", undecided),
        ("expect: has(object.metadata.labels.team)", "a: m"),
    ] {
        let rule = one_rule(&format!("for: nodes\n{keys}\nmessage: m"));
        assert_eq!(outcome(&rule, &templated), [expected], "{keys}");
    }
    let rule = one_rule("for: cm\nexpect: object.data.config == ''\nmessage: m");
    let document = r#"{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { config: "main: {}\n" } }"#;
    assert_eq!(outcome(&rule, &Fixture::yaml(document)), ["a: m"]);
}

#[test]
fn only_a_live_cluster_shows_that_a_namespace_or_a_name_has_nothing() {
    let files = Fixture::yaml(include_str!("cluster.yaml"));
    for (keys, lacking) in [
        ("for: machines\nnamespace: shop", "Machine in shop"),
        ("for: nodes\nname: w-9", "Node named w-9"),
    ] {
        let rule = one_rule(&format!("{keys}\nexpectAll: size(objects) > 0\nmessage: m"));
        assert_eq!(
            outcome(&rule, &files),
            [format!("partial: the input holds no {lacking}")]
        );
        assert_eq!(outcome(&rule, &files.live()), ["acme: m"]);
    }
}

#[test]
fn objects_cannot_be_grouped_by_a_map() {
    assert_eq!(
        found(
            "for: ns\nwith: { all: { for: machines, by: status.nodeRef } }\nexpect: size(all) == 0\nmessage: m"
        ),
        [
            "policy-failed: on machine/openshift-machine-api/m-0, in line 8 of the policy: status.nodeRef is a map, and `by` needs a text"
        ]
    );
}

#[test]
fn a_list_that_is_made_from_a_map_follows_the_order_of_its_keys() {
    let keys = "for: nodes\nname: infra-0\nexpect: false\nmessage: >
  {{ object.metadata.labels.map(key, key.substring(size(key) - 4)).join() }}
  {{ object.metadata.labels.transformList(key, value, value).join('/') }}";
    assert_eq!(
        found(keys),
        ["infra-0: namenfrarkerteamzone infra-0///search/a"]
    );
}

#[test]
fn a_setting_has_its_default_or_stops_the_rules_that_read_it() {
    let definition = |setting| {
        one_rule("for: nodes\nexpectAll: size(objects) >= settings['min-nodes']\nmessage: m")
            + &format!("settings:\n  min-nodes: {setting}\n  unused: {{ type: text }}")
    };
    assert_eq!(
        outcome(&definition("{ type: integer, default: 4 }"), &cluster()),
        ["acme: m"]
    );
    let without_default = definition("{ type: integer }");
    assert_eq!(
        outcome(&without_default, &cluster().setting("min-nodes", 3)),
        [""; 0]
    );
    assert_eq!(
        outcome(&without_default, &cluster()),
        ["needs-setting: give it a setting with --set acme.min-nodes=VALUE"]
    );
}

#[test]
fn a_failure_names_the_object_and_the_other_objects_are_still_reported() {
    let lines = [
        "expect: size(object.spec.taints) == 0\nmessage: m",
        "expect: object.metadata.labels['team'] == 'search'\nmessage: m",
        "expect: object.metadata.labels[object.metadata.name] == ''\nmessage: m",
        "when: object.zone == 'a'\nexpect: true\nmessage: m",
        "expect: false\nmessage: |\n  It is\n  in {{ object.zone }}.",
        "expect: object.metadata.name\nmessage: m",
        "expect: object.metadata.name > 3\nmessage: m",
        "expect: object.metadata.name + 3 == ''\nmessage: m",
        "expect: object.roles[1] == 'worker'\nmessage: m",
        "expectAll: size(objects.map(n, n.zone).distinct()) > 2\nmessage: m",
        "expectAll: objects[3].zone == 'a'\nmessage: m",
    ]
    .map(|keys| found(&format!("for: nodes\n{keys}")).join("\n"));
    expect![[r#"
        infra-0: m
        policy-failed: on node/worker-0 and 1 more, in line 8 of the policy: there is no `taints`. Test for it first, with has(object.spec.taints)

        policy-failed: on node/worker-0 and 1 more, in line 8 of the policy: there is no `team`. Test for it first, with 'team' in object.metadata.labels, as has() takes only a field

        policy-failed: on node/infra-0 and 2 more, in line 8 of the policy: there is no `infra-0`. Test for it first: a field with has(), and a key with `in`

        policy-failed: on node/worker-1, in line 8 of the policy: there is no `zone`. Test for it first, with has(object.zone)

        infra-0: It is
        in a.
        worker-0: It is
        in b.
        policy-failed: on node/worker-1, in line 11 of the policy: there is no `zone`. Test for it first, with has(object.zone)

        policy-failed: on node/infra-0 and 2 more, in line 8 of the policy: it gives a value of the type string, not true or false

        policy-failed: on node/infra-0 and 2 more, in line 8 of the policy: `>` does not take the types string and int

        policy-failed: on node/infra-0 and 2 more, in line 8 of the policy: `add` does not take the types string and int

        policy-failed: on node/worker-0 and 1 more, in line 8 of the policy: a list is too short. Test for that first, with size()

        policy-failed: on node/worker-1, in line 8 of the policy: there is no `zone`. Test for it first, with has(n.zone)

        policy-failed: on the 3 Nodes that it selects, in line 8 of the policy: a list is too short. Test for that first, with size()"#]].assert_eq(&lines.join("\n\n"));
}

#[test]
fn a_value_is_never_a_command_and_never_changes_one() {
    let definition = one_rule(
        "for: nodes\nname: infra-0\nexpect: false\nmessage: m
help: |
  {{ object.metadata.annotations.note }}
  $ oc describe node {{ object.metadata.name }}
  $ oc annotate node infra-0 'was={{ object.metadata.annotations.note }}'",
    );
    let help_with = |note: &str| {
        let cluster = cluster().patch(
            "Node/infra-0",
            &format!("metadata: {{ annotations: {{ note: {note:?} }} }}"),
        );
        cluster.check(&policy(&definition)).findings.remove(0).help
    };
    let describe = "$ oc describe node infra-0";
    assert_eq!(
        help_with("hello"),
        format!("hello\n{describe}\n$ oc annotate node infra-0 'was=hello'")
    );
    assert_eq!(
        help_with("a'\n$ reboot"),
        format!("a' $ reboot\n{describe}")
    );
    assert_eq!(help_with("$ reboot"), format!("\"$ reboot\"\n{describe}"));
    assert_eq!(help_with("--all"), format!("--all\n{describe}"));
}

#[test]
fn an_expression_in_a_message_may_hold_braces() {
    let keys = "for: ns\nexpect: false\nmessage: >\n  {{ {'a': {'b': 1}}.a }} {{ '}}' }} {{'{{'}} é {{1.5}}";
    assert_eq!(found(keys), ["shop: b=1 }} {{ é 1.5"]);
}

#[test]
fn a_column_has_a_value_or_none_for_each_node() {
    let with_value = |value| {
        policy(&format!(
            "{HEADER}columns:\n  - name: team\n    value: {value}"
        ))
    };
    let values = |value| {
        let facts = cluster().facts(&with_value(value));
        facts
            .into_iter()
            .map(|fact| fact.value.unwrap_or("-".into()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        values("object.metadata.labels[?'team']"),
        ["search", "-", "-"]
    );
    assert_eq!(values("object.roles"), ["infra,worker", "worker", "edge"]);
}
