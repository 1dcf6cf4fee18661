//! What a MachineConfig costs where there is no cluster at all, as between two versions of a repository.

use crate::configs;
use crate::members;
use crate::operator::{ConfigChange, Cost, cost_by_itself, machine_configs};
use noderoles_sdk::{Cluster, Consequences, Disruption, Effect, Node, Object, keys, kinds, text};

/// Every cluster has a pool for each. Another role may have no node.
const USUAL_ROLES: [&str; 2] = ["master", "worker"];

pub fn foresee(
    before: &Cluster,
    after: &Cluster,
    changes: &[ConfigChange],
    consequences: &mut Consequences,
) {
    if !Node::seen(after).iter().all(|node| node.is_part()) {
        return;
    }
    let is_paused = |role: &str| configs::pool_named(after, role).is_some_and(members::is_paused);
    for change in changes
        .iter()
        .filter(|change| change.object.kind() == kinds::MACHINE_CONFIG.name)
    {
        for role in USUAL_ROLES.into_iter().filter(|role| !is_paused(role)) {
            let of_role = |cluster: &Cluster| -> Option<Object> {
                let mut configs = machine_configs(cluster).iter().copied();
                let config = configs.find(|config| config.name() == change.object.name())?;
                (config.label(keys::CONFIG_ROLE) == Some(role)).then_some(config)
            };
            let (cost, items) = cost_by_itself(after, of_role(before), of_role(after));
            let fate = match cost {
                Cost::Reboot => "is drained and rebooted",
                Cost::Drain => "is drained",
                Cost::Nothing | Cost::Live | Cost::Stuck => continue,
            };
            let message = format!(
                "Every {role} {fate} for {}, unless another config hides the change.",
                text::list(items.iter().map(ToString::to_string))
            );
            let effect = Effect::new(change.object, Disruption::Yes, message);
            consequences.add(effect.caused_by(change.causes.clone()));
        }
    }
}
