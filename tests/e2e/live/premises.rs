//! What `fix` reads again before it writes.

use super::fix::FIX;
use noderoles_tests::generate::{self, Fault};
use noderoles_tests::objects::ROLE;
use noderoles_tests::proxy;
use noderoles_tests::{ApiServer, api_server};
use serde_json::{Value, json};
use std::sync::mpsc;

const POOLS: &str = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools";
const WRITES: usize = 6;

/// Six workers without their role, and some empty pools beside the usual four.
fn cluster(further_pools: usize) -> Vec<Value> {
    let is_faulty = |index| index > 6;
    let nodes = generate::cluster(7 + WRITES, |index| {
        is_faulty(index).then_some(Fault::NoRole)
    });
    let pools = (0..further_pools).map(|number| generate::pool(&format!("team-{number}")));
    nodes.chain(pools).collect()
}

#[test]
fn the_pools_are_read_in_one_list_and_less_often_if_they_are_many() {
    for (further_pools, lists_between_writes) in [(10, WRITES), (50, WRITES / 3)] {
        let server = ApiServer::openshift(&cluster(further_pools));
        let (seen, paths) = mpsc::channel();
        let user = proxy::user(&server, move |request| {
            seen.send(request.path.clone()).ok();
            request.forward()
        });
        user.run(FIX).exits(0).says("Made 6 of 6");
        let lists = paths
            .try_iter()
            .filter(|path| path.starts_with(&format!("{POOLS}?")));
        // For the plan, for its rehearsal, and for the report.
        assert_eq!(lists.count(), 3 + lists_between_writes);
    }
}

#[test]
fn a_pool_that_changes_comes_or_goes_between_two_writes_stops_the_plan() {
    for (command, cause) in [
        (
            r#"oc patch machineconfigpool team-0 --type merge -p '{"spec":{"nodeSelector":null}}'"#,
            "someone has changed spec.nodeSelector of machineconfigpool/team-0",
        ),
        (
            "oc create -f pool.json",
            "machineconfigpool/new has been created",
        ),
        (
            "oc delete machineconfigpool team-0",
            "machineconfigpool/team-0 has been deleted",
        ),
    ] {
        let server = ApiServer::openshift(&cluster(1));
        let colleague = server.user();
        colleague.write("pool.json", generate::pool("new").to_string());
        let user = proxy::user(&server, move |request| {
            if request.is_write() {
                colleague.does(command);
            }
            request.forward()
        });
        user.run(FIX).exits(2).says(cause).says("Made 1 of 6");
    }
}

#[test]
fn a_label_that_another_pool_selects_on_stops_the_plan_however_many_pools_there_are() {
    for further_pools in [1, 30] {
        let server = ApiServer::openshift(&cluster(further_pools));
        let port = server.plain_port;
        let user = proxy::user(&server, move |request| {
            if request.is_write() {
                let last = format!("/api/v1/nodes/{}", generate::node_name(9));
                let role = json!({"metadata": {"labels": {format!("{ROLE}team-0"): ""}}});
                api_server::merge(port, &last, &role);
            }
            request.forward()
        });
        user.run(FIX)
            .exits(2)
            .says("someone has changed metadata.labels");
    }
}
