//! Lets the controllers that the policies know of react to a change, until the cluster is at rest.

use crate::evaluate;
use crate::policy::{Catalog, Purpose};
use crate::problem::{Problem, ProblemCode};
use crate::sandbox::{Disruption, Effect, Reaction};
use crate::snapshot::{ObjectRef, Patch, Snapshot};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;

const MAX_ROUNDS: usize = 8;

/// Something that a controller would do.
#[derive(Clone, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum FollowOn {
    Patch(Patch),
    Delete { object: ObjectRef },
}

pub struct Aftermath {
    pub snapshot: Snapshot,
    pub follow_ons: Vec<FollowOn>,
    /// The gravest first.
    pub effects: Vec<Effect>,
    pub problems: Vec<Problem>,
}

pub fn settle(
    catalog: &Catalog,
    before: &Snapshot,
    changed: Snapshot,
    purpose: Purpose,
) -> Aftermath {
    let mut aftermath = Aftermath {
        snapshot: changed,
        follow_ons: Vec::new(),
        effects: Vec::new(),
        problems: Vec::new(),
    };
    let mut costs = BTreeMap::<(&str, ObjectRef), Vec<Effect>>::new();
    for round in 1.. {
        let answers = evaluate::effects(catalog, before, &aftermath.snapshot, purpose);
        aftermath.problems.extend(answers.problems());
        let followed = aftermath.follow_ons.len();
        let mut latest = BTreeMap::<_, Vec<_>>::new();
        for (policy, consequences) in answers.given {
            for effect in consequences.effects {
                latest
                    .entry((policy.digest.as_str(), effect.object.clone()))
                    .or_default()
                    .push(effect);
            }
            if let Err(error) = consequences
                .reactions
                .into_iter()
                .try_for_each(|reaction| aftermath.follow(reaction))
            {
                aftermath
                    .problems
                    .push(Problem::policy_failed(policy.name(), &error));
            }
        }
        // The cluster really passes through each round, and no policy's reaction may hide a cost that another foresaw.
        costs.retain(|key, earlier| {
            latest
                .get(key)
                .is_none_or(|now| gravest(earlier) > gravest(now))
        });
        latest.extend(costs);
        costs = latest;
        if aftermath.follow_ons.len() == followed || !aftermath.problems.is_empty() {
            break;
        }
        if round == MAX_ROUNDS {
            aftermath.problems.push(Problem::new(
                ProblemCode::PolicyFailed,
                "the reactions that the policies foresee never come to rest",
            ));
            break;
        }
    }
    aftermath.effects = costs.into_values().flatten().collect();
    aftermath
        .effects
        .sort_by(|a, b| b.disruptive.cmp(&a.disruptive).then_with(|| a.cmp(b)));
    aftermath.effects.dedup();
    aftermath
}

fn gravest(effects: &[Effect]) -> Disruption {
    effects
        .iter()
        .map(|effect| effect.disruptive)
        .max()
        .unwrap_or(Disruption::No)
}

impl Aftermath {
    fn follow(&mut self, reaction: Reaction) -> Result<()> {
        match reaction {
            Reaction::Patch(patch)
                if self.snapshot.get(&patch.object).is_some() && self.snapshot.apply(&patch)? =>
            {
                self.follow_ons.push(FollowOn::Patch(patch));
            }
            Reaction::Delete(object) if self.snapshot.remove(&object) => {
                self.follow_ons.push(FollowOn::Delete { object })
            }
            _ => {}
        }
        Ok(())
    }
}
