//! A failure is never taken for nothing to check, and nothing to check never for a failure.

use super::*;
use noderoles_tests::objects::list;

const TABLE: &str = "NAME  STATUS  ROLES\na     Ready   worker\n";
const FORBIDDEN: &str = "Error from server (Forbidden): User \"hunter2\" cannot list nodes\n";

fn utf16_without_a_mark(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_failure_makes_the_run_incomplete_with_its_cause() {
    let pool = yaml(&healthy_pool());
    let dump = yaml(&list(&[healthy_pool()]));
    let mut page = list(&[healthy_pool()]);
    page["metadata"] = json!({"continue": "hunter2"});
    let status = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 401});
    let group = "machineconfiguration.openshift.io/v1";
    let misspelt = |api_version| pool.replacen(group, api_version, 1).into_bytes();
    let prefixed = "1 apiVersion: v1\n2 kind: Node\n3 metadata:\n4   name: a\n";
    let cases: [(&str, Vec<u8>, &str); _] = [
        (
            "out.json",
            b"{\"apiVersion\": \"v1\",\n\"a\": \"caf\xe9\"}".into(),
            "out.json:2: this is not UTF-8",
        ),
        (
            "nodes.yaml",
            "error: Missing configuration\n\n  1. Via a flag\n".into(),
            "command failed",
        ),
        ("nodes.yaml", "<html>504</html>".into(), "holds no object"),
        (
            "a.txt",
            format!("$ oc get mcp\n{TABLE}$ oc get mcp -o yaml\n{pool}").into(),
            "below a table",
        ),
        ("a.yaml", prefixed.into(), "names a Node"),
        (
            "a.yaml",
            pool.replace("MachineConfigPool", "mcp").into(),
            "must be spelt",
        ),
        ("config/node/a.json", "".into(), "it is empty"),
        ("dump.yaml", "".into(), "it is empty"),
        (
            "out.yaml",
            pool.replace("Machine", "Ｍａｃｈｉｎｅ").into(),
            "more than ASCII letters",
        ),
        (
            "out.yaml",
            pool.replace("ConfigPool", "ConfigPool.").into(),
            "spelt `MachineConfigPool`",
        ),
        (
            "out.yaml",
            pool.replace("ConfigPool", "Config.").into(),
            "spelt `MachineConfig`",
        ),
        ("nodes.yaml", "".into(), "it is empty"),
        ("all-mcps.json", "\n".into(), "it is empty"),
        ("out.yaml", TABLE.into(), "`-o yaml`"),
        ("nodes.txt", TABLE.into(), "`-o yaml`"),
        (
            "out.yaml",
            "error: You must be logged in (hunter2)\n".into(),
            "not logged in",
        ),
        ("out.yaml", format!("{FORBIDDEN}{dump}").into(), "forbidden"),
        (
            "out.yaml",
            format!("{dump}error: no such type\n").into(),
            "command failed",
        ),
        ("out.json", status.to_string().into(), "error 401"),
        ("out.json", page.to_string().into(), "`continue`"),
        (
            "out.json",
            r#"{"apiVersion": "v1", "items": [{"api"#.into(),
            "cut short",
        ),
        (
            "out.yaml",
            dump.replace("kind: List", "").into(),
            "cut short",
        ),
        (
            "out.yaml",
            misspelt("machineconfiguration.openshift.io"),
            group,
        ),
        (
            "out.yaml",
            misspelt("machineconfiguraton.openshift.io/v1"),
            group,
        ),
        ("out.yaml", misspelt("v1"), group),
        (
            "out.yaml",
            pool.replace("ConfigPool", "ConfigPools").into(),
            "must be spelt",
        ),
        (
            "out.yaml",
            format!("{pool} bad: x\nb: \"{{{{ x }}}}\"").into(),
            "out.yaml:",
        ),
        (
            "out.yaml",
            [pool.as_bytes(), b"# caf\xe9"].concat(),
            "not UTF-8",
        ),
        (
            "out.json",
            [dump.as_bytes(), b"\0"].concat(),
            "no text in UTF-8",
        ),
        ("out", utf16_without_a_mark(&pool), "byte-order mark"),
        ("out.txt", format!("Here it is\n{pool}").into(), "out.txt:"),
    ];
    for (file, content, cause) in cases {
        let user = with_repository();
        user.write(&format!("repo/{file}"), content);
        user.run("check -f repo")
            .exits(2)
            .says(&format!("repo/{file}"))
            .says(cause)
            .never_says("hunter2");
        user.run(&format!("check -f repo/{file}")).exits(2);
        user.run("check -f repo --allow-incomplete").exits(0);
    }
}

#[test]
fn an_error_from_oc_is_named_wherever_it_stands_and_the_objects_are_read() {
    let dump = list(&[faulty_pool()]);
    let texts = [
        (yaml(&dump), "---\n"),
        (yaml(&faulty_pool()), "---\n"),
        (format!("{dump:#}\n"), ""),
    ];
    let errors = [
        (
            "Error from server (Forbidden): nodes is forbidden: User \"hunter2\"\n",
            "a read was forbidden",
        ),
        ("error: You must be logged in\n", "it was not logged in"),
    ];
    let user = with_repository();
    for (text, separator) in &texts {
        for (error, cause) in errors {
            for (above, below) in [
                (String::new(), text.clone()),
                (text.clone(), String::new()),
                (format!("{text}{separator}"), format!("{separator}{text}")),
            ] {
                user.write("repo/a.yaml", format!("{above}{error}{below}"));
                let line = above.lines().count() + 1;
                for source in ["repo", "repo/a.yaml"] {
                    user.run(&format!("check -f {source}"))
                        .exits(2)
                        .says(&format!("a.yaml:{line}: `oc` reported that {cause}"))
                        .says("missing-worker-config")
                        .never_says("hunter2");
                }
            }
        }
    }

    // Two objects with no `---` between them cannot be read.
    let pool = yaml(&faulty_pool());
    user.write("repo/a.yaml", format!("{pool}{FORBIDDEN}{pool}"));
    user.run("check -f repo/a.yaml").refuses("forbidden");

    let quoting = format!("{pool}# bash: oc: command not found\nnote: |\n  {FORBIDDEN}");
    user.write("repo/a.yaml", quoting);
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);
}

#[test]
fn what_is_no_object_is_passed_over_and_named() {
    let user = with_repository();
    let files = [
        ("empty.yaml", ""),
        ("config.yaml", ""),
        ("machines.yaml", "No resources found in a namespace.\n"),
        (".vscode/mcp.json", "{\"servers\": // none\n}"),
        ("Makefile", "a:\napiVersion: v1\nkind: Node\n\tb"),
        ("old.yaml", "# apiVersion: v1\n# kind: Node\n# metadata:\n"),
        ("notes.txt", TABLE),
        (
            "rows.json",
            r#"[{"kind": "Node", "count": 3}, 7, {"metadata": 1}]"#,
        ),
        ("rows.yaml", "- {kind: Deployment, name: a}\n- text\n- [1]"),
        ("refs.yaml", "- {apiVersion: v1, kind: Node, name: a}"),
        ("ops.yaml", "- {op: add, path: /spec/paused, value: true}"),
        ("messages.yaml", "error: Not found\nok: Done"),
        ("words.yaml", "ok: Done\nerror: Not found"),
        ("kubeconfig", "apiVersion: v1\nkind: Config\nusers: []"),
        (
            "web.yaml",
            "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}}",
        ),
        (
            "capi.yaml",
            "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Machine, metadata: {name: a}}",
        ),
        ("values.yaml", "replicas: ["),
        ("README.md", "apiVersion: v1\nkind: Node"),
        ("pool.yaml.bak", "apiVersion: v1\nkind: Node"),
        (
            "service.yaml.j2",
            "apiVersion: v1\nkind: Service\n{% endif %}",
        ),
    ];
    for (file, content) in files {
        user.write(&format!("repo/{file}"), content);
    }
    let mut run = user.run("check -v -f repo -o json").exits(0);
    assert_eq!(run.json()["source"]["passedOver"], files.len());
    for (file, _) in files {
        run = run.says(&format!("passed over repo/{file}: "));
    }
}

#[test]
fn objects_under_a_prompt_or_any_name_are_read() {
    let pool = yaml(&faulty_pool());
    for (file, above) in [
        ("auth/pool.yaml", ""),
        ("secrets/secrets.yaml", ""),
        ("kubeconfig-pool.yaml", ""),
        (".hidden/.pool.yaml", ""),
        ("logs/pool.log", ""),
        ("namespaces/shop/apps/services.yaml", ""),
        ("namespaces/shop/config.openshift.io/things.yaml", ""),
        ("a.txt", "[core@bastion ~]$ oc get mcp infra -o yaml\n"),
        (
            "a.txt",
            "PS C:\\> kubectl.exe get mcp infra -o yaml\nWarning: old\n",
        ),
    ] {
        let user = with_repository();
        let below = match above.chars().next() {
            None => "",
            Some('P') => "PS C:\\Users\\me> ",
            Some(_) => "[core@bastion ~]$ ",
        };
        user.write(&format!("repo/{file}"), format!("{above}{pool}{below}"));
        assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT], "{file}");
        let forecast = user.run("what-if --from fixtures/healthy/standard.yaml apply -f repo");
        // `oc` takes no other file from a folder.
        if file.ends_with(".yaml") {
            forecast.exits(1).says("missing-worker-config");
        } else {
            forecast.exits(0).says(&format!("{file} is left out"));
        }
    }
}

#[test]
fn an_archive_or_link_that_is_not_followed_is_reported_outside_a_dump() {
    let user = with_repository();
    user.write("packed/pool.yaml", yaml(&faulty_pool()));
    user.does("tar -czf repo/more.tgz packed");
    user.run("check -f repo")
        .exits(2)
        .says("`-f repo/more.tgz`");
    assert_eq!(faults_in(&user, "-f repo -f repo/more.tgz"), [POOL_FAULT]);
    user.does("mkdir repo/image-sha256-0; mv repo/more.tgz repo/image-sha256-0");
    assert!(faults_in(&user, "-f repo").is_empty());

    user.does("ln -s gpu.yaml repo/same.yaml; ln repo/gpu.yaml repo/hard.yaml; tar -cf a.tar repo");
    assert!(faults_in(&user, "-f a.tar").is_empty());
    user.does("ln -s ../packed repo/outside; tar -cf a.tar repo");
    assert_eq!(faults_in(&user, "-f repo"), [POOL_FAULT]);
    user.does("rm -r packed");
    for source in ["repo", "a.tar"] {
        user.run(&format!("check -f {source}"))
            .exits(2)
            .says("repo/outside: it is a link");
    }
}

#[test]
fn the_last_of_two_keys_wins_with_a_warning() {
    let user = User::default();
    let [first, last] = [healthy_pool(), faulty_pool()].map(|pool| pool["spec"].to_string());
    let start = r#""apiVersion": "machineconfiguration.openshift.io/v1", "kind": "MachineConfigPool", "metadata": {"name": "infra"}"#;
    let json = format!(r#"{{{start}, "spec": {first}, "spec": {last}}}"#);
    for content in [format!("# YAML\n{json}"), format!("[{json}]"), json] {
        user.write("pool", content);
        user.run("check -f pool")
            .exits(1)
            .says("duplicate key `spec`");
    }
    user.write("pool", format!("[{{{start}, {start}}}]"));
    user.run("check -f pool").refuses("is a `---` missing?");
}

#[test]
fn the_configuration_reads_yaml_alike_and_still_opens_in_latin_1() {
    let user = User::default();
    let config =
        b"# caf\xe9\napiVersion: noderoles/v1\nsettings:\n  machine-backing: {upi: no, upi: yes}\n";
    user.write("config.yaml", config);
    user.run("check --config config.yaml -f fixtures/founding/upi-leftover-manifests/faulty")
        .exits(1)
        .says("config.yaml:4: duplicate key `upi`")
        .says("upi-leftover-manifest");
}

#[test]
fn a_kind_that_only_supports_findings_never_fails_a_check() {
    let user = User::default();
    let service = |kind| {
        format!(
            "{{ apiVersion: v1, kind: Service, metadata: {{ name: s, namespace: web }}, spec: {{ type: {kind} }} }}"
        )
    };
    user.write("repo/a.yaml", service("NodePort"));
    user.write("repo/b.yaml", service("LoadBalancer"));
    let template = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {{ .Name }}\n{{- if .Big }}\n";
    user.write("repo/pvc.yaml", template);
    let source = "--from fixtures/healthy/standard.yaml --from repo";
    user.run(&format!("check {source} -v"))
        .exits(0)
        .says("the first counts")
        .says("passed over repo/pvc.yaml");
    // What becomes of pods does depend on claims.
    user.run(&format!("what-if {source} adm drain worker-0"))
        .exits(2)
        .says("repo/pvc.yaml");
}
