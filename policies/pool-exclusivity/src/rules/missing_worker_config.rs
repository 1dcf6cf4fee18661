use super::master_in_custom_pool;
use crate::configs::{CONFIG_SELECTOR, OperatorSelector};
use crate::members::{self, Member};
use noderoles_sdk::{
    Cluster, Finding, Fix, Grade, Need, Operator, Patch, Pool, Rule, RuleWithNeeds, Severity,
    Verdict, evidence, json, keys, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "missing-worker-config",
    severity: Severity::Error,
    summary: "A custom pool does not inherit the worker configs",
    documentation: "\
## What it finds
A custom MachineConfigPool whose `machineConfigSelector` does not take the MachineConfigs of the role `worker`. The
built-in `arbiter` pool is exempt.

## Why it matters
Inheritance is not automatic. Such a pool renders a config without the kubelet and the rest of the base system, which
breaks its nodes, or it renders nothing. From OpenShift 4.18 an admission policy refuses most such pools, and every
later update to them.

## What to do
Select `machineconfiguration.openshift.io/role In [worker, NAME]`. A pool that is aimed at masters cannot be made to
work: move its configs to the role `master`, and delete it.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(evidence::needs());
    needs.push(Pool::need().patches(&[CONFIG_SELECTOR]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let pools = Pool::all(cluster)?;
    Ok(pools
        .into_iter()
        .filter_map(|pool| finding(cluster, pool))
        .collect())
}

fn finding(cluster: &Cluster, pool: Pool) -> Option<Finding> {
    let selector = lacking_worker(pool)?;
    let selected = Member::concerned_with(cluster, pool);
    let has_only_masters = !selected.is_empty() && selected.iter().all(|member| member.is_master);
    if has_only_masters && cluster.runs(&master_in_custom_pool::RULE) {
        return None;
    }
    let message =
        "It does not take the worker MachineConfigs, so its nodes would lose their base config.";
    let finding = Finding::new(pool, message).field(CONFIG_SELECTOR);
    if has_only_masters || selector.takes_role("master") {
        let help = "A custom pool can never take a master, and no other node should get a master's config.";
        let summary =
            "Move the pool's configs to the role master and delete it, or aim it at workers";
        return Some(finding.help(help).fix(Fix::manual(summary)));
    }
    let help = "Select machineconfiguration.openshift.io/role In [worker, the pool's own role].";
    let fix = add_worker_role(cluster, pool, &selector, selected.is_empty());
    Some(finding.help(help).fix(fix))
}

/// The pool's config selector, if it should take the role `worker` and does not.
pub fn lacking_worker(pool: Pool) -> Option<OperatorSelector> {
    if !pool.is_custom() || pool.name() == "arbiter" {
        return None;
    }
    OperatorSelector::of_pool(pool).filter(|selector| !selector.takes_role("worker"))
}

/// The fix is manual unless the selector is nothing but a list of roles.
fn add_worker_role(
    cluster: &Cluster,
    pool: Pool,
    selector: &OperatorSelector,
    selects_no_node: bool,
) -> Fix {
    let mut roles = vec!["worker"];
    match &selector.selector().requirements[..] {
        [] => roles.push(pool.name()),
        [only] if only.key == keys::CONFIG_ROLE && only.operator == Operator::In => {
            roles.extend(&only.values);
        }
        _ => return Fix::manual("Rewrite the config selector to take the role worker too"),
    }
    let grade = if selects_no_node && evidence::has_every_node(cluster) {
        Grade::Safe
    } else {
        Grade::Disruptive
    };
    let summary = format!("Select the configs of the roles {}", text::list(&roles));
    let requirement = json!({ "key": keys::CONFIG_ROLE, "operator": "In", "values": roles });
    let wanted = json!({ "matchExpressions": [requirement] });
    Fix::new(grade, summary)
        .patch(Patch::of(pool).set(CONFIG_SELECTOR, wanted))
        .relies_on(pool, Pool::NODE_SELECTOR)
        .relies_on(pool, Pool::MACHINE_COUNT)
}
