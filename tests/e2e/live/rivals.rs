//! `fix` claims only what it did itself, whoever else is at work.

use super::fix::FIX;
use crate::support::{column, conforming};
use noderoles_tests::objects::{ROLE, demo, fixture, items};
use noderoles_tests::proxy::{self, Reply};
use noderoles_tests::{ApiServer, api_server};
use serde_json::json;
use std::process::Stdio;

#[test]
fn a_second_run_on_the_same_cluster_is_kept_out() {
    let server = ApiServer::openshift(&demo());
    let (reached, waiting) = std::sync::mpsc::channel();
    let user = proxy::user(&server, move |request| {
        if !request.is_write() {
            return request.forward();
        }
        reached.send(()).unwrap();
        Reply::Stall
    });
    let mut first = user.command(&format!("exec oc noderoles {FIX}"));
    let mut first = first.stdout(Stdio::null()).spawn().unwrap();
    waiting.recv().unwrap();
    let before = server.state();
    // This context has another address for the same cluster.
    let seconds = [FIX, "undo --yes", "fix --dry-run=server"]
        .map(|command| user.run(&format!("{command} --context admin")));
    first.kill().unwrap();
    first.wait().unwrap();

    let [fix, undo, dry_run] = seconds;
    fix.exits(2).says("another `fix` or `undo` is at work");
    undo.refuses("another `fix` or `undo` is at work");
    dry_run.exits(0);
    assert_eq!(server.state(), before);
    user.run(&format!("{FIX} --context admin")).says("Fixed");
}

#[test]
fn a_run_on_another_machine_keeps_the_credit_for_its_writes() {
    let server = ApiServer::openshift(&demo());
    let mut colleague = Some(server.user());
    let user = proxy::user(&server, move |request| {
        if let Some(colleague) = colleague.take_if(|_| request.is_write()) {
            colleague.run(FIX).says("Fixed");
        }
        request.forward()
    });
    let plan = conforming(user.json(FIX));
    let result = &plan["result"];
    assert_eq!(result["written"], 0);
    assert_eq!(
        items(&result["alreadyInPlace"]).len(),
        items(&plan["writes"]).len()
    );
    assert_eq!(result["fixed"], json!([]));
    assert!(!items(&result["gone"]).is_empty());

    let repaired = server.state();
    user.run("undo --yes").exits(0).says("Nothing to undo");
    assert_eq!(server.state(), repaired);
}

#[test]
fn a_node_that_is_deleted_in_mid_plan_is_not_fixed() {
    for is_written_first in [false, true] {
        let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
        let colleague = server.user();
        let user = proxy::user(&server, move |request| {
            if !request.is_write() || !request.path.starts_with("/api/v1/nodes/windows-0") {
                return request.forward();
            }
            let reply = is_written_first.then(|| request.forward());
            colleague.does("oc delete node windows-0");
            reply.unwrap_or_else(|| request.forward())
        });
        let result = conforming(user.json(FIX))["result"].take();
        assert_eq!(result["fixed"], json!([]));
        assert_eq!(column(&result["gone"], "/object/name"), ["windows-0"]);
    }
}

#[test]
fn a_label_that_a_controller_hands_on_is_undone_with_the_plan() {
    let server = ApiServer::openshift(&demo());
    let (original, port) = (server.contents(), server.plain_port);
    let user = proxy::user(&server, move |request| {
        if request.is_write() && request.path.contains("/machines/") {
            let role = json!({"metadata": {"labels": {format!("{ROLE}worker"): ""}}});
            api_server::merge(port, "/api/v1/nodes/windows-0", &role);
        }
        request.forward()
    });
    user.run(&format!("{FIX} --node windows-0"))
        .says("Made 3 of 3");
    user.run("undo --yes --context admin").exits(0);
    assert_eq!(server.contents(), original);
}
