//! Policies in YAML, through the sandbox. `policies/interpreter/tests` has the language itself.

use crate::support::{
    code_blocks, column, compiled_at_first, conforming, require_same_keys, schema,
};
use noderoles_tests::objects::{ROLE, items};
use noderoles_tests::{User, checkout};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

const HEADER: &str = "apiVersion: noderoles/v1\nkind: Policy\nname: acme\n";
const INFRA_TAINT: &str = "--policy $CHECKOUT/policies/examples/yaml/infra-taint";
const CHECK: &str = "check --demo --policy acme.yaml --select acme";
const SCHEMA: &str = "docs/policy.schema.json";

/// The first of the rule's keys is on line 7.
fn with_rule(keys: &str) -> User {
    let user = User::default();
    let keys = keys.replace('\n', "\n    ");
    user.write(
        "acme.yaml",
        format!("{HEADER}rules:\n  - id: rule\n    message: It is wrong.\n    {keys}\n"),
    );
    user
}

/// For `--with`.
fn worker_0_labelled(key: &str, value: &str) -> String {
    let metadata = json!({"name": "worker-0", "labels": {key: value}});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata}).to_string()
}

fn examples() -> Vec<PathBuf> {
    let folder = checkout().join("policies/examples/yaml");
    let examples: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(examples.len(), 5);
    examples
}

fn example_of_the_reference() -> String {
    code_blocks("docs/yaml-policies.md", "yaml").remove(0)
}

#[test]
fn the_examples_pass_their_cases_within_the_default_grants() {
    let user = User::default();
    for example in examples() {
        let run = user.run(&format!("policy test '{}'", example.display()));
        run.exits(0).says("0 failed").never_says("warning");
    }
    user.write("acme.yaml", example_of_the_reference());
    user.run(&format!("{CHECK} --set acme.most-nodes=0"))
        .says("$ oc get machineset ");
}

#[test]
fn the_schema_takes_the_examples() {
    let (schemas, index) = schema(SCHEMA, |_| {});
    let mut files = vec![checkout().join("policies/yaml-template/my-policy.yaml")];
    for folder in examples() {
        files.push(
            folder
                .join(folder.file_name().unwrap())
                .with_extension("yaml"),
        );
    }
    for file in files {
        let policy: Value = serde_saphyr::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        schemas
            .validate(&policy, index)
            .unwrap_or_else(|error| panic!("{error:#}"));
    }
}

#[test]
fn the_schema_has_exactly_the_keys_that_load() {
    let mut valid: Value = serde_saphyr::from_str(&example_of_the_reference()).unwrap();
    valid["rules"][0]["fix"] = json!({"label": "a=b"});
    valid["rules"][0]["with"] = json!({"pools": {"for": "mcp"}});
    let user = User::default();
    let places = [
        ("", ""),
        ("/definitions/setting", "/settings/most-nodes"),
        (
            "/definitions/resource",
            "/resources/tempostacks.tempo.grafana.com",
        ),
        ("/definitions/rule", "/rules/0"),
        ("/definitions/fix", "/rules/0/fix"),
        ("/definitions/lookup", "/rules/0/with/pools"),
        ("/definitions/column", "/columns/0"),
    ];
    require_same_keys(SCHEMA, &valid, &places, |policy| {
        user.write("acme.yaml", policy.to_string());
        user.run(CHECK)
    });
}

#[test]
fn a_new_project_has_a_finding_a_fix_a_setting_a_column_and_its_schema() {
    let user = User::default();
    user.run("policy new --yaml teams")
        .exits(0)
        .says("--policy teams.yaml");
    assert!(user.read("teams/policy.schema.json").contains("expectAll"));
    let flags = "--demo --policy teams/teams.yaml --select teams";
    let report = conforming(user.json(&format!("check {flags}")));
    assert_eq!(items(&report["findings"]).len(), 10);
    user.write(
        "owned.json",
        worker_0_labelled("example.com/team", "search"),
    );
    user.run(&format!("map {flags} --with owned.json"))
        .exits(0)
        .says("TEAM")
        .says("search");
    user.run(&format!(
        "fix --dry-run {flags} --node worker-0 --set teams.default-team=shop"
    ))
    .says("$ oc label node worker-0 example.com/team=shop");
    user.run("explain teams/no-team --policy teams")
        .exits(0)
        .says("Alerts and costs are routed");
}

#[test]
fn a_mistake_is_an_error_with_its_file_and_line_that_no_flag_lets_pass() {
    for (keys, message) in [
        (
            "for: nodez\nexpect: true",
            "acme.yaml:7: unknown resource `nodez`; did you mean `nodes`?",
        ),
        (
            "for: nodes\nexpect: object.zone = 'a'",
            "acme.yaml:8: this is not CEL",
        ),
        (
            "for: nodes\nexpect: >\n  true &&\n  has(object.spec.taint)",
            "acme.yaml:10: no grant covers spec.taint of nodes; did you mean `taints`?",
        ),
        (
            "for: nodes\nexpect: object.metadata.lables.a == ''",
            "acme.yaml:8: no grant covers metadata.lables.a of nodes; did you mean `labels`?",
        ),
        (
            "for: pods\nexpect: size(object.spec.containers) > 0",
            "acme.yaml:8: no grant covers spec.containers of pods; name only the fields below it",
        ),
        (
            "for: routes\nexpect: true",
            "acme.yaml:7: no grant covers routes.route.openshift.io",
        ),
        (
            "for: ns\nexpect: true\nfix: { label: a=b }",
            "acme.yaml:9: no grant lets a fix write metadata.labels of namespaces",
        ),
    ] {
        with_rule(keys)
            .run(&format!("{CHECK} --allow-incomplete"))
            .refuses(message);
    }
}

#[test]
fn a_field_beyond_the_defaults_is_read_once_it_is_granted() {
    let user = with_rule("for: nodes\nexpect: has(object.spec.podCIDR)");
    let refusal = user.run(CHECK).exits(2).stderr;
    let grant = &refusal[refusal.find("grants:").unwrap()..];
    user.write("granted.yaml", format!("apiVersion: noderoles/v1\n{grant}"));
    user.run(&format!("{CHECK} --config granted.yaml"))
        .says("It is wrong.");

    user.run("policy add acme.yaml")
        .exits(2)
        .says("acme.yaml:8: no grant covers");
    user.run("policy add acme.yaml --grant").exits(0);
    user.does("rm acme.yaml");
    user.run("check --demo --select acme").says("It is wrong.");
    user.run("policy remove acme").exits(0);
    assert_eq!(
        user.path(".local/share/oc-noderoles/policies")
            .read_dir()
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_failing_expression_makes_every_command_incomplete() {
    let user = with_rule("for: nodes\nexpect: size(object.spec.taints) == 0");
    let report = conforming(user.run(&format!("{CHECK} -o json")).exits(2).json());
    assert_eq!(report["complete"], false);
    assert_eq!(column(&report["notRun"], "/code"), ["policy-failed"]);
    assert!(column(&report["findings"], "/object/name").contains(&"master-0"));
    for command in [
        "check",
        "map",
        "fix --dry-run",
        "what-if label node worker-0 a=b",
    ] {
        let run = user
            .run(&format!("{command} --demo --policy acme.yaml"))
            .exits(2);
        run.says("rule acme/rule failed: on node/")
            .says("has(object.spec.taints)");
    }
    user.does("mkdir -p tests/case; cp fixtures/healthy/standard.yaml tests/case");
    user.run("policy test --update")
        .exits(1)
        .says("has(object.spec.taints)");

    user.write(
        "acme.yaml",
        format!("{HEADER}columns: [{{ name: rack, value: object.metadata.labels.rack }}]"),
    );
    user.run("map --demo --policy acme.yaml")
        .exits(2)
        .says("the column rack failed: on node/");
}

#[test]
fn no_fix_is_made_that_would_make_a_rule_fail() {
    let user = with_rule(&format!(
        "for: nodes\nname: master-0\nexpect: object.metadata.labels['{ROLE}nic'] == ''"
    ));
    let fix = "fix --dry-run --demo --select pool-exclusivity/master-in-custom-pool";
    user.run(fix).says("nic-");
    user.run(&format!("{fix} --policy acme.yaml"))
        .says("acme/rule could no longer run");
}

#[test]
fn a_fix_that_would_cost_something_is_held_back() {
    for (words, grade) in [
        ("label: example.com/a=b", "safe"),
        ("label: node-role.kubernetes.io/nic=", "disruptive"),
        ("taint: 'a:NoExecute'", "disruptive"),
    ] {
        let user = with_rule(&format!(
            "for: nodes\nname: worker-0\nselector: '!example.com/a,!{ROLE}nic'\n\
             expect: has(object.spec.taints)\nfix: {{ {words} }}"
        ));
        let plan = user.json("fix --dry-run --demo --policy acme.yaml --select acme");
        assert_eq!(column(&plan["fixes"], "/grade"), [grade], "{plan}");
    }
}

#[test]
fn a_forecast_brings_a_finding_and_a_waiver_takes_it_away() {
    let user = User::default();
    let what_if = format!(
        "what-if label node worker-0 {ROLE}infra= --demo {INFRA_TAINT} --select infra-taint"
    );
    let forecast = user.json(&what_if);
    assert_eq!(
        column(&forecast["introduced"], "/rule"),
        ["infra-taint/untainted"]
    );
    user.write("waived.yaml", "{ apiVersion: noderoles/v1, waivers: [{ rule: infra-taint, name: worker-0, reason: Soon }] }");
    assert_eq!(
        user.json(&format!("{what_if} --config waived.yaml"))["introduced"],
        json!([])
    );
}

#[test]
fn a_finding_about_all_objects_is_in_every_format_and_keeps_its_fingerprint() {
    let user = with_rule(&format!(
        "for: nodes\nselector: {ROLE}infra\nexpectAll: size(objects) >= 3"
    ));
    for format in ["text", "sarif", "junit", "markdown", "html", "policyreport"] {
        user.run(&format!("{CHECK} -o {format}"))
            .exits(0)
            .says("It is wrong");
    }
    user.run(&format!("{CHECK} --write-baseline baseline.yaml"))
        .exits(0);
    user.write("infra.json", worker_0_labelled(&format!("{ROLE}infra"), ""));
    let with_one = format!("{CHECK} --with infra.json --fail-on warning");
    user.run(&with_one).exits(1);
    user.run(&format!("{with_one} --baseline baseline.yaml"))
        .exits(0);
}

#[test]
fn a_folder_gives_its_policies_and_no_other_yaml() {
    let user = with_rule("for: nodes\nexpect: false");
    user.write("config.yaml", "apiVersion: noderoles/v1\npolicies: [.]\n");
    user.write(
        "cron.yaml",
        "data:\n  config: 'apiVersion: noderoles/v1'\n---\nkind: CronJob\n",
    );
    user.write("bare.yaml", "name: bare\nrules: []\n");
    let check = "check --demo --config config.yaml --select acme";
    user.run(check)
        .exits(0)
        .says("It is wrong.")
        .says("bare.yaml is passed over")
        .never_says("config.yaml")
        .never_says("cron.yaml");
    user.does("rm bare.yaml");
    user.write("broken.yml", format!("{HEADER}rules: ["));
    user.run(check).refuses("broken.yml:");
}

#[test]
fn a_policys_cases_are_no_part_of_the_repository_that_holds_it() {
    let user = User::default();
    user.does("mkdir repo; cp fixtures/healthy/standard.yaml repo");
    let objects = user.json("check -f repo")["objects"].take();
    user.does("cp -r $CHECKOUT/policies/examples/yaml repo/policies");
    let report = user
        .run("check -f repo --policy repo/policies/infra-taint -o json")
        .exits(0)
        .json();
    assert_eq!(report["objects"], objects);
    user.run("check -f repo -v").says("a policy's test case");
    user.run(&format!(
        "check -f repo/policies/infra-taint/tests/untainted {INFRA_TAINT}"
    ))
    .exits(1)
    .says("Ordinary pods");
}

#[test]
fn a_policy_means_the_same_however_it_was_saved() {
    let user = with_rule("for: nodes\nexpect: >\n  true &&\n  false");
    let text = user.read("acme.yaml");
    let findings = user.json(CHECK)["findings"].take();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.clone().into_bytes(), utf16] {
        user.write("acme.yaml", bytes);
        assert_eq!(user.json(CHECK)["findings"], findings);
    }
    user.write("acme.yaml", windows.replace("false", "nope"));
    user.run(CHECK)
        .refuses("acme.yaml:10: there is no variable `nope`");
}

#[test]
fn an_expression_is_held_to_the_limits() {
    let user =
        with_rule("for: nodes\nexpect: lists.range(9999).all(a, lists.range(9999).all(b, true))");
    user.run(&format!("{CHECK} --policy-timeout 1s"))
        .exits(2)
        .says("policy acme was stopped: it went past its time limit");
}

#[test]
fn the_interpreter_is_compiled_once_and_only_when_it_is_used() {
    let mut user = with_rule("for: nodes\nexpect: true");
    user.set("XDG_CACHE_HOME", user.path("cache"));
    let compiled = |flags: &str| {
        let run = user.run(&format!("policy list -v {flags}")).exits(0);
        run.stderr.matches("compiled sha256").count()
    };
    assert_eq!(compiled(""), compiled_at_first(6));
    assert_eq!(
        compiled(&format!("--policy acme.yaml {INFRA_TAINT}")),
        compiled_at_first(1)
    );
}
