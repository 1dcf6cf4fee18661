//! The way from a step to what it costs.

use crate::cluster::{budget, clock, etcd, owners, pod, volumes};
use crate::plan::{self, Plan};
use crate::{quorum, report, scheduler, stranding, worst_case};
use noderoles_sdk::{Cause, Change, Cluster, Consequences, Edit, Need, kinds};

pub fn needs() -> Vec<Need> {
    let mut needs = vec![pod::need(), budget::need(), clock::need()];
    needs.extend(etcd::needs());
    needs.extend(owners::needs());
    needs.extend(volumes::needs());
    needs.extend(scheduler::needs());
    needs.extend(plan::removal::needs());
    needs
}

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    edited_budgets(before, after, &mut consequences);

    let mut plan = Plan::new(before, after);
    plan::drain::add(&mut plan, &mut consequences);
    plan::outage::add(&mut plan, &mut consequences);
    plan::removal::add(&mut plan, worst_case::machines, &mut consequences);
    plan::taint::add(&mut plan);
    plan::workloads::add(&mut plan, &mut consequences);
    plan::rollout::add(&mut plan, &mut consequences);

    quorum::foresee(&plan, &mut consequences);
    stranding::foresee(&plan, &mut consequences);
    if !plan.occasions.is_empty() {
        report::write(&plan, &mut consequences);
    }
    consequences
}

/// What a budget would block is for the rule `budget-blocks-drain` to say.
fn edited_budgets(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let reason = "A budget stops no pod. It bears only on drains.";
    for change in Change::all(before, after, kinds::POD_DISRUPTION_BUDGET) {
        consequences.harmless([Cause::existence(change.object())], reason);
    }
    for edit in Edit::all(before, after, kinds::POD_DISRUPTION_BUDGET) {
        let fields = [&budget::SPEC[..], &["metadata.labels"]].concat();
        consequences.harmless(Cause::fields(edit.after, &fields), reason);
    }
}
