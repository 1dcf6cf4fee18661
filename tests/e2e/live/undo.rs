//! However a plan ends, `undo` reverses what it wrote.

use super::fix::FIX;
use crate::support::{column, conforming};
use noderoles_tests::objects::{ROLE, demo, fixture, items, text};
use noderoles_tests::proxy::{self, Reply};
use noderoles_tests::{ApiServer, api_server};
use serde_json::json;
use std::process::Stdio;

#[test]
fn after_a_kill_at_each_step() {
    let server = ApiServer::openshift(&demo());
    let original = server.contents();
    let steps = items(&server.user().json("fix --dry-run")["writes"]).len();
    assert!(steps >= 4);
    for (step, lands) in (1..=steps).flat_map(|step| [(step, false), (step, true)]) {
        let ((reached, waiting), mut writes) = (std::sync::mpsc::channel(), 0);
        let user = proxy::user(&server, move |request| {
            writes += usize::from(request.is_write());
            if writes < step {
                return request.forward();
            }
            if lands {
                request.forward();
            }
            reached.send(()).unwrap();
            Reply::Stall
        });
        let mut fix = user
            .command(&format!("exec oc noderoles {FIX}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        waiting.recv().unwrap();
        fix.kill().unwrap();
        fix.wait().unwrap();
        let changed = server
            .contents()
            .iter()
            .filter(|(path, object)| original[*path] != **object)
            .count();
        assert_eq!(changed, step - usize::from(!lands));
        user.run("undo --yes --context admin").exits(0);
        assert_eq!(server.contents(), original, "step {step}, landed: {lands}");
    }
}

#[test]
fn after_a_refusal_half_way() {
    let server = ApiServer::openshift(&demo());
    let (original, mut writes) = (server.contents(), 0);
    let user = proxy::user(&server, move |request| {
        writes += usize::from(request.is_write());
        if writes == 3 && request.is_write() {
            Reply::status(403, "")
        } else {
            request.forward()
        }
    });
    user.run(FIX)
        .exits(2)
        .says("only partly applied")
        .says("Made 2 of")
        .says("undo");
    assert_ne!(server.contents(), original);
    user.run("undo --yes").exits(0);
    assert_eq!(server.contents(), original);
}

#[test]
fn after_a_racing_writer_whose_edit_stays() {
    let server = ApiServer::openshift(&demo());
    let theirs = json!({"metadata": {"labels": {format!("{ROLE}worker"): "theirs"}}});
    let (mut expected, port, node) = (
        server.contents(),
        server.plain_port,
        "/api/v1/nodes/windows-0",
    );
    expected.get_mut(node).unwrap()[0][format!("{ROLE}worker")] = "theirs".into();
    let user = proxy::user(&server, move |request| {
        if request.is_write() && request.path.starts_with(node) {
            api_server::merge(port, node, &theirs);
        }
        request.forward()
    });
    user.run(FIX).exits(2).says("only partly applied");
    assert_ne!(server.contents(), expected);
    user.run("undo --yes").exits(0);
    assert_eq!(server.contents(), expected);
}

#[test]
fn a_value_that_was_changed_since_is_left_alone() {
    let server = ApiServer::openshift(&demo());
    let (user, master) = (server.user(), server.labels("master-0"));
    user.run(FIX).exits(1);
    user.does(&format!(
        "oc label node windows-0 {ROLE}worker=theirs --overwrite"
    ));
    let before = server.state();
    user.run("undo --dry-run")
        .exits(0)
        .says("New findings")
        .says("master-in-custom-pool");
    user.run("undo").exits(2).says("--yes");
    assert_eq!(server.state(), before);

    let report = conforming(user.run("undo --yes -o json").exits(1).json());
    assert_eq!(column(&report["leftAlone"], "/object/name"), ["windows-0"]);
    assert_eq!(
        (
            &server.labels("windows-0")[format!("{ROLE}worker")],
            server.labels("master-0")
        ),
        (&json!("theirs"), master)
    );
    let journal = conforming(user.json("undo --list"))["items"][0].take();
    assert_eq!(
        (&journal["undone"], &journal["leftAlone"]),
        (&json!(true), &json!(1))
    );
}

#[test]
fn another_clusters_journal_is_refused() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let user = server.user();
    let plan = user.json(FIX);
    let other = ApiServer::kubernetes(&[]);
    user.write("other", other.kubeconfig().to_string());
    user.run(&format!(
        "undo {} --yes --kubeconfig other",
        text(&plan["result"]["journal"])
    ))
    .refuses("another cluster");
    user.run("undo --yes --kubeconfig other")
        .refuses("another cluster");
}

#[test]
fn nothing_is_written_without_a_journal() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let (user, before) = (server.user(), server.state());
    user.write(".local/state", "a file in the way");
    user.run(FIX).exits(2).says("nothing was changed");
    assert_eq!(server.state(), before);
}

#[test]
fn a_journal_of_the_first_release_is_undone() {
    let server = ApiServer::openshift(&fixture("healthy/standard.yaml"));
    let user = server.user();
    let uid = |path| text(&server.get(path)["metadata"]["uid"]).to_owned();
    let journal = user
        .read("fixtures/frozen/journal-v1.jsonl")
        .replace(
            "ab9e368a-e3d6-42a0-9b6d-cab80e1704ca",
            &uid("/api/v1/namespaces/kube-system"),
        )
        .replace(
            "318fbb25-9d32-46f9-82c6-0248294bbf77",
            &uid("/api/v1/nodes/worker-0"),
        );
    user.write(
        ".local/state/oc-noderoles/journal/20260105-102700-3f9a.jsonl",
        journal,
    );
    user.run("undo --yes").exits(0);
    assert_eq!(server.labels("worker-0").get(format!("{ROLE}worker")), None);
}
