//! However a plan ends, `undo` reverses what it wrote.

use super::fix::FIX;
use crate::support::{column, conforming, misfit};
use noderoles_tests::objects::{ROLE, demo, fixture, items, text};
use noderoles_tests::proxy::{self, Reply};
use noderoles_tests::{ApiServer, User, api_server};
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
    let narrow = user
        .does("COLUMNS=60 oc noderoles undo --list")
        .says("undone, with some left alone");
    assert!(
        narrow.stdout.lines().all(|line| line.len() <= 60),
        "{narrow}"
    );
}

/// Repairs one of the demo's nodes, and returns the plan's id.
fn fix_node(user: &User, node: &str) -> String {
    let plan = user.json(&format!("{FIX} --node {node} --context admin"));
    assert_ne!(plan["result"]["written"], 0);
    text(&plan["result"]["journal"]).into()
}

#[test]
fn an_earlier_plan_is_not_taken_for_one_that_was_refused() {
    let server = ApiServer::openshift(&demo());
    let original = server.contents();
    for refuses_dry_runs in [false, true] {
        let user = proxy::user(&server, move |request| {
            if request.is_write() || (refuses_dry_runs && request.method == "PATCH") {
                return Reply::status(403, "");
            }
            request.forward()
        });
        let earlier = fix_node(&user, "master-0");
        let repaired = server.state();
        user.run(FIX)
            .exits(2)
            .says("nothing was changed")
            .never_says("take it back");
        user.run("undo --list").says("wrote nothing");
        let run = user
            .run("undo --yes --context admin")
            .refuses("nothing to undo");
        assert_eq!(server.state(), repaired);

        let command = format!("oc noderoles undo {earlier} --context=admin");
        run.says(&command);
        user.does(&format!("{command} --yes"));
        assert_eq!(server.contents(), original);
        user.run("undo --yes").exits(0).says("Nothing to undo");
    }
}

#[test]
fn nor_for_one_whose_journal_is_damaged() {
    let server = ApiServer::openshift(&demo());
    let (user, master) = (server.user(), server.labels("master-0"));
    let earlier = fix_node(&user, "master-0");
    let latest = fix_node(&user, "windows-0");
    let path = format!(".local/state/oc-noderoles/journal/{latest}.jsonl");
    let (journal, repaired) = (user.read(&path), server.state());
    let zeros_from =
        |start: usize| journal[..start].to_owned() + &"\0".repeat(journal.len() - start);
    let header_end = journal.find('\n').unwrap() + 1;
    for damaged in [
        String::new(),
        "\n".into(),
        journal[..20].into(),
        zeros_from(0),
        zeros_from(header_end),
        zeros_from(journal.len() / 2),
    ] {
        user.write(&path, &damaged);
        user.run("undo --yes").refuses(&latest);
        user.run("undo --list").says(&latest);
        assert_eq!(server.state(), repaired, "{damaged:?}");
    }
    user.run("undo --yes --allow-incomplete --dry-run")
        .exits(0)
        .says("Write 1");
    user.run(&format!("undo {earlier} --yes")).exits(0);
    assert_eq!(server.labels("master-0"), master);
}

#[test]
fn a_write_that_lands_behind_an_error_is_undone() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let original = server.contents();
    let errors: [fn() -> Reply; 5] = [
        || Reply::status(408, ""),
        || Reply::status(499, ""),
        || Reply::status(504, ""),
        || Reply::new(403, "", "Blocked by the gateway"),
        || Reply::new(302, "Location: /login\r\n", ""),
    ];
    for error in errors {
        let user = proxy::user(&server, move |request| {
            let reply = request.forward();
            if request.is_write() { error() } else { reply }
        });
        user.run(FIX).exits(0).says("Made 1 of 1");
        user.run("undo --yes --context admin").exits(0);
        assert_eq!(server.contents(), original);
    }
}

#[test]
fn so_is_one_that_lands_after_the_second_read() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let original = server.contents();
    let user = proxy::user(&server, |request| {
        if request.is_write() {
            return Reply::status(408, "");
        }
        request.forward()
    });
    user.run(FIX).exits(2).says("may yet").says("take it back");
    user.does(&format!(
        "oc label node windows-0 {ROLE}worker= --context admin"
    ));
    user.run("undo --yes --context admin").exits(0);
    assert_eq!(server.contents(), original);
}

#[test]
fn a_label_that_comes_back_is_reported_and_the_plan_stays_open() {
    let server = ApiServer::openshift(&fixture("founding/windows-no-role/faulty"));
    let (original, port) = (server.contents(), server.plain_port);
    let user = proxy::user(&server, move |request| {
        let reply = request.forward();
        if request.is_write() {
            let role = json!({"metadata": {"labels": {format!("{ROLE}worker"): ""}}});
            api_server::merge(port, "/api/v1/nodes/windows-0", &role);
        }
        reply
    });
    user.run(FIX).exits(0);
    user.run("undo --yes --settle 0").exits(1).says("Came back");
    let report = conforming(user.run("undo --yes --settle 0 -o json").exits(1).json());
    assert_eq!(column(&report["cameBack"], "/object/name"), ["windows-0"]);
    user.run("undo --yes --context admin").exits(0);
    assert_eq!(server.contents(), original);
}

#[test]
fn every_printed_command_names_the_context() {
    let server = ApiServer::openshift(&fixture("healthy/standard.yaml"));
    let user = server.user();
    let label_a_node = misfit("label", 0, "rack");
    user.run(&format!("{FIX} {label_a_node}")).exits(0);
    // Taking the label back now brings a finding, whose help has a command.
    user.does("oc annotate namespace web openshift.io/node-selector=rack=");
    let run = user
        .run("undo --dry-run --context admin")
        .exits(0)
        .says("label node")
        .says("annotate namespace web");
    let commands: Vec<_> = run
        .stdout
        .lines()
        .filter(|line| line.contains("$ oc"))
        .collect();
    assert_eq!(commands.len(), 2, "{run}");
    assert!(
        commands.iter().all(|line| line.contains("--context=admin")),
        "{run}"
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
