//! Files that are broken, foreign, secret or too large.

use crate::support::archives_of;
use noderoles_tests::User;
use noderoles_tests::objects::{faults, items};
use serde_json::json;

const NODE: &str = "apiVersion: v1\nkind: Node\nmetadata:\n  name: a\n";

fn with_healthy_folder() -> User {
    let user = User::default();
    user.does("mkdir dump; cp fixtures/healthy/standard.yaml dump");
    user
}

#[test]
fn findings_carry_file_and_line() {
    let user = User::default();
    let file = "fixtures/founding/zone-outside-region/faulty/install-config.yaml";
    let location = user.json(&format!("check -f {file}"))["findings"][0]["location"].take();
    assert_eq!(location["file"], file);
    let line = user
        .read(file)
        .lines()
        .nth(location["line"].as_u64().unwrap() as usize - 1)
        .unwrap()
        .to_owned();
    assert!(line.contains("us-ap-northeast-2"), "{line}");
}

#[test]
fn a_manifest_with_a_creation_time_keeps_the_lines_of_its_fields() {
    let user = User::default();
    let report = user.json("check -f fixtures/founding/zones-not-honoured/faulty");
    let findings = items(&report["findings"]).iter();
    let mut on_machines = findings.filter(|finding| finding["object"]["kind"] == "Machine");
    let location = &on_machines.next().unwrap()["location"];
    let text = user.read(location["file"].as_str().unwrap());
    let line = location["line"].as_u64().unwrap() as usize;
    let line = text.lines().nth(line - 1).unwrap();
    assert!(line.contains("availabilityZone"), "{line}");
}

#[test]
fn a_broken_named_file_gives_its_position_and_none_of_its_text() {
    let user = User::default();
    user.write("bad.yaml", format!("{NODE}  password: \"hunter2\" oops\n"));
    user.run("check -f bad.yaml")
        .refuses("bad.yaml:5")
        .never_says("hunter2");
    user.write("bad.json", "{\n\"kind\": \"Node\",\n\"password\": hunter2}");
    user.run("check -f bad.json")
        .refuses("bad.json:3")
        .never_says("hunter2");
    user.write("joined.yaml", NODE.repeat(2));
    user.run("check -f joined.yaml")
        .refuses("is a `---` missing?");
    user.write("misspelt.yaml", NODE.replace("Node", "node"));
    user.run("check -f misspelt.yaml")
        .refuses("misspelt.yaml:1: the kind must be spelt `Node`");
    user.write("empty.yaml", "");
    user.run("check -f empty.yaml")
        .refuses("empty.yaml holds no");
    user.run("check -f absent.yaml").refuses("absent.yaml");
}

#[test]
fn a_table_is_told_to_use_yaml() {
    let user = User::default();
    user.write(
        "nodes",
        "NAME  STATUS  ROLES   AGE  VERSION\na     Ready   worker  1d   v1.31.0\n",
    );
    user.run("check -f - <nodes").refuses("-o yaml");
}

#[test]
fn a_broken_file_of_a_needed_kind_makes_the_run_incomplete() {
    let user = with_healthy_folder();
    user.write("dump/node.yaml", format!("{NODE}  labels: [\n"));
    user.run("check -f dump")
        .exits(2)
        .says("dump/node.yaml:")
        .says("Checked");
    user.run("check -f dump --allow-incomplete").exits(0);
}

#[test]
fn secrets_are_not_opened_or_shown() {
    let user = with_healthy_folder();
    // Were these opened, they would make the run incomplete.
    for file in [
        "auth/kubeconfig",
        "namespaces/a/core/secrets.yaml",
        "namespaces/a/core/events.yaml",
    ] {
        user.write(&format!("dump/{file}"), format!("{NODE}  labels: ["));
    }
    user.write(
        "dump/secret.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: hunter2}}",
    );
    user.does(
        "(cat fixtures/founding/zone-outside-region/faulty/*.yaml; echo 'proxy: {httpProxy: hunter2}') >dump/ic.yaml",
    );
    for source in archives_of(&user, "dump").into_iter().chain(["dump"]) {
        let run = user
            .run(&format!("check -v -f {source} -o json"))
            .exits(1)
            .never_says("hunter2");
        assert_eq!(run.json()["complete"], true);
    }
}

#[test]
fn anchors_nulls_numbers_and_any_case_are_understood() {
    let user = User::default();
    user.write(
        "NODES.YML",
        "kind: List\nitems:\n\
         - &first\n  apiVersion: v1\n  kind: Node\n  spec: null\n  metadata:\n    name: a\n    annotations: null\n    \
         labels: &labels\n      node-role.kubernetes.io/worker:\n      rack: 7\n\
         - <<: *first\n  metadata: {name: 42, labels: {<<: *labels, rack: 8}}\n",
    );
    let map = user.json("map -f NODES.YML -l rack=8");
    assert_eq!(items(&map["items"]).len(), 1);
    assert_eq!(
        (
            &map["items"][0]["object"]["name"],
            &map["items"][0]["facts"]["roles"]
        ),
        (&json!("42"), &json!("worker"))
    );

    let config = user.read("fixtures/founding/zone-outside-region/faulty/install-config.yaml");
    user.write(
        "config",
        config
            .replace("controlPlane", "ControlPlane")
            .replace("zones", "Zones")
            .replace("aws", "AWS"),
    );
    assert_eq!(
        faults(&user.json("check -f config")),
        faults(&user.json("check -f fixtures/founding/zone-outside-region/faulty"))
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let user = User::default();
    let nested = |depth| {
        format!(
            "{NODE}spec:\n  taints: {}{}\n",
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    user.write("shallow.yaml", nested(90));
    user.run("check -f shallow.yaml -o json")
        .says("\"Node\": 1");
    user.write("deep.yaml", nested(200));
    user.run("check -f deep.yaml").refuses("levels deep");
    user.write(
        "deep.json",
        format!(
            r#"{{"kind":"Node","metadata":{{"name":"a"}},"spec":{{"taints":{}"#,
            "[".repeat(1 << 20)
        ),
    );
    user.run("check -f deep.json").refuses("deep.json");

    let levels: String = (1..12)
        .map(|n| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9)))
        .collect();
    user.write("bomb.yaml", format!("{NODE}l0: &l0 text\n{levels}"));
    user.run("check -f bomb.yaml").refuses("aliases expand");

    user.does(r#"(printf '{"items":[{"a":"'; head -c 140000000 /dev/zero | tr '\0' x) | gzip -1 >huge.json.gz"#);
    user.run("check -f huge.json.gz").refuses("limit of 64 MiB");
    // The header alone is enough to tell that it is too large.
    user.does("truncate -s 70G big.log; (tar -cf - big.log || true) | head -c 20000 >big.tar");
    user.run("check -f big.tar").refuses("limit of 64 GiB");
}

#[test]
fn an_archive_that_is_cut_short_is_never_taken_for_whole() {
    let user = User::default();
    for archive in archives_of(&user, "fixtures/healthy") {
        let bytes = std::fs::read(user.path(archive)).unwrap();
        user.write("cut", &bytes[..bytes.len() / 2]);
        user.run("check -f cut").refuses("cannot read cut");
    }
}

#[test]
fn link_loops_end() {
    let user = with_healthy_folder();
    user.does(
        "ln -s .. dump/up; ln -s . dump/self; ln -s b dump/a; ln -s a dump/b; rm fixtures modules",
    );
    user.run("check -f dump").exits(0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let run = User::default()
        .shell("exec 3> >(true); wait $!; oc-noderoles check --demo >&3")
        .exits(1);
    assert_eq!(run.stderr, "");
}
