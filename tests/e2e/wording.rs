//! What the product calls things, and what it offers to paste.

use noderoles_tests::User;

#[test]
fn each_example_in_the_help_is_one_command_that_the_plugin_takes() {
    let mut user = User::default();
    user.set("COLUMNS", "60");
    let mut count = 0;
    for verb in [
        "",
        "check",
        "map",
        "explain",
        "what-if",
        "diff",
        "fix",
        "undo",
        "policy",
        "rbac",
        "completion",
    ] {
        let help = user.run(&format!("{verb} --help")).exits(0).stdout;
        let (_, examples) = help.split_once("Examples:\n").expect("it has examples");
        for example in examples.lines().take_while(|line| !line.is_empty()) {
            assert!(
                example.contains(user.plugin),
                "a broken line in {verb}: {example}"
            );
            user.does(&format!("bash -n <<'END'\n{example}\nEND"));
            // With --help last, every word before it has to parse, and nothing is done.
            if example.trim().starts_with(user.plugin) && !example.contains(['|', '&']) {
                user.does(&format!("{example} --help"));
            }
            count += 1;
        }
    }
    assert!(count > 35);
    user.run("what-if --help")
        .says(r#"'[{"op":"add","path":"/spec/mastersSchedulable","value":true}]'"#);
    user.run("--help").never_says("   Check the cluster");
}

#[test]
fn an_unknown_verb_is_named_wherever_the_flags_stand() {
    let user = User::default();
    for words in [
        "what-if drian worker-0 --demo",
        "what-if --demo --ignore-daemonsets drian worker-0",
        "--demo what-if -l a=b adm drian --force",
        "--overwrite what-if drian",
    ] {
        user.run(words)
            .exits(2)
            .says("unrecognized subcommand 'drian'");
    }
    user.run("what-if --frob x label").exits(2).says("'--frob'");
}

#[test]
fn the_image_registry_has_its_name_for_people_and_its_path_for_programs() {
    let user = User::default();
    let source = "--from fixtures/healthy/infra-without-pool.yaml";
    let patch = r#"--type merge -p '{"spec":{"nodeSelector":{"disk":"ssd"}}}'"#;
    let forecast = format!("what-if {source} patch configs.imageregistry cluster {patch}");
    user.run(&forecast)
        .exits(1)
        .says("It changes the image registry")
        .never_says("config/cluster");

    let config = "{ apiVersion: imageregistry.operator.openshift.io/v1, kind: Config, metadata: { name: cluster }, \
        spec: { nodeSelector: { disk: ssd } } }";
    user.write("registry.yaml", config);
    let check = format!("check {source} --with registry.yaml");
    user.run(&check)
        .exits(1)
        .says("  the image registry")
        .never_says("config/cluster");
    user.run(&format!("{check} -o junit"))
        .says("component-unplaceable config/cluster");
}

#[test]
fn plain_kubernetes_hears_nothing_of_the_scheduler() {
    let user = User::default();
    for command in [
        "check",
        "fix --dry-run",
        "what-if adm cordon node-0 node-1 -v",
    ] {
        user.run(&format!(
            "{command} --from fixtures/healthy/kubernetes.yaml"
        ))
        .says("kubernetes.yaml")
        .never_says("Scheduler")
        .never_says("patch scheduler");
    }
}
