//! What a step changes in the sources of configs.

use super::cluster_wide::SETTINGS;
use super::{ignition, tunings};
use crate::configs;
use noderoles_sdk::{Cause, Change, Cluster, Edit, Kind, Object, kinds};

const LABELS: &str = "metadata.labels";

/// What a step does to an object that goes into configs.
pub struct ConfigChange {
    pub object: Object,
    /// The parts of the change that the model examines.
    pub causes: Vec<Cause>,
}

impl ConfigChange {
    pub fn all(before: &Cluster, after: &Cluster) -> Vec<Self> {
        let mut of_machine_config = ignition::examined_fields();
        of_machine_config.push(LABELS);
        let mut changes = Self::of(before, after, kinds::MACHINE_CONFIG, &of_machine_config);
        changes.retain(|change| !configs::is_rendered(change.object));
        for kind in configs::TUNING_KINDS {
            changes.extend(Self::of(before, after, kind, &tunings::EXAMINED_FIELDS));
        }
        for kind in [kinds::PERFORMANCE_PROFILE, kinds::MACHINE_OS_CONFIG] {
            changes.extend(Self::of(before, after, kind, &["spec", LABELS]));
        }
        for setting in SETTINGS {
            changes.extend(Self::of(
                before,
                after,
                setting.kind,
                &setting.examined_fields(),
            ));
        }
        changes
    }

    fn of(before: &Cluster, after: &Cluster, kind: Kind, fields: &[&str]) -> Vec<Self> {
        let mut changes = Vec::new();
        for change in Change::all(before, after, kind) {
            if let Change::Created(object) | Change::Deleted(object) = change {
                changes.push(Self {
                    object,
                    causes: vec![Cause::existence(object)],
                });
            }
        }
        for edit in Edit::all(before, after, kind) {
            let touched = fields.iter().filter(|field| edit.touches(field));
            let causes = touched
                .map(|&field| Cause::field(edit.after, field))
                .collect();
            changes.push(Self {
                object: edit.after,
                causes,
            });
        }
        changes
    }

    pub fn is_cluster_wide(&self) -> bool {
        SETTINGS
            .iter()
            .any(|setting| setting.kind.name == self.object.kind())
    }
}
