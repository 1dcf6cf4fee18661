//! A struggling API server: the real one, behind a proxy that spoils some answers.

use noderoles_tests::objects::{demo, substance};
use noderoles_tests::proxy::{self, Reply, Request};
use noderoles_tests::{ApiServer, Run};
use serde_json::json;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

type Fault = fn(&Request) -> Reply;

const PASSING_FAULTS: [(Fault, &str); 6] = [
    (
        |_| Reply::status(429, "Retry-After: 0\r\n"),
        "retrying in 0ns",
    ),
    (|_| Reply::status(410, ""), "starting it again"),
    (|_| Reply::status(500, ""), "attempt 2 of 5"),
    (
        |_| Reply::new(502, "", "<html>Bad Gateway</html>"),
        "HTML page",
    ),
    (
        |request| request.forward().cut_short(),
        "the connection broke",
    ),
    (|_| Reply::Bytes(Vec::new()), "the connection broke"),
];

/// Nodes come four to a page, and the first few requests for a later page meet the fault.
fn check_with(server: &ApiServer, fault: Fault, mut times: usize, flags: &str) -> Run {
    let user = proxy::user(server, move |request| {
        if !request.path.starts_with("/api/v1/nodes") {
            return request.forward();
        }
        let (start, rest) = request.path.split_once("limit=").unwrap();
        request.path = format!(
            "{start}limit=4{}",
            rest.trim_start_matches(|c: char| c.is_ascii_digit())
        );
        if times == 0 || !request.path.contains("continue=") {
            return request.forward();
        }
        times -= 1;
        fault(request)
    });
    user.run(&format!("check -o json {flags}"))
}

#[track_caller]
fn expect_no_nodes(run: Run, cause: &str) {
    let report = run.exits(2).says("cannot list nodes").says(cause).json();
    assert!(
        report["objects"]["Node"].is_null(),
        "a half-read list was used"
    );
    assert!(
        !substance(&report).is_empty(),
        "the rules that need no nodes must still run"
    );
}

#[test]
fn a_passing_fault_is_retried_in_plain_sight() {
    let server = ApiServer::openshift(&demo());
    let expected = substance(&server.user().json("check"));
    for (fault, notice) in PASSING_FAULTS {
        assert_eq!(
            substance(
                &check_with(&server, fault, 1, "")
                    .exits(1)
                    .says(notice)
                    .json()
            ),
            expected,
            "{notice}"
        );
    }
}

#[test]
fn a_lasting_fault_ends_and_a_half_read_list_is_not_used() {
    let server = ApiServer::openshift(&demo());
    let faults: [(Fault, &str); 9] = [
        (
            |_| Reply::status(429, "Retry-After: 0\r\n"),
            "attempt 5 of 5",
        ),
        (|_| Reply::status(429, "Retry-After: 3600\r\n"), "429"),
        (|_| Reply::status(410, ""), "410"),
        (
            |request| request.forward().cut_short(),
            "the connection broke",
        ),
        (
            |_| Reply::new(200, "", "<html>Please sign in</html>"),
            "HTML page",
        ),
        (
            |_| Reply::new(200, "", r#"{"kind":"NodeList","items":[{"#),
            "cut short",
        ),
        (|_| Reply::new(200, "", "{}"), "not a list"),
        (
            |_| Reply::new(200, "", r#"{"kind":"NodeList","metadata":{}}"#),
            "without `items`",
        ),
        (
            |_| {
                Reply::new(
                    200,
                    "",
                    r#"{"kind":"NodeList","metadata":{"continue":"more"},"items":[]}"#,
                )
            },
            "does not end",
        ),
    ];
    for (fault, cause) in faults {
        expect_no_nodes(check_with(&server, fault, usize::MAX, ""), cause);
    }
    expect_no_nodes(
        check_with(
            &server,
            |_| Reply::Stall,
            usize::MAX,
            "--request-timeout 3s",
        ),
        "timed out after 3s",
    );
}

#[test]
fn a_list_that_always_brings_something_new_ends_too() {
    let server = ApiServer::openshift(&demo());
    let mut pages = 0;
    let user = proxy::user(&server, move |request| {
        if !request.path.starts_with("/api/v1/nodes") {
            return request.forward();
        }
        pages += 1;
        let node = json!({"metadata": {"name": format!("node-{pages}")}});
        let page = json!({"apiVersion": "v1", "kind": "NodeList", "metadata": {"continue": pages.to_string()}, "items": [node]});
        Reply::new(200, "", &page.to_string())
    });
    expect_no_nodes(user.run("check -o json"), "more than 2000 pages");
}

#[test]
fn a_proxys_404_is_not_taken_for_a_kind_that_is_not_served() {
    let server = ApiServer::openshift(&demo());
    for hidden in ["/machineconfigpools", "/apis/machineconfiguration", "/apis"] {
        let user = proxy::user(&server, move |request| {
            if request.path.contains(hidden) {
                return Reply::new(404, "", "404 page not found");
            }
            request.forward()
        });
        user.run("check --fail-on never")
            .exits(2)
            .says("cannot list machineconfigpools");
    }
}

#[test]
fn a_login_page_in_the_way_is_one_message() {
    let server = ApiServer::openshift(&[]);
    let user = proxy::user(&server, |_| Reply::new(200, "", "<html>hunter2</html>"));
    user.run("check")
        .refuses("proxy or a login page")
        .never_says("hunter2");
}

#[test]
fn ctrl_c_ends_quietly() {
    let server = ApiServer::openshift(&[]);
    let (asked, waiting) = std::sync::mpsc::channel();
    let user = proxy::user(&server, move |_| {
        asked.send(()).ok();
        Reply::Stall
    });
    // A run that was started in the background would pass on an ignored SIGINT.
    let script = "exec perl -e '$SIG{INT} = \"DEFAULT\"; exec qw(oc noderoles check)'";
    let check = user
        .command(script)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    waiting.recv().unwrap();
    user.does(&format!("kill -INT {}", check.id()));
    let output = check.wait_with_output().unwrap();
    assert_eq!(
        (
            output.status.signal(),
            output.stdout.len(),
            output.stderr.len()
        ),
        (Some(2), 0, 0)
    );
}
