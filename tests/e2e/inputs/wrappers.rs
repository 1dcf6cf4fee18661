//! Packaging is opened, or listed as unexamined.

use super::*;
use crate::support::{column, conforming};
use noderoles_tests::objects::{list, text};

const WITH_INFRA_POOL: &str = "fixtures/healthy/infra-with-pool.yaml";

#[test]
fn a_wrapped_object_keeps_its_file_and_line() {
    let pool = faulty_pool();
    let mut raw = acm_policy("inform", "musthave", &pool);
    let inner = &mut raw["spec"]["policy-templates"][0]["objectDefinition"]["spec"];
    *inner = json!({"object-templates-raw": yaml(&inner["object-templates"])});
    let wrapped = [
        acm_policy("enforce", "musthave", &pool),
        acm_policy("inform", "mustonlyhave", &pool),
        list(&[template(&sync_set(json!({"resources": [pool]})))]),
        template(&list(&[pool])),
    ];
    let mut texts: Vec<_> = wrapped.iter().map(yaml).collect();
    texts.extend(wrapped.iter().map(|object| format!("{object:#}")));
    texts.push(yaml(&raw));
    for content in texts {
        let user = with_repository();
        user.write("repo/wrapped.yaml", &content);
        assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT], "{content}");
        let location = user.json("check -f repo")["findings"][0]["location"].take();
        assert_eq!(location["file"], "repo/wrapped.yaml");
        let line = location["line"].as_u64().unwrap() as usize;
        let line = content.lines().nth(line - 1).unwrap();
        assert!(line.contains("machineConfigSelector"), "{line}\n{content}");
    }
}

#[test]
fn the_compliance_type_says_whether_it_is_a_part_a_whole_or_a_deletion() {
    let user = with_repository();
    let lacking = pool_with(json!({"nodeSelector": healthy_pool()["spec"]["nodeSelector"]}));
    let write = |compliance, object: &Value| {
        let policy = acm_policy("enforce", compliance, object);
        user.write("policy.yaml", yaml(&policy));
    };
    write("musthave", &lacking);
    assert!(faults_in(&user, "-f policy.yaml").is_empty());
    write("MustOnlyHave", &lacking);
    assert_eq!(faults_in(&user, "-f policy.yaml"), [POOL_FAULT]);

    user.write("repo/infra.yaml", yaml(&faulty_pool()));
    write("mustnothave", &pool_with(json!({})));
    assert!(faults_in(&user, "-f repo -f policy.yaml").is_empty());
    write("mustnothave", &pool_with(json!({"paused": true})));
    assert_eq!(faults_in(&user, "-f repo -f policy.yaml"), [POOL_FAULT]);

    let mut disabled = acm_policy("enforce", "musthave", &pool("old", &["old"]));
    disabled["spec"]["disabled"] = true.into();
    user.write("policy.yaml", yaml(&disabled));
    assert_eq!(faults_in(&user, "-f repo -f policy.yaml"), [POOL_FAULT]);
}

#[test]
fn a_change_does_what_its_policy_enforces() {
    let user = User::default();
    let forecast = |verb: &str, action, compliance, object: &Value| {
        user.write("policy.yaml", yaml(&acm_policy(action, compliance, object)));
        user.json(&format!(
            "what-if --from {WITH_INFRA_POOL} {verb} -f policy.yaml"
        ))
    };
    let introduced = |forecast: Value| column(&forecast["introduced"], "/rule").join(" ");
    let paused = pool_with(json!({"paused": true}));
    assert_eq!(
        introduced(forecast("apply", "enforce", "musthave", &paused)),
        "pool-exclusivity/paused-pool"
    );
    let stripped = introduced(forecast("apply", "enforce", "mustonlyhave", &paused));
    assert!(stripped.contains("missing-worker-config"), "{stripped}");
    let named = pool_with(json!({}));
    let deletion = forecast("apply", "enforce", "mustnothave", &named);
    let deleted = column(&deletion["deleted"], "/kind");
    assert_eq!(deleted, ["MachineConfig", "MachineConfigPool"]);
    assert_eq!(
        forecast("apply", "inform", "musthave", &paused)["targets"],
        json!([])
    );

    let of_the_policy = forecast("delete", "enforce", "musthave", &named);
    assert_eq!(of_the_policy["deleted"], json!([]));
    assert_eq!(of_the_policy["disruptive"], "unknown");
}

#[test]
fn a_hive_patch_is_a_part_or_unexamined() {
    let user = with_repository();
    let patch = |text: &str| json!({"apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool", "name": "infra", "patch": text});
    let merge = patch(r#"{"spec": {"paused": true}}"#);
    for file in [sync_set(json!({"patches": [merge]})), merge] {
        user.write("repo/patch.yaml", yaml(&file));
        user.run("check -f repo").exits(0).says("paused-pool");
    }
    let by_path = patch(r#"[{"op": "remove", "path": "/spec/nodeSelector"}]"#);
    user.write(
        "repo/patch.yaml",
        yaml(&sync_set(json!({"patches": [by_path]}))),
    );
    user.run("check -f repo").exits(2).says("no merge patch");
}

#[test]
fn a_template_is_filled_with_its_own_values_only() {
    let user = with_repository();
    let mut pool = pool("infra", &["${BASE}", "infra"]);
    pool["spec"]["paused"] = "${{PAUSED}}".into();
    let mut template = template(&pool);
    user.write("repo/t.yaml", yaml(&template));
    assert!(faults_in(&user, "-f repo").is_empty());

    template["parameters"] =
        json!([{"name": "BASE", "value": "wroker"}, {"name": "PAUSED", "value": "true"}]);
    user.write("repo/t.yaml", yaml(&template));
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);
    user.run("check -f repo").says("paused-pool");

    template["parameters"][0]["value"] = "a\"b".into();
    user.write("repo/t.yaml", yaml(&template));
    assert_eq!(faults_in(&user, "-f repo"), ["invalid-selector infra"]);
}

#[test]
fn what_only_another_tool_can_render_is_unexamined() {
    let object = |api_version: &str, kind: &str| {
        yaml(&json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}}))
    };
    let pool = yaml(&faulty_pool());
    let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x"}, "data": {"config": pool}});
    let playbook = json!([{"tasks": [{"k8s": {"definition": faulty_pool()}}]}]);
    let target = "patches: [{target: {kind: MachineConfigPool}, patch: '[]'}]";
    for (file, content, advice) in [
        (
            "a.yaml",
            object("hypershift.openshift.io/v1beta1", "HostedCluster"),
            "its kubeconfig",
        ),
        (
            "a.yaml",
            object("policy.open-cluster-management.io/v1", "PolicyGenerator"),
            "--enable-alpha-plugins repo",
        ),
        (
            "Chart.yaml",
            "apiVersion: v2\nname: x".into(),
            "helm template repo",
        ),
        (
            "a.yaml.j2",
            format!("{{% if a %}}\n{pool}{{% endif %}}"),
            "Render it",
        ),
        ("a.yaml", yaml(&config_map), "holds a MachineConfigPool"),
        ("a.yaml", yaml(&playbook), "holds a MachineConfigPool"),
        (
            "kustomization.yaml",
            "resources: [../elsewhere]".into(),
            "`-k repo`",
        ),
        (
            "kustomization.yaml",
            "helmCharts: [{name: x}]".into(),
            "--enable-helm",
        ),
        (
            "kustomization.yaml",
            format!("resources: [gpu.yaml]\n{target}"),
            "`-k repo`",
        ),
    ] {
        let user = with_repository();
        user.write(&format!("repo/{file}"), &content);
        user.run("check -f repo").exits(2).says(advice);
        user.run("check -f repo --allow-incomplete").exits(0);
        let report = conforming(user.json("check -f repo"));
        let entry = &report["unexamined"][0];
        assert_eq!(entry["file"], format!("repo/{file}"));
        assert!(text(&entry["reason"]).contains(advice), "{entry}");
    }
}

#[test]
fn a_chart_is_listed_once_and_packaging_of_other_kinds_not_at_all() {
    let user = with_repository();
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a"}});
    user.write("repo/t.yaml", yaml(&template(&service)));
    user.write("repo/s.yaml", yaml(&service));
    user.write(
        "repo/kustomization.yaml",
        "resources: [gpu.yaml, s.yaml]\npatches: [{target: {kind: Service}, patch: '[]'}]",
    );
    assert!(faults_in(&user, "-f repo").is_empty());

    user.write("repo/chart/Chart.yaml", "apiVersion: v2\nname: x");
    user.write("repo/chart/templates/a.yaml", "kind: Node\n{{- end }}");
    let report = user.json("check -f repo");
    assert_eq!(
        column(&report["unexamined"], "/file"),
        ["repo/chart/Chart.yaml"]
    );

    user.does("rm -r repo/chart/templates");
    for command in ["check --demo --with repo", "what-if --demo apply -f repo"] {
        user.run(command).exits(2).says("helm template repo/chart");
    }
}

#[test]
fn a_kustomization_that_moves_a_needed_object_is_unexamined() {
    let user = with_repository();
    let metadata = json!({"name": "default", "namespace": "changeme"});
    let router = json!({"apiVersion": "operator.openshift.io/v1", "kind": "IngressController", "metadata": metadata});
    user.write("repo/router.yaml", yaml(&router));
    for (namespace, code) in [("changeme", 0), ("openshift-ingress-operator", 2)] {
        let kustomization = json!({"resources": ["router.yaml"], "namespace": namespace, "commonAnnotations": {"a": "b"}});
        user.write("repo/kustomization.yaml", yaml(&kustomization));
        user.run("check -f repo").exits(code);
    }
}
