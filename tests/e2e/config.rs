//! The configuration file, waivers and baselines.

use crate::support::{code_blocks, column, require_same_keys, schema};
use noderoles_tests::User;
use noderoles_tests::objects::{brief, faults, items};
use serde_json::{Value, json};

const OWN_FILE: &str = ".config/oc-noderoles/config.yaml";
const SCHEMA: &str = "docs/config.schema.json";

fn configured(body: &str) -> User {
    let user = User::default();
    user.write(OWN_FILE, format!("apiVersion: noderoles/v1\n{body}\n"));
    user
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let user = User::default();
    user.write(
        "team/config.yaml",
        &code_blocks("docs/configuration.md", "yaml")[0],
    );
    user.does("mkdir team/policies; cp modules/role-requirements.wasm team/policies");
    user.run("check --demo --write-baseline team/baseline.yaml")
        .exits(0);
    user.run("check --demo --config team/config.yaml --fail-on never")
        .exits(0)
        .says("waived");
}

#[test]
fn policies_settings_severities_and_requirements_come_from_the_file() {
    let user = configured(
        "policies: [../../modules/misfit.wasm]\nselect: [misfit]\nsettings: {misfit: {do: say, text: hello}}\n\
         severities: {misfit/deed: error}",
    );
    assert_eq!(
        column(
            &user.run("check --demo -o json").exits(1).json()["findings"],
            "/message"
        ),
        ["hello"]
    );
    user.run("check --demo --set misfit.text=bye")
        .says("bye")
        .never_says("hello");
    configured("require: [pool-exclusivity]")
        .run("check -f fixtures/healthy/kubernetes.yaml")
        .exits(2);
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    for (body, message) in [
        (
            "waviers: []",
            "config.yaml:2: unknown key `waviers`; did you mean `waivers`?",
        ),
        (
            "waivers:\n- {rule: placement, name: a, raeson: b}",
            "config.yaml:3: unknown key `raeson`; did you mean `reason`?",
        ),
        (
            "waivers:\n- {rule: placement, name: a, reason: ' '}",
            "config.yaml:3: a waiver needs a reason",
        ),
        (
            "waivers:\n- {rule: placement, reason: b}",
            "config.yaml:3: a waiver needs `name`",
        ),
        (
            "waivers:\n- {rule: placment, name: a, reason: b}",
            "config.yaml:3: no policy or rule is named `placment`",
        ),
        (
            "waivers:\n- {rule: placement, name: a, reason: b, expires: 30/06/2027}",
            "takes a date such as 2027-06-30",
        ),
        ("severities:\n  placement: fatal", "config.yaml:3"),
        (
            "settings:\n  machine-backing:\n    upi: maybe",
            "config.yaml:4: the setting `upi` must be true or false",
        ),
    ] {
        configured(body).run("check --demo").refuses(message);
    }
    let user = User::default();
    user.write("next.yaml", "apiVersion: noderoles/v2\nnovelty: 1\n");
    user.run("check --demo --config next.yaml")
        .refuses("Upgrade the plugin");
}

#[test]
fn a_waiver_names_objects_by_name_glob_or_label() {
    for (objects, waives) in [
        ("name: windows-0", true),
        ("name: 'win*'", true),
        ("labels: kubernetes.io/os=windows", true),
        ("name: windows-0, expires: 2999-01-01", true),
        ("name: '*s-0'", true),
        ("name: '?indows-?'", true),
        ("name: '*', namespace: '*'", true),
        (
            "labels: 'kubernetes.io/os in (plan9,windows),!absent'",
            true,
        ),
        ("labels: kubernetes.io/os", true),
        ("labels: '!absent'", true),
        ("name: 'win*1'", false),
        ("name: windows-0, fingerprint: other", false),
        ("name: windows", false),
        ("labels: kubernetes.io/os=linux", false),
        ("name: windows-0, kind: Machine", false),
    ] {
        let user = configured(&format!(
            "waivers:\n- {{rule: compute-label/no-role, reason: known, {objects}}}"
        ));
        let report = user
            .run("check --demo --select compute-label/no-role -o json")
            .exits(i32::from(!waives))
            .json();
        assert_eq!(
            report["summary"]["waived"],
            usize::from(waives),
            "{objects}"
        );
        assert_eq!(
            items(&report["staleWaivers"]).len(),
            usize::from(!waives),
            "{objects}"
        );
        let plan = user.json("fix --dry-run --demo --select compute-label/no-role");
        assert_eq!(items(&plan["writes"]).is_empty(), waives, "{objects}");
    }
}

#[test]
fn an_expired_waiver_waives_nothing_and_is_reported() {
    let user = configured(
        "waivers:\n- {rule: compute-label/no-role, name: '*', reason: known, expires: 2020-01-01}",
    );
    user.run("check --demo --select compute-label/no-role")
        .exits(1)
        .says("expired on 2020-01-01");
}

#[test]
fn with_a_baseline_only_what_is_new_fails() {
    let user = User::default();
    user.run("check --demo --write-baseline baseline.yaml")
        .exits(0);
    let report = user
        .run("check --demo --baseline baseline.yaml --fail-on note -o json")
        .exits(0)
        .json();
    assert_eq!(
        brief(items(&report["waived"])),
        brief(items(&user.json("check --demo")["findings"]))
    );

    user.write(
        "new.yaml",
        "{apiVersion: v1, kind: Node, metadata: {name: worker-0, labels: {node-role.kubernetes.io/worker: null}}}",
    );
    let report = user
        .run("check --demo --with new.yaml --baseline baseline.yaml -o json")
        .exits(1)
        .json();
    assert_eq!(faults(&report), ["no-pool worker-0", "no-role worker-0"]);

    user.run("check --demo --write-baseline baseline.yaml")
        .exits(0);
    user.run("check --demo --write-baseline new.yaml")
        .exits(2)
        .says("not overwritten");
    user.run("check --demo --select placement --write-baseline baseline.yaml")
        .exits(2)
        .says("turned off in this run");
}

#[test]
fn a_baseline_is_written_through_a_symbolic_link() {
    let user = User::default();
    user.does(
        "mkdir shared team; ln -s ../shared/baseline.yaml team/link; ln -s team/link baseline.yaml",
    );
    user.run("check --demo --write-baseline baseline.yaml")
        .exits(0);
    let baseline = user.read("shared/baseline.yaml");

    user.does("sed -i '4,8d' shared/baseline.yaml; chmod 640 shared/baseline.yaml");
    user.run("check --demo --write-baseline baseline.yaml")
        .exits(0);
    assert_eq!(user.read("shared/baseline.yaml"), baseline);
    user.does("test -L baseline.yaml; test -L team/link; ls -l shared")
        .says("-rw-r-----");

    user.does("ln -s circle circle");
    user.run("check --demo --write-baseline circle")
        .exits(2)
        .says("cannot write circle");
}

#[test]
fn a_finding_that_gets_worse_is_new_again() {
    let (user, check) = (
        User::default(),
        "check -f fixtures/healthy/standard.yaml --select placement",
    );
    let cordon = |name| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {name}}}, spec: {{unschedulable: true}}}}\n"
        )
    };
    user.write("two.yaml", cordon("worker-0") + &cordon("worker-1"));
    user.write("third.yaml", cordon("worker-2"));
    user.run(&format!(
        "{check} --with two.yaml --write-baseline baseline.yaml"
    ))
    .exits(0)
    .says("Only 1 node");
    user.run(&format!(
        "{check} --with two.yaml --baseline baseline.yaml --fail-on warning"
    ))
    .exits(0);
    user.run(&format!(
        "{check} --with two.yaml --with third.yaml --baseline baseline.yaml"
    ))
    .exits(1)
    .says("No node can");
}

#[test]
fn a_setting_adds_a_kind_that_has_to_be_granted() {
    let user = User::default();
    user.write(
        "widget.yaml",
        "{ apiVersion: example.com/v1, kind: Widget, metadata: { name: w }, spec: { nodes: { rack: a } } }",
    );
    let check = "check -f fixtures/healthy/standard.yaml -f widget.yaml --config ours.yaml --fail-on warning";
    let row = "widgets.example.com: { version: v1, kind: Widget, namespaced: false, fields: [spec.nodes] }";
    let settings = format!(
        "apiVersion: noderoles/v1\nkind: Config\nsettings: {{ placement: {{ node-selectors: {{ {row} }} }} }}\n"
    );
    user.write("ours.yaml", &settings);
    let refusal = user.run(check).refuses("the settings of placement").stderr;
    let (_, grants) = refusal
        .split_once("configuration:\n")
        .expect("it says what to grant");

    user.write("ours.yaml", format!("{settings}{}", grants.trim_start()));
    user.run(check)
        .exits(1)
        .says("selector-matches-no-node")
        .says("widget/w");
    user.run("rbac --config ours.yaml").says("widgets");
    user.write("ours.yaml", settings.replace("fields", "feilds"));
    user.run(check)
        .refuses("widgets.example.com has the key `feilds`");
}

#[test]
fn the_schema_has_exactly_the_keys_that_load() {
    let user = User::default();
    let valid = serde_saphyr::from_str(&user.read("fixtures/frozen/config-v1.yaml")).unwrap();
    let places = [
        ("", ""),
        ("/definitions/waiver", "/waivers/0"),
        ("/definitions/grant", "/grants/frozen/0"),
    ];
    require_same_keys(SCHEMA, &valid, &places, |config| {
        user.write(OWN_FILE, config.to_string());
        user.run("policy list")
    });
}

#[test]
fn the_schema_takes_the_examples_and_a_baseline() {
    let (schemas, index) = schema(SCHEMA, |_| {});
    let user = User::default();
    user.run("check --demo --write-baseline baseline.yaml")
        .exits(0);
    let mut texts = code_blocks("docs/configuration.md", "yaml");
    texts.push(user.read("baseline.yaml"));
    texts.push(user.read("fixtures/frozen/config-v1-keys.yaml"));
    for text in texts {
        let config: Value = serde_saphyr::from_str(&text).unwrap();
        schemas.validate(&config, index).unwrap();
    }
}

#[test]
fn the_schema_and_the_plugin_refuse_the_same_mistakes() {
    let (schemas, index) = schema(SCHEMA, |_| {});
    let user = User::default();
    let waiver = json!({"rule": "placement", "name": "*", "reason": "known"});
    let valid = json!({"apiVersion": "noderoles/v1", "kind": "Config", "builtin": true, "severities": {"placement": "note"}, "waivers": [waiver]});
    let is_taken = |config: &Value| {
        user.write(OWN_FILE, config.to_string());
        let is_loaded = user.run("check --demo").code != Some(2);
        assert_eq!(
            schemas.validate(config, index).is_ok(),
            is_loaded,
            "{config}"
        );
        is_loaded
    };
    assert!(is_taken(&valid));
    for (place, mistake) in [
        ("/apiVersion", json!("v1")),
        ("/kind", json!("Policy")),
        ("/builtin", json!("maybe")),
        ("/severities/placement", json!("fatal")),
        ("/waivers/0/reason", json!(" ")),
        (
            "/waivers/0",
            json!({"rule": "placement", "reason": "known"}),
        ),
        (
            "/waivers/0",
            json!({"rule": "placement", "name": "*", "reason": "known", "expires": "soon"}),
        ),
    ] {
        let mut config = valid.clone();
        *config.pointer_mut(place).unwrap() = mistake;
        assert!(!is_taken(&config), "{config}");
    }
}
