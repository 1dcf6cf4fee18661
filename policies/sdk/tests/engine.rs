//! How the engine calls a policy, and what it makes of the answers.
#![cfg(feature = "testing")]

use noderoles_sdk::testing::Fixture;
use noderoles_sdk::testing::engine::policy::Purpose;
use noderoles_sdk::testing::engine::scenario::Step;
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Finding, Fix, Need, Node,
    Object, Patch, Policy, Rule, Severity, Verdict, json, kinds,
};
use std::sync::atomic::{AtomicUsize, Ordering};

const NODE: &str = "{ apiVersion: v1, kind: Node, metadata: { name: a }, spec: { taints: [{ key: k, effect: NoSchedule }] } }";

fn with_rule(needs: impl IntoIterator<Item = Need>, check: fn(&Cluster) -> Verdict) -> Policy {
    let rule = Rule {
        id: "rule",
        severity: Severity::Warning,
        summary: "",
        documentation: "",
        check,
    };
    Policy::new("example", "1.0.0", "")
        .needs(needs)
        .rules([rule])
}

fn with_effects(effects: fn(&Cluster, &Cluster) -> Consequences) -> Policy {
    let need = Node::need().fields(&["spec.taints"]);
    Policy::new("example", "1.0.0", "")
        .needs([need])
        .effects(effects)
}

fn messages(fixture: &Fixture, policy: &Policy) -> Vec<String> {
    let findings = fixture.check(policy).findings;
    findings
        .into_iter()
        .map(|finding| finding.message)
        .collect()
}

fn pods_in(namespace: &str) -> Need {
    Need::of(kinds::POD).in_namespace(namespace)
}

#[test]
fn two_needs_of_one_kind_are_both_reachable() {
    fn check(cluster: &Cluster) -> Verdict {
        let names = |pods: &[Object]| pods.iter().map(|pod| pod.name()).collect::<String>();
        let all = cluster.objects(kinds::POD)?;
        let second = cluster.objects_of(&pods_in("y"))?;
        Ok(vec![Finding::new(
            all[0],
            format!("{} {}", names(all), names(second)),
        )])
    }
    let mut fixture = Fixture::default().live();
    for name in ["x", "y", "z"] {
        fixture = fixture.with(&format!(
            "{{ apiVersion: v1, kind: Pod, metadata: {{ name: '{name}', namespace: '{name}' }} }}"
        ));
    }
    assert_eq!(
        messages(&fixture, &with_rule([pods_in("x"), pods_in("y")], check)),
        ["xy y"]
    );
}

#[test]
fn a_policy_is_called_again_only_if_its_input_has_changed() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let policy = with_rule([Node::need()], |_| {
        CALLS.fetch_add(1, Ordering::Relaxed);
        Ok(Vec::new())
    });
    let before = Fixture::yaml(NODE);
    before.in_scenario(&[policy], Purpose::Forecast, |mut scenario, demand| {
        let unread_field = before.patch("Node/a", "{ spec: { unschedulable: true } }");
        let read_field = before.label("a", "team=web");
        for (after, calls) in [
            (&before, 1),
            (&unread_field, 1),
            (&read_field, 2),
            (&before, 2),
        ] {
            scenario.play(Step::to(after.snapshot(demand)));
            scenario.assess();
            assert_eq!(CALLS.load(Ordering::Relaxed), calls);
        }
    });
}

#[test]
fn a_policy_sees_each_state_whole_and_in_order() {
    fn effects(before: &Cluster, after: &Cluster) -> Consequences {
        let names = |cluster| {
            Node::seen(cluster)
                .iter()
                .map(|node| node.name())
                .collect::<String>()
        };
        let mut consequences = Consequences::default();
        let message = format!("{} {}", names(before), names(after));
        consequences.add(Effect::new(Node::seen(after)[0], Disruption::No, message));
        consequences
    }
    let nodes = |names: &str| {
        let documents = names.chars().map(|name| {
            format!("---\n{{ apiVersion: v1, kind: Node, metadata: {{ name: {name} }} }}\n")
        });
        Fixture::yaml(&documents.collect::<String>())
    };
    let forecast =
        nodes("bdfh").forecast(&with_effects(effects), &nodes("acdeghi").label("d", "k=v"));
    assert_eq!(forecast.effects[0].message, "bdfh acdeghi");
}

#[test]
fn removing_the_last_item_removes_the_list() {
    fn check(cluster: &Cluster) -> Verdict {
        let mut findings = Vec::new();
        for node in Node::all(cluster)? {
            for &taint in node.get("spec.taints").items() {
                let patch = Patch::of(node).remove_item("spec.taints", taint);
                findings.push(
                    Finding::new(node, "It is tainted.").fix(Fix::safe("Untaint it").patch(patch)),
                );
            }
        }
        Ok(findings)
    }
    let fixed =
        Fixture::yaml(NODE).fixed(&with_rule([Node::need().patches(&["spec.taints"])], check));
    assert_eq!(fixed.get("Node/a", "spec"), json!({}));
}

#[test]
fn a_reaction_does_not_hide_the_cost_of_an_earlier_round() {
    /// A controller takes the label `evict` off again, but not before it has had its effect.
    fn effects(_: &Cluster, after: &Cluster) -> Consequences {
        let mut consequences = Consequences::default();
        let node = Node::seen(after)[0];
        if node.label("evict").is_some() {
            consequences.effect(node, Disruption::Yes, "first");
            consequences.then_patch(
                Patch::of(node)
                    .remove_label("evict")
                    .set_label("evicted", ""),
            );
        } else {
            consequences.effect(node, Disruption::No, "second");
        }
        consequences
    }
    let before = Fixture::yaml(NODE);
    let forecast = before.forecast(&with_effects(effects), &before.label("a", "evict="));
    let messages: Vec<_> = forecast
        .effects
        .iter()
        .map(|effect| effect.message.as_str())
        .collect();
    assert_eq!(messages, ["first"]);
}

#[test]
fn an_install_config_is_cut_to_the_allow_list() {
    fn check(cluster: &Cluster) -> Verdict {
        let config = cluster.objects(kinds::INSTALL_CONFIG)?[0];
        Ok(vec![Finding::new(
            config,
            config.get("platform").to_string(),
        )])
    }
    let config = "{ apiVersion: v1, baseDomain: example.com, metadata: { name: c }, controlPlane: { name: master }, platform: { vsphere: { region: r, password: hush } } }";
    let policy = with_rule(
        [Need::of(kinds::INSTALL_CONFIG).fields(&["platform"])],
        check,
    );
    assert_eq!(
        messages(&Fixture::yaml(config), &policy),
        [r#"{"vsphere":{"region":"r"}}"#]
    );
}

#[test]
fn reading_a_field_is_not_examining_it() {
    fn labels_are_harmless(before: &Cluster, after: &Cluster) -> Consequences {
        let mut consequences = Consequences::default();
        for edit in Edit::all(before, after, kinds::NODE) {
            consequences.harmless(
                [Cause::field(edit.after, "metadata.labels")],
                "They are only labels.",
            );
        }
        consequences
    }
    let before = Fixture::yaml(NODE);
    let disruption = |after: Fixture| {
        before
            .forecast(&with_effects(labels_are_harmless), &after)
            .disruption
    };
    assert_eq!(disruption(before.label("a", "team=web")), Disruption::No);
    assert_eq!(
        disruption(before.patch("Node/a", "{ spec: { taints: null } }")),
        Disruption::Unknown
    );
    assert_eq!(disruption(before.without("Node/a")), Disruption::Unknown);
}

#[test]
fn an_effect_that_names_no_field_covers_only_those_that_the_policy_reads() {
    fn effects(before: &Cluster, after: &Cluster) -> Consequences {
        let mut consequences = Consequences::default();
        for change in Change::all(before, after, kinds::NODE) {
            consequences.effect(change.object(), Disruption::No, "It changes.");
        }
        consequences
    }
    let before = Fixture::yaml(NODE);
    let untainted = before.patch("Node/a", "{ spec: { taints: null } }");
    let also_cordoned = untainted.patch("Node/a", "{ spec: { unschedulable: true } }");
    let disruption = |after| before.forecast(&with_effects(effects), after).disruption;
    assert_eq!(disruption(&untainted), Disruption::No);
    assert_eq!(disruption(&also_cordoned), Disruption::Unknown);
}
