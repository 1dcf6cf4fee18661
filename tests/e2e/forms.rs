//! One cluster gives the same findings in every form that it can be saved in.

use crate::support::archives_of;
use fastrand::Rng;
use noderoles_tests::User;
use noderoles_tests::generate::{self, Fault};
use noderoles_tests::objects::{inspect_path, list, name, substance, text, yaml};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn typed_lists(objects: &[Value]) -> Vec<Value> {
    let mut lists = BTreeMap::<_, Vec<Value>>::new();
    for object in objects {
        lists
            .entry((text(&object["apiVersion"]), text(&object["kind"])))
            .or_default()
            .push(untyped(object));
    }
    let list = |((version, kind), items)| json!({"apiVersion": version, "kind": format!("{kind}List"), "items": items});
    lists.into_iter().map(list).collect()
}

fn untyped(object: &Value) -> Value {
    let mut bare = object.clone();
    bare.as_object_mut()
        .unwrap()
        .retain(|key, _| key != "kind" && key != "apiVersion");
    bare
}

fn texts(objects: &[Value]) -> [(&'static str, String); 7] {
    [
        ("a JSON list", format!("{:#}", list(objects))),
        ("a YAML list", yaml(&list(objects))),
        ("a bare array", json!(objects).to_string()),
        (
            "JSON Lines",
            objects.iter().map(|object| format!("{object}\n")).collect(),
        ),
        (
            "YAML documents",
            objects
                .iter()
                .map(|object| format!("---\n{}", yaml(object)))
                .collect(),
        ),
        (
            "typed JSON lists",
            typed_lists(objects).iter().map(Value::to_string).collect(),
        ),
        (
            "typed YAML lists",
            typed_lists(objects)
                .iter()
                .map(yaml)
                .collect::<Vec<_>>()
                .join("---\n"),
        ),
    ]
}

fn encodings(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    [
        ("plain", text.into()),
        ("CRLF", crlf.clone().into()),
        ("a BOM", format!("\u{feff}{text}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        (
            "a warning",
            format!("Warning: v1 Endpoints is deprecated\n{text}").into(),
        ),
    ]
}

fn write_trees(user: &User, objects: &[Value]) {
    for object in objects {
        let (kind, name) = (text(&object["kind"]).to_lowercase(), name(object));
        user.write(
            &format!("must-gather/image-sha256-0/{}", inspect_path(object)),
            yaml(object),
        );
        user.write(
            &format!("insights/config/{kind}s/{name}.json"),
            untyped(object).to_string(),
        );
    }
    user.write(
        "must-gather/image-sha256-0/namespaces/a/pods/b/c/c/logs/current.log",
        "kind: Node",
    );
}

#[test]
fn one_cluster_gives_the_same_findings_in_every_form() {
    for seed in 0..3 {
        let (mut random, user) = (Rng::with_seed(seed), User::default());
        let kinds = [
            None,
            Some(Fault::NoRole),
            Some(Fault::TwoCustomPools),
            Some(Fault::ZoneOutsideRegion),
        ];
        let mut objects: Vec<Value> =
            generate::cluster(random.usize(8..16), |_| random.choice(kinds)?).collect();
        user.write("reference.json", list(&objects).to_string());
        let reference = user.json("check -f reference.json");
        assert!(substance(&reference).len() >= 3, "seed {seed}");
        let expect_same = |form: &str, source: &str| {
            let report = user.json(&format!("check -f {source}"));
            assert_eq!(
                report["objects"], reference["objects"],
                "seed {seed}: {form}"
            );
            assert_eq!(
                substance(&report),
                substance(&reference),
                "seed {seed}: {form}"
            );
        };

        random.shuffle(&mut objects);
        for (shape, text) in texts(&objects) {
            for (encoding, bytes) in encodings(&text) {
                user.does("rm -rf saved");
                let file = format!(
                    "saved/cluster{}",
                    random
                        .choice(["", ".yml", ".YAML", ".json", ".txt"])
                        .unwrap()
                );
                user.write(&file, bytes);
                let routes = [
                    file.clone(),
                    "saved".into(),
                    format!("- <{file}"),
                    format!("<(gzip <{file})"),
                ];
                let route = random.choice(routes).unwrap();
                expect_same(
                    &format!("{shape} with {encoding}, as {file} by {route}"),
                    &route,
                );
            }
        }
        write_trees(&user, &objects);
        for tree in ["must-gather", "insights"] {
            for source in
                archives_of(&user, tree)
                    .into_iter()
                    .chain([tree, "- <all.tar.gz", "- <all.zip"])
            {
                expect_same(&format!("{tree} as {source}"), source);
            }
        }
    }
}
