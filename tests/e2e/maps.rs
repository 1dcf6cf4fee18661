//! `map` and `explain`, on files.

use crate::support::{column, conforming};
use noderoles_tests::objects::{find, items, list};
use noderoles_tests::{User, generate};
use serde_json::Value;

const STANDARD: &str = "--from fixtures/healthy/standard.yaml";

fn words(text: &str) -> Vec<Vec<&str>> {
    text.lines()
        .map(|line| line.split_whitespace().collect())
        .collect()
}

#[test]
fn the_map_has_a_row_for_each_node_and_marks_findings() {
    let user = User::default();
    let table = user.run("map --demo").exits(0).stdout;
    let rows = words(&table);
    assert_eq!(
        (rows.len(), &rows[0][..3]),
        (11, &["NAME", "ROLES", "POOL"][..])
    );
    let findings_column = table.find("FINDINGS").unwrap();
    let marked = table
        .lines()
        .skip(1)
        .filter(|row| row.len() > findings_column);
    assert!(
        marked.map(|row| &row[..8]).any(|name| name == "master-0"),
        "{table}"
    );
    assert!(words(&user.run("map --demo -o wide").stdout)[0].len() > rows[0].len());
    let windows = user.json("map --demo -l kubernetes.io/os=windows");
    assert_eq!(column(&windows["items"], "/object/name"), ["windows-0"]);
    assert_eq!(windows["items"][0]["facts"].get("pool"), Some(&Value::Null));
    assert_eq!(
        user.json("map -f fixtures/founding/windows-no-role/faulty/nodes.yaml")["items"][0]["facts"].get("pool"),
        None
    );
}

#[test]
fn the_grid_counts_nodes_by_any_facts() {
    let user = User::default();
    let grid = user.run(&format!("map {STANDARD} --by pool,zone")).stdout;
    assert_eq!(
        words(&grid)[1..],
        [
            ["master", "1", "1", "1", "3"],
            ["worker", "1", "1", "1", "3"],
            ["TOTAL", "2", "2", "2", "6"]
        ]
    );
    user.run("map --demo --by poool")
        .refuses("did you mean `pool`");
}

#[test]
fn explain_gives_reasons_and_findings() {
    let user = User::default();
    user.run("explain node/infra-0 -f fixtures/healthy/infra-with-pool.yaml")
        .says("pool: infra")
        .says("custom pool");
    user.run("explain node/master-0 --demo")
        .exits(0)
        .says("master-in-custom-pool");
    user.run("explain node/mastr-0 --demo")
        .refuses("did you mean `master-0`");
    user.run("explain no-role").exits(0).says("What to do");
}

#[test]
fn map_holds_a_finding_about_many_nodes_whole_only_once() {
    for (nodes, is_shared) in [(53, false), (54, true)] {
        let mut objects: Vec<_> = generate::cluster(nodes, |_| None).collect();
        let scheduler = find(&mut objects, "Scheduler", "cluster");
        scheduler["spec"]["defaultNodeSelector"] = "node-role.kubernetes.io/compute=true".into();
        let user = User::default();
        user.write("cluster.json", list(&objects).to_string());

        let map = conforming(user.json("map -f cluster.json"));
        let workers = nodes - 3;
        let related = |finding: &Value| items(&finding["related"]).len();
        let in_rows = items(&map["items"])
            .iter()
            .flat_map(|row| items(&row["findings"]));
        let in_rows: Vec<_> = in_rows.map(related).collect();
        let shared: Vec<_> = items(&map["sharedFindings"]).iter().map(related).collect();
        assert_eq!(in_rows, vec![if is_shared { 1 } else { workers }; workers]);
        assert_eq!(shared, Vec::from_iter(is_shared.then_some(workers)));
    }
}

#[test]
fn explain_answers_for_workloads_configs_pools_and_machine_sets() {
    let user = User::default();
    for (object, keys) in [
        ("deploy/storefront", &["allowed", "room"][..]),
        ("mc/00-worker", &["pools", "run-by", "not-run-by"]),
        ("mcp/worker", &["nodes", "configs", "rollout"]),
        (
            "machineset/shop-worker-a",
            &[
                "new-roles",
                "new-labels",
                "new-taints",
                "new-pool",
                "new-zone",
                "machines",
            ],
        ),
        ("node/worker-0", &[]),
    ] {
        let command = format!("explain {object} {STANDARD}");
        let explained = conforming(user.json(&command));
        assert_eq!(column(&explained["explainedKeys"], "/key"), keys);
        let text = user.run(&command).exits(0).stdout;
        assert!(
            keys.iter()
                .all(|key| text.contains(&format!("\n  {key}: "))),
            "{text}"
        );
    }
    user.run(&format!("explain namespace/web {STANDARD}"))
        .says("No policy states any fact");
    user.run("explain cronjob/nightly --demo")
        .refuses("no policy reads the kind `cronjob`");
    user.run("map --demo --by rollout")
        .refuses("there is no fact");
}

#[test]
fn the_map_shows_status_and_when_wide_what_a_node_runs() {
    let user = User::default();
    let upgrading = "map -f fixtures/healthy/mid-upgrade.yaml";
    user.run(upgrading)
        .says("STATUS")
        .says(",cordoned")
        .never_says("TAINTS");
    user.run(&format!("{upgrading} -o wide"))
        .says("master:NoSchedule")
        .says("VERSION")
        .says("RUNNING-CONFIG");
    let map = user.json(upgrading);
    let is_behind = |row: &&Value| row["facts"]["running-config"] != row["facts"]["config"];
    let behind = items(&map["items"]).iter().filter(is_behind).count();
    assert!((1..items(&map["items"]).len()).contains(&behind));
}

#[test]
fn a_narrow_terminal_loses_nothing_of_the_map() {
    let mut user = User::default();
    for command in ["map --demo", "map --demo -o wide"] {
        user.set("COLUMNS", "500");
        let wide = user.run(command).stdout;
        user.set("COLUMNS", "60");
        let narrow = user.run(command).stdout;
        assert!(narrow.lines().all(|line| line.len() <= 60), "{narrow}");
        let kept: Vec<_> = narrow.split_whitespace().collect();
        assert!(
            wide.split_whitespace()
                .skip(1)
                .all(|word| kept.contains(&word)),
            "{narrow}"
        );
    }
}
