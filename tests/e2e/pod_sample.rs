//! Drains in the dump of a real, healthy cluster, from the folder that `NODEROLES_POD_SAMPLE` names.

use crate::support::{column, conforming};
use noderoles_tests::User;
use noderoles_tests::objects::{items, text};

const DRAIN: &str = "what-if --from \"$NODEROLES_POD_SAMPLE\" adm drain \
    --ignore-daemonsets --delete-emptydir-data --force --allow-disruptive -o json";

#[test]
fn any_one_node_can_be_drained() {
    let user = User::default();
    let map = user.json("map --from \"$NODEROLES_POD_SAMPLE\"");
    let nodes = column(&map["items"], "/object/name");
    assert_eq!(nodes.len(), 6);
    for node in nodes {
        let run = user.run(&format!("{DRAIN} {node}")).exits(0);
        let forecast = conforming(run.says("lacks users' namespaces").json());
        let effects = items(&forecast["effects"]).iter();
        let of_pods: Vec<_> = effects
            .filter(|effect| effect["object"]["kind"] == "Pod")
            .collect();
        assert!(of_pods.len() > 5, "{node}");
        for effect in of_pods {
            assert!(
                matches!(
                    text(&effect["code"]),
                    "pod-moves" | "pod-returns" | "pod-pending"
                ),
                "{effect}"
            );
        }
        for finding in items(&forecast["introduced"])
            .iter()
            .filter(|finding| finding["severity"] != "note")
        {
            assert!(
                text(&finding["message"]).contains("It waits for its node to return."),
                "{finding}"
            );
        }
    }
}

#[test]
fn the_guards_stop_a_second_master() {
    let run = User::default().run(&format!("{DRAIN} -l node-role.kubernetes.io/master"));
    run.exits(1).says("etcd-guard-pdb needs 2 of 3 pods");
}

#[test]
fn an_upgrade_raises_no_alarm() {
    let upgrade =
        "what-if --from \"$NODEROLES_POD_SAMPLE\" adm upgrade --allow-disruptive --fail-on warning";
    User::default()
        .run(upgrade)
        .exits(0)
        .says("6 nodes reboot, in 3 waves")
        .says("lacks users' namespaces");
}

/// Only a pool that could not render has its merged configs compared with a rendered one.
#[test]
fn the_configs_merge_into_what_the_pools_have_rendered() {
    let user = User::default();
    let kind = "apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig";
    user.write(
        "held.yaml",
        format!("{{{kind}, metadata: {{name: held}}, spec: {{machineConfigPoolSelector: {{}}}}}}"),
    );
    let release =
        "what-if --from \"$NODEROLES_POD_SAMPLE\" --from held.yaml delete kubeletconfig held";
    let forecast = user.json(release);
    assert_eq!(forecast["effects"], serde_json::json!([]));
    assert_eq!(forecast["disruptive"], "no");
}
