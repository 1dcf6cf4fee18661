use super::master_in_custom_pool;
use crate::members::{self, Member};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, MachineSet, Need, Pool, Pools, Relabel, Requirement, Rule,
    RuleWithNeeds, Severity, Verdict, keys, text,
};
use std::collections::{HashMap, HashSet};

pub const RULE: RuleWithNeeds = Rule {
    id: "multiple-custom-pools",
    severity: Severity::Error,
    summary: "A node matches two or more custom pools",
    documentation: "\
## What it finds
A node that two or more custom MachineConfigPools select, or a MachineSet whose new nodes they would.

## Why it matters
The machine-config operator cannot choose between them, so it puts the node in neither. The node keeps its old config
and misses upgrades, while every pool looks healthy.

## What to do
Leave the node in one custom pool. If it already runs one pool's config, the fix keeps that pool. A node that needs the
configs of both takes a third pool whose `machineConfigSelector` lists both roles.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(Relabel::fix_needs());
    needs.push(Machine::need());
    needs.push(
        MachineSet::need()
            .fields(MachineSet::NODE_TEMPLATE)
            .fields(MachineSet::SCALE),
    );
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pools::of(cluster)?;
    let mut faulty_sets: Vec<_> = MachineSet::seen(cluster)
        .into_iter()
        .filter(|set| rivals(pools, *set).len() > 1)
        .collect();
    let members = if faulty_sets.is_empty() {
        Member::all(cluster)?
    } else {
        Member::all(cluster).unwrap_or_default()
    };
    let is_reported = |member| {
        cluster.runs(&master_in_custom_pool::RULE) && master_in_custom_pool::applies(member)
    };
    let contested: Vec<_> = members
        .iter()
        .filter(|it| it.custom_pools.len() > 1 && !is_reported(it))
        .collect();

    // Nodes of one MachineSet that would keep different pools would strip its template of both labels.
    let mut kept_in_set = HashMap::new();
    for member in &contested {
        if let (Some(set), Some(kept)) = (labelling_set(cluster, member), running_pool(member)) {
            let agreed = kept_in_set.entry(set.name()).or_insert(Some(kept.name()));
            *agreed = agreed.filter(|name| *name == kept.name());
        }
    }
    let is_agreed = |member| {
        labelling_set(cluster, member).is_none_or(|set| kept_in_set.get(set.name()) != Some(&None))
    };

    let finding = |member: &'static Member| {
        let kept = running_pool(member).filter(|_| is_agreed(member));
        let fix = kept.and_then(|kept| keep(cluster, pools, member, kept));
        let message = format!(
            "It matches the custom {}, so it is in no pool. It keeps its old config and misses upgrades.",
            members::described(&member.custom_pools)
        );
        Finding::new(member.node, message)
            .field("metadata.labels")
            .help("Leave the node in one custom pool. To get both configs, make a pool that takes both roles.")
            .related(member.custom_pools.iter().copied())
            .fix(fix.unwrap_or_else(|| Fix::manual("Choose one pool, and remove the labels that the others select")))
    };
    // The fix for a set's nodes mends its template too.
    let blamed: HashSet<_> = contested
        .iter()
        .filter_map(|member| labelling_set(cluster, member))
        .map(|set| set.name())
        .collect();
    faulty_sets.retain(|set| !blamed.contains(set.name()));
    Ok(contested
        .iter()
        .copied()
        .map(finding)
        .chain(faulty_sets.into_iter().map(|set| of_template(pools, set)))
        .collect())
}

/// The custom pools that are sure to select a set's new nodes, whatever labels those get from their hardware.
fn rivals(pools: &Pools, set: MachineSet) -> Vec<Pool> {
    let labels = set.labels_at_birth();
    let is_sure = |it: &Requirement| {
        it.matches(labels) && (labels.has(it.key) || keys::is_administrators(it.key))
    };
    let sure = pools
        .selectors()
        .filter(|(_, selector)| !set.is_windows() && selector.requirements.iter().all(is_sure));
    sure.map(|(pool, _)| pool)
        .filter(|pool| pool.is_custom())
        .collect()
}

fn of_template(pools: &Pools, set: MachineSet) -> Finding {
    let rivals = rivals(pools, set);
    let message = format!(
        "Each node that it makes will match the custom {}, and so be in no pool and miss upgrades.",
        members::described(&rivals)
    );
    Finding::new(set, message)
        .severity(if set.replicas() > 0 { Severity::Error } else { Severity::Warning })
        .field(MachineSet::NODE_LABELS)
        .help("Leave one pool's label in the template. To get both configs, make a pool that takes both roles.")
        .related(rivals)
        .fix(Fix::manual("Choose one pool, and remove the labels that the others select"))
}

fn running_pool(member: &Member) -> Option<Pool> {
    let name = member.node.desired_config()?.pool()?;
    member
        .custom_pools
        .iter()
        .copied()
        .find(|pool| pool.name() == name && !member.is_master)
}

/// The MachineSet that gives the node labels, if one does.
fn labelling_set(cluster: &Cluster, member: &Member) -> Option<MachineSet> {
    let set = MachineSet::of_machine(cluster, Machine::of_node(cluster, member.node)?)?;
    set.node_labels().iter().next().map(|_| set)
}

fn keep(cluster: &Cluster, pools: &Pools, member: &Member, kept: Pool) -> Option<Fix> {
    let others: Vec<_> = member
        .custom_pools
        .iter()
        .copied()
        .filter(|pool| *pool != kept)
        .collect();
    let (mut change, removed) = member.way_out(pools, &others)?;
    if labelling_set(cluster, member).is_some_and(|set| rivals(pools, set).len() < 2) {
        change = change.sparing_machine_set();
    }
    let summary = format!(
        "Keep pool {}, whose config it runs: remove the label {}",
        kept.name(),
        text::list(removed)
    );
    Some(change.fix(cluster, &[member.node], summary))
}
