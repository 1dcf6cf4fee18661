//! The plugin among `oc`, `kubectl`, RBAC and the manual.

use super::fix::FIX;
use crate::manual::check_transcripts;
use noderoles_tests::objects::{demo, substance};
use noderoles_tests::{ApiServer, User};

#[test]
fn the_printed_roles_are_enough_and_no_more() {
    let server = ApiServer::openshift(&demo());
    let (user, original) = (server.user(), server.contents());
    let grant = |flags: &str, verb: &str| {
        user.does(&format!(
            "oc noderoles rbac {flags} | oc apply -f -; until oc auth can-i {verb} nodes --as limited; do :; done"
        ))
    };
    user.does("oc create clusterrolebinding limited --clusterrole noderoles --user limited");
    grant("", "list");
    assert_eq!(
        substance(&user.run("check --context limited -o json").exits(1).json()),
        substance(&user.json("check"))
    );
    for command in [
        "map",
        "explain node/master-0",
        "fix --dry-run",
        "what-if annotate node worker-0 a=b",
    ] {
        user.run(&format!("{command} --context limited")).exits(0);
    }
    user.run(&format!("{FIX} --context limited"))
        .exits(2)
        .says("nothing was changed");

    grant("--fix", "patch");
    user.run(&format!("{FIX} --context limited --allow-disruptive"))
        .exits(1)
        .says("Fixed");
    user.run("undo --yes --context limited").exits(0);
    assert_eq!(
        server
            .contents()
            .iter()
            .filter(|(path, object)| original.get(*path) != Some(object))
            .count(),
        1,
        "the binding"
    );
    for forbidden in [
        "list secrets",
        "delete nodes",
        "list configmaps",
        "patch deployments",
    ] {
        user.shell(&format!("oc auth can-i {forbidden} --as limited"))
            .exits(1);
    }
}

#[test]
fn both_clients_complete_rule_ids_and_contexts_and_are_named_in_help() {
    let server = ApiServer::kubernetes(&[]);
    let user = server.user();
    for client in ["oc", "kubectl"] {
        let complete = |words: &str| {
            user.does(&format!("{client} __complete noderoles {words}"))
                .stdout
        };
        assert_eq!(complete("wh"), "what-if\n:4\n");
        assert_eq!(
            complete("check --select compute-label/no-r"),
            "compute-label/no-role\n:4\n"
        );
        assert_eq!(complete("check --context ''"), "admin\nlimited\n:4\n");
        user.does(&format!("{client} noderoles check --help"))
            .says(&format!("Usage: {client} noderoles check"));
    }
}

/// krew keeps each version in a folder of its own, links to it from one on PATH, and deletes the old one.
#[test]
fn completion_survives_an_upgrade_by_krew() {
    let mut user = User::default();
    user.does("mkdir clients krew; ln -s $(command -v oc kubectl) clients; cp $(command -v oc-noderoles) plugin");
    let [krew, clients] = ["krew", "clients"].map(|folder| user.path(folder).display().to_string());
    user.set("PATH", format!("{krew}:{clients}:/usr/bin:/bin"));
    let install = |version: &str| {
        user.does(&format!(
            "rm -rf store; mkdir -p store/{version}; cp plugin store/{version}/oc-noderoles
             ln -sf ~/store/{version}/oc-noderoles krew/kubectl-noderoles"
        ))
    };
    for command in ["kubectl noderoles", "oc noderoles", "kubectl-noderoles"] {
        install("v1");
        user.does(&format!(
            "rm -f krew/*complete*; {command} completion install; {command} completion bash >script"
        ));
        install("v2");
        for client in ["oc", "kubectl"] {
            let completed = user.does(&format!("{client} __complete noderoles wh"));
            assert_eq!(completed.stdout, "what-if\n:4\n", "{command}");
        }
        assert!(user.read("script").contains("krew/kubectl-noderoles"));
    }
}

#[test]
fn the_plugin_from_an_archive_checks_through_both_clients() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    crate::packaging::install_from_archive(&user);
    user.does("mkdir clients; ln -s $(command -v oc kubectl) clients");
    for command in [
        "oc noderoles check",
        "kubectl noderoles check",
        "kubectl noderoles check --demo",
    ] {
        user.shell(&format!("PATH=$HOME/prefix/bin:$HOME/clients; {command}"))
            .exits(1)
            .says("master-in-custom-pool");
    }
}

#[test]
fn the_transcripts_in_the_manual_are_real() {
    for page in [
        "README.md",
        "docs/drains.md",
        "docs/forecasts.md",
        "docs/pull-requests.md",
        "docs/repairs.md",
        "docs/rollouts.md",
        "docs/runbooks.md",
    ] {
        let user = User::default();
        user.does("ln -s \"$CHECKOUT/docs\" docs");
        check_transcripts(&user, page);
    }
}

#[test]
fn a_dump_that_oc_was_refused_says_so() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    for format in ["json", "yaml"] {
        let get = format!("oc get nodes --context limited -o {format} >out 2>&1");
        user.shell(&get).exits(1);
        user.run("check -f out")
            .exits(2)
            .says("a read was forbidden");
    }
}

#[test]
fn what_cluster_info_dump_prints_is_read_around_its_logs() {
    let server = ApiServer::openshift(&demo());
    let user = server.user();
    // The pod is on no node, so its log is empty. A real one may hold anything.
    user.does("oc run web -n default --image web");
    let nodes = user.json("check")["objects"]["Node"].take();
    for format in ["json", "yaml"] {
        user.does(&format!(
            "kubectl cluster-info dump -A -o {format} | sed 's/^==== END/error: none\\n{{ kind: [\\n&/' >dump.txt"
        ));
        assert!(user.read("dump.txt").contains("{ kind: [\n==== END logs"));
        let report = user.json("check -f dump.txt");
        assert_eq!(report["complete"], true, "{format}");
        assert_eq!(report["objects"]["Node"], nodes, "{format}");
        user.does("sed '/^==== END/,$d' dump.txt >cut.txt");
        user.run("check -f cut.txt").refuses("cut short");
    }
}
