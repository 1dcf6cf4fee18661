use super::{invalid_selector, missing_worker_config};
use crate::configs::{CONFIG_SELECTOR, OperatorSelector, RENDER_DEGRADED};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NotRun, Pool, Rule, RuleWithNeeds, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "render-failed",
    severity: Severity::Error,
    summary: "A pool cannot render its config",
    documentation: "\
## What it finds
A MachineConfigPool with the condition `RenderDegraded`. A forecast also finds the change that would cause it: invalid
Ignition, a change that cannot be made on a running host, or a rejected KubeletConfig or ContainerRuntimeConfig.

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
    let is_bare_manifest = |pool: &Pool| pool.file().is_some() && pool.get("status").is_null();
    if pools.iter().all(is_bare_manifest) {
        return Err(NotRun::not_applicable("the pools carry no status"));
    }
    let mut findings = Vec::new();
    for pool in pools {
        if let Some(error) = render_error(pool)
            && !is_reported(cluster, pool, error)
        {
            findings.push(finding(pool, error));
        }
    }
    Ok(findings)
}

fn render_error(pool: Pool) -> Option<&'static str> {
    let condition = pool.condition(RENDER_DEGRADED)?;
    if condition.key("status").bool() != Some(true) {
        return None;
    }
    let message = condition.key("message").text();
    Some(message.unwrap_or("no reason is given"))
}

/// Whether another rule reports the cause of the error.
fn is_reported(cluster: &Cluster, pool: Pool, error: &str) -> bool {
    if cluster.runs(&invalid_selector::RULE) && OperatorSelector::of_pool(pool).is_none() {
        return true;
    }
    cluster.runs(&missing_worker_config::RULE)
        && missing_worker_config::lacking_worker(pool).is_some()
        && error.contains("no MachineConfigs found")
}

fn finding(pool: Pool, error: &str) -> Finding {
    let message = format!(
        "It cannot render its config, so its nodes get no updates: {}",
        text::excerpt(error)
    );
    let help = format!(
        "$ oc describe {}",
        text::object_words("machineconfigpool", pool.name())
    );
    let fix = Fix::manual("Correct or delete the config that the message names");
    Finding::new(pool, message)
        .field("status.conditions")
        .help(help)
        .fix(fix)
}
