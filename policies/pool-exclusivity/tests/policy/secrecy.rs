//! The policy compares the contents of configs without seeing them.

use crate::policy;
use crate::steps::cluster;
use noderoles_sdk::{Cluster, Consequences, Disruption, Effect, Need, json, kinds};

/// Stands in for the policy's effects, and tells all that it is given.
fn tell_all(_: &Cluster, after: &Cluster) -> Consequences {
    let with_contents = after
        .objects_of(&Need::of(kinds::MACHINE_CONFIG).on_demand())
        .unwrap();
    let others = [kinds::PROXY, kinds::KUBELET_CONFIG].map(|kind| after.seen(kind));
    let mut consequences = Consequences::default();
    for object in with_contents.iter().chain(others.into_iter().flatten()) {
        consequences.add(Effect::new(
            *object,
            Disruption::No,
            object.get("").to_string(),
        ));
    }
    consequences
}

#[test]
fn contents_never_reach_the_policy() {
    const SECRET: &str = "hunter2";
    let spec = json!({
        "httpProxy": SECRET, "kernelArguments": [SECRET], "kubeletConfig": {"token": SECRET},
        "config": {
            "passwd": {"users": [{"name": "core", "passwordHash": SECRET, "sshAuthorizedKeys": [SECRET]}]},
            "storage": {"files": [{"path": "/etc/x", "contents": {"source": SECRET, "httpHeaders": [SECRET]}}], "luks": [SECRET]},
            "systemd": {"units": [{"name": "a.service", "contents": SECRET, "dropins": [{"name": "a.conf", "contents": SECRET}]}]},
        },
    });
    let mut after = cluster();
    for kind in [kinds::MACHINE_CONFIG, kinds::KUBELET_CONFIG, kinds::PROXY] {
        let id = kind.object("cluster");
        after = after.with(&json!({"apiVersion": id.api_version, "kind": id.kind, "metadata": {"name": id.name}, "spec": spec}).to_string());
    }
    let mut told = cluster()
        .forecast(&policy().effects(tell_all), &after)
        .effects;
    told.retain(|effect| effect.object.name == "cluster");
    assert_eq!(told.len(), 3);
    assert!(told.iter().any(|effect| effect.message.contains("/etc/x")));
    for effect in told {
        assert!(!effect.message.contains(SECRET), "{}", effect.message);
    }
}
