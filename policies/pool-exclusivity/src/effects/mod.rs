//! Which nodes a step would drain and reboot, in what order, and where that stops.
//!
//! The [operator's model](crate::operator) is run on the cluster before the step and after it.
//! [`news`] has what differs, and the other modules put that in words.

mod by_hand;
mod course;
mod manifests;
mod membership;
mod moves;
mod news;
mod nodes;
mod pools;
mod reactions;
mod summary;
mod unread;
mod upgrade;

pub use summary::BUILT_ON;

use crate::operator::{self, ConfigChange, Planner, Renderer, Rollout};
use news::News;
use noderoles_sdk::{Cause, Change, Cluster, Consequences, Edit, Need, Pools, kinds};
use upgrade::Upgrade;

const LABELS: &str = "metadata.labels";
const UNSCHEDULABLE: &str = "spec.unschedulable";

pub fn needs() -> Vec<Need> {
    let mut needs = operator::needs();
    needs.extend(membership::needs());
    needs.push(upgrade::need());
    needs
}

pub fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    without_consequence(before, after, &mut consequences);
    let changes = ConfigChange::all(before, after);
    let upgrade = Upgrade::of(before, after);
    let earlier = Renderer::new(before, changes.iter().any(ConfigChange::is_cluster_wide));
    let later = earlier.followed_by(after);
    let planner = Planner::after_step(&later, &changes, upgrade.is_some());
    by_hand::foresee(&planner, &mut consequences);
    manifests::foresee(before, after, &changes, &mut consequences);

    let pools = match Pools::whole(after) {
        Ok(pools) => pools,
        Err(why) => {
            unread::without_pools(&planner, &changes, &why, &mut consequences);
            return consequences;
        }
    };
    let is_touched = |kind| !Change::all(before, after, kind).is_empty();
    let has_effects =
        planner.may_rerender() || is_touched(kinds::NODE) || is_touched(kinds::MACHINE_CONFIG_POOL);
    if !has_effects || membership::awaits_a_machine(before, after, pools, &mut consequences) {
        return consequences;
    }

    let old_rollouts = Rollout::all(&Planner::at_rest(&earlier));
    let rollouts = Rollout::all(&planner);
    let of_pool = |rollout| News::of(&planner, &changes, rollout, &old_rollouts);
    let news: Vec<_> = rollouts.values().map(of_pool).collect();

    let moves = membership::foresee(&planner, pools, &news, &mut consequences);
    for pool in &news {
        nodes::foresee(&planner, pool, &moves, &mut consequences);
        pools::foresee(&planner, pool, &mut consequences);
        unread::in_pool(&planner, pool, &mut consequences);
    }
    unread::uncordons(before, after, &mut consequences);
    for change in &changes {
        consequences.harmless(change.causes.clone(), "It changes the config of no node.");
    }
    reactions::foresee(&planner, &news, &mut consequences);
    let verdict = upgrade.map(|upgrade| upgrade.foresee(&planner, &news, &mut consequences));
    summary::write(&planner, &news, verdict.as_ref(), &mut consequences);
    consequences
}

fn without_consequence(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for edit in Edit::all(before, after, kinds::CLUSTER_VERSION) {
        let channel = Cause::field(edit.after, "spec.channel");
        consequences.harmless([channel], "Another channel starts no upgrade.");
    }
    for change in Change::all(before, after, kinds::MACHINE_CONFIGURATION) {
        let reason = "A node disruption policy bears only on the configs that nodes take later.";
        consequences.harmless([change.cause(operator::POLICY)], reason);
    }
    consequences.harmless_annotations(after);
}
