//! A real API server, which shares the machine with the commands that are measured.

use crate::drains::{self, FLAGS, MASTERS, PODS_PER_NODE, Pods};
use crate::measure::{side_by_side, target};
use crate::{CHECK, JQ, NODES, require_agreement};
use noderoles_tests::api_server::{ADMIN_TOKEN, merge};
use noderoles_tests::{ApiServer, generate, proxy};
use serde_json::Value;
use std::sync::MutexGuard;
use std::time::Duration;

fn server_with(nodes: usize) -> MutexGuard<'static, ApiServer> {
    ApiServer::openshift(&generate::cluster(nodes, generate::usual_faults).collect::<Vec<_>>())
}

fn curl(server: &ApiServer, port: u16, path: &str) -> String {
    let authority = server.folder.join("apiserver.crt");
    format!(
        "curl -sSf -o /dev/null --cacert {authority:?} --oauth2-bearer {ADMIN_TOKEN} https://127.0.0.1:{port}{path}"
    )
}

pub fn small() {
    let server = server_with(24);
    let user = server.user();
    let through_oc = CHECK.replace("oc-noderoles", "oc noderoles");
    let [get, direct, whole, _] = side_by_side(
        &user,
        21,
        [
            ("oc get nodes", "oc get nodes"),
            ("oc-noderoles check", CHECK),
            ("oc noderoles check", &through_oc),
            ("oc noderoles --version", "oc noderoles --version"),
        ],
    );
    let [cold] = side_by_side(
        &user,
        5,
        [(
            "with an empty cache",
            &format!("XDG_CACHE_HOME=$(mktemp -d -p ~) {through_oc}"),
        )],
    );
    target(
        "the plugin alone, against oc get nodes",
        direct.seconds / get.seconds,
        ..1.0,
    );
    target(
        "through oc, against oc get nodes",
        whole.seconds / get.seconds,
        ..1.0,
    );
    target("seconds with an empty cache", cold.seconds, ..2.0);
}

pub fn latency() {
    let server = server_with(24);
    let check = |round_trip: u64| {
        let port = proxy::tunnel(server.port, Duration::from_millis(round_trip / 2)).0;
        format!("{CHECK} --server https://127.0.0.1:{port}")
    };
    let [.., far, farther] = side_by_side(
        &server.user(),
        7,
        [
            ("no latency", &check(0)),
            ("50 ms a round trip", &check(50)),
            ("500 ms", &check(500)),
            ("1,000 ms", &check(1000)),
        ],
    );
    // Work hides in short waits, so trips are counted from two long ones. The relay answers TCP's handshake itself, so
    // of the two only that of TLS is delayed.
    target(
        "round trips after the handshake",
        (farther.seconds - far.seconds) / 0.5 - 1.0,
        ..=3.0,
    );
}

pub fn large() {
    let server = server_with(NODES);
    let [nodes, machines] = [
        "/api/v1/nodes",
        "/apis/machine.openshift.io/v1beta1/machines",
    ]
    .map(|path| curl(&server, server.port, path));
    let [ours, download, piped] = side_by_side(
        &server.user(),
        5,
        [
            ("check", CHECK),
            (
                "two curls at once",
                &format!("{nodes} & {machines}; wait $!"),
            ),
            (
                "oc get into jq",
                &format!("oc get nodes,machines,machineconfigpools -A -o json | {JQ}"),
            ),
        ],
    );
    require_agreement(&ours, &piped);
    target(
        "times the bare download",
        ours.seconds / download.seconds,
        ..=1.3,
    );
    target("MiB", ours.mebibytes, ..120.0);
    println!(
        "  -> times faster than oc get into jq: {:.2}",
        piped.seconds / ours.seconds
    );
}

/// The kinds of which the cluster has many. A drain reads others too.
const DRAIN_LISTS: [&str; 7] = [
    "/api/v1/nodes",
    "/api/v1/namespaces",
    "/api/v1/pods",
    "/apis/apps/v1/deployments",
    "/apis/apps/v1/replicasets",
    "/apis/policy/v1/poddisruptionbudgets",
    "/apis/machine.openshift.io/v1beta1/machines",
];

pub fn drain() {
    let objects: Vec<_> = drains::cluster(NODES / 10, Pods::RealSized)
        .map(as_a_server_takes_it)
        .collect();
    let server = ApiServer::openshift(&objects);
    for pod in objects.iter().filter(|object| object["kind"] == "Pod") {
        let [namespace, name] =
            ["namespace", "name"].map(|key| pod["metadata"][key].as_str().unwrap());
        merge(
            server.plain_port,
            &format!("/api/v1/namespaces/{namespace}/pods/{name}/status"),
            &serde_json::json!({"status": pod["status"]}),
        );
    }
    let node = generate::node_name(MASTERS);
    let forecast = format!(
        "oc-noderoles what-if adm drain {node} {FLAGS} --allow-disruptive --fail-on never -o json"
    );
    let curls = DRAIN_LISTS.map(|path| curl(&server, server.port, path) + " & jobs+=($!)\n");
    let download = curls.concat() + "for job in ${jobs[@]}; do wait $job; done";
    let [ours, download] = side_by_side(
        &server.user(),
        7,
        [("a drain", &forecast), ("seven curls at once", &download)],
    );
    assert!(drains::pods_moved(&ours) >= PODS_PER_NODE);
    target(
        "times the bare download",
        ours.seconds / download.seconds,
        ..=1.2,
    );
}

/// An owner needs a uid, and a token an account.
fn as_a_server_takes_it(mut object: Value) -> Value {
    if let Some(owner) = object.pointer_mut("/metadata/ownerReferences/0") {
        owner["uid"] = owner["name"].clone();
    }
    if object["kind"] == "Pod" {
        object["spec"]["serviceAccountName"] = "default".into();
    }
    if let Some(template) = object
        .pointer_mut("/spec/template/spec")
        .filter(|spec| spec["volumes"].is_array())
    {
        template["serviceAccountName"] = "default".into();
    }
    object
}
