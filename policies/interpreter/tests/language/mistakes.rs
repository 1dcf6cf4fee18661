//! What an author is told when a definition is loaded.

use crate::{HEADER, one_rule};
use expect_test::expect_file;

fn rule_expecting(expression: &str) -> String {
    one_rule(&format!("for: nodes\nexpect: {expression}\nmessage: m"))
}

fn rule_with(keys: &str) -> String {
    one_rule(&format!("for: nodes\nexpect: true\nmessage: m\n{keys}"))
}

fn definitions() -> Vec<String> {
    let valid = rule_with("");
    let mut all = vec![
        String::new(),
        "- a list".into(),
        HEADER.into(),
        valid.replace("noderoles/v1", "noderoles/v2"),
        valid.replace("noderoles/v1", "kyverno.io/v1"),
        valid.replace("Policy", "Config"),
        valid.replace("acme", "Acme Corp"),
        valid.replace("rules:", "rule:"),
        valid.replace("error", "eror"),
        valid.replace("  - id", "\t- id"),
        valid.replace("kind: ", "kind:\u{a0}"),
        valid.replace("message: m", "message:"),
        valid.replace("id: rule", "id: my_rule"),
        valid.replace("    message: m\n", ""),
        valid.replace("    expect: true\n", ""),
        valid.replace("expect:", "expects:"),
        valid.replace("message: m", "message: {{ object.zone }} is wrong"),
        valid.replace("message: m", "message: {{ object.zone }}"),
        valid.replace("message: m", "message: In {{ object.zone"),
        valid.replace(
            "message: m",
            "message: |\n      One\n      {{ object.zone }}\n      {{ zone }}",
        ),
        valid.replace("nodes", "nodez"),
        valid.replace("nodes", "tempostacks.tempo.grafana.com"),
        valid.replace("nodes", "secrets"),
        valid.replace("nodes", "images"),
        format!("{valid}---\n{valid}"),
        format!("{valid}\n  - {{ id: rule, for: ns, expect: true, message: m }}"),
        format!("{valid}settings:\n  size: {{ type: number }}"),
        format!("{valid}settings:\n  size: {{ type: integer, default: many }}"),
        format!("{valid}settings:\n  minNodes: {{ type: integer }}"),
        rule_expecting("settings.zone > 1") + "settings:\n  zones: { type: integer }",
        one_rule("for: pods\nexpect: true\nmessage: m\nfix: { taint: 'a:NoSchedule' }"),
        one_rule("for: nodes\nexpectAll: size(object) > 1\nmessage: m"),
        one_rule("for: nodes\nexpectAll: true\nmessage: m\nfix: { label: a=b }"),
    ];
    all.extend(
        [
            "expect: false",
            "expectAll: true",
            "namespace: shop",
            "selector: a=b=c",
            "selector: a in b",
            "selector: { matchLabels: { a: b } }",
            "name:\nhelp: h",
            "name: worker-*",
            "with: { all: { for: nodes, by: 'status.addresses[0].address' } }",
            "with: { all: { for: nodes, by: metadata.labels.kubernetes.io/os } }",
            "selector: ''",
            "selector:\nhelp: h",
            "selector: !node-role.kubernetes.io/master\nhelp: h",
            "when: !has(object.zone) && true",
            "fields: ['']",
            "fields: spec.taints",
            "with: { object: { for: ns } }",
            "with: { my-pools: { for: mcp } }",
            "with: { pools: mcp }",
            "fix: {}",
            "fix: { annotation: a=b }",
            "fix: { label: team }",
            "fix: { label: 'team=a/b' }",
            "fix: { taint: a=b }",
            "fix: { taint: 'a=b:NoShedule' }",
        ]
        .map(rule_with),
    );
    all.extend(
        [
            "object.zone = 'a'",
            "has(object.zone) and true",
            "not has(object.zone)",
            "size(object.roles",
            "object.zone == 'a",
            "object.zone == 'é' 'b'",
            "'a' in object.roles",
            "true ? true : false",
            "has(object.metadata.labels['a'])",
            "object.zone ==\u{a0}'a'",
            "object.spec.?unschedulable != true",
            "object.zone == object.?metadata.labels['zone']",
            "object.?zone in ['a', 'b']",
            "objekt.zone == 'a'",
            "self.zone == 'a'",
            "zone == 'a'",
            "object == {}",
            "object.roles.length() > 0",
            "object.roles.exist(r, r == 'a')",
            "object.roles.exists(true)",
            "object.zone.startswith('a')",
            "sets.contain([], [])",
            "object.zone.matches('(')",
            "settings.min-nodes > 1",
            "settings.size > 1",
            ">\n  has(object.zone) &&\n  object.zone == 'a' &&\n  nope",
            "has(object.zone) &&\n  nope() &&\n  true",
            "\"true &&\n  ) &&\n  true\"",
        ]
        .map(rule_expecting),
    );
    all
}

#[test]
fn each_mistake_is_refused_with_its_line() {
    let mut page = String::new();
    for definition in definitions() {
        let Err(mistake) = interpreter::policy(Some(&definition)) else {
            panic!("this is taken:\n{definition}");
        };
        let (place, _) = mistake.split_once(':').unwrap();
        let number: usize = place.strip_prefix("line ").unwrap().parse().unwrap();
        let line = definition.lines().nth(number - 1).unwrap_or_default();
        page += &format!("> {}\n{mistake}\n\n", line.trim());
    }
    expect_file!["mistakes.txt"].assert_eq(&page);
}
