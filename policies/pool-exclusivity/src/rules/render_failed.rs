use super::{invalid_selector, missing_worker_config};
use crate::configs::{CONFIG_SELECTOR, OperatorSelector};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NotRun, Pool, Rule, RuleWithNeeds, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "render-failed",
    severity: Severity::Error,
    summary: "A pool cannot render its config",
    documentation: "\
## What it finds
A MachineConfigPool with the condition `RenderDegraded`.

## Why it matters
No config change reaches the pool's nodes, and an upgrade cannot finish.

## What to do
Correct or delete the MachineConfig that the quoted message names. The pool then renders again by itself.",
    check,
}.needing(needs);

/// The count shows that a pool has a status even if it has no conditions.
fn needs() -> Vec<Need> {
    vec![Pool::need().fields(&[
        "status.conditions",
        Pool::MACHINE_COUNT,
        Pool::NODE_SELECTOR,
        CONFIG_SELECTOR,
    ])]
}

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pool::all(cluster)?;
    if pools
        .iter()
        .all(|pool| pool.file().is_some() && pool.get("status").is_null())
    {
        return Err(NotRun::not_applicable("the pools carry no status"));
    }
    let finding = |pool: Pool| {
        let condition = pool
            .condition("RenderDegraded")
            .filter(|it| it.key("status").bool() == Some(true))?;
        let why = condition
            .key("message")
            .text()
            .unwrap_or("no reason is given");
        let is_explained = (cluster.runs(&invalid_selector::RULE)
            && OperatorSelector::of_pool(pool).is_none())
            || (cluster.runs(&missing_worker_config::RULE)
                && missing_worker_config::lacking_worker(pool).is_some()
                && why.contains("no MachineConfigs found"));
        let message = format!(
            "It cannot render its config, so its nodes get no updates: {}",
            text::excerpt(why)
        );
        let finding = Finding::new(pool, message)
            .field("status.conditions")
            .help(format!(
                "$ oc describe machineconfigpool {}",
                text::quote(pool.name())
            ))
            .fix(Fix::manual(
                "Correct or delete the config that the message names",
            ));
        (!is_explained).then_some(finding)
    };
    Ok(pools.into_iter().filter_map(finding).collect())
}
