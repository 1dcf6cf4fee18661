//! Checks that a policy's answers stay within what its manifest declared.

use crate::model::{
    Consequences, Explanation, Fact, FactKey, Finding, Fix, Grade, Location, Need, Outcome,
    Reaction,
};
use crate::policy::{Policy, grants, is_name};
use crate::snapshot::{FieldPath, Object, ObjectRef, Query, Snapshot};
use anyhow::{Context, Result, ensure};

const MAX_TEXT_BYTES: usize = 16 << 10;
const ELLIPSIS: &str = "...";

/// Also drops what belongs to a rule that was not asked for, and gives each finding its location.
pub(super) fn outcome(
    outcome: &mut Outcome,
    policy: &Policy,
    rules: &[String],
    snapshot: &Snapshot,
) -> Result<()> {
    outcome
        .not_run
        .retain(|skipped| rules.contains(&skipped.rule));
    for skipped in &mut outcome.not_run {
        shorten(&mut skipped.reason);
    }
    findings(&mut outcome.findings, policy, rules, snapshot)
}

fn findings(
    findings: &mut Vec<Finding>,
    policy: &Policy,
    rules: &[String],
    snapshot: &Snapshot,
) -> Result<()> {
    findings.retain(|finding| rules.contains(&finding.rule));
    for finding in findings {
        let object = &finding.object;
        ensure!(
            object.name.len().max(object.kind.len()) <= MAX_TEXT_BYTES,
            "it gave an object a name longer than the limit of {} KiB",
            MAX_TEXT_BYTES >> 10
        );
        shorten(&mut finding.message);
        shorten(&mut finding.help);
        finding.location = locate(finding, snapshot);
        if let Some(proposed) = &mut finding.fix {
            fix(proposed, policy, snapshot)?;
        }
    }
    Ok(())
}

fn locate(finding: &Finding, snapshot: &Snapshot) -> Option<Location> {
    let origin = snapshot.get(&finding.object)?.origin.as_ref()?;
    let line = match &finding.field {
        Some(field) => origin.line_of(field),
        None => origin.line,
    };
    Some(Location {
        file: origin.file.to_string(),
        line,
    })
}

fn fix(fix: &mut Fix, policy: &Policy, snapshot: &Snapshot) -> Result<()> {
    shorten(&mut fix.summary);
    fix.patches.retain(|patch| !patch.edits.is_empty());
    if fix.patches.is_empty() {
        fix.grade = Grade::Manual;
    }
    for patch in &fix.patches {
        // The rest of the object may be what makes the patch costly.
        if snapshot.get(&patch.object).is_some_and(Object::is_part) {
            fix.grade = fix.grade.max(Grade::Disruptive);
        }
        for edit in &patch.edits {
            let need = need_that_patches(policy, snapshot, &patch.object, &edit.field)?;
            if !grants::is_default_write(&need.query, &edit.field) {
                fix.grade = fix.grade.max(Grade::Disruptive);
            }
        }
    }
    for (object, field) in &fix.premises {
        premise(policy, object, field)?;
    }
    Ok(())
}

fn premise(policy: &Policy, object: &ObjectRef, field: &FieldPath) -> Result<()> {
    if !object.is_whole_kind() {
        ensure!(
            policy.manifest.reads(object, field),
            "a fix relies on {field} of {object}, which it does not read"
        );
        return Ok(());
    }
    let reads_every_one = |need: &Need| {
        let resource = &need.query.resource;
        resource.holds(object)
            && need.query == Query::all(resource.clone())
            && !need.on_demand
            && need.mask.covers(field)
    };
    ensure!(
        policy.manifest.needs.iter().any(reads_every_one),
        "a fix relies on {field} of every {:.100}, which it does not read",
        object.kind
    );
    Ok(())
}

fn need_that_patches<'a>(
    policy: &'a Policy,
    snapshot: &Snapshot,
    id: &ObjectRef,
    field: &FieldPath,
) -> Result<&'a Need> {
    let object = snapshot.get(id);
    let allows = |need: &&Need| {
        let gives_object = object.is_some_and(|object| need.query.selects(object));
        gives_object && need.patches.iter().any(|allowed| allowed.contains(field))
    };
    let need = policy.manifest.needs.iter().find(allows);
    need.with_context(|| {
        format!(
            "a fix would patch {field} of {id}, which is not among the patches that it declared"
        )
    })
}

pub(super) fn explanation(answer: &mut Explanation, policy: &Policy) -> Result<()> {
    facts(&mut answer.facts, &policy.manifest.explained_keys)?;
    wants(&answer.wants, policy)
}

fn wants(positions: &[usize], policy: &Policy) -> Result<()> {
    for &position in positions {
        let need = policy.manifest.needs.get(position);
        ensure!(
            need.is_some_and(|need| need.on_demand),
            "it wants need {position}, which is not read on demand"
        );
    }
    Ok(())
}

pub(super) fn facts(facts: &mut [Fact], keys: &[FactKey]) -> Result<()> {
    for fact in facts {
        let is_declared = keys.iter().any(|declared| declared.key == fact.key);
        ensure!(
            is_declared,
            "it stated the fact `{:.100}`, which its manifest lacks",
            fact.key
        );
        if let Some(value) = &mut fact.value {
            shorten(value);
        }
        shorten(&mut fact.reason);
    }
    Ok(())
}

pub(super) fn consequences(
    answer: &mut Consequences,
    policy: &Policy,
    rules: &[String],
    after: &Snapshot,
) -> Result<()> {
    for effect in &mut answer.effects {
        shorten(&mut effect.message);
        effect.series.iter_mut().for_each(shorten);
        if let Some(code) = &effect.code {
            ensure!(
                is_name(code),
                "the effect code `{code:.100}` is not lower-case letters, digits and dashes"
            );
        }
    }
    if let Some(summary) = &mut answer.summary {
        shorten(&mut summary.answer);
        summary.rows.iter_mut().flatten().for_each(shorten);
    }
    for harmless in &mut answer.harmless {
        shorten(&mut harmless.reason);
    }
    wants(&answer.wants, policy)?;
    for foreseen in &answer.reactions {
        reaction(foreseen, policy)?;
    }
    findings(&mut answer.findings, policy, rules, after)
}

fn reaction(reaction: &Reaction, policy: &Policy) -> Result<()> {
    let manifest = &policy.manifest;
    match reaction {
        Reaction::Patch(patch) => {
            let object = &patch.object;
            for field in patch.edits.iter().map(|edit| &edit.field) {
                ensure!(
                    manifest.reads(object, field),
                    "it foresaw a change to {field} of {object}, which it does not read"
                );
            }
        }
        Reaction::Delete(object) => {
            ensure!(
                manifest.admits(object),
                "it foresaw the end of {object}, which it does not read"
            );
        }
        Reaction::Create(object) => {
            let is_read = |need: &Need| need.query.admits(&object.id) && reads_all_of(need, object);
            ensure!(
                manifest.needs.iter().any(is_read),
                "it foresaw a new {} with fields that it does not read",
                object.id
            );
        }
    }
    Ok(())
}

fn reads_all_of(need: &Need, object: &Object) -> bool {
    let mut read = String::new();
    need.mask.cut(&object.json, &mut read).is_some() && read == *object.json
}

fn shorten(text: &mut String) {
    if text.len() <= MAX_TEXT_BYTES {
        return;
    }
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES - ELLIPSIS.len()));
    // Half of a command might do something else than the whole.
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    if text[last_line..].trim_start().starts_with("$ ") {
        text.truncate(last_line);
    }
    text.push_str(ELLIPSIS);
    text.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_command_is_dropped_and_never_cut() {
        let mut help = format!("Run:\n$ oc delete node {}", "é".repeat(MAX_TEXT_BYTES));
        shorten(&mut help);
        assert_eq!(help, "Run:\n...");
    }
}
