use crate::operators::{self, Row};
use noderoles_sdk::{
    Cluster, Finding, Fix, Json, Need, NodeIndex, NotRun, NotRunCode, Object, Placement, Prospect,
    Rule, RuleWithNeeds, Selector, Severity, Term, Toleration, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "selector-matches-no-node",
    severity: Severity::Warning,
    summary: "An operator's object selects no node",
    documentation: "\
## What it finds
A node selector that no node satisfies, in one of these. Taints are not looked at, and nodes that are coming count.
- NMState: `NodeNetworkConfigurationPolicy` and `NMState`
- SR-IOV: `SriovNetworkNodePolicy`
- MetalLB: `MetalLB`, `L2Advertisement`, `BGPAdvertisement` and `BGPPeer`
- Logging: each component of a `LokiStack`
- Data Foundation: a `StorageCluster`, which by default selects `cluster.ocs.openshift.io/openshift-storage`

The setting `placement.node-selectors` adds kinds. Each of their fields may hold a map of labels, a label selector or
a list of either, and has to be granted.

## Why it matters
The object is accepted, and configures nothing or leaves its pods Pending. A host name that is slightly off is the
usual cause.

## What to do
Correct the selector, or label the nodes.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = NodeIndex::needs();
    needs.extend(Prospect::needs());
    needs.extend(Row::built_in().iter().map(Row::need));
    needs
}

pub fn needs_of_setting(setting: Json) -> Result<Vec<Need>, String> {
    let rows = Row::of_setting(setting)?;
    Ok(rows
        .iter()
        .map(|row| row.need().for_rules(&[RULE.id]))
        .collect())
}

fn check(cluster: &Cluster) -> Verdict {
    let mut rows = Row::built_in();
    rows.extend(
        Row::of_setting(cluster.setting(operators::SETTING)).map_err(NotRun::needs_setting)?,
    );
    let mut findings = Vec::new();
    let mut unread = Vec::new();
    for row in &rows {
        let objects = cluster.objects(row.kind).unwrap_or_else(|why| {
            unread.push(why);
            &[]
        });
        for &object in objects.iter().filter(|object| !object.is_deleting()) {
            findings.extend(of_object(cluster, row, object)?);
        }
    }
    if !findings.is_empty() {
        return Ok(findings);
    }
    if let Some(refused) = unread.iter().find(|why| why.is(NotRunCode::Refused)) {
        return Err(refused.clone());
    }
    if unread.len() == rows.len() {
        let reason = "there is no object of an operator that it knows".into();
        return Err(NotRun {
            reason,
            ..unread.remove(0)
        });
    }
    Ok(findings)
}

/// Fields that hold the same selector get one finding.
fn of_object(cluster: &Cluster, row: &Row, object: Object) -> Verdict {
    let mut seen = Vec::new();
    let mut findings = Vec::new();
    for &field in &row.fields {
        let alternatives = row.alternatives(object, field);
        if alternatives.is_empty() || seen.contains(&alternatives) {
            continue;
        }
        let index = NodeIndex::of(cluster)?;
        let placement = on_any_of(&alternatives);
        if !index.can_place(&placement) {
            let finding = finding(index, object, field, &alternatives);
            findings.extend(Prospect::allow_for_new_nodes(
                cluster, &placement, 1, finding,
            ));
        }
        seen.push(alternatives);
    }
    Ok(findings)
}

fn on_any_of(alternatives: &[Selector]) -> Placement {
    let term = |selector: &Selector| Term {
        labels: selector.clone(),
        names: Vec::new(),
    };
    let mut placement = Placement::default();
    placement.affinity = Some(alternatives.iter().map(term).collect());
    placement.tolerations.push(Toleration::exists("", ""));
    placement
}

fn finding(index: &NodeIndex, object: Object, field: &str, alternatives: &[Selector]) -> Finding {
    let selectors: Vec<_> = alternatives.iter().map(Selector::to_string).collect();
    let mut message = format!(
        "No node has {}, which it selects in {field}. So it applies to no node, and any pods that it places stay Pending.",
        text::shortened(&selectors.join(" or "))
    );
    let mut requirements = alternatives
        .iter()
        .flat_map(|selector| &selector.requirements);
    if let Some(unmet) = requirements.find(|wanted| index.meeting(wanted).is_empty()) {
        let values = text::sorted(
            index
                .nodes(index.all())
                .filter_map(|node| node.label(unmet.key)),
        );
        if !values.is_empty() {
            let values = values.into_iter().map(text::quote);
            message += &format!(" The nodes have {} as {}.", unmet.key, text::list(values));
        }
    }
    Finding::new(object, message)
        .discriminator(field)
        .field(field)
        .help("Correct the selector, or label the nodes that it is meant for.")
        .fix(Fix::manual("Correct the selector, or label the nodes"))
}
