//! Forecasts a command, runs it with the real `oc`, and compares the objects.
//!
//! A case is a paragraph of a `.cases` file: a comment, shell lines that prepare, and the command. Its
//! first sign says how `oc` ends: `>` well, `~` with some objects changed and errors, `!` with errors alone.

use noderoles_tests::objects::{items, list, name, parse, text};
use noderoles_tests::{ApiServer, Run, User};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const MIRROR: &str =
    "--no-builtin --policy modules/mirror.wasm --config $CHECKOUT/tests/mirror/grants.yaml";
const HOME_NAMESPACE: &str = "shop";
const BOOKKEEPING: [&str; 2] = [
    "deprecated.daemonset.template.generation",
    "kubectl.kubernetes.io/last-applied-configuration",
];

/// Each object's labels, annotations and spec, by its kind and name.
type State = BTreeMap<String, Value>;

struct Case<'a> {
    title: &'a str,
    preparation: &'a str,
    ending: char,
    command: &'a str,
}

impl<'a> Case<'a> {
    fn parse(paragraph: &'a str) -> Self {
        let (before, last) = paragraph.trim().rsplit_once('\n').unwrap();
        let (sign, command) = last.split_once(" oc ").unwrap();
        Self {
            title: before.lines().next().unwrap(),
            preparation: before,
            ending: sign.parse().unwrap(),
            command,
        }
    }
}

fn key(kind: &Value, namespace: &Value, name: &str) -> String {
    // The server ends a generated name at random.
    let name = if name.starts_with("generated-") {
        "generated"
    } else {
        name
    };
    format!(
        "{}/{}/{name}",
        text(kind),
        namespace.as_str().unwrap_or_default()
    )
}

fn essence(object: &Value) -> Value {
    let mut annotations = object["metadata"]["annotations"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    annotations.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
    let labels = object["metadata"]["labels"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    json!({"labels": labels, "annotations": annotations, "spec": object["spec"]})
}

/// With their kinds, which the items of a list lack.
fn objects_of(server: &ApiServer) -> Vec<Value> {
    let mut objects = Vec::new();
    for path in [
        "/api/v1/namespaces",
        "/api/v1/nodes",
        "/api/v1/pods",
        "/apis/apps/v1/daemonsets",
        "/apis/apps/v1/deployments",
        "/apis/apps/v1/statefulsets",
        "/apis/machine.openshift.io/v1beta1/machinesets",
        "/apis/machineconfiguration.openshift.io/v1/machineconfigpools",
        "/apis/machineconfiguration.openshift.io/v1/machineconfigs",
        "/apis/policy/v1/poddisruptionbudgets",
    ] {
        let answer = server.get(path);
        for mut object in items(&answer["items"]).iter().cloned() {
            object["apiVersion"] = answer["apiVersion"].clone();
            object["kind"] = text(&answer["kind"]).trim_end_matches("List").into();
            objects.push(object);
        }
    }
    objects
}

fn state_of(objects: &[Value]) -> State {
    let entry = |object: &Value| {
        (
            key(
                &object["kind"],
                &object["metadata"]["namespace"],
                name(object),
            ),
            essence(object),
        )
    };
    objects.iter().map(entry).collect()
}

/// `state` after what the mirror policy has shown.
fn foreseen(mut state: State, forecast: &Value) -> State {
    for effect in items(&forecast["effects"])
        .iter()
        .filter(|effect| effect["code"] == "mirrored")
    {
        let id = &effect["object"];
        let key = key(&id["kind"], &id["namespace"], text(&id["name"]));
        match serde_json::from_str(text(&effect["message"])).unwrap() {
            Value::Null => state.remove(&key),
            object => state.insert(key, essence(&object)),
        };
    }
    state
}

/// What is wrong with a forecast, if anything.
fn fault(case: &Case, run: &Run, before: &State, after: &State) -> Option<String> {
    if case.ending == '!' {
        let is_refused = run.code == Some(2) && !run.stderr.contains("Usage:");
        return (!is_refused).then(|| format!("it is not refused: {run}"));
    }
    if run.code != Some(i32::from(case.ending == '~')) {
        return Some(format!("it ends otherwise: {run}"));
    }
    let foreseen = foreseen(before.clone(), &run.json());
    let differing = foreseen
        .keys()
        .chain(after.keys())
        .find(|key| foreseen.get(*key) != after.get(*key))?;
    let shown = |state: &State| state.get(differing).cloned().unwrap_or_default();
    Some(format!(
        "{differing}\nforeseen: {}\nreal:     {}",
        shown(&foreseen),
        shown(after)
    ))
}

fn user_of(server: &ApiServer) -> User {
    let user = server.user();
    let mut kubeconfig = server.kubeconfig();
    kubeconfig["contexts"][0]["context"]["namespace"] = HOME_NAMESPACE.into();
    user.write(".kube/config", kubeconfig.to_string());
    user
}

fn faults_of(case: &Case, server: &ApiServer, user: &User, also_offline: bool) -> Vec<String> {
    user.does("rm -rf work; mkdir work; ln -s ../modules work/");
    let shell = |script: &str| user.shell(&format!("cd work\n{script}"));
    let forecast =
        |flags: &str, words: &str| shell(&format!("oc noderoles what-if {flags} -o json {words}"));

    // As a runbook, each step also has to leave behind what the next one needs. That cannot make folders.
    let at_start = state_of(&objects_of(server));
    user.write(
        "work/runbook.sh",
        format!("{}\noc {}\n", case.preparation, case.command),
    );
    let is_a_runbook =
        !case.preparation.contains("mkdir") && !case.title.contains("Not as a runbook");
    let as_runbook = is_a_runbook.then(|| forecast(MIRROR, "script runbook.sh"));

    shell(case.preparation).exits(0);
    let objects = objects_of(server);
    let before = state_of(&objects);
    let mut runs = vec![("live", forecast(MIRROR, case.command), &before)];
    runs.extend(as_runbook.map(|run| ("as a runbook", run, &at_start)));
    if also_offline {
        user.write("work/dump.json", list(&objects).to_string());
        runs.push((
            "offline",
            forecast(&format!("{MIRROR} --from dump.json"), case.command),
            &before,
        ));
    }
    let with_built_ins = forecast("", case.command);

    let real = shell(&format!("oc {}", case.command));
    let after = state_of(&objects_of(server));
    let ending = match (real.code, before == after) {
        (Some(0), _) => '>',
        (_, false) => '~',
        (_, true) => '!',
    };
    if ending != case.ending {
        return vec![format!("`oc` itself ends with {ending}: {real}")];
    }

    let mut faults = Vec::new();
    for (way, run, start) in runs {
        faults.extend(fault(case, &run, start, &after).map(|fault| format!("{way}: {fault}")));
    }
    // They read only some fields of most objects, which must hide no change and make none up.
    if case.ending != '!' {
        let mut changed: Vec<_> = before.keys().chain(after.keys()).cloned().collect();
        changed.retain(|key| before.get(key) != after.get(key));
        changed.sort();
        changed.dedup();
        let targets = items(&with_built_ins.json()["targets"]).to_vec();
        let targets = targets
            .iter()
            .map(|id| key(&id["kind"], &id["namespace"], text(&id["name"])));
        let targets: Vec<_> = targets.collect();
        if targets != changed {
            faults.push(format!(
                "the targets are {targets:?}, and `oc` changed {changed:?}"
            ));
        }
    }
    faults
}

fn agree(cases: &str, also_offline: bool) {
    let cluster = parse(include_str!("cluster.yaml"));
    let mut user = None;
    let mut faults = Vec::new();
    for case in cases.split("\n\n").map(Case::parse) {
        let server = ApiServer::openshift(&cluster);
        let user = user.get_or_insert_with(|| user_of(&server));
        for fault in faults_of(&case, &server, user, also_offline) {
            faults.push(format!("{}\n{fault}", case.title));
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n\n")
    );
}

#[test]
fn objects_are_chosen_and_edited_as_by_oc() {
    agree(include_str!("edits.cases"), false);
}

#[test]
fn patches_are_taken_as_by_the_server() {
    agree(include_str!("patches.cases"), false);
}

#[test]
fn manifests_are_sent_as_by_oc() {
    agree(include_str!("manifests.cases"), false);
}

#[test]
fn server_side_apply_goes_by_owners() {
    agree(include_str!("server_side.cases"), true);
}
