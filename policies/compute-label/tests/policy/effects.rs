//! What the policy foresees of a change.

use crate::policy;
use crate::support::{Expect, files, live};
use noderoles_sdk::Disruption;
use noderoles_sdk::testing::Fixture;

const NO_WORKER_ROLE: &str = "node-role.kubernetes.io/worker-";
const WORKER_LABEL: &str = "metadata.labels[node-role.kubernetes.io/worker]";
const OPEN_MASTERS: &str = "{ spec: { mastersSchedulable: true } }";
const CLOSED_MASTERS: &str = "{ spec: { mastersSchedulable: false } }";
const NO_TAINTS: &str = "{ spec: { taints: null } }";

fn with_default(shape: &str, selector: &str) -> Fixture {
    live(shape).patch(
        "Scheduler",
        &format!("{{ spec: {{ defaultNodeSelector: '{selector}' }} }}"),
    )
}

fn annotated(cluster: Fixture, key: &str, selector: &str) -> Fixture {
    cluster.patch(
        "Namespace/web",
        &format!("{{ metadata: {{ annotations: {{ {key}/node-selector: '{selector}' }} }} }}"),
    )
}

#[test]
fn the_scheduler_opens_and_closes_the_masters() {
    let settled = |before: Fixture, after: Fixture| {
        let settled = before.forecast(&policy(), &after).settled;
        (
            settled.get("Node/master-0", WORKER_LABEL).is_string(),
            settled.get("Node/master-0", "spec.taints[0]").is_object(),
        )
    };
    assert_eq!(
        settled(
            live("standard"),
            live("standard").patch("Scheduler", OPEN_MASTERS)
        ),
        (true, false)
    );
    assert_eq!(
        settled(
            live("compact"),
            live("compact").patch("Scheduler", CLOSED_MASTERS)
        ),
        (false, true)
    );
    assert_eq!(
        settled(live("compact"), live("compact").without("Scheduler")),
        (false, true)
    );
    assert_eq!(
        settled(
            live("compact"),
            live("compact").label("master-0", NO_WORKER_ROLE)
        ),
        (true, false)
    );
    assert_eq!(
        settled(
            live("standard"),
            live("standard").patch("Node/master-0", NO_TAINTS)
        ),
        (false, true)
    );
    let unscheduled = live("standard").without("Scheduler");
    assert_eq!(
        settled(
            unscheduled.clone(),
            unscheduled.patch("Node/master-0", NO_TAINTS)
        ),
        (false, false)
    );
}

#[test]
fn without_the_scheduler_in_sight_the_operator_cannot_be_followed() {
    let before = files("standard").without("Scheduler");
    before.foresees(
        &before.patch("Node/master-0", NO_TAINTS),
        "master-0",
        Disruption::Unknown,
        "Scheduler was not read",
    );
    assert_eq!(
        before.worst_effect(&before.label("master-0", "team=a")),
        None
    );
}

#[test]
fn a_changed_selector_is_for_new_pods() {
    let before = live("standard");
    before.foresees(
        &with_default("standard", "a=b"),
        "cluster",
        Disruption::No,
        "Only pods created from now on",
    );
    before.foresees(
        &annotated(before.clone(), "openshift.io", ""),
        "web",
        Disruption::No,
        "Only pods created",
    );
    assert_eq!(
        before.worst_effect(&annotated(before.clone(), "example.com", "a=b")),
        None
    );
}
