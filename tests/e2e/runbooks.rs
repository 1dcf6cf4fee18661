//! `what-if script`. How its steps compare with the real `oc` is in `live/like_oc`.

use crate::support::{column, conforming};
use noderoles_tests::objects::{brief, items};
use noderoles_tests::{Run, User};
use serde_json::{Value, json};

const STANDARD: &str = "--from fixtures/healthy/standard.yaml";
const SHOP: &str = "--from $CHECKOUT/docs/shop.yaml";

fn rehearse(source: &str, script: impl AsRef<[u8]>, flags: &str) -> Run {
    let user = User::default();
    user.write("runbook.sh", script);
    let run = user.run(&format!("what-if {source} script runbook.sh {flags}"));
    assert!(!user.path("executed").exists());
    run
}

/// The line of each step, with the fields that it changes.
fn steps(script: impl AsRef<[u8]>) -> Value {
    let forecast = conforming(rehearse(STANDARD, script, "-o json").json());
    let step = |step: &Value| {
        let edits = items(&step["forecast"]["edits"]).iter();
        json!([
            step["line"],
            edits
                .flat_map(|edit| items(&edit["fields"]))
                .collect::<Vec<_>>()
        ])
    };
    items(&forecast["steps"]).iter().map(step).collect()
}

#[test]
fn a_harmful_order_fails_although_the_end_is_sound() {
    let label = "oc label node worker-0 worker-1 node-role.kubernetes.io/infra=\n";
    let patch = r#"oc patch ingresscontroller default --type merge -p '{"spec":{"nodePlacement":{"nodeSelector":{"matchLabels":{"node-role.kubernetes.io/infra":""}}}}}'
"#;
    rehearse(STANDARD, [label, patch].concat(), "").exits(1);
    rehearse(STANDARD, [label, patch].concat(), "--allow-disruptive").exits(0);
    let forecast = rehearse(
        STANDARD,
        [patch, label].concat(),
        "--allow-disruptive -o json",
    )
    .exits(1)
    .json();
    assert_eq!(
        brief(items(&forecast["introduced"])),
        [
            "hand-set-role worker-0",
            "hand-set-role worker-1",
            "router-unplaceable default"
        ]
    );
    let answer = forecast["answer"].as_str().unwrap();
    assert!(
        answer.starts_with("Step 1, at line 1, does harm.") && answer.contains("Step 2 mends"),
        "{answer}"
    );
}

#[test]
fn text_from_a_terminal_is_read_however_it_was_saved() {
    let pasted = "\
# Label it.
$ oc get nodes | grep worker
NAME       STATUS   (it's output)
worker-0   Ready

[core@bastion ~]$ oc label node worker-0 \\
>     a=1
node/worker-0 labeled
  $ cat << EOF | oc apply -f -
> {apiVersion: v1, kind: Node, metadata: {name: worker-0, labels: {b: '2'}}}
> EOF
sh-5.1# kubectl annotate node/worker-0 c='x y' # why
oc label node worker-0 d=4";
    let expected = json!([
        [6, ["metadata.labels.a"]],
        [9, ["metadata.labels.b"]],
        [12, ["metadata.annotations.c"]],
        [13, ["metadata.labels.d"]]
    ]);
    let from_windows = format!("\u{feff}{}", pasted.replace('\n', "\r\n"));
    let utf16: Vec<u8> = from_windows
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [pasted.as_bytes(), from_windows.as_bytes(), &utf16] {
        assert_eq!(steps(saved), expected);
    }
}

#[test]
fn variables_files_and_lists_are_followed_and_reads_passed_over() {
    let script = "\
set -euo pipefail
export KEY=a NODES='worker-0 worker-1'
echo \"Labelling as $USER\" > executed; oc wait node/$UNSET --for=condition=Ready 2>/dev/null &&
  oc label nodes $NODES \"${KEY}=1\" >/dev/null 2>&1
oc label node worker-0 b=2 --dry-run=server -o yaml
watch -n5 oc get mcp
cd folder
cat > node.yaml <<-'END'
\t{apiVersion: v1, kind: Node, metadata: {name: worker-0, annotations: {c: $KEY}}}
\tEND
oc adm upgrade
oc -n default apply -f ./node.yaml -oyaml
oc delete mc absent || true
exit 0
oc delete nodes --all";
    assert_eq!(
        steps(script),
        json!([
            [4, ["metadata.labels.a", "metadata.labels.a"]],
            [12, ["metadata.annotations.c"]]
        ])
    );
}

#[test]
fn shell_that_cannot_be_followed_is_refused_with_its_line() {
    for (line, cause) in [
        ("for node in a b; do oc delete node $node; done", "`for`"),
        ("if true; then oc delete node a; fi", "`if`"),
        ("oc label node $(touch executed) a=b", "`$(...)`"),
        ("echo \"`touch executed`\"", "backticks"),
        ("touch executed", "`touch`"),
        ("oc get nodes -o name | xargs oc delete", "`xargs`"),
        ("oc get mcp worker -o yaml | oc apply -f -", "piped into"),
        (
            "oc get mcp worker -o yaml > pool.yaml; oc apply -f pool.yaml",
            "an earlier line writes",
        ),
        ("oc label node $HOME a=b", "does not set $HOME"),
        ("oc label node ${NODE:-a} a=b", "only a plain name"),
        ("oc label node worker-{0,1} a=b", "pattern"),
        (
            "oc label node <node_name> a=b",
            "`<node_name>` is a placeholder",
        ),
        ("oc label node worker-0 \\ <1>", "nothing follows it"),
        ("oc label node worker-0 \u{2013}overwrite a=b", "typesetter"),
        ("oc label node worker-0 'a=b\nmore", "never closed"),
        ("oc apply -f - <<EOF\nkind: Node", "never ends"),
        ("oc get node a || oc delete node b", "`||`"),
        ("oc get node absent && exit 0", "this `exit`"),
        ("$oc delete node worker-0", "does not set $oc"),
        ("\u{1b}[1moc delete node worker-0", "control character"),
        (
            "# old line ends\roc delete node worker-0",
            "control character",
        ),
        ("oc delete node worker-0 &", "background"),
        ("(oc delete node worker-0)", "subshell"),
        ("watch oc delete node worker-0", "`watch`"),
        ("awk 'BEGIN { system(\"oc delete node a\") }'", "`awk`"),
        ("KUBECONFIG=other", "another cluster"),
        ("oc login https://other", "another cluster"),
        (
            "oc delete node worker-0 --context other",
            "a cluster of its own",
        ),
        (
            "oc patch node worker-0 --subresource status -p {}",
            "--subresource",
        ),
    ] {
        let script = format!("# A comment\noc label node worker-0 a=b\n{line}\n");
        rehearse(STANDARD, script, "")
            .refuses(cause)
            .says("runbook.sh:3: ");
    }
    rehearse(STANDARD, "oc get nodes", "").refuses("no `oc` command that changes");
    rehearse(
        STANDARD,
        "\noc apply -f - <<EOF\nkind: Node\nmetadata: a: b\nEOF",
        "",
    )
    .refuses("runbook.sh:4");
}

#[test]
fn what_cannot_be_foreseen_is_unknown_and_shows_no_credential() {
    let script = "\
oc login -u admin -p hunter2
oc create secret generic key --from-literal password=hunter2
oc adm policy add-scc-to-user privileged hunter2
oc patch route web -p '{\"key\":\"hunter2\"}'
oc annotate node worker-0 token=hunter2
";
    for format in ["text -v", "markdown", "html"] {
        rehearse(STANDARD, script, &format!("-o {format}"))
            .exits(0)
            .never_says("hunter2");
    }
    let moves_routers = "oc patch ingresscontroller default -p '{spec: {nodePlacement: {tolerations: [{key: a}]}}}'";
    let with_a_disruption = format!("{script}{moves_routers}");
    rehearse(STANDARD, &with_a_disruption, "--allow-disruptive")
        .exits(0)
        .says("1 of 5 steps is disruptive");
    rehearse(
        STANDARD,
        &with_a_disruption,
        "--allow-disruptive --fail-on-unknown",
    )
    .exits(1);
    let run = rehearse(STANDARD, script, "--fail-on-unknown -o json")
        .exits(1)
        .never_says("hunter2");
    assert_eq!(
        column(&run.json()["steps"], "/forecast/disruptive"),
        ["unknown", "unknown", "unknown", "no"]
    );
}

#[test]
fn a_step_that_oc_would_refuse_ends_the_rehearsal() {
    let script = "oc label node worker-0 a=1\noc label node worker-0 a=2\noc delete node worker-0";
    let forecast = rehearse(STANDARD, script, "--allow-incomplete -o json")
        .exits(2)
        .says("runbook.sh:2")
        .json();
    assert_eq!(items(&forecast["steps"]).len(), 1);
    rehearse(STANDARD, "oc label node worker-0 typo a=1", "")
        .exits(1)
        .says("fails in part");
    rehearse(STANDARD, "oc label node worker-0 typo a=1 || true", "").exits(0);
    let excused = "oc adm cordon typo && oc delete node worker-0 || true\noc label --overwrite node worker-0 a=1 --dry-run=client --dry-run=none";
    let forecast = rehearse(STANDARD, excused, "-o json").exits(0).json();
    assert_eq!(
        column(&forecast["steps"], "/command"),
        ["oc label node worker-0"]
    );
}

#[test]
fn a_project_holds_for_the_steps_after_it() {
    let budget = "oc create -f - <<< '{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 1}}'";
    let script = format!("oc new-project one\n{budget}\noc project web\n{budget}\n{budget} -n two");
    let forecast = rehearse(STANDARD, script, "-o json").exits(0).json();
    let places: Vec<_> = items(&forecast["edits"])
        .iter()
        .map(|edit| &edit["object"]["namespace"])
        .collect();
    assert_eq!(json!(places), json!([null, "one", "web", "two"]));
}

#[test]
fn a_drain_leaves_its_node_cordoned_and_its_pods_elsewhere() {
    let pods_of_last_step = |script: &str| {
        let forecast = rehearse(SHOP, script, "-o json").json();
        let last = items(&forecast["steps"]).last().unwrap();
        let effects = items(&last["forecast"]["effects"])
            .iter()
            .filter(|effect| effect["object"]["kind"] == "Pod");
        let fate = |effect: &Value| {
            format!("{} {}", effect["object"]["name"], effect["code"]).replace('"', "")
        };
        effects.map(fate).collect::<Vec<_>>()
    };
    let drain = |node: &str| format!("oc adm drain {node} --delete-emptydir-data\n");
    // web-b has gone to a node that is still there.
    assert_eq!(
        pods_of_last_step(&(drain("worker-1") + "oc delete node worker-1")),
        ["search-1 pod-pending"]
    );
    let both = pods_of_last_step(&(drain("worker-1") + &drain("worker-2")));
    assert!(both.contains(&"search-1 pod-pending".into()), "{both:?}");
    let one_by_one =
        pods_of_last_step(&(drain("worker-1") + "oc adm uncordon worker-1\n" + &drain("worker-2")));
    assert!(!one_by_one.concat().contains("search-1"), "{one_by_one:?}");
    let forecast = rehearse(
        SHOP,
        drain("worker-1") + "oc adm uncordon worker-1",
        "-o json",
    )
    .json();
    assert_eq!(
        column(&forecast["steps"][1]["forecast"]["targets"], "/name"),
        ["worker-1"]
    );
}

#[test]
fn a_drain_that_oc_refuses_still_cordons_its_node() {
    // A pod there has an emptyDir.
    let script = "oc adm drain worker-1\noc adm uncordon worker-1";
    let forecast = rehearse(SHOP, script, "-o json").json();
    let drain = &forecast["steps"][0]["forecast"];
    assert_eq!(
        column(&drain["introduced"], "/rule"),
        ["availability/drain-blocked"]
    );
    let uncordon = &forecast["steps"][1]["forecast"];
    assert_eq!(column(&uncordon["targets"], "/name"), ["worker-1"]);
}

#[test]
fn a_write_elsewhere_leaves_the_working_folder_known() {
    let user = User::default();
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "worker-0", "labels": {"a": "b"}}});
    user.write("work/node.json", node.to_string());
    let after_writing = |file: &str| {
        user.write(
            "runbook.sh",
            format!("oc get nodes > {file}\nkubectl.exe apply -f .\n"),
        );
        user.shell("cd work; oc-noderoles what-if --from ../fixtures/healthy/standard.yaml script ../runbook.sh")
    };
    after_writing("/dev/null").exits(0);
    after_writing("../nodes.txt").exits(0);
    after_writing("nodes.yaml")
        .exits(2)
        .says("writes into the folder");
}
