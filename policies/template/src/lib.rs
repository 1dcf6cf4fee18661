//! Every node belongs to a team.

use noderoles_sdk::{
    Cluster, Fact, FactKey, Finding, Fix, Need, Node, Patch, Policy, Rule, RuleWithNeeds, Setting,
    Severity, Verdict,
};

noderoles_sdk::export_policy!(policy);

const TEAM_LABEL: &str = "example.com/team";

pub fn policy() -> Policy {
    let summary = "Every node belongs to a team";
    let default_team = Setting::text(
        "default-team",
        "The team that `fix` gives to a node with none",
    );
    Policy::new("my-policy", env!("CARGO_PKG_VERSION"), summary)
        .settings([default_team.default_value("platform")])
        .rules_with_needs(&[NO_TEAM])
        .needs_beyond_rules([Node::need()])
        .facts([FactKey::new("team", "The team that owns the node")], teams)
}

const NO_TEAM: RuleWithNeeds = Rule {
    id: "no-team",
    severity: Severity::Warning,
    summary: "A node has no team label",
    documentation: "Alerts and costs are routed by the label `example.com/team`. A node without it is nobody's.",
    check: no_team,
}
.needing(no_team_needs);

/// All that the rule reads and patches. Names and labels always come.
fn no_team_needs() -> Vec<Need> {
    vec![Node::need().patches(&["metadata.labels"])]
}

fn no_team(cluster: &Cluster) -> Verdict {
    let team = cluster.setting("default-team").text().unwrap_or_default();
    let mut findings = Vec::new();
    for node in Node::all(cluster)? {
        if node.label(TEAM_LABEL).is_none() {
            let patch = Patch::of(node).set_label(TEAM_LABEL, team);
            let finding = Finding::new(node, "No team owns it, so its alerts reach nobody.")
                .help(format!("Set the label {TEAM_LABEL}."))
                .fix(Fix::safe(format!("Give it to the team {team}")).patch(patch));
            findings.push(finding);
        }
    }
    Ok(findings)
}

/// A fact about nodes is a column of `map`.
fn teams(cluster: &Cluster) -> Vec<Fact> {
    let fact = |node: Node| match node.label(TEAM_LABEL) {
        Some(team) => Fact::new(node, "team", team, format!("from the label {TEAM_LABEL}")),
        None => Fact::none(node, "team", format!("it has no label {TEAM_LABEL}")),
    };
    Node::all(cluster)
        .unwrap_or_default()
        .into_iter()
        .map(fact)
        .collect()
}

/// `cargo test` runs these natively. `policy test` runs the cases in `tests/` in the sandbox.
#[cfg(test)]
mod tests {
    use super::policy;
    use noderoles_sdk::testing::Fixture;

    #[test]
    fn a_node_with_no_team_gets_the_default_one() {
        let cluster = Fixture::yaml("{ apiVersion: v1, kind: Node, metadata: { name: a } }");
        let fixed = cluster.setting("default-team", "search").fixed(&policy());
        let team = fixed.get("Node/a", "metadata.labels[example.com/team]");
        assert_eq!(team, "search");
    }
}
