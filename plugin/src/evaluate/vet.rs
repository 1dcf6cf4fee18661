//! Holds what a policy returns to what its manifest declared.

use crate::policy::{Policy, grants};
use crate::sandbox::{Consequences, Fact, Finding, Fix, Grade, Location, Need, Reaction};
use crate::snapshot::{FieldPath, ObjectRef, Snapshot};
use anyhow::{Context, Result, ensure};

const MAX_TEXT_BYTES: usize = 16 << 10;

pub fn finding(finding: &mut Finding, policy: &Policy, snapshot: &Snapshot) -> Result<()> {
    limit_text([
        &finding.message,
        &finding.help,
        &finding.object.name,
        &finding.object.kind,
    ])?;
    let origin = snapshot
        .get(&finding.object)
        .and_then(|object| object.origin.as_ref());
    finding.location = origin.map(|origin| Location {
        file: origin.file.to_string(),
        line: finding
            .field
            .as_ref()
            .map_or(origin.line, |field| origin.line_of(field)),
    });
    finding
        .fix
        .as_mut()
        .map_or(Ok(()), |fix| self::fix(fix, policy, snapshot))
}

fn fix(fix: &mut Fix, policy: &Policy, snapshot: &Snapshot) -> Result<()> {
    limit_text([&fix.summary])?;
    fix.patches.retain(|patch| !patch.edits.is_empty());
    if fix.patches.is_empty() {
        fix.grade = Grade::Manual;
    }
    for patch in &fix.patches {
        for field in patch.edits.iter().map(|edit| &edit.field) {
            let declares =
                |need: &&Need| need.patches.iter().any(|allowed| allowed.contains(field));
            let need = needs_holding(policy, snapshot, &patch.object).find(declares);
            let need = need.with_context(|| {
                format!(
                    "a fix would patch {field} of {}, which is outside its grant",
                    patch.object
                )
            })?;
            if !grants::is_default_write(&need.query, field) {
                fix.grade = fix.grade.max(Grade::Disruptive);
            }
        }
    }
    for (object, field) in &fix.premises {
        ensure!(
            reads(policy, object, field),
            "a fix relies on {field} of {object}, which it does not read"
        );
    }
    Ok(())
}

pub fn facts(facts: &[Fact], policy: &Policy) -> Result<()> {
    facts.iter().try_for_each(|fact| {
        let is_declared = policy
            .manifest
            .fact_keys
            .iter()
            .any(|declared| declared.key == fact.key);
        ensure!(
            is_declared,
            "it stated the fact `{:.100}`, which its manifest lacks",
            fact.key
        );
        limit_text(fact.value.iter().chain([&fact.reason]))
    })
}

pub fn consequences(consequences: &Consequences, policy: &Policy) -> Result<()> {
    limit_text(consequences.effects.iter().map(|effect| &effect.message))?;
    consequences
        .reactions
        .iter()
        .try_for_each(|reaction| match reaction {
            Reaction::Patch(patch) => patch.edits.iter().try_for_each(|edit| {
                ensure!(
                    reads(policy, &patch.object, &edit.field),
                    "it foresaw a change to {} of {}, which it does not read",
                    edit.field,
                    patch.object
                );
                Ok(())
            }),
            Reaction::Delete(object) => {
                ensure!(
                    policy
                        .manifest
                        .needs
                        .iter()
                        .any(|need| need.query.admits(object)),
                    "it foresaw the end of {object}, which it does not read"
                );
                Ok(())
            }
        })
}

/// The needs by which the policy was given this object.
fn needs_holding<'a>(
    policy: &'a Policy,
    snapshot: &'a Snapshot,
    id: &ObjectRef,
) -> impl Iterator<Item = &'a Need> {
    let object = snapshot.get(id);
    policy
        .manifest
        .needs
        .iter()
        .filter(move |need| object.is_some_and(|object| need.query.selects(object)))
}

fn reads(policy: &Policy, id: &ObjectRef, field: &FieldPath) -> bool {
    policy
        .manifest
        .needs
        .iter()
        .any(|need| need.query.admits(id) && need.mask.covers(field))
}

fn limit_text<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<()> {
    ensure!(
        texts.into_iter().all(|text| text.len() <= MAX_TEXT_BYTES),
        "it gave a text longer than the limit of {} KiB",
        MAX_TEXT_BYTES >> 10
    );
    Ok(())
}
