//! Pools that would render another config.

use super::{LABELS, earlier, reboot, reboot_in_words};
use crate::configs::{self, CONFIG_SELECTOR, GENERATION, TUNING_KINDS};
use crate::members::{self, Member};
use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Coverage, Disruption, Edit, Effect, Kind, Object, Pool,
    Pools, evidence, kinds, text,
};
use std::collections::{HashMap, HashSet};

const CONFIG_KINDS: [Kind; 3] = [kinds::MACHINE_CONFIG, TUNING_KINDS[0], TUNING_KINDS[1]];

/// A pool whose sources differ.
pub struct Rerendering {
    pub pool: Pool,
    /// The configs that came, went or were edited.
    configs: Vec<Object>,
    is_reselected: bool,
}

pub fn foresee(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    let rerenderings = rerenderings(before, after);
    let changed_configs: Vec<_> = CONFIG_KINDS
        .iter()
        .flat_map(|&kind| Change::all(before, after, kind))
        .collect();
    for rerendering in &rerenderings {
        rerendering.foresee(after, &changed_configs, consequences);
    }
    let rerendered: HashSet<_> = rerenderings.iter().map(|each| each.pool.name()).collect();
    for edit in Edit::all(before, after, kinds::MACHINE_CONFIG_POOL) {
        let is_rerendered = rerendered.contains(edit.after.name());
        edited_pool(after, edit, is_rerendered, consequences);
    }
    for change in changed_configs {
        let config = change.object();
        if Pools::whole(after).is_err() {
            let message = "Which nodes it reboots cannot be known: not all the pools were read.";
            consequences.add(
                Effect::new(config, Disruption::Unknown, message).caused_by(causes_in(change)),
            );
        } else if !configs::is_rendered(config) {
            consequences.harmless(
                causes_in(change),
                "It changes the config of no pool that has nodes.",
            );
        }
    }
}

/// All in a config's change that bears on what pools render.
fn causes_in(change: Change) -> Vec<Cause> {
    match change {
        Change::Edited { after, .. } => Cause::fields(after, &["spec", LABELS]),
        _ => vec![Cause::existence(change.object())],
    }
}

/// Among the pools that were there before.
pub fn rerenderings(before: &Cluster, after: &Cluster) -> Vec<Rerendering> {
    let pools = Pool::seen(after).into_iter();
    pools
        .filter_map(|pool| Rerendering::of(before, after, pool))
        .collect()
}

impl Rerendering {
    fn of(before: &Cluster, after: &Cluster, pool: Pool) -> Option<Self> {
        let was = earlier(before, pool)?;
        let old = sources(before, was);
        let new = sources(after, pool);
        let mut unmatched: HashMap<_, _> = old.iter().map(|&old| (identity(old), old)).collect();
        let mut configs = Vec::new();
        for config in new {
            let namesake = unmatched.remove(&identity(config));
            if namesake.is_none_or(|old| old.get(GENERATION) != config.get(GENERATION)) {
                configs.push(config);
            }
        }
        configs.extend(
            old.iter()
                .filter(|&&old| unmatched.contains_key(&identity(old))),
        );
        let is_reselected = was.get(CONFIG_SELECTOR) != pool.get(CONFIG_SELECTOR);
        (!configs.is_empty()).then_some(Self {
            pool,
            configs,
            is_reselected,
        })
    }

    fn foresee(
        &self,
        after: &Cluster,
        changed_configs: &[Change],
        consequences: &mut Consequences,
    ) {
        let names = self
            .configs
            .iter()
            .map(|config| format!("{} {}", config.kind(), config.name()));
        let message = format!(
            "Pool {} renders a new config because of {}. It is {}, unless the difference is one of \
             the few that apply live.",
            self.pool.name(),
            text::list(names),
            reboot_in_words(after, self.pool)
        );
        let causes = self.causes(changed_configs);
        for node in Member::of(after, self.pool) {
            consequences.add(reboot(node, &message).caused_by(causes.clone()));
        }
        if !evidence::has_every_node(after) {
            let message = "It renders a new config. Which nodes reboot cannot be known: not all of them were read.";
            consequences
                .add(Effect::new(self.pool, Disruption::Unknown, message).caused_by(causes));
        }
    }

    fn causes(&self, changed_configs: &[Change]) -> Vec<Cause> {
        let mut causes = Vec::new();
        for &config in &self.configs {
            match changed_configs
                .iter()
                .find(|change| identity(change.object()) == identity(config))
            {
                Some(&change) => causes.extend(causes_in(change)),
                None => causes.push(Cause::existence(config)),
            }
        }
        if self.is_reselected {
            causes.push(Cause::field(self.pool, CONFIG_SELECTOR));
        }
        causes
    }
}

fn identity(config: Object) -> (&'static str, &'static str) {
    (config.kind(), config.name())
}

/// What goes into a pool's config.
fn sources(cluster: &Cluster, pool: Pool) -> Vec<Object> {
    [
        configs::taken_by(cluster, pool),
        configs::tunings_of(cluster, pool),
    ]
    .concat()
}

/// A pool's config selector and its labels decide which configs it takes, and some may be unread.
fn edited_pool(after: &Cluster, edit: Edit, is_rerendered: bool, consequences: &mut Consequences) {
    let pool = Pool(edit.after);
    let may_reboot_unforeseen = !is_rerendered && members::may_have_nodes(after, pool);
    let has_unread_configs = after.coverage(kinds::MACHINE_CONFIG) != Coverage::Whole;
    let is_unread =
        |&kind: &Kind| !matches!(after.coverage(kind), Coverage::Whole | Coverage::NotServed);
    let has_unread_tunings = TUNING_KINDS.iter().any(is_unread);

    for (field, has_unread, doubt) in [
        (
            CONFIG_SELECTOR,
            has_unread_configs,
            "it may select MachineConfigs that were not read",
        ),
        (
            LABELS,
            has_unread_tunings,
            "a KubeletConfig or ContainerRuntimeConfig that was not read may select it by its labels",
        ),
    ] {
        let cause = Cause::field(pool, field);
        if edit.touches(field) && has_unread && may_reboot_unforeseen {
            let message = format!("Whether its nodes reboot cannot be known: {doubt}.");
            consequences.add(Effect::new(pool, Disruption::Unknown, message).caused_by([cause]));
        } else {
            consequences.harmless(
                [cause],
                "It gives no node a config beyond those that the effects name.",
            );
        }
    }
}
