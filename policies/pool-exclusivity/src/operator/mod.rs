//! A model of the machine-config operator, which is run on the cluster before a step and after it.
//!
//! [`sources`] go into a pool's config, [`render`] merges them, [`update`] works out what each node
//! must take, [`cost`] what that costs, and [`waves`] who goes when.

mod changes;
mod cluster_wide;
mod content;
mod cost;
mod difference;
mod ignition;
mod lost;
mod render;
pub mod sources;
pub mod tunings;
mod update;
mod waves;

pub use changes::ConfigChange;
pub use cost::{Cost, POLICY, cost_by_itself, skips_drains};
pub use lost::{Gone, is_rendered_again};
pub use render::{Failure, Renderer};
pub use sources::{Owner, machine_configs};
pub use update::{Planner, Update};
pub use waves::{Rollout, Start, Turn, Wait};

use crate::{blockage, configs};
use noderoles_sdk::{Need, evidence};

pub fn needs() -> Vec<Need> {
    let mut needs = blockage::needs();
    needs.extend(configs::needs());
    needs.extend(evidence::needs());
    needs.extend(cluster_wide::needs());
    needs.extend(sources::needs());
    needs.extend(render::needs());
    needs.extend(tunings::needs());
    needs.extend(waves::needs());
    needs.extend([ignition::need(), cost::need(), update::need()]);
    needs
}
