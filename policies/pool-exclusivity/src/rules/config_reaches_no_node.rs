use crate::configs::{self, GENERATED_BY, OperatorSelector, POOL_SELECTOR};
use crate::members::{self, Member};
use crate::operator::tunings::{self, Tuning};
use crate::operator::{Owner, sources};
use noderoles_sdk::{
    Cluster, Finding, Fix, MachineSet, Membership, Need, NotRun, Object, Pool, Pools, Rule,
    RuleWithNeeds, Severity, Verdict, evidence, keys, kinds, text,
};
use std::collections::{BTreeMap, HashSet};

pub const RULE: RuleWithNeeds = Rule {
    id: "config-reaches-no-node",
    severity: Severity::Warning,
    summary: "A config reaches a pool, but not the nodes that it was made for",
    documentation: "\
## What it finds
- A user's MachineConfig, KubeletConfig or ContainerRuntimeConfig that goes only to pools with no nodes. Left out are
  configs of the installer and of operators, one that has a twin for the masters, and a pool that a
  MachineSet's nodes would join. A twin has the same name but for its role and number or, unless it is a
  MachineConfig, the same settings. It is a note for a custom pool that is less than a day old or only a manifest, as its
  nodes are labelled last.
- A KubeletConfig or ContainerRuntimeConfig that selects a pool which does not take the MachineConfig that is generated
  for it. That gets the pool's name as its role.

## Why it matters
Everything reports success, and no node changes. On a compact or single-node cluster the masters are workers too, but
they take only the master pool's configs.

## What to do
Aim the config at the pool that has the nodes, or put nodes into the pool. Have a custom pool take its own name as a
role.",
    check,
}.needing(needs);

const SET_UP_SECONDS: i64 = 24 * 3600;

/// The [stems](stem) of the MachineConfigs that installers and the operator make.
const STOCK: [&str; 9] = [
    "",
    "chrony-configuration",
    "container-runtime",
    "cpu-partitioning",
    "disable-hyperthreading",
    "fips",
    "kubelet",
    "multipath",
    "ssh",
];

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(evidence::needs());
    needs.extend(configs::needs());
    needs.extend(tunings::needs());
    needs.extend(sources::needs());
    needs.push(Pool::need().fields(&["metadata.creationTimestamp"]));
    needs.push(MachineSet::need().fields(MachineSet::NODE_TEMPLATE));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let index = Pools::whole(cluster)?;
    evidence::every_node(cluster)?;
    if Member::all(cluster)?
        .iter()
        .any(|member| matches!(member.membership, Membership::Halted(_)))
    {
        return Err(NotRun::partial(
            "a pool's node selector is invalid, so no pool has nodes",
        ));
    }
    let tunings = Tuning::all(cluster);
    if tunings.is_empty() {
        cluster.objects(kinds::MACHINE_CONFIG)?;
    }
    let mut findings = Vec::new();
    let mut reaches = Reaches::default();
    for pool in Pool::all(cluster)? {
        for &config in configs::taken_by(cluster, pool) {
            reaches.add(config, pool);
        }
        for &tuning in tunings.iter().filter(|tuning| tuning.selects(pool)) {
            if OperatorSelector::of_pool(pool)
                .is_some_and(|selector| !selector.takes_role(pool.name()))
            {
                findings.push(not_taken(tuning.0, pool));
            }
            reaches.add(tuning.0, pool);
        }
    }
    let awaiting = awaiting_nodes(cluster, index);
    let is_served =
        |pool: &Pool| awaiting.contains(pool.name()) || Member::of(cluster, *pool).next().is_some();
    let on_masters = reaches.stems_on_masters();
    let master_pool = configs::pool_named(cluster, "master");
    let has_twin = |config: Object| {
        let mut of_masters = tunings
            .iter()
            .filter(|tuning| master_pool.is_some_and(|pool| tuning.selects(pool)));
        on_masters.contains(&stem(config))
            || of_masters.any(|tuning| tuning.sets_the_same_as(Tuning(config)))
    };
    for (config, pools) in reaches.0.values() {
        if !pools.iter().any(is_served) && is_users(*config) && !has_twin(*config) {
            findings.extend(in_empty_pools(cluster, *config, pools));
        }
    }
    Ok(findings)
}

/// Each config with its pools, by its kind and name.
#[derive(Default)]
struct Reaches(BTreeMap<(&'static str, &'static str), (Object, Vec<Pool>)>);

impl Reaches {
    fn add(&mut self, config: Object, pool: Pool) {
        let entry = self.0.entry((config.kind(), config.name()));
        let (_, pools) = entry.or_insert((config, Vec::new()));
        pools.push(pool);
    }

    fn stems_on_masters(&self) -> HashSet<(&'static str, String)> {
        let reaches = self.0.values();
        let of_masters =
            reaches.filter(|(_, pools)| pools.iter().any(|pool| pool.name() == "master"));
        of_masters.map(|&(config, _)| stem(config)).collect()
    }
}

/// Its kind, and its name less its number and any role. Twins share both.
fn stem(config: Object) -> (&'static str, String) {
    const ROLE_WORDS: [&str; 8] = [
        "arbiter", "compute", "control", "master", "masters", "plane", "worker", "workers",
    ];
    let own_role = config.label(keys::CONFIG_ROLE).unwrap_or_default();
    let is_telling = |word: &&str| {
        !ROLE_WORDS.contains(word)
            && !own_role.split('-').any(|part| part == *word)
            && word.parse::<u32>().is_err()
    };
    let words: Vec<_> = config.name().split('-').filter(is_telling).collect();
    (config.kind(), words.join("-"))
}

fn is_users(config: Object) -> bool {
    let (kind, stem) = stem(config);
    let has_stock_name = STOCK.contains(&stem.as_str())
        || stem.starts_with("generated-")
        || stem.contains("installer");
    let is_stock = has_stock_name && kind == kinds::MACHINE_CONFIG.name;
    !is_stock && config.get(GENERATED_BY).is_null() && Owner::of(config).is_none()
}

/// The names of the pools that some MachineSet's nodes would join.
fn awaiting_nodes(cluster: &Cluster, pools: &Pools) -> HashSet<&'static str> {
    let sets = MachineSet::seen(cluster).into_iter();
    let joined = sets.filter_map(|set| pools.membership(set.labels_at_birth()).pool());
    joined.map(|pool| pool.name()).collect()
}

fn in_empty_pools(cluster: &Cluster, config: Object, pools: &[Pool]) -> Option<Finding> {
    let message = format!(
        "It goes only to {}, with no nodes, so it is applied nowhere.",
        members::described(pools)
    );
    let members = Member::all(cluster).unwrap_or_default();
    let masters_work = members
        .iter()
        .any(|member| member.is_master && member.node.labels().has(keys::WORKER));
    let is_for_workers = pools.iter().any(|pool| pool.name() == "worker");
    let (field, for_masters) = match config.kind() == kinds::MACHINE_CONFIG.name {
        true => ("metadata.labels", "make a twin with the role master"),
        false => (
            POOL_SELECTOR,
            "select that pool too, or add these settings to the config that it already has",
        ),
    };
    let help = match masters_work && is_for_workers {
        true => format!("The schedulable masters are in pool master. For them, {for_masters}."),
        false => {
            "Put the intended nodes into that pool, or aim the config at the pool that has them."
                .into()
        }
    };
    let is_being_set_up = |pool: &Pool| {
        pool.is_custom()
            && pool
                .created()
                .is_none_or(|created| cluster.time() - created < SET_UP_SECONDS)
    };
    let severity = match pools.iter().all(is_being_set_up) {
        true => Severity::Note,
        false => Severity::Warning,
    };
    // Another rule says why the pool does not get the nodes that it selects. A warning stays all the
    // same: that rule's fix may empty the pool, and must not be the one to bring it.
    let selects_nodes = |pool: &Pool| !Member::concerned_with(cluster, *pool).is_empty();
    if severity == Severity::Note && pools.iter().any(selects_nodes) {
        return None;
    }
    let finding = Finding::new(config, message)
        .severity(severity)
        .field(field)
        .help(help)
        .related(pools.iter().copied())
        .fix(Fix::manual(
            "Aim it at a pool with nodes, which reboots them",
        ));
    Some(finding)
}

fn not_taken(tuning: Object, pool: Pool) -> Finding {
    let name = pool.name();
    let message = format!(
        "The MachineConfig that is generated from it has the role {name}, which pool {name} does not take, so that pool's nodes never get it."
    );
    Finding::new(tuning, message)
        .discriminator(name)
        .field(POOL_SELECTOR)
        .help(format!(
            "Add {} to the roles in the pool's machineConfigSelector.",
            text::quote(name)
        ))
        .related([pool])
        .fix(Fix::manual(
            "Have the pool take its own role, which reboots its nodes",
        ))
}
