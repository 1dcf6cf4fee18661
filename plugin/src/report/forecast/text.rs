//! A forecast as text: the answer, and then what matters most.

use super::{ForecastReport, Topic, alike_edits, brief, describe_edit};
use crate::report::findings;
use crate::report::listing::{self, GROUPS_SHOWN, OBJECTS_SHOWN, first_groups, objects};
use crate::report::page::{Page, count, disruption_label, group_by, some_of};
use crate::report::{map, text};
use crate::terminal::{self, BOLD, DIM, GREEN, YELLOW, paint, plain};
use anstyle::Style;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Finding, Severity};

pub fn text(report: &ForecastReport) -> String {
    let forecast = &report.forecast;
    let mut page = Page::new();
    page.wrapped(0, BOLD, &report.answer);
    let is_summed_up = forecast.operation.is_some() && !forecast.summaries.is_empty();
    let is_brief = is_summed_up && !terminal::is_verbose();
    if report.topic == Topic::Runbook {
        steps(&mut page, report);
    } else {
        body(&mut page, report, is_brief);
    }
    page.gap();
    page.painted(0, tally(forecast));
    page.wrapped(0, DIM, report.scope());
    // Most rules need a cluster, and two trees have none.
    let is_counted = is_brief || (report.topic == Topic::Trees && !terminal::is_verbose());
    if let Some(line) = report.skipped_rules().filter(|_| is_counted) {
        page.wrapped(0, DIM, line);
    } else {
        text::not_run(&mut page, &forecast.not_run);
    }
    page.problems(&forecast.problems);
    page.finish()
}

fn body(page: &mut Page, report: &ForecastReport, is_brief: bool) {
    let forecast = &report.forecast;
    for summary in &forecast.summaries {
        table(page, &summary.rows);
    }
    refused(page, report);
    if is_brief {
        return brief::consequences(page, forecast);
    }
    match report.topic {
        Topic::Change | Topic::Runbook => {
            targets(page, forecast);
            consequences(page, forecast);
        }
        Topic::Trees => {
            consequences(page, forecast);
            edits(page, forecast);
        }
        Topic::Dumps => history(page, report),
    }
}

/// What is known to have changed comes before what the policies make of it.
fn history(page: &mut Page, report: &ForecastReport) {
    let forecast = &report.forecast;
    findings::list(page, &forecast.introduced);
    resolved(page, forecast);
    edits(page, forecast);
    fact_changes(page, forecast);
    let (heading, effects) = report.effects_to_show();
    if !effects.is_empty() {
        page.heading(heading);
        listing::effects(page, effects);
    }
    listing::unexamined_without_object(page, forecast);
}

fn steps(page: &mut Page, report: &ForecastReport) {
    if !report.steps.is_empty() {
        table(page, &report.step_rows(str::to_owned));
    }
    for (number, step) in (1..).zip(&report.steps) {
        if terminal::is_verbose() || !step.report.is_quiet() {
            page.gap();
            page.wrapped(0, BOLD.underline(), step.heading(number));
            page.wrapped(0, Style::new(), &step.report.answer);
            body(page, &step.report, !terminal::is_verbose());
        }
    }
    let left = report.left_at_the_end();
    if !left.is_empty() {
        page.gap();
        page.wrapped(0, BOLD.underline(), "At the end");
        findings::list(page, left);
    }
}

fn table(page: &mut Page, rows: &[Vec<String>]) {
    if let Some((titles, rows)) = rows.split_first() {
        let titles = titles.iter().map(|title| paint(BOLD, title)).collect();
        let rows = rows.iter().map(|row| row.iter().map(plain).collect());
        page.gap();
        page.table(0, std::iter::once(titles).chain(rows));
    }
}

fn refused(page: &mut Page, report: &ForecastReport) {
    let groups = group_by(&report.refused, |refusal| &refusal.reason);
    if !groups.is_empty() {
        page.heading("`oc` would fail on");
    }
    first_groups(page, &groups, GROUPS_SHOWN, "more object", |page, group| {
        let objects = some_of(group.iter().map(|refusal| &refusal.object), OBJECTS_SHOWN);
        page.wrapped(2, YELLOW, format_args!("{objects}: {}", group[0].reason));
    });
}

fn targets(page: &mut Page, forecast: &Forecast) {
    if !forecast.edits.is_empty() {
        let targets = some_of(forecast.targets.iter(), OBJECTS_SHOWN);
        page.gap();
        page.wrapped(0, Style::new(), format_args!("It changes {targets}."));
    }
}

fn edits(page: &mut Page, forecast: &Forecast) {
    let groups = alike_edits(forecast);
    if !groups.is_empty() {
        page.heading("What differs");
    }
    first_groups(page, &groups, GROUPS_SHOWN, "more object", |page, group| {
        page.wrapped(2, Style::new(), describe_edit(group[0]));
        objects(page, group.iter().map(|edit| &edit.object));
    });
}

fn tally(forecast: &Forecast) -> String {
    let introduced = count(forecast.introduced.len(), "new finding");
    let resolved = forecast.resolved.len();
    let label = disruption_label(forecast.disruptive);
    let disruption = match forecast.disruptive {
        Disruption::No => paint(GREEN, "no disruption foreseen"),
        Disruption::Unknown => format!("whether it is disruptive {label}"),
        Disruption::Yes => label,
    };
    format!("{introduced}, {resolved} resolved; {disruption}.")
}

pub(in crate::report) fn consequences(page: &mut Page, forecast: &Forecast) {
    let (notes, alarms): (Vec<_>, Vec<_>) = forecast
        .introduced
        .iter()
        .partition(|finding| finding.severity == Severity::Note);
    findings(page, "New findings", alarms);
    if !forecast.effects.is_empty() {
        page.heading("Effects");
        listing::effects(page, &forecast.effects);
    }
    listing::unexamined_without_object(page, forecast);
    findings(page, "New notes", notes);
    fact_changes(page, forecast);
    listing::follow_ons(page, &forecast.follow_ons);
    if terminal::is_verbose() {
        listing::harmless(page, &forecast.harmless);
    }
    resolved(page, forecast);
}

fn findings(page: &mut Page, heading: &str, findings: Vec<&Finding>) {
    if !findings.is_empty() {
        page.heading(heading);
        findings::list(page, findings);
    }
}

fn resolved(page: &mut Page, forecast: &Forecast) {
    if !forecast.resolved.is_empty() {
        page.heading("Findings that go away");
        listing::briefly(page, &forecast.resolved);
    }
}

fn fact_changes(page: &mut Page, forecast: &Forecast) {
    let groups = listing::fact_changes(forecast);
    if !groups.is_empty() {
        page.heading("Facts that change");
    }
    first_groups(page, &groups, GROUPS_SHOWN, "more change", |page, group| {
        let fact = plain(&group[0].fact);
        let from = plain(map::shown(group[0].from.as_ref()));
        let to = paint(BOLD, map::shown(group[0].to.as_ref()));
        page.painted(2, format_args!("{fact}: {from} -> {to}"));
        objects(page, group.iter().map(|change| &change.object));
    });
}
