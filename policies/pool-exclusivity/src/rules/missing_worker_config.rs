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
    let finding = |pool: Pool| {
        let selector = lacking_worker(pool)?;
        let matched = Member::all(cluster)
            .unwrap_or_default()
            .iter()
            .filter(|it| it.custom_pools.contains(&pool));
        let (masters, others): (Vec<_>, Vec<_>) = matched.partition(|member| member.is_master);
        let has_only_masters = !masters.is_empty() && others.is_empty();
        if has_only_masters && cluster.runs(&master_in_custom_pool::RULE) {
            return None;
        }
        let (help, fix) = if has_only_masters || selector.takes_role("master") {
            let help = "A custom pool can never take a master, and no other node should get a master's config.";
            (
                help,
                Fix::manual(
                    "Move the pool's configs to the role master and delete it, or aim it at workers",
                ),
            )
        } else {
            let help =
                "Select machineconfiguration.openshift.io/role In [worker, the pool's own role].";
            let fix = inherit(cluster, pool, &selector, others.is_empty());
            (
                help,
                fix.unwrap_or_else(|| {
                    Fix::manual("Rewrite the config selector to take the role worker too")
                }),
            )
        };
        let message = "It does not take the worker MachineConfigs, so its nodes would lose their base config.";
        Some(
            Finding::new(pool, message)
                .field(CONFIG_SELECTOR)
                .help(help)
                .fix(fix),
        )
    };
    Ok(Pool::all(cluster)?
        .into_iter()
        .filter_map(finding)
        .collect())
}

/// The pool's config selector, if it should take the role `worker` and does not. A pool with no selector at all, in a
/// file that does not select nodes either, is a patch to be laid over the real one.
pub fn lacking_worker(pool: Pool) -> Option<OperatorSelector> {
    let is_overlay = pool.file().is_some()
        && [CONFIG_SELECTOR, Pool::NODE_SELECTOR]
            .iter()
            .all(|it| pool.get(it).is_null());
    let must_inherit = pool.is_custom() && pool.name() != "arbiter" && !is_overlay;
    OperatorSelector::of_pool(pool)
        .filter(|selector| must_inherit && !selector.takes_role("worker"))
}

/// None unless the selector is nothing but a list of roles.
fn inherit(
    cluster: &Cluster,
    pool: Pool,
    selector: &OperatorSelector,
    selects_no_node: bool,
) -> Option<Fix> {
    let own_roles = match &selector.selector().requirements[..] {
        [] => vec![pool.name()],
        [only] if only.key == keys::CONFIG_ROLE && only.operator == Operator::In => {
            only.values.clone()
        }
        _ => return None,
    };
    let roles = [&["worker"], &own_roles[..]].concat();
    let grade = if selects_no_node && evidence::every_node(cluster).is_ok() {
        Grade::Safe
    } else {
        Grade::Disruptive
    };
    let fix = Fix::new(
        grade,
        format!("Select the configs of the roles {}", text::list(&roles)),
    );
    let wanted = json!({ "matchExpressions": [{ "key": keys::CONFIG_ROLE, "operator": "In", "values": roles }] });
    let fix = fix.patch(Patch::of(pool).set(CONFIG_SELECTOR, wanted));
    Some(
        fix.relies_on(pool, Pool::NODE_SELECTOR)
            .relies_on(pool, Pool::MACHINE_COUNT),
    )
}
