//! Files as people make them: each is read as it is meant, or the run says that it was not.

mod copies;
mod failures;
mod hidden_fault;
mod insights;
mod parts;
mod with_oc;
mod wrappers;

use noderoles_tests::User;
use noderoles_tests::objects::{ROLE, faults, yaml};
use serde_json::{Value, json};

/// The finding of [`faulty_pool`].
const POOL_FAULT: &str = "missing-worker-config infra";

fn pool(name: &str, roles: &[&str]) -> Value {
    let role =
        json!({"key": "machineconfiguration.openshift.io/role", "operator": "In", "values": roles});
    json!({
        "apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfigPool",
        "metadata": {"name": name},
        "spec": {
            "machineConfigSelector": {"matchExpressions": [role]},
            "nodeSelector": {"matchLabels": {format!("{ROLE}{name}"): ""}},
        },
    })
}

fn healthy_pool() -> Value {
    pool("infra", &["worker", "infra"])
}

fn faulty_pool() -> Value {
    pool("infra", &["infra"])
}

/// The pool `infra` with nothing but this spec.
fn pool_with(spec: Value) -> Value {
    let mut part = healthy_pool();
    part["spec"] = spec;
    part
}

fn node_stub(name: &str, labels: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}})
}

fn acm_policy(action: &str, compliance: &str, object: &Value) -> Value {
    let acm = "policy.open-cluster-management.io/v1";
    let templates = json!([{"complianceType": compliance, "objectDefinition": object}]);
    let inner = json!({
        "apiVersion": acm, "kind": "ConfigurationPolicy", "metadata": {"name": "inner"},
        "spec": {"object-templates": templates},
    });
    json!({
        "apiVersion": acm, "kind": "Policy", "metadata": {"name": "outer"},
        "spec": {"remediationAction": action, "policy-templates": [{"objectDefinition": inner}]},
    })
}

fn sync_set(spec: Value) -> Value {
    json!({"apiVersion": "hive.openshift.io/v1", "kind": "SyncSet", "metadata": {"name": "set"}, "spec": spec})
}

fn template(object: &Value) -> Value {
    json!({"apiVersion": "template.openshift.io/v1", "kind": "Template", "metadata": {"name": "t"}, "objects": [object]})
}

/// A user whose folder `repo` has one healthy pool, so that some rule always runs.
fn with_repository() -> User {
    let user = User::default();
    user.write("repo/gpu.yaml", yaml(&pool("gpu", &["worker", "gpu"])));
    user
}

/// The errors and warnings of a complete check.
#[track_caller]
fn faults_in(user: &User, source: &str) -> Vec<String> {
    let report = user.json(&format!("check {source}"));
    assert_eq!(report["problems"], json!([]), "{source}");
    faults(&report)
}
