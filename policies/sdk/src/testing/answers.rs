//! The engine's answers, in the records that a [`Fixture`](super::Fixture) returns.

use super::native::{to_disruption, to_object_ref};
use crate::wire;
use noderoles_engine::model::{
    Effect, Fact, Finding, Fix, Grade, NotRun, Severity, Summary, short_rule_id,
};
use noderoles_engine::snapshot::{Edit, EditAction, Patch};

pub fn finding(finding: &Finding) -> wire::Finding {
    wire::Finding {
        rule: short_rule_id(&finding.rule).into(),
        severity: finding.own_severity.map(severity),
        object: to_object_ref(&finding.object),
        discriminator: finding.discriminator.clone(),
        field: finding.field.as_ref().map(ToString::to_string),
        message: finding.message.clone(),
        help: finding.help.clone(),
        related: finding.related.iter().map(to_object_ref).collect(),
        fix: finding.fix.as_ref().map(fix),
    }
}

fn severity(severity: Severity) -> wire::Severity {
    match severity {
        Severity::Note => wire::Severity::Note,
        Severity::Warning => wire::Severity::Warning,
        Severity::Error => wire::Severity::Error,
    }
}

fn fix(fix: &Fix) -> wire::Fix {
    let grade = match fix.grade {
        Grade::Safe => wire::Grade::Safe,
        Grade::Disruptive => wire::Grade::Disruptive,
        Grade::Manual => wire::Grade::Manual,
    };
    let premises = fix.premises.iter().map(|(object, field)| wire::Premise {
        object: to_object_ref(object),
        field: field.to_string(),
    });
    wire::Fix {
        grade,
        summary: fix.summary.clone(),
        patches: fix.patches.iter().map(patch).collect(),
        premises: premises.collect(),
    }
}

fn patch(patch: &Patch) -> wire::Patch {
    wire::Patch {
        object: to_object_ref(&patch.object),
        edits: patch.edits.iter().map(edit).collect(),
    }
}

fn edit(edit: &Edit) -> wire::Edit {
    let operation = match &edit.action {
        EditAction::Set(value) => wire::Operation::Set(value.to_string()),
        EditAction::Remove => wire::Operation::Remove,
        EditAction::AddItem(item) => wire::Operation::AddItem(item.to_string()),
        EditAction::RemoveItem(item) => wire::Operation::RemoveItem(item.to_string()),
    };
    wire::Edit {
        field: edit.field.to_string(),
        operation,
    }
}

pub fn not_run(not_run: &NotRun) -> wire::NotRun {
    wire::NotRun {
        rule: short_rule_id(&not_run.rule).into(),
        code: not_run.code.clone(),
        reason: not_run.reason.clone(),
    }
}

pub fn fact(fact: &Fact) -> wire::Fact {
    wire::Fact {
        object: to_object_ref(&fact.object),
        key: fact.key.clone(),
        value: fact.value.clone(),
        reason: fact.reason.clone(),
    }
}

pub fn effect(effect: &Effect) -> wire::Effect {
    wire::Effect {
        object: to_object_ref(&effect.object),
        disruptive: to_disruption(effect.disruptive),
        message: effect.message.clone(),
        causes: effect.caused_by.iter().map(to_object_ref).collect(),
    }
}

pub fn summary(summary: &Summary) -> Vec<String> {
    let mut lines = vec![summary.answer.clone()];
    lines.extend(summary.rows.iter().map(|row| row.join(" | ")));
    lines
}
