//! `what-if` as text.

use super::listing::{
    GROUPS_SHOWN, OBJECTS_SHOWN, briefly, effects, first_groups, follow_ons, harmless, objects,
    unexamined_without_object,
};
use super::page::{Page, count, disruption_label, group_by, some_of};
use super::{brief, map, text};
use crate::terminal::{self, BOLD, DIM, GREEN, paint, plain};
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Summary};

pub fn text(forecast: &Forecast) -> String {
    let mut page = Page::new();
    for summary in &forecast.summaries {
        answer(&mut page, summary);
    }
    let is_summed_up = forecast.operation.is_some() && !forecast.summaries.is_empty();
    let is_brief = is_summed_up && !terminal::is_verbose();
    if !is_summed_up {
        page.wrapped(0, BOLD, opening(forecast));
    }
    if is_brief {
        brief::consequences(&mut page, forecast);
    } else {
        consequences(&mut page, forecast);
    }
    page.gap();
    page.painted(0, tally(forecast));
    page.wrapped(
        0,
        DIM,
        format_args!("Forecast for {}. Nothing was changed.", forecast.source),
    );
    if !is_brief {
        text::not_run(&mut page, &forecast.not_run);
    }
    page.problems(&forecast.problems);
    page.finish()
}

fn answer(page: &mut Page, summary: &Summary) {
    page.wrapped(0, BOLD, &summary.answer);
    page.gap();
    if let Some((titles, rows)) = summary.rows.split_first() {
        let titles = titles.iter().map(|title| paint(BOLD, title)).collect();
        let rows = rows.iter().map(|row| row.iter().map(plain).collect());
        page.table(0, std::iter::once(titles).chain(rows));
        page.gap();
    }
}

fn opening(forecast: &Forecast) -> String {
    let targets = some_of(forecast.targets.iter(), OBJECTS_SHOWN);
    match &forecast.operation {
        Some(operation) if targets.is_empty() => format!("This is what the {operation} would do."),
        Some(operation) => format!("This is what the {operation} of {targets} would do."),
        None if targets.is_empty() => "This would change nothing that the policies read.".into(),
        None => format!("This would change {targets}."),
    }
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

pub(super) fn consequences(page: &mut Page, forecast: &Forecast) {
    follow_ons(page, &forecast.follow_ons);
    fact_changes(page, forecast);
    if !forecast.effects.is_empty() {
        page.heading("Effects");
        effects(page, &forecast.effects);
    }
    unexamined_without_object(page, forecast);
    if terminal::is_verbose() {
        harmless(page, &forecast.harmless);
    }
    if !forecast.resolved.is_empty() {
        page.heading("Findings that go away");
        briefly(page, &forecast.resolved);
    }
    if !forecast.introduced.is_empty() {
        page.heading("New findings");
        text::findings(page, &forecast.introduced);
    }
}

fn fact_changes(page: &mut Page, forecast: &Forecast) {
    // That a deleted object has no facts goes without saying.
    let lasting = forecast
        .changes
        .iter()
        .filter(|change| !forecast.deleted.contains(&change.object));
    let groups = group_by(lasting, |change| (&change.fact, &change.from, &change.to));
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
