//! The outcome of `what-if` and `diff`. Every format is made from this.

mod answer;
mod brief;
mod text;

pub(super) use text::consequences;
pub use text::text;

use super::Summary;
use super::grid::NodeGrid;
use super::page::{count, group_by};
use crate::oc::Refusal;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Effect, Finding, Severity};
use noderoles_engine::snapshot::{Change, Extent};
use serde::Serialize;

const FIELDS_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// One command.
    Change,
    Runbook,
    /// Two versions of some manifests.
    Trees,
    /// One cluster at two times.
    Dumps,
}

#[derive(Serialize)]
pub struct ForecastReport {
    pub answer: String,
    #[serde(flatten)]
    pub forecast: Forecast,
    pub refused: Vec<Refusal>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepReport>,
    #[serde(skip)]
    pub topic: Topic,
    #[serde(skip)]
    pub nodes: Option<NodeGrid>,
}

#[derive(Serialize)]
pub struct StepReport {
    pub line: usize,
    pub command: String,
    #[serde(rename = "forecast")]
    pub report: ForecastReport,
}

impl ForecastReport {
    pub fn new(
        topic: Topic,
        forecast: Forecast,
        refused: Vec<Refusal>,
        steps: Vec<StepReport>,
    ) -> Self {
        let mut report = Self {
            answer: String::new(),
            forecast,
            refused,
            steps,
            topic,
            nodes: None,
        };
        report.answer = answer::of(&report);
        report
    }

    fn first_error(&self) -> Option<&Finding> {
        let mut findings = self.forecast.introduced.iter();
        findings.find(|finding| finding.severity == Severity::Error)
    }

    /// The errors and the warnings that it brings, each as a number in words.
    fn alarms(&self) -> Vec<String> {
        let counts = Summary::of(&self.forecast.introduced).in_words();
        let alarms = counts.filter(|(severity, _)| *severity > Severity::Note);
        alarms.map(|(_, words)| words).collect()
    }

    /// Whether there is nothing to it that a person has to read.
    pub(super) fn is_quiet(&self) -> bool {
        self.forecast.disruptive == Disruption::No
            && self.alarms().is_empty()
            && self.refused.is_empty()
    }

    /// The findings of a runbook that no one step brings.
    pub(super) fn left_at_the_end(&self) -> Vec<&Finding> {
        let is_of_a_step = |finding: &Finding| {
            let mut of_steps = self
                .steps
                .iter()
                .flat_map(|step| &step.report.forecast.introduced);
            of_steps.any(|other| other.fingerprint == finding.fingerprint)
        };
        self.forecast
            .introduced
            .iter()
            .filter(|finding| !is_of_a_step(finding))
            .collect()
    }

    /// A table, of which the first row has the titles.
    pub(super) fn step_rows(&self, set_command: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows = vec![
            ["STEP", "LINE", "COMMAND", "RESULT"]
                .map(String::from)
                .into(),
        ];
        for (number, step) in (1_usize..).zip(&self.steps) {
            let result = step.report.in_short();
            rows.push(vec![
                number.to_string(),
                step.line.to_string(),
                set_command(&step.command),
                result,
            ]);
        }
        rows
    }

    fn in_short(&self) -> String {
        let mut parts = self.alarms();
        if !self.refused.is_empty() {
            parts.push("fails in part".into());
        }
        match self.forecast.disruptive {
            Disruption::Yes => parts.push("disruptive".into()),
            Disruption::Unknown => parts.push("unknown".into()),
            Disruption::No if parts.is_empty() => parts.push("harmless".into()),
            Disruption::No => {}
        }
        parts.join(", ")
    }

    /// With their heading. Between two dumps, that a change is unexamined says no more than that it is there.
    pub(super) fn effects_to_show(&self) -> (&'static str, Vec<&Effect>) {
        let effects = self.forecast.effects.iter();
        if self.topic != Topic::Dumps {
            return ("Effects", effects.collect());
        }
        let examined = effects.filter(|effect| effect.code.as_deref() != Some(Effect::UNEXAMINED));
        ("Had one command made these changes", examined.collect())
    }

    /// The rules that did not run, as a number.
    pub(super) fn skipped_rules(&self) -> Option<String> {
        let skipped = super::text::worth_listing(&self.forecast.not_run).len();
        (skipped > 0).then(|| format!("{} did not run; -v says why.", count(skipped, "rule")))
    }

    /// What was looked at.
    pub(super) fn scope(&self) -> String {
        let source = &self.forecast.source;
        let compared = source.files.join(" with ");
        match self.topic {
            Topic::Change | Topic::Runbook => {
                format!("Forecast for {source}. Nothing was changed.")
            }
            Topic::Trees => format!("Compared {compared}, and no cluster."),
            Topic::Dumps => format!("Compared {compared}, in the kinds that the policies read."),
        }
    }
}

impl StepReport {
    pub(super) fn heading(&self, number: usize) -> String {
        format!("Step {number}, line {}: {}", self.line, self.command)
    }
}

/// The same edit to objects of one kind makes a group.
pub(super) fn alike_edits(forecast: &Forecast) -> Vec<Vec<&Change>> {
    group_by(&forecast.edits, |edit| {
        (&edit.object.kind, describe_edit(edit))
    })
}

/// Names the fields, and never their values, which may be credentials.
pub(super) fn describe_edit(edit: &Change) -> String {
    match &edit.extent {
        Extent::Created => "new".into(),
        Extent::Deleted => "deleted".into(),
        Extent::Edited(fields) => super::page::some_of(fields.iter(), FIELDS_SHOWN),
    }
}
