//! The formats that programs read.

use crate::support::{column, conforming, misfit};
use noderoles_tests::User;
use noderoles_tests::objects::{items, list, parse, text};
use serde_json::json;

const FORMATS: [&str; 6] = ["text", "json", "yaml", "sarif", "junit", "policyreport"];

#[test]
fn every_format_gives_the_same_exit_code() {
    let user = User::default();
    for (flags, code) in [
        ("-f fixtures/healthy/compact.yaml", 0),
        ("--demo --fail-on never", 0),
        ("--demo", 1),
        (
            "-f fixtures/founding/upi-phantom-machines/faulty --fail-on warning",
            1,
        ),
        (&format!("--demo {}", misfit("panic", 0, "")), 2),
    ] {
        for format in FORMATS {
            assert!(
                !user
                    .run(&format!("check {flags} -o {format}"))
                    .exits(code)
                    .stdout
                    .is_empty()
            );
        }
    }
}

#[test]
fn json_holds_to_the_published_schema_and_yaml_says_the_same() {
    let user = User::default();
    user.write(
        "waive.yaml",
        "{apiVersion: noderoles/v1, waivers: [{rule: compute-label, name: '*', reason: known}]}",
    );
    user.does("cp -r $CHECKOUT/policies/demo .; echo 2026-06-01T00:00:00Z >demo/timestamp");
    for command in [
        "check -f demo --config waive.yaml",
        &format!("check -f demo {}", misfit("panic", 0, "")),
        "map -f demo",
        "explain node/master-0 -f demo",
        "explain no-role",
        "what-if --from demo delete machine demo-worker-0",
        "what-if --from demo patch scheduler cluster -p '{spec: {mastersSchedulable: true}}'",
        "fix --dry-run -f demo --allow-disruptive",
        "policy list",
        "policy inspect modules/misfit.wasm",
        "undo --list",
    ] {
        let json = conforming(user.json(command));
        let yaml = user.run(&format!("{command} -o yaml")).stdout;
        assert_eq!(
            serde_saphyr::from_str::<serde_json::Value>(&yaml).unwrap(),
            json,
            "{command}"
        );
        assert_eq!(user.json(command), json, "the order must be deterministic");
    }
}

/// Baselines store it.
#[test]
fn a_fingerprint_never_changes() {
    let report = User::default().json("check --demo --select compute-label/no-role");
    assert_eq!(
        report["findings"][0]["fingerprint"],
        "f586e67eb67f415f451182ad7bf57893"
    );
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let user = User::default();
    let source = "-f $HOME/fixtures/founding/windows-no-role/faulty";
    let log = user.run(&format!("check {source} -o sarif")).json();
    let (run, finding) = (
        &log["runs"][0],
        &user.json(&format!("check {source}"))["findings"][0],
    );
    assert_eq!(log["version"], "2.1.0");
    assert!(text(&run["automationDetails"]["id"]).ends_with('/'));
    for pointer in [
        "/id",
        "/shortDescription/text",
        "/fullDescription/text",
        "/help/text",
    ] {
        assert!(
            column(&run["tool"]["driver"]["rules"], pointer)
                .iter()
                .all(|text| !text.is_empty())
        );
    }
    let [result] = items(&run["results"]) else {
        panic!("{log}")
    };
    assert_eq!(
        (&result["ruleId"], &result["level"]),
        (&finding["rule"], &json!("error"))
    );
    assert_eq!(
        result["partialFingerprints"]["primaryLocationLineHash"],
        finding["fingerprint"]
    );
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        place["artifactLocation"]["uri"],
        "fixtures/founding/windows-no-role/faulty/nodes.yaml"
    );
    assert_eq!(place["region"]["startLine"], finding["location"]["line"]);
}

#[test]
fn sarif_is_the_same_however_a_path_was_typed() {
    let user = User::default();
    user.does("mkdir -p repo/prod; cp fixtures/founding/windows-no-role/faulty/nodes.yaml repo/prod; cp repo/prod/nodes.yaml 'out side.yaml'");
    let category_and_path = |command: &str| {
        let log = user.shell(&format!("cd repo; {command} -o sarif")).json();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        json!([
            log["runs"][0]["automationDetails"]["id"],
            place["artifactLocation"]["uri"]
        ])
    };
    for path in ["prod", "./prod/", "prod/.", "$PWD/prod", "../repo//prod"] {
        let found = category_and_path(&format!("oc-noderoles check -f {path}"));
        assert_eq!(
            found,
            json!(["noderoles/prod/", "prod/nodes.yaml"]),
            "{path}"
        );
    }
    let outside = user
        .path("")
        .canonicalize()
        .unwrap()
        .join("out%20side.yaml");
    for (command, path) in [
        (
            "oc-noderoles check -f '../out side.yaml'",
            format!("file://{}", outside.display()),
        ),
        (
            "oc-noderoles check -f - <prod/nodes.yaml",
            "prod/nodes.yaml".into(),
        ),
        (
            "cat prod/nodes.yaml | oc-noderoles check -f -",
            "file:///dev/stdin".into(),
        ),
    ] {
        assert_eq!(category_and_path(command)[1], path);
    }
}

#[test]
fn sarif_doubles_braces_and_warns_of_what_github_drops() {
    let user = User::default();
    user.run(&format!(
        "check --demo {} -o sarif",
        misfit("say", 1, "a{0}")
    ))
    .says("a{{0}}");
    for (count, warns) in [(5000, false), (5001, true)] {
        let node = |number| {
            let labels = json!({"kubernetes.io/hostname": "a", "node.openshift.io/os_id": "rhcos"});
            json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("n{number}"), "labels": labels}})
        };
        user.write(
            "nodes.json",
            list(&Vec::from_iter((0..count).map(node))).to_string(),
        );
        let run = user.run("check -f nodes.json --select compute-label/no-role -o sarif");
        assert_eq!(items(&run.json()["runs"][0]["results"]).len(), count);
        assert_eq!(run.stderr.contains("GitHub keeps 5000"), warns);
    }
}

#[test]
fn junit_and_policy_reports_count_what_json_counts() {
    let user = User::default();
    let report = user.json("check --demo");
    let errors = report["summary"]["error"].as_u64().unwrap() as usize;
    let xml = user.run("check --demo -o junit").stdout;
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| {
        junit
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    };
    assert_eq!(
        (count("failure"), count("skipped"), count("error")),
        (errors, items(&report["notRun"]).len(), 0)
    );

    let [object] = &parse(&user.run("check --demo -o policyreport").stdout)[..] else {
        panic!()
    };
    assert_eq!(
        (&object["kind"], &object["summary"]["fail"]),
        (&json!("ClusterPolicyReport"), &json!(errors))
    );
    assert_eq!(
        column(&object["results"], "/result")
            .iter()
            .filter(|result| **result == "fail")
            .count(),
        errors
    );
}

#[test]
fn markup_and_control_characters_stay_text() {
    let user = User::default();
    let nasty = "<b>]]>&\"'\u{1b}]0;title\u{7}\u{9b}2J\u{202e}\r[a](b)";
    let status = json!({"nodeInfo": {"kubeletVersion": "v1.31.0"}});
    let labels = json!({"node.openshift.io/os_id": "rhcos", "topology.kubernetes.io/zone": nasty});
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": nasty, "labels": labels}, "status": status});
    user.write("node\u{1b}.json", node.to_string());
    user.write("nasty", nasty);
    let flags = format!("--from node*.json {}", misfit("say", 1, "\"$(cat nasty)\""));
    let others = [
        "map -o wide",
        "map --by said,zone",
        "fix --dry-run",
        "explain node \"$(cat nasty)\"",
        "what-if label nodes --all a=b",
    ];
    for command in FORMATS
        .map(|format| format!("check -o {format}"))
        .into_iter()
        .chain(others.map(String::from))
    {
        let run = user.run(&format!("{command} {flags} -v")).says("title");
        let is_obeyed = |c: char| c != '\n' && (c.is_control() || c == '\u{202e}');
        assert!(
            !run.stdout.contains(is_obeyed) && !run.stderr.contains(is_obeyed),
            "{command}: {:?}",
            run.stdout
        );
    }
    assert!(
        column(
            &user.json(&format!("check {flags}"))["findings"],
            "/message"
        )
        .contains(&nasty)
    );
    let xml = user.run(&format!("check {flags} -o junit")).stdout;
    assert!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .descendants()
            .all(|node| !node.has_tag_name("b"))
    );
    let sarif = user.run(&format!("check {flags} -o sarif")).json();
    let messages = column(&sarif["runs"][0]["results"], "/message/text").concat();
    assert!(
        messages.contains(r"\[a\](b)") && !messages.contains("[a](b)"),
        "{messages}"
    );
}
