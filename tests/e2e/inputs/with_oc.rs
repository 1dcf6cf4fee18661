//! Files that the real `oc` renders, or reads beside the plugin.

use super::*;
use crate::support::{column, conforming};
use noderoles_tests::objects::items;

/// A faulty base, which the overlay `mended` patches and the overlay `plain` does not.
fn with_overlays() -> User {
    let user = User::default();
    user.write("base/pool.yaml", yaml(&faulty_pool()));
    user.write("base/kustomization.yaml", "resources: [pool.yaml]");
    user.write("plain/kustomization.yaml", "resources: [../base]");
    user.write("mended/patch.yaml", yaml(&healthy_pool()));
    user.write(
        "mended/kustomization.yaml",
        "resources: [../base]\npatches: [{path: patch.yaml}]",
    );
    user
}

#[test]
fn a_kustomization_is_rendered_as_a_source() {
    let user = with_overlays();
    assert!(faults_in(&user, "-k mended").is_empty());
    assert_eq!(faults_in(&user, "--kustomize plain"), [POOL_FAULT]);
    user.run("check -k plain")
        .says("plain/kustomization.yaml:1")
        .says("fix --dry-run -k plain");
    user.run("fix --dry-run -k plain --allow-disruptive")
        .says("oc patch");

    user.run("check -k fixtures")
        .refuses("no folder with a kustomization.yaml");
    user.write("broken/kustomization.yaml", "resources: [absent.yaml]");
    user.run("check -k broken").exits(2).says("absent.yaml");
    user.write(
        "broken/kustomization.yaml",
        "secretGenerator: [{name: a, literals: [password=hunter2, oops]}]",
    );
    user.run("check -v -k broken")
        .refuses("oc kustomize broken")
        .never_says("hunter2");
    user.shell("PATH=$(dirname \"$(command -v oc-noderoles)\") oc-noderoles check -k plain")
        .refuses("needs `oc` or `kubectl`");
}

#[test]
fn several_kustomizations_are_several_clusters() {
    let user = with_overlays();
    let run = user.run("check -k plain -k mended -o json").exits(1);
    let reports = conforming(run.json())["items"].take();
    let found: Vec<_> = items(&reports).iter().map(faults).collect();
    assert_eq!(found, [vec![POOL_FAULT], vec![]]);
    user.run("check -k absent -k plain")
        .exits(2)
        .says("not checked")
        .says("fix --dry-run -k plain\n");
    user.run("map -k plain -k mended").refuses("only `check`");
}

#[test]
fn before_a_verb_k_is_the_source_and_after_it_the_change() {
    let user = with_overlays();
    let forecast = user.json("what-if -k plain apply -k mended");
    assert_eq!(
        column(&forecast["resolved"], "/rule"),
        ["pool-exclusivity/missing-worker-config"]
    );
    let deletion = user.json("what-if delete -k mended --from-kustomize plain");
    assert_eq!(column(&deletion["deleted"], "/name"), ["infra"]);
}

/// If the plugin reads the YAML as `oc` does, applying it over `oc`'s own JSON changes nothing.
#[test]
fn yaml_means_what_it_means_to_oc() {
    let user = User::default();
    let config = |spec: &str| {
        format!(
            "apiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\n\
             metadata: {{name: a, labels: {{a: b}}}}\nspec: {spec}\n"
        )
    };
    let words = "[yes, Y, n, On, oFF, True, 0644, 0o17, 0x1F, -0b11, 1_000, +1, 089, 1.0, 1.10, .5, \
                 1e3, 1e999, 1:30, 2001-01-01, _1, 'yes', !!str 1, !!int '3', ~, 0x, -0]";
    let merges = "{a: &a {p: 1, q: 1}, b: &b {q: 2, r: 2}, c: {p: 3, <<: [*a, *b], r: 5}}";
    let spec = format!("{{words: {words}, merges: {merges}, twice: {{a: 1}}, twice: {{b: 2}}}}");
    user.write("config.yaml", config(&spec));
    user.write("pool.yaml", yaml(&healthy_pool()));
    user.does("oc label --local -f config.yaml --overwrite a=b -o json >config.json");
    let targets = || {
        let command = "what-if --from pool.yaml --from config.json apply -f config.yaml";
        user.json(command)["targets"].take()
    };
    assert_eq!(targets(), json!([]));
    user.write("config.yaml", config(&spec.replace("0644", "644")));
    assert_eq!(column(&targets(), "/name"), ["a"]);
}
