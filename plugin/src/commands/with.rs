//! `--with`: manifests that are applied to the source before a command looks at it.

use crate::oc::Manifests;
use crate::source::files::Inputs;
use crate::terminal;
use anyhow::Result;
use noderoles_engine::policy::{Catalog, Purpose};
use noderoles_engine::problem::ProblemCode;
use noderoles_engine::reading::{Reading, Unexamined};
use noderoles_engine::snapshot::{Demand, Query, Resource, Snapshot};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Default)]
pub struct With {
    pub manifests: Manifests,
    /// The queries that the command needs only in order to follow the controllers' reactions.
    pub for_reactions: BTreeSet<Query>,
}

impl With {
    /// Widens `demand` to what it takes to apply the manifests and to follow the reactions.
    pub fn read(
        paths: &[PathBuf],
        catalog: &Catalog,
        purpose: Purpose,
        demand: &mut Demand,
    ) -> Result<Self> {
        if paths.is_empty() {
            return Ok(Self::default());
        }
        let mut widened = demand.clone();
        catalog.demand_for_steps(&mut widened, purpose);
        let manifests = Manifests::read(&Inputs::of_paths(paths), &widened)?;
        for unread in &manifests.unread {
            terminal::warn(format_args!("--with: {unread}"));
        }

        let mut for_reactions = BTreeSet::new();
        if manifests.has_api_objects() {
            manifests.keep_whole(&mut widened);
            for query in widened.queries() {
                let is_added = !demand.queries().any(|known| known == query);
                if is_added && !widened.is_on_demand(query) {
                    for_reactions.insert(query.clone());
                }
            }
            for query in &for_reactions {
                widened.put_off(query);
            }
            *demand = widened;
        }
        Ok(Self {
            manifests,
            for_reactions,
        })
    }

    /// A mistyped name would otherwise pass for a new node.
    pub fn warn_of_new_nodes(&self, source: &Snapshot) {
        if source.of_kind(&Resource::nodes()).next().is_none() {
            return;
        }
        for id in self.manifests.ids() {
            if id.is_node() && source.get(id).is_none() {
                terminal::warn(format_args!(
                    "--with: {id} is not in the source, so it is added"
                ));
            }
        }
    }
}

/// A role that `rbac` printed for some of the rules allows nothing that only reactions need, and
/// has to stay enough. So such a refusal is reported, but leaves the run complete.
pub fn excuse_refusals(reading: &mut Reading) {
    let refusals = reading
        .problems
        .extract_if(.., |problem| problem.code == ProblemCode::Refused);
    for refusal in refusals {
        let reason = format!(
            "a controller's reaction may be missing, as {}",
            refusal.message
        );
        terminal::warn(format_args!("--with: {reason}"));
        reading.unexamined.push(Unexamined {
            file: None,
            object: None,
            reason,
        });
    }
}
