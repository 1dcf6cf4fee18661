//! The end-to-end tests hold these meanings against the real `kubectl`.

use noderoles_yaml::{Reader, RepeatedKey, to_json};
use serde_json::{Value, json};

fn value(yaml: &str) -> Value {
    serde_json::from_str(&to_json(yaml).unwrap()).unwrap()
}

#[test]
fn unquoted_words_are_those_of_yaml_1_1() {
    assert_eq!(
        value("[True, yes, n, oFF, 0644, 0x1F, -0b11, 1_000, 089, 1.0, 1.10, 1e999, ~]"),
        json!([
            true, true, false, "oFF", 420, 31, -3, 1000, 89, 1, 1.1, "1e999", null
        ])
    );
    assert_eq!(
        value("['1', !!str 2, !!int '3', 1:30, 2001-01-01, 0x-1, \"a\\tb\"]"),
        json!(["1", "2", 3, "1:30", "2001-01-01", "0x-1", "a\tb"])
    );
}

#[test]
fn labels_keep_their_spelling() {
    let labels = json!({"a": "yes", "b": "010", "c": "1.10", "d": null});
    for map in ["labels", "annotations", "matchLabels", "nodeSelector"] {
        let yaml = format!("x: {{{map}: {{a: yes, b: 010, <<: {{c: 1.10}}, d: }}, e: yes}}");
        assert_eq!(value(&yaml)["x"], json!({map: labels, "e": true}));
    }
}

#[test]
fn the_last_of_two_keys_wins_and_later_fields_keep_their_lines() {
    let mut reader = Reader::new("a:\n  x: 1\nb: 2\na:\n  z: 3\nc: 4\n", 1);
    let json = reader.next_document(None).unwrap().unwrap().json;
    assert_eq!(json, "{\n\n\"b\":2,\n\"a\":{\n\"z\":3},\n\"c\":4}");
    let key = "a".into();
    assert_eq!(reader.repeated_keys, [RepeatedKey { key, line: 4 }]);
}

#[test]
fn a_merge_overrides_the_keys_above_it_and_its_first_mapping_wins() {
    let yaml = "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2, s: 2}\nc: {p: 3, <<: [*a, *b], r: 3}";
    assert_eq!(value(yaml)["c"], json!({"p": 1, "q": 1, "r": 3, "s": 2}));
}

#[test]
fn two_objects_in_one_mapping_are_refused_at_any_depth() {
    let joined = "{kind: A, metadata: {}, kind: B, metadata: {}}";
    for yaml in [joined.to_owned(), format!("items: [{joined}]")] {
        let error = to_json(&yaml).unwrap_err();
        assert!(error.message.contains("is a `---` missing?"), "{error}");
    }
    assert_eq!(value("{kind: A, kind: B}"), json!({"kind": "B"}));
}

#[test]
fn an_alias_bomb_is_refused() {
    let mut yaml = String::from("l0: &l0 text\n");
    for level in 1..12 {
        let aliases = format!("*l{}, ", level - 1).repeat(9);
        yaml += &format!("l{level}: &l{level} [{aliases}]\n");
    }
    let error = to_json(&yaml).unwrap_err();
    assert!(error.message.contains("aliases expand"), "{error}");
}
