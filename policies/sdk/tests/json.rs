//! The SDK's own JSON parser, held against serde_json.

use noderoles_sdk::Json;
use serde_json::{Value, json};

fn reread(text: &str) -> Option<Value> {
    Json::parse(text.into())
        .ok()
        .map(|json| serde_json::to_value(json).unwrap())
}

#[test]
fn reads_what_serde_json_writes() {
    // Every awkward character at every position of an eight-byte chunk.
    let awkward = [
        "\"",
        "\\",
        "\n\t\r\u{8}\u{c}\u{1}",
        "é",
        "ܢ",
        "¢",
        "😀",
        "#]",
        "",
    ];
    let texts: Vec<_> = (0..18)
        .flat_map(|shift| awkward.map(|text| format!("{}{text}z", "a".repeat(shift))))
        .collect();
    let numbers = json!([0, -7, i64::MAX, 1.5, -2e-3]);
    let value = json!({ "texts": texts, "k\"ey": [[], {}, [null, true, false]], "numbers": numbers, "long": vec![1; 3000] });
    assert_eq!(reread(&value.to_string()).as_ref(), Some(&value));
    assert_eq!(reread(&format!(" {value:#}\n")).as_ref(), Some(&value));
    assert_eq!(reread(r#""\ud83d\ude00\u00e9\/""#), Some(json!("😀é/")));
}

#[test]
fn refuses_what_is_broken_or_cut_short() {
    for text in [
        "[1,]",
        "[,1]",
        "[1 2]",
        "{\"a\" 1}",
        "{a:1}",
        "{\"a\":1,}",
        "1 1",
        "é",
        "\"\\u12\"",
        &"[".repeat(9999),
    ] {
        assert_eq!(reread(text), None, "{text}");
    }
    let whole = r#"{"a":["b\n",{"c":null}],"d":12}"#;
    assert!((0..whole.len()).all(|end| reread(&whole[..end]).is_none()));
}
