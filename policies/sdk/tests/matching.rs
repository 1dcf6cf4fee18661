//! The grammars and matching rules that every policy builds on.

use noderoles_sdk::{Json, Labels, Selector, Taint, Toleration, json, text};

fn parsed(value: impl ToString) -> Json {
    Json::parse(value.to_string()).unwrap()
}

#[test]
fn project_selectors_are_pairs_and_nothing_else() {
    let read = |text| Selector::from_pairs(text).map(|selector| selector.to_string());
    assert_eq!(
        read(" a = 1 ,example.com/b=, a=2").unwrap(),
        "example.com/b=,a=2"
    );
    assert_eq!(read(" ").unwrap(), "");
    for text in [
        "a",
        "a!=b",
        "a==b",
        "a in (b)",
        "a=\"b\"",
        "a=b,",
        "=b",
        "A.com/b=c",
        "a/b/c=d",
        "a=-b",
    ] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn label_selectors_tell_an_empty_value_from_an_absent_key() {
    let labels = Labels::new(parsed(json!({ "role": "" })));
    let matches = |key, operator, values: &[&str]| {
        let selector =
            json!({ "matchExpressions": [{ "key": key, "operator": operator, "values": values }] });
        Selector::from_label_selector(parsed(selector))
            .ok()
            .map(|selector| selector.matches(labels))
    };
    assert_eq!(
        [matches("role", "In", &[""]), matches("other", "In", &[""])],
        [Some(true), Some(false)]
    );
    assert_eq!(
        [
            matches("role", "NotIn", &[""]),
            matches("other", "NotIn", &[""])
        ],
        [Some(false), Some(true)]
    );
    assert_eq!(
        [
            matches("role", "Exists", &[]),
            matches("role", "DoesNotExist", &[])
        ],
        [Some(true), Some(false)]
    );
    assert_eq!(
        [
            matches("role", "In", &[]),
            matches("role", "Exists", &["a"]),
            matches("role", "Gt", &["1"])
        ],
        [None; 3]
    );
}

#[test]
fn a_toleration_covers_by_key_value_and_effect() {
    let covers = |toleration| {
        Toleration::new(parsed(toleration)).covers(Taint::no_schedule("infra", "reserved"))
    };
    assert!(covers(json!({ "operator": "Exists" })));
    assert!(covers(json!({ "key": "infra", "value": "reserved" })));
    assert!(!covers(json!({ "key": "infra" })));
    assert!(!covers(
        json!({ "key": "infra", "operator": "Exists", "effect": "NoExecute" })
    ));
    assert!(!covers(
        json!({ "key": "infra", "operator": "Gt", "value": "reserved" })
    ));
}

#[test]
fn roles_are_those_of_the_roles_column() {
    let labels = json!({
        "node-role.kubernetes.io/worker": "false",
        "kubernetes.io/role": "agent",
        "node-role.kubernetes.io": "infra",
        "node-role.kubernetes.io/": "",
        "node.kubernetes.io/role": "db",
    });
    assert_eq!(Labels::new(parsed(labels)).roles(), ["agent", "worker"]);
}

#[test]
fn quoting_leaves_one_word_on_one_line() {
    assert_eq!(
        text::quote("node-role.kubernetes.io/worker="),
        "node-role.kubernetes.io/worker="
    );
    assert_eq!(text::quote("it's $(x)\n$ y"), r"'it'\''s $(x) $ y'");
    assert_eq!(text::quote(""), "''");
}

#[test]
fn long_lists_are_cut_short() {
    assert_eq!(
        [text::list(1..=1), text::list(1..=3), text::list(1..=9)],
        ["1", "1, 2 and 3", "1, 2, 3, 4 and 5 more"]
    );
}
