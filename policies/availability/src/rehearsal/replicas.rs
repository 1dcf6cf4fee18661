//! The pods that a workload makes when it is scaled up.

use crate::cluster::owners::{Owner, TEMPLATE_SPEC};
use crate::cluster::volumes::Volumes;
use crate::plan::Plan;
use crate::scheduler::Newcomer;
use noderoles_sdk::{Cluster, Object, kinds};
use std::collections::HashMap;

/// Of one workload's new replicas, no more are tried.
pub const MAX_NEW_REPLICAS: usize = 10_000;

pub fn new_ones(plan: &Plan, workload: Object, added: usize) -> Vec<Newcomer> {
    let cluster = plan.after;
    let owner = Owner::of_workload(workload);
    let first = owner.replicas().unwrap_or(0).saturating_sub(added);
    // A sibling shows what admission adds.
    let sibling = plan
        .owners
        .pods_of(owner.workload, plan.pods())
        .first()
        .copied();
    let retained = retained_claims(cluster, workload);

    let mut newcomers = Vec::new();
    for number in (first..).take(added.min(MAX_NEW_REPLICAS)) {
        let mut newcomer = Newcomer::of_template(
            cluster,
            workload,
            sibling.filter(|_| !owner.is_stateful_set()),
        );
        let namespace = newcomer.holder.namespace;
        let mut volumes = Volumes::of(cluster, namespace, workload.get(TEMPLATE_SPEC));
        if let Some(claim) = volumes.of_one_pod.filter(|_| number > 0) {
            volumes.obstacle = Some(format!("only one pod can use its claim {claim}"));
        }
        for claim in retained.get(&number).into_iter().flatten() {
            volumes.add_claim(cluster, namespace, claim);
        }
        newcomer.take_volumes(volumes);
        newcomers.push(newcomer);
    }
    newcomers
}

/// A StatefulSet's claims outlive its pods, and are named `TEMPLATE-SET-ORDINAL`. They come by ordinal.
fn retained_claims(cluster: &Cluster, workload: Object) -> HashMap<usize, Vec<&'static str>> {
    let mut by_ordinal = HashMap::<_, Vec<_>>::new();
    if workload.kind() != kinds::STATEFUL_SET.name {
        return by_ordinal;
    }
    let ending = format!("-{}", workload.name());
    let claims = cluster.seen(kinds::PERSISTENT_VOLUME_CLAIM).iter();
    for claim in claims.filter(|claim| claim.namespace() == workload.namespace()) {
        if let Some((stem, ordinal)) = claim.name().rsplit_once('-')
            && let Ok(ordinal) = ordinal.parse()
            && stem.ends_with(&ending)
        {
            by_ordinal.entry(ordinal).or_default().push(claim.name());
        }
    }
    by_ordinal
}
