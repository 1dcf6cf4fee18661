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
