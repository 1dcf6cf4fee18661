//! `fix` on a real API server.

use crate::support::{column, conforming};
use noderoles_tests::ApiServer;
use noderoles_tests::objects::{ROLE, brief, demo, faults, fixture, items, text};
use noderoles_tests::proxy::{self, Reply};
use serde_json::{Value, json};

pub const FIX: &str = "fix --yes --settle 0";

#[test]
fn founding_cases_are_repaired_once_and_undone_exactly() {
    let server = ApiServer::openshift(&[]);
    for (case, flags) in [
        ("master-in-custom-pool", ""),
        ("windows-no-role", ""),
        (
            "default-selector-unmatched",
            "--with fixtures/founding/default-selector-unmatched/faulty/master-config.yaml",
        ),
    ] {
        let mut objects = fixture(&format!("founding/{case}/faulty"));
        objects.retain(|object| object["kind"] != "MasterConfig");
        server.reset(&objects);
        let (user, original) = (server.user(), server.contents());
        user.run(&format!("check {flags}")).exits(1);

        let plan = conforming(user.run(&format!("{FIX} {flags} -o json")).exits(0).json());
        assert_eq!(items(&plan["result"]["fixed"]).len(), 1, "{case}");
        user.run(&format!("check {flags}")).exits(0);
        let repaired = server.state();
        user.run(&format!("{FIX} {flags}"))
            .exits(0)
            .says("Nothing to write");
        assert_eq!(server.state(), repaired, "{case}");

        conforming(
            user.run(&format!("undo --yes {flags} -o json"))
                .exits(0)
                .json(),
        );
        assert_eq!(server.contents(), original, "{case}");
        user.run("undo --yes").exits(0).says("Nothing to undo");
    }
}

#[test]
fn dry_runs_forecasts_and_refusals_write_nothing() {
    let server = ApiServer::openshift(&demo());
    let (user, before) = (server.user(), server.state());
    user.run("fix --dry-run --allow-disruptive")
        .exits(0)
        .says("Write 1");
    user.run("fix --dry-run=server --allow-disruptive -v")
        .exits(0)
        .says("dryRun=All")
        .says("accepts every write");
    user.run(&format!("what-if label nodes --all {ROLE}nic= --overwrite"))
        .exits(1);
    user.run("what-if delete machine demo-worker-0").exits(1);
    user.run("fix").exits(2).says("--yes");
    user.run("fix --yes --with fixtures/founding/master-in-custom-pool/faulty/pool.yaml")
        .refuses("only --dry-run");
    user.run(&format!(
        "fix --yes {}",
        crate::support::misfit("panic", 0, "")
    ))
    .exits(2)
    .says("incomplete read");
    assert_eq!(server.state(), before);
}

#[test]
fn on_a_terminal_it_shows_the_address_and_asks() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let (user, before) = (server.user(), server.state());
    let answer = |key| {
        user.shell(&format!(
            "echo {key} | script -qec 'oc noderoles fix --settle 0' /dev/null"
        ))
    };
    answer("n").exits(2).says(&format!(
        "Write this to admin (https://127.0.0.1:{})?",
        server.port
    ));
    assert_eq!(server.state(), before);
    answer("y").exits(0).says("Fixed");
}

#[test]
fn the_printed_commands_do_what_fix_does() {
    let mut objects = demo();
    let windows = noderoles_tests::objects::find(&mut objects, "Node", "windows-0");
    windows["spec"]["taints"] = json!([{"key": "other", "effect": "PreferNoSchedule"}]);
    let server = ApiServer::openshift(&objects);
    let (user, original) = (server.user(), server.contents());
    let plan = user.json("fix --dry-run --allow-disruptive");
    let commands: Vec<&str> = items(&plan["writes"])
        .iter()
        .flat_map(|write| items(&write["commands"]))
        .map(text)
        .collect();
    assert!(
        commands
            .iter()
            .any(|command| command.contains("--type=json"))
            && commands.len() >= 4,
        "{commands:?}"
    );
    user.does(&commands.join("\n"));
    let by_hand = server.contents();

    server.reset(&objects);
    user.run(&format!("{FIX} --allow-disruptive"))
        .exits(1)
        .says("Remaining");
    assert_eq!(server.contents(), by_hand);
    user.run("undo --yes").exits(0);
    assert_eq!(server.contents(), original);
}

#[test]
fn a_disruptive_fix_waits_for_its_flag() {
    let mut objects = fixture("healthy/infra-with-pool.yaml");
    let worker = noderoles_tests::objects::find(&mut objects, "Node", "infra-0");
    worker["metadata"]["labels"]
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with(ROLE));
    let older_config = "rendered-worker-0123";
    worker["metadata"]["annotations"] =
        json!({"machineconfiguration.openshift.io/currentConfig": older_config});
    objects.push(json!({
        "apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfig",
        "metadata": {"name": older_config},
        "spec": {"kernelArguments": ["older"]},
    }));
    let server = ApiServer::openshift(&objects);
    let (user, before) = (server.user(), server.state());
    user.run(FIX).exits(1).says("--allow-disruptive");
    assert_eq!(server.state(), before);
    user.run(&format!("{FIX} --allow-disruptive"))
        .says("Made 1 of 1");
    assert_eq!(server.labels("infra-0")[format!("{ROLE}worker")], "");
}

/// Runs `fix` on the Windows case. Another writer patches the node in the instant before, or after, the first write.
fn race(
    server: &ApiServer,
    path: &'static str,
    patch: Value,
    comes_first: bool,
) -> noderoles_tests::Run {
    let (mut patch, port) = (Some(patch), server.plain_port);
    let user = proxy::user(server, move |request| {
        let Some(patch) = patch.take_if(|_| request.is_write()) else {
            return request.forward();
        };
        let reply = (!comes_first).then(|| request.forward());
        noderoles_tests::api_server::merge(port, path, &patch);
        reply.unwrap_or_else(|| request.forward())
    });
    user.run(&format!("{FIX} -o json"))
}

#[test]
fn a_heartbeat_or_an_unrelated_label_does_not_fail_a_write() {
    let objects = fixture("founding/windows-no-role/faulty");
    let server = ApiServer::openshift(&objects);
    race(
        &server,
        "/api/v1/nodes/windows-0/status",
        json!({"status": {"nodeInfo": {"bootID": "new"}}}),
        true,
    )
    .exits(0);
    server.reset(&objects);
    race(
        &server,
        "/api/v1/nodes/windows-0",
        json!({"metadata": {"labels": {"rack": "7"}}}),
        true,
    )
    .exits(0);
    let labels = server.labels("windows-0");
    assert_eq!(
        (&labels["rack"], &labels[format!("{ROLE}worker")]),
        (&json!("7"), &json!(""))
    );
}

#[test]
fn a_colleagues_edit_is_never_overwritten() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let theirs = json!({"metadata": {"labels": {format!("{ROLE}worker"): "theirs"}}});
    race(&server, "/api/v1/nodes/windows-0", theirs, true)
        .exits(2)
        .says("someone has changed");
    assert_eq!(
        server.labels("windows-0")[format!("{ROLE}worker")],
        "theirs"
    );
}

#[test]
fn what_comes_back_is_reported() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let controller = json!({"metadata": {"labels": {format!("{ROLE}worker"): null}}});
    let plan = race(&server, "/api/v1/nodes/windows-0", controller, false)
        .exits(1)
        .json();
    assert_eq!(
        brief(items(&plan["result"]["cameBack"])),
        ["no-role windows-0"]
    );
}

#[test]
fn a_change_to_another_object_that_a_fix_relies_on_stops_it() {
    let server = ApiServer::openshift(&fixture("founding/master-in-custom-pool/faulty"));
    let (before, port) = (server.labels("master-0"), server.plain_port);
    let user = proxy::user(&server, move |request| {
        if request.path.contains("dryRun") {
            let selector = json!({"spec": {"nodeSelector": {"matchLabels": {"rack": "7"}}}});
            let pool = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/master";
            noderoles_tests::api_server::merge(port, pool, &selector);
        }
        request.forward()
    });
    user.run(FIX)
        .exits(2)
        .says("someone has changed spec.nodeSelector of machineconfigpool/master");
    assert_eq!(server.labels("master-0"), before);
}

#[test]
fn a_write_whose_answer_is_lost_is_not_sent_again() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let user = proxy::user(&server, |request| {
        match (request.forward(), request.is_write()) {
            (_, true) => Reply::Bytes(Vec::new()),
            (reply, false) => reply,
        }
    });
    let run = user.run(&format!("{FIX} -v -o json")).exits(0);
    assert_eq!(
        run.stderr
            .lines()
            .filter(|line| line.contains("PATCH") && !line.contains("dryRun"))
            .count(),
        1
    );
    assert_eq!(
        column(&run.json()["result"]["fixed"], "/object/name"),
        ["windows-0"]
    );
    assert_eq!(faults(&user.json("check")), [""; 0]);
}
