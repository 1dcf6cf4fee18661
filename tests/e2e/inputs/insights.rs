//! What only an Insights archive does.

use super::*;
use noderoles_tests::objects::{fixture, name};

const SELECTOR: &str = r#""nodeSelector": {"example.com/none": ""}"#;

/// The nodes of a healthy cluster, last heard of at 10:06.
fn with_archive() -> User {
    let user = User::default();
    user.write("insights/config/id", "0");
    for mut node in fixture("healthy/standard.yaml") {
        if node["kind"] == "Node" {
            node["status"]["conditions"][0]["lastHeartbeatTime"] = "2026-03-01T10:06:00Z".into();
            node["kind"].take();
            let file = format!("insights/config/node/{}.json", name(&node));
            user.write(&file, node.to_string());
        }
    }
    user
}

#[test]
fn only_the_registrys_own_file_is_its_config() {
    let user = with_archive();
    let write = |file: &str, name: &str, spec: &str| {
        let object = format!(r#"{{"metadata": {{"name": "{name}"}}, "spec": {{{spec}}}}}"#);
        user.write(&format!("insights/config/{file}.json"), object);
    };
    write("proxy", "cluster", SELECTOR);
    write(
        "clusteroperator/operator.openshift.io/config/cluster",
        "cluster",
        SELECTOR,
    );
    write("clusteroperator/ingress", "ingress", SELECTOR);
    let counts = user.json("check -f insights")["objects"].take();
    assert_eq!(counts.as_object().unwrap().len(), 1, "only Nodes: {counts}");

    let registry = "clusteroperator/imageregistry.operator.openshift.io/config/cluster";
    write(registry, "cluster", SELECTOR);
    assert_eq!(
        faults_in(&user, "-f insights"),
        ["component-unplaceable cluster"]
    );
}

#[test]
fn the_monitoring_config_is_read() {
    let user = with_archive();
    user.write(
        "insights/config/configmaps/openshift-monitoring/cluster-monitoring-config/config.json",
        format!("{{\n\t\"thanosQuerier\": {{\n\t\t{SELECTOR}\n\t}}\n}}"),
    );
    assert_eq!(
        faults_in(&user, "-f insights"),
        ["component-unplaceable cluster-monitoring-config"]
    );
}

#[test]
fn ages_count_from_the_archives_own_latest_time() {
    let user = with_archive();
    for (created, expected) in [("10:00", None), ("08:00", Some("phantom-machine new"))] {
        let metadata = json!({"name": "new", "namespace": "openshift-machine-api", "creationTimestamp": format!("2026-03-01T{created}:00Z")});
        user.write(
            "insights/config/machines/openshift-machine-api/new.json",
            json!({"metadata": metadata, "spec": {}}).to_string(),
        );
        assert_eq!(faults_in(&user, "-f insights"), expected.as_slice());
    }
    let source = user.json("check -f insights")["source"].take();
    assert_eq!(source["time"], "2026-03-01T10:06:00Z");
}
