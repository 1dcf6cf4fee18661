//! The text that `expected.snap` holds for one case.

use super::clusters::FIXTURES;
use crate::policy;
use noderoles_sdk::testing::Forecast;
use noderoles_sdk::wire::{Edit, Finding, Fix, NotRun, Operation, Outcome};
use noderoles_sdk::{Disruption, Grade, ObjectRef, Severity};
use std::fmt;

pub struct Snapshot {
    /// The rule under test.
    rule: String,
    lines: Vec<String>,
}

impl Snapshot {
    pub fn new(rule: &str) -> Self {
        Self {
            rule: rule.to_owned(),
            lines: Vec::new(),
        }
    }

    /// Adds every finding of the policy in full, and why the rule under test did not run.
    pub fn outcome(&mut self, outcome: &Outcome) {
        if let Some(NotRun { code, reason, .. }) = self.not_run(outcome) {
            self.lines.push(format!("not run ({code}): {reason}"));
        } else if outcome.findings.is_empty() {
            self.lines.push("nothing found".to_owned());
        }
        for finding in sorted(&outcome.findings) {
            self.finding(finding);
        }
    }

    /// Adds the summary, and each effect on a line.
    pub fn effects(&mut self, forecast: &Forecast) {
        self.lines.extend_from_slice(&forecast.summary);
        for (effect, code) in forecast.effects.iter().zip(&forecast.codes) {
            let disruption = match effect.disruptive {
                Disruption::Yes => "disruptive",
                Disruption::Unknown => "unknown",
                Disruption::No => "not disruptive",
            };
            let label = code.as_deref().unwrap_or(disruption);
            let message = effect.message.lines().next().unwrap_or_default();
            self.lines
                .push(format!("[{label}] {}: {message}", name(&effect.object)));
        }
    }

    /// Adds in brief what a second check says, once the fixes are applied.
    pub fn after_fixes(&mut self, outcome: &Outcome) {
        let mut remaining = Vec::new();
        if let Some(NotRun { code, .. }) = self.not_run(outcome) {
            remaining.push(format!("not run ({code})"));
        }
        for finding in sorted(&outcome.findings) {
            remaining.push(format!("{} on {}", finding.rule, name(&finding.object)));
        }
        if remaining.is_empty() {
            remaining.push("nothing found".to_owned());
        }
        let remaining = remaining.join(", ");
        self.lines.push(format!("after the fixes: {remaining}"));
    }

    fn not_run<'a>(&self, outcome: &'a Outcome) -> Option<&'a NotRun> {
        let mut skipped = outcome.not_run.iter();
        skipped.find(|skipped| skipped.rule == self.rule)
    }

    fn finding(&mut self, finding: &Finding) {
        let Finding { rule, object, .. } = finding;
        let severity = severity(finding);
        self.lines.push(format!("{severity}: {rule}"));
        let object = format!("{} ({})", name(object), object.api_version);
        self.entry("object", &object);
        self.entry("discriminator", &finding.discriminator);
        self.entry("field", finding.field.as_deref().unwrap_or_default());
        self.entry("message", &finding.message);
        self.entry("help", &finding.help);
        for related in &finding.related {
            self.entry("related", &name(related));
        }
        if let Some(fix) = &finding.fix {
            self.fix(fix);
        }
    }

    fn fix(&mut self, fix: &Fix) {
        let key = match fix.grade {
            Grade::Safe => "fix (safe)",
            Grade::Disruptive => "fix (disruptive)",
            Grade::Manual => "fix (manual)",
        };
        self.lines.push(format!("  {key}: {}", fix.summary));
        for patch in &fix.patches {
            let object = name(&patch.object);
            self.lines.push(format!("    patch: {object}"));
            for edit in &patch.edits {
                self.lines.push(format!("      {}", describe(edit)));
            }
        }
        for premise in &fix.premises {
            let object = match premise.object.name.as_str() {
                "" => format!("every {}", premise.object.kind),
                _ => name(&premise.object),
            };
            let field = &premise.field;
            self.lines.push(format!("    premise: {field} of {object}"));
        }
    }

    /// One part of a finding, unless it is empty. Further lines are indented below the first.
    fn entry(&mut self, key: &str, text: &str) {
        let mut lines = text.lines();
        if let Some(first) = lines.next() {
            self.lines.push(format!("  {key}: {first}"));
        }
        self.lines.extend(lines.map(|line| format!("    {line}")));
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fixtures = format!("{FIXTURES}/");
        for line in &self.lines {
            // Files are named as a case names its base.
            let line = line.replace(&fixtures, "");
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// A policy promises no order.
fn sorted(findings: &[Finding]) -> Vec<&Finding> {
    let mut sorted: Vec<_> = findings.iter().collect();
    sorted.sort_by_key(|&finding| {
        (
            &finding.rule,
            name(&finding.object),
            &finding.message,
            &finding.discriminator,
            &finding.field,
        )
    });
    sorted
}

/// The finding's own, or else its rule's.
pub fn effective_severity(finding: &Finding) -> Severity {
    let rules = policy().manifest().rules;
    let rule = rules.iter().find(|rule| rule.id == finding.rule);
    let default = rule.expect("the rule is in the manifest").severity;
    finding.severity.unwrap_or(default)
}

fn severity(finding: &Finding) -> &'static str {
    match effective_severity(finding) {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn name(object: &ObjectRef) -> String {
    let ObjectRef { kind, name, .. } = object;
    match &object.namespace {
        Some(namespace) => format!("{kind} {namespace}/{name}"),
        None => format!("{kind} {name}"),
    }
}

fn describe(Edit { field, operation }: &Edit) -> String {
    match operation {
        Operation::Set(value) => format!("set {field} to {value}"),
        Operation::Remove => format!("remove {field}"),
        Operation::AddItem(item) => format!("add {item} to {field}"),
        Operation::RemoveItem(item) => format!("remove {item} from {field}"),
    }
}
