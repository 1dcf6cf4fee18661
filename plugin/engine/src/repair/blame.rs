//! Tells which fixes of a batch may be to blame for a trial that failed.

use super::Candidate;
use crate::snapshot::{ObjectRef, Patch};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone)]
pub(super) enum Objection {
    /// The fix does not work, or breaks something else.
    Unsound(String),
    Disruptive,
}

pub(super) struct Complaint {
    pub objection: Objection,
    /// Fixes that patch one of these may be to blame.
    pub objects: Vec<ObjectRef>,
    /// The fingerprint of the one finding whose fix is to blame, if that is known.
    pub fingerprint: Option<String>,
}

impl Complaint {
    pub fn unsound(reason: String, objects: Vec<ObjectRef>) -> Self {
        Self {
            objection: Objection::Unsound(reason),
            objects,
            fingerprint: None,
        }
    }
}

#[derive(Clone)]
pub(super) enum Blame {
    Clear,
    Suspected,
    Certain(Objection),
}

impl Blame {
    /// One for each fix of the batch. A fix is surely to blame if it alone, or with fixes that do
    /// the very same, touches what a complaint is about.
    pub fn assign(batch: &[Candidate], complaints: &[Complaint]) -> Vec<Self> {
        let mut patches_by_object = BTreeMap::<&ObjectRef, Vec<(usize, &Patch)>>::new();
        let mut positions = HashMap::new();
        for (position, fix) in batch.iter().enumerate() {
            positions.insert(&fix.finding.fingerprint, position);
            for patch in fix.finding.patches() {
                patches_by_object
                    .entry(&patch.object)
                    .or_default()
                    .push((position, patch));
            }
        }
        let mut blames = vec![Self::Clear; batch.len()];
        for complaint in complaints {
            let of_objects = complaint
                .objects
                .iter()
                .filter_map(|object| patches_by_object.get(object));
            let touching: Vec<(usize, &Patch)> = of_objects.flatten().copied().collect();
            let is_one_deed = touching.iter().all(|&(position, patch)| {
                let (first_position, first_patch) = touching[0];
                position == first_position || patch == first_patch
            });
            let named = complaint
                .fingerprint
                .as_ref()
                .and_then(|fingerprint| positions.get(fingerprint))
                .copied();
            for position in touching.iter().map(|(position, _)| *position).chain(named) {
                if blames[position].certain().is_some() {
                    continue;
                }
                let is_certain = is_one_deed && named.is_none_or(|named| named == position);
                blames[position] = if is_certain {
                    Self::Certain(complaint.objection.clone())
                } else {
                    Self::Suspected
                };
            }
        }
        blames
    }

    pub fn certain(&self) -> Option<&Objection> {
        match self {
            Self::Certain(objection) => Some(objection),
            _ => None,
        }
    }

    pub fn is_clear(&self) -> bool {
        matches!(self, Self::Clear)
    }
}
