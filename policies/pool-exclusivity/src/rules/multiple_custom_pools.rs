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
    let mut faulty_sets = MachineSet::seen(cluster);
    faulty_sets.retain(|&set| pools_of_new_nodes(pools, set).len() > 1);
    let members = match Member::all(cluster) {
        Ok(members) => members,
        Err(_) if !faulty_sets.is_empty() => &[],
        Err(why) => return Err(why),
    };
    let mut contested = Vec::new();
    for member in members
        .iter()
        .filter(|member| member.custom_pools.len() > 1)
    {
        let is_reported =
            member.is_master_in_custom_pool() && cluster.runs(&master_in_custom_pool::RULE);
        if !is_reported {
            contested.push(member);
        }
    }

    let divided_sets = divided_sets(cluster, &contested);
    let mut sets_with_faulty_nodes = HashSet::new();
    let mut findings = Vec::new();
    for member in contested {
        let set_name = labelling_set(cluster, member).map(|set| set.name());
        sets_with_faulty_nodes.extend(set_name);
        let fix = match set_name {
            Some(name) if divided_sets.contains(name) => None,
            _ => keep_running_pool(cluster, pools, member),
        };
        findings.push(node_finding(member, fix));
    }
    for set in faulty_sets {
        // The fix for a set's nodes mends its template too.
        if !sets_with_faulty_nodes.contains(set.name()) {
            findings.push(template_finding(pools, set));
        }
    }
    Ok(findings)
}

/// The names of the MachineSets whose nodes run the configs of different pools. Fixing each of those nodes would strip
/// the template of both labels.
fn divided_sets(cluster: &Cluster, contested: &[&Member]) -> HashSet<&'static str> {
    let mut first_pool_by_set = HashMap::new();
    let mut divided = HashSet::new();
    for member in contested {
        if let Some(set) = labelling_set(cluster, member)
            && let Some(pool) = running_pool(member)
        {
            let first_pool = *first_pool_by_set.entry(set.name()).or_insert(pool.name());
            if pool.name() != first_pool {
                divided.insert(set.name());
            }
        }
    }
    divided
}

/// The custom pools that are sure to select a set's new nodes, whatever labels those get from their hardware.
fn pools_of_new_nodes(pools: &Pools, set: MachineSet) -> Vec<Pool> {
    if set.is_windows() {
        return Vec::new();
    }
    let labels = set.labels_at_birth();
    let is_surely_met = |requirement: &Requirement| {
        let is_known = labels.has(requirement.key) || keys::is_administrators(requirement.key);
        is_known && requirement.matches(labels)
    };
    let mut selecting = Vec::new();
    for (pool, selector) in pools.selectors_matching(labels) {
        if pool.is_custom() && selector.requirements.iter().all(is_surely_met) {
            selecting.push(pool);
        }
    }
    selecting
}

fn node_finding(member: &Member, fix: Option<Fix>) -> Finding {
    let message = format!(
        "It matches the custom {}, so it is in no pool. It keeps its old config and misses upgrades.",
        members::described(&member.custom_pools)
    );
    let help = "Leave the node in one custom pool. To get both configs, make a pool that takes both roles.";
    Finding::new(member.node, message)
        .field("metadata.labels")
        .help(help)
        .related(member.custom_pools.iter().copied())
        .fix(fix.unwrap_or_else(manual_fix))
}

fn template_finding(pools: &Pools, set: MachineSet) -> Finding {
    let selecting = pools_of_new_nodes(pools, set);
    let message = format!(
        "Each node that it makes will match the custom {}, and so be in no pool and miss upgrades.",
        members::described(&selecting)
    );
    let severity = if set.replicas() > 0 {
        Severity::Error
    } else {
        Severity::Warning
    };
    let help = "Leave one pool's label in the template. To get both configs, make a pool that takes both roles.";
    Finding::new(set, message)
        .severity(severity)
        .field(MachineSet::NODE_LABELS)
        .help(help)
        .related(selecting)
        .fix(manual_fix())
}

fn manual_fix() -> Fix {
    Fix::manual("Choose one pool, and remove the labels that the others select")
}

/// The custom pool whose config the node runs. A master can stay in none.
fn running_pool(member: &Member) -> Option<Pool> {
    if member.is_master {
        return None;
    }
    let name = member.node.desired_config()?.pool()?;
    member
        .custom_pools
        .iter()
        .copied()
        .find(|pool| pool.name() == name)
}

/// The MachineSet that gives the node labels, if one does.
fn labelling_set(cluster: &Cluster, member: &Member) -> Option<MachineSet> {
    let machine = Machine::of_node(cluster, member.node)?;
    MachineSet::of_machine(cluster, machine).filter(|set| set.node_labels().iter().count() > 0)
}

fn keep_running_pool(cluster: &Cluster, pools: &Pools, member: &Member) -> Option<Fix> {
    let kept = running_pool(member)?;
    let mut others = member.custom_pools.clone();
    others.retain(|pool| *pool != kept);
    let (mut relabel, removed) = member.relabel_to_leave(pools, &others)?;
    if let Some(set) = labelling_set(cluster, member)
        && pools_of_new_nodes(pools, set).len() < 2
    {
        relabel = relabel.sparing_machine_set();
    }
    let summary = format!(
        "Keep pool {}, whose config it runs: remove the label {}",
        kept.name(),
        text::list(removed)
    );
    Some(relabel.fix(cluster, &[member.node], summary))
}
