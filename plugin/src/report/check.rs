//! The outcome of `check` on one source. Every format is made from this.

use super::grid::NodeGrid;
use super::page::count;
use crate::config::Waivers;
use crate::terminal::{plain, plain_lines};
use noderoles_engine::evaluate::Assessment;
use noderoles_engine::model::{Finding, NotRun, Severity};
use noderoles_engine::policy::{Catalog, PolicyInfo};
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::reading::{Reading, SourceInfo, Unexamined};
use noderoles_engine::snapshot::{Object, ObjectRef, supplied};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub complete: bool,
    pub source: SourceInfo,
    pub policies: Vec<PolicyInfo>,
    pub objects: BTreeMap<String, usize>,
    pub findings: Vec<Finding>,
    pub waived: Vec<Waived>,
    pub checked: Vec<String>,
    pub not_run: Vec<NotRun>,
    pub unexamined: Vec<Unexamined>,
    /// They are among the unexamined too.
    #[serde(skip)]
    pub parts: Vec<ObjectRef>,
    pub problems: Vec<Problem>,
    pub stale_waivers: Vec<String>,
    pub summary: Summary,
    #[serde(skip)]
    pub nodes: Option<NodeGrid>,
}

#[derive(Serialize)]
pub struct Waived {
    #[serde(flatten)]
    pub finding: Finding,
    pub reason: String,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Summary {
    pub error: usize,
    pub warning: usize,
    pub note: usize,
    pub waived: usize,
}

impl Summary {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut summary = Self::default();
        for finding in findings {
            match finding.severity {
                Severity::Error => summary.error += 1,
                Severity::Warning => summary.warning += 1,
                Severity::Note => summary.note += 1,
            }
        }
        summary
    }

    /// Each severity that occurs, the gravest first, with words such as `2 errors`.
    pub(super) fn in_words(self) -> impl Iterator<Item = (Severity, String)> {
        let counts = [
            (Severity::Error, self.error),
            (Severity::Warning, self.warning),
            (Severity::Note, self.note),
        ];
        let occurring = counts.into_iter().filter(|&(_, number)| number > 0);
        occurring.map(|(severity, number)| (severity, count(number, &severity.to_string())))
    }
}

impl Report {
    pub fn new(
        catalog: &Catalog,
        waivers: &Waivers,
        reading: &Reading,
        assessment: Assessment,
    ) -> Self {
        let snapshot = &reading.snapshot;
        let shortfalls = assessment.shortfalls(catalog);
        let problems = [
            &reading.problems[..],
            &catalog.stopped,
            &assessment.problems,
            &shortfalls,
        ]
        .concat();
        let stale_waivers = waivers.stale(&assessment.findings, &assessment.checked, snapshot);
        let mut findings = Vec::new();
        let mut waived = Vec::new();
        for finding in assessment.findings {
            match waivers.reason(&finding, snapshot) {
                Some(reason) => waived.push(Waived {
                    reason: reason.into(),
                    finding,
                }),
                None => findings.push(finding),
            }
        }
        let mut objects = snapshot.count_by_kind();
        objects.remove(supplied::SOURCE_FILE);
        let parts = || snapshot.objects().filter(|object| object.is_part());
        let mut unexamined = reading.unexamined.clone();
        unexamined.extend(parts().map(unexamined_rest));
        Self {
            complete: problems.is_empty(),
            source: reading.source.clone(),
            policies: catalog.active().map(|policy| policy.info()).collect(),
            objects,
            summary: Summary {
                waived: waived.len(),
                ..Summary::of(&findings)
            },
            findings,
            waived,
            checked: assessment.checked,
            not_run: assessment.not_run,
            unexamined,
            parts: parts().map(|part| part.id.as_ref().clone()).collect(),
            problems,
            stale_waivers,
            nodes: None,
        }
    }

    /// For a cluster of a fleet that could not be read at all.
    pub fn failed(source: SourceInfo, error: &anyhow::Error) -> Self {
        Self {
            source,
            problems: vec![Problem::new(
                ProblemCode::NothingChecked,
                format!("{error:#}"),
            )],
            ..Self::default()
        }
    }

    /// The rules that ran and found nothing.
    pub fn clean_rules(&self) -> impl Iterator<Item = &str> {
        let found = self
            .findings
            .iter()
            .chain(self.waived.iter().map(|waived| &waived.finding));
        let fired: HashSet<&str> = found.map(|finding| finding.rule.as_str()).collect();
        self.checked
            .iter()
            .map(String::as_str)
            .filter(move |rule| !fired.contains(rule))
    }

    /// A sentence for each built-in policy that another has taken the place of.
    pub(super) fn replacements(&self) -> impl Iterator<Item = String> {
        let replacing = self
            .policies
            .iter()
            .filter(|policy| policy.replaces_builtin);
        replacing.map(|policy| format!("{} replaces the built-in {}.", policy.source, policy.name))
    }

    /// What tells this report from the others of a fleet.
    pub fn label(&self) -> String {
        self.source
            .context
            .clone()
            .unwrap_or_else(|| self.source.to_string())
    }
}

fn unexamined_rest(part: &Object) -> Unexamined {
    Unexamined {
        file: part.origin.as_ref().map(|origin| origin.file.to_string()),
        object: Some(part.id.as_ref().clone()),
        reason: "the input holds only a part of it, and the rest is unknown".into(),
    }
}

/// For formats with one field for a whole finding, and no place for its object.
pub(super) fn full_text(finding: &Finding) -> String {
    let text = format!(
        "{}: {}\n{}",
        plain(&finding.object),
        finding.message,
        finding.help
    );
    plain_lines(text.trim_end())
}
