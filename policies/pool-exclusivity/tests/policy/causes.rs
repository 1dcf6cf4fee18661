//! What reaches a pool's config from objects other than MachineConfigs.

use crate::policy;
use crate::steps::*;
use crate::support::custom_pool;
use noderoles_sdk::testing::Fixture;

/// With the MachineConfig that was made of it.
fn tuned() -> Fixture {
    let owner = "{ metadata: { ownerReferences: [{ kind: KubeletConfig, name: pods }] } }";
    let generated = machine_config(
        "99-worker-generated-kubelet",
        "worker",
        &file("/etc/kubernetes/kubelet.conf", "300"),
    );
    let cluster = cluster()
        .with(&kubelet_config("pods", "{ maxPods: 300 }"))
        .with(&generated);
    cluster.patch("MachineConfig/99-worker-generated-kubelet", owner)
}

#[test]
fn a_kubelet_config_reboots_when_it_comes_changes_or_goes() {
    let before = tuned();
    for after in [
        before.with(&kubelet_config("more", "{ maxPods: 400 }")),
        before.with(&kubelet_config("pods", "{ maxPods: 400 }")),
    ] {
        assert_eq!(cost(&before, &after), "reboots");
    }
    let deleted = before.without("KubeletConfig/pods");
    assert_eq!(cost(&before, &deleted), "reboots");
    assert!(
        !before
            .forecast(&policy(), &deleted)
            .settled
            .has("MachineConfig/99-worker-generated-kubelet")
    );
}

#[test]
fn what_a_kubelet_config_has_made_stays_when_it_is_aimed_elsewhere() {
    let before = tuned();
    let unlabelled = before.patch(WORKERS, "{ metadata: { labels: null } }");
    assert_eq!(outcome(&before, &unlabelled), NOTHING);
    let labels = "{ pools.operator.machineconfiguration.openshift.io/worker: null, pools.operator.machineconfiguration.openshift.io/master: '' }";
    let aimed_at_masters = before.patch(
        "KubeletConfig/pods",
        &format!("{{ spec: {{ machineConfigPoolSelector: {{ matchLabels: {labels} }} }} }}"),
    );
    assert_eq!(
        outcome(&before, &aimed_at_masters),
        [
            "master-0 reboots 1",
            "master-1 reboots 2",
            "master-2 reboots 3"
        ]
    );
}

#[test]
fn a_pools_own_kubelet_file_hides_that_of_the_workers() {
    let inheriting = cluster()
        .with(&custom_pool("gpu", None))
        .label("worker-0", GPU);
    let own_file = inheriting.with(&machine_config("98-gpu-generated-kubelet", "gpu", "null"));
    let tuning = |before: &Fixture| {
        cost(
            before,
            &before.with(&kubelet_config("pods", "{ maxPods: 300 }")),
        )
    };
    assert_eq!(
        [tuning(&inheriting), tuning(&own_file)],
        ["reboots", "nothing"]
    );
}

#[test]
fn deleting_what_held_up_rendering_releases_what_has_piled_up() {
    let held = with_waiting("/etc/x").with(&kubelet_config("bad", "{ clusterDomain: x }"));
    let running = cluster().get(WORKERS, "spec.configuration.name");
    let held = held.patch(
        WORKERS,
        &format!("{{ spec: {{ paused: false, configuration: {{ name: {running} }} }} }}"),
    );
    let releasing = |before: &Fixture| cost(before, &before.without("KubeletConfig/bad"));
    assert_eq!(releasing(&held), "reboots");
    assert_eq!(
        releasing(&held.without("MachineConfig/50-waiting")),
        "nothing"
    );

    let unread = held.with(&of_operator(
        "MachineConfig",
        running.as_str().unwrap(),
        "null",
    ));
    assert_eq!(releasing(&unread), "unknown");
    assert_eq!(
        releasing(&unread.patch(
            WORKERS,
            "{ spec: { configuration: { source: [{ name: 00-worker }] } } }"
        )),
        "reboots"
    );
}

#[test]
fn the_clusters_own_settings_reach_every_pool() {
    let setting = |kind: &str, spec: &str| {
        format!(
            "{{ apiVersion: config.openshift.io/v1, kind: {kind}, metadata: {{ name: cluster }}, spec: {spec} }}"
        )
    };
    let sources = |list: &str| {
        setting(
            "Image",
            &format!("{{ registrySources: {{ {list}: [a.example] }} }}"),
        )
    };
    let mirrors = "[{ source: a.example, mirrors: [b.example] }]";
    let bundle = "{ apiVersion: v1, kind: ConfigMap, metadata: { name: user-ca-bundle, namespace: openshift-config }, data: { a: b } }";
    for (object, when_made, when_deleted) in [
        (
            setting(
                "ImageDigestMirrorSet",
                &format!("{{ imageDigestMirrors: {mirrors} }}"),
            ),
            "reloads",
            "drains",
        ),
        (
            setting(
                "ImageTagMirrorSet",
                &format!("{{ imageTagMirrors: {mirrors} }}"),
            ),
            "drains",
            "drains",
        ),
        (sources("allowedRegistries"), "reloads", "reloads"),
        (sources("blockedRegistries"), "drains", "drains"),
        (sources("insecureRegistries"), "drains", "drains"),
        (
            sources("containerRuntimeSearchRegistries"),
            "reboots",
            "reboots",
        ),
        (
            setting("Proxy", "{ httpsProxy: 'http://proxy.example' }"),
            "reboots",
            "reboots",
        ),
        (
            setting("Proxy", "{ trustedCA: { name: bundle } }"),
            "reloads",
            "reloads",
        ),
        (
            setting("Proxy", "{ trustedCA: { name: '' } }"),
            "nothing",
            "nothing",
        ),
        (bundle.into(), "reloads", "reloads"),
    ] {
        let (without, with) = (cluster(), cluster().with(&object));
        assert_eq!(
            [cost(&without, &with), cost(&with, &without)],
            [when_made, when_deleted],
            "{object}"
        );
        assert!(matches!(outcome(&without, &with).len(), 0 | 6), "{object}");
    }
}

#[test]
fn a_performance_profile_reboots_its_pool() {
    let profile = |cpus: &str| {
        let spec = format!(
            "{{ nodeSelector: {{ node-role.kubernetes.io/gpu: '' }}, cpu: {{ isolated: {cpus} }} }}"
        );
        format!(
            "{{ apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {{ name: fast }}, spec: {spec} }}"
        )
    };
    let plain = cluster()
        .with(&custom_pool("gpu", None))
        .label("worker-0", GPU);
    let tuned = plain.with(&profile("2-3"));
    for (before, after) in [
        (&plain, &tuned),
        (&tuned, &plain),
        (&tuned, &plain.with(&profile("2-7"))),
    ] {
        assert_eq!(outcome(before, after), ["worker-0 reboots 1"]);
    }
}

#[test]
fn joining_a_pool_that_builds_its_own_image_reboots() {
    let build = of_operator(
        "MachineOSConfig",
        "gpu",
        "{ machineConfigPool: { name: gpu } }",
    );
    let before = cluster().with(&custom_pool("gpu", None)).with(&build);
    assert_eq!(cost(&before, &before.label("worker-0", GPU)), "reboots");
}
