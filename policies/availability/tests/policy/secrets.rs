//! What may hold a credential never reaches the policy.

use crate::policy;
use crate::support::live;
use noderoles_sdk::{Cluster, Consequences, Disruption, Effect, Kind, json, kinds};
use serde_json::Value;

const SECRET: &str = "hunter2";
const KINDS: [Kind; 10] = [
    kinds::POD,
    kinds::DAEMON_SET,
    kinds::DEPLOYMENT,
    kinds::STATEFUL_SET,
    kinds::REPLICA_SET,
    kinds::REPLICATION_CONTROLLER,
    kinds::PERSISTENT_VOLUME,
    kinds::PERSISTENT_VOLUME_CLAIM,
    kinds::STORAGE_CLASS,
    kinds::CERTIFICATE_SIGNING_REQUEST,
];

/// It has the fields of all those kinds.
fn planted(kind: Kind) -> Value {
    let command = json!({"exec": {"command": [SECRET]}});
    let container = json!({
        "image": SECRET, "command": [SECRET], "args": [SECRET], "env": [{"name": "PASSWORD", "value": SECRET}],
        "livenessProbe": {"httpGet": {"httpHeaders": [{"name": "Authorization", "value": SECRET}]}},
        "readinessProbe": command, "lifecycle": {"preStop": command},
        "resources": {"requests": {"cpu": "1"}},
    });
    let csi =
        json!({"driver": "disks", "volumeHandle": SECRET, "volumeAttributes": {"key": SECRET}});
    let volume = json!({"name": "data", "csi": csi, "flexVolume": {"options": {"key": SECRET}}, "gitRepo": {"repository": SECRET}});
    let mut spec = json!({
        "containers": [container], "initContainers": [container], "ephemeralContainers": [container], "volumes": [volume],
        "csi": csi, "mountOptions": [SECRET], "request": SECRET,
    });
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": SECRET, "example.com/token": SECRET});
    spec["template"] = json!({"metadata": {"annotations": annotations}, "spec": spec});
    let api_version = format!("{}/{}", kind.group, kind.version);
    json!({
        "apiVersion": api_version.trim_start_matches('/'), "kind": kind.name,
        "metadata": {"name": "planted", "namespace": kind.namespaced.then_some("web"), "annotations": annotations},
        "spec": spec, "parameters": {"key": SECRET}, "mountOptions": [SECRET],
        "status": {
            "message": SECRET, "certificate": SECRET,
            "conditions": [{"type": "Ready", "status": "False", "message": SECRET}],
            "containerStatuses": [{"state": {"terminated": {"message": SECRET}}}],
        },
    })
}

/// Stands in for the policy's effects, and tells all that it is given.
fn tell_all(_: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    for object in KINDS.into_iter().flat_map(|kind| after.seen(kind)) {
        consequences.add(Effect::new(
            *object,
            Disruption::No,
            object.get("").to_string(),
        ));
    }
    consequences
}

#[test]
fn planted_secrets_are_cut_away() {
    let mut cluster = live("standard");
    for kind in KINDS {
        cluster = cluster.with(&planted(kind).to_string());
    }
    let drain = cluster.operation("drain", &["worker-0"], "{}");
    let mut told = cluster
        .forecast(&policy().effects(tell_all), &drain)
        .effects;
    told.retain(|effect| effect.object.name == "planted");
    assert_eq!(told.len(), KINDS.len());
    assert!(
        told.iter()
            .any(|effect| effect.message.contains("requests"))
    );
    for effect in told {
        assert!(!effect.message.contains(SECRET), "{}", effect.message);
    }
}
