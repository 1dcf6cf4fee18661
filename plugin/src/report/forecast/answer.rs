//! The sentences that open a forecast.

use super::{ForecastReport, Topic};
use crate::report::listing;
use crate::report::page::count;
use noderoles_engine::model::{Disruption, Severity};
use noderoles_engine::problem::ProblemCode;

pub fn of(report: &ForecastReport) -> String {
    let forecast = &report.forecast;
    let mut sentences = match report.topic {
        Topic::Runbook => of_runbook(report),
        Topic::Dumps => of_dumps(report),
        Topic::Change | Topic::Trees => of_change(report),
    };
    if !report.refused.is_empty() {
        sentences.push(format!(
            "`oc` would fail on {}.",
            count(report.refused.len(), "object")
        ));
    }
    if forecast
        .problems
        .iter()
        .any(|problem| problem.code != ProblemCode::StepRefused)
    {
        sentences.insert(
            0,
            "The run is incomplete, so there may be more than this.".into(),
        );
    }
    sentences.join(" ")
}

/// As in `2 errors and 1 warning`.
fn alarms(report: &ForecastReport) -> Option<String> {
    let parts = report.alarms();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

fn of_change(report: &ForecastReport) -> Vec<String> {
    let forecast = &report.forecast;
    let mut sentences: Vec<_> = forecast
        .summaries
        .iter()
        .map(|summary| summary.answer.clone())
        .collect();
    if !sentences.is_empty() {
        // The summary of an operation has weighed its findings.
        let alarms = alarms(report).filter(|_| forecast.operation.is_none());
        sentences.extend(alarms.map(|alarms| format!("It brings {alarms}.")));
        return sentences;
    }
    let changes_nothing = forecast.targets.is_empty() && forecast.operation.is_none();
    sentences.push(match (alarms(report), forecast.disruptive) {
        (Some(alarms), Disruption::Yes) => format!("This is disruptive, and brings {alarms}."),
        (Some(alarms), _) => format!("This brings {alarms}."),
        (None, Disruption::Yes) => "This is disruptive.".into(),
        (None, Disruption::Unknown) => "Whether this is disruptive cannot be known.".into(),
        (None, Disruption::No) if changes_nothing => {
            "This would change nothing that the policies read.".into()
        }
        (None, Disruption::No) => "This is not disruptive, and brings no error or warning.".into(),
    });
    sentences.extend(gravest_point(report));
    sentences
}

/// The one thing to know, with the object that it is about.
fn gravest_point(report: &ForecastReport) -> Option<String> {
    let forecast = &report.forecast;
    if let Some(finding) = forecast
        .introduced
        .iter()
        .find(|finding| finding.severity > Severity::Note)
    {
        return Some(format!(
            "{}: {}",
            finding.object,
            first_sentence(&finding.message)
        ));
    }
    let sorts = listing::sorts(
        forecast
            .effects
            .iter()
            .filter(|effect| effect.disruptive > Disruption::No),
    );
    match sorts.first() {
        Some(sort) => Some(format!(
            "{}: {}",
            sort[0][0].object,
            first_sentence(&sort[0][0].message)
        )),
        None if forecast.disruptive == Disruption::Unknown => {
            Some(format!("{}.", forecast.unexamined.first()?))
        }
        None => None,
    }
}

fn first_sentence(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    line.split_inclusive(". ")
        .next()
        .unwrap_or_default()
        .trim_end()
}

fn of_dumps(report: &ForecastReport) -> Vec<String> {
    let forecast = &report.forecast;
    let objects = count(forecast.targets.len(), "object");
    let resolved = count(forecast.resolved.len(), "finding");
    let Some(alarms) = alarms(report) else {
        return vec![format!(
            "No error or warning is new. {objects} changed, and {resolved} went away."
        )];
    };
    let mut sentences = vec![format!(
        "The second dump has {alarms} that the first had not."
    )];
    sentences.extend(gravest_point(report));
    sentences
}

fn of_runbook(report: &ForecastReport) -> Vec<String> {
    let steps = || (1..).zip(&report.steps);
    let mut sentences = Vec::new();
    let mut problems = report.forecast.problems.iter();
    if let Some(refusal) = problems.find(|problem| problem.code == ProblemCode::StepRefused) {
        let cause = refusal.message.lines().next().unwrap_or_default();
        let stop = if cause.ends_with('?') { "" } else { "." };
        sentences.push(format!("This runbook would not get through. {cause}{stop}"));
    }
    let harmful =
        steps().find_map(|(number, step)| Some((number, step, step.report.first_error()?)));
    if let Some((number, step, error)) = harmful {
        sentences.push(format!("Step {number}, at line {}, does harm.", step.line));
        sentences.extend(gravest_point(&step.report));
        let mends = |later: &super::StepReport| {
            later
                .report
                .forecast
                .resolved
                .iter()
                .any(|finding| finding.fingerprint == error.fingerprint)
        };
        if let Some((later, _)) = steps().skip(number).find(|(_, step)| mends(step)) {
            sentences.push(format!("Step {later} mends that, so change the order."));
        }
    } else if report.first_error().is_some() {
        sentences.push("This runbook leaves an error behind.".into());
        sentences.extend(gravest_point(report));
    } else if sentences.is_empty() {
        sentences.push(of_sound_steps(report));
    }
    sentences
}

fn of_sound_steps(report: &ForecastReport) -> String {
    let steps = || report.steps.iter().map(|step| &step.report.forecast);
    let disruptive = steps()
        .filter(|step| step.disruptive == Disruption::Yes)
        .count();
    let unknown = steps().filter(|step| step.has_unknowns()).count();
    let all = count(report.steps.len(), "step");
    let mut sentence = match unknown {
        0 => "No step brings an error.".to_owned(),
        _ => format!("No error is foreseen, but {unknown} of {all} cannot be known in full."),
    };
    sentence += &match disruptive {
        0 if unknown > 0 => String::new(),
        0 => " None is disruptive.".into(),
        1 => format!(" 1 of {all} is disruptive."),
        _ => format!(" {disruptive} of {all} are disruptive."),
    };
    if let Some(warnings) = alarms(report) {
        sentence += &format!(" The runbook brings {warnings}.");
    }
    sentence
}
