//! Finds fixes whose outcome would depend on which is written first.

use crate::model::Finding;
use crate::snapshot::{Edit, ObjectRef};
use std::collections::BTreeMap;

/// The distinct edits of some fixes, each with the first finding that proposes it.
pub(super) struct ProposedEdits<'a>(BTreeMap<&'a ObjectRef, Vec<(&'a Edit, &'a Finding)>>);

impl<'a> ProposedEdits<'a> {
    pub fn of(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut by_object = BTreeMap::<_, Vec<(&Edit, _)>>::new();
        for finding in findings {
            for (object, edit) in edits_of(finding) {
                let known = by_object.entry(object).or_default();
                if known.iter().all(|(other, _)| *other != edit) {
                    known.push((edit, finding));
                }
            }
        }
        Self(by_object)
    }

    /// Why the fix of one of the findings cannot be made beside the others, if it cannot.
    pub fn contradiction(&self, finding: &Finding) -> Option<String> {
        for (object, edit) in edits_of(finding) {
            for (other, rival) in &self.0[object] {
                if rival.fingerprint != finding.fingerprint && edit.contradicts(other) {
                    return Some(format!(
                        "it contradicts the fix for {} on {}: both change {} of {object}",
                        rival.rule, rival.object, edit.field
                    ));
                }
            }
        }
        None
    }
}

fn edits_of(finding: &Finding) -> impl Iterator<Item = (&ObjectRef, &Edit)> {
    let patches = finding.patches().iter();
    patches.flat_map(|patch| patch.edits.iter().map(move |edit| (&patch.object, edit)))
}
