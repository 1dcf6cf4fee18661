//! `what-if` as text.

use super::page::{Page, count, disruption_label, group_by, severity_style, some_of};
use super::{brief, map, text};
use crate::terminal::{self, BOLD, DIM, GREEN, paint, plain};
use anstyle::Style;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Effect, Finding, Harmless, Summary};
use noderoles_engine::scenario::FollowOn;
use noderoles_engine::snapshot::{Edit, EditAction, ObjectRef};
use std::collections::BTreeSet;

const OBJECTS_SHOWN: usize = 6;
const GROUPS_SHOWN: usize = 20;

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

/// An unexamined object has an effect that says so.
pub(super) fn unexamined_without_object(page: &mut Page, forecast: &Forecast) {
    let entries: Vec<_> = forecast
        .unexamined
        .iter()
        .filter(|entry| entry.object.is_none())
        .collect();
    if !entries.is_empty() {
        page.heading("Not examined");
    }
    for entry in entries {
        page.wrapped(2, Style::new(), entry);
    }
}

fn harmless(page: &mut Page, harmless: &[Harmless]) {
    if !harmless.is_empty() {
        page.heading("Examined, and found harmless");
    }
    for group in group_by(harmless, |declared| &declared.reason) {
        page.prose(2, &group[0].reason);
        let changed: BTreeSet<_> = group
            .iter()
            .map(|declared| &declared.change.object)
            .collect();
        objects(page, changed.into_iter());
    }
}

pub(super) fn briefly<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
    for group in group_by(findings, |finding| (finding.severity, &finding.rule)) {
        let severity = paint(severity_style(group[0].severity), group[0].severity);
        page.painted(2, format_args!("{severity}  {}", plain(&group[0].rule)));
        objects(page, group.iter().map(|finding| &finding.object));
    }
}

pub(super) fn effects<'a>(page: &mut Page, effects: impl IntoIterator<Item = &'a Effect>) {
    some_effects(page, effects, GROUPS_SHOWN, OBJECTS_SHOWN);
}

/// Equal effects make a group.
pub(super) fn some_effects<'a>(
    page: &mut Page,
    effects: impl IntoIterator<Item = &'a Effect>,
    groups_shown: usize,
    objects_shown: usize,
) {
    let groups = group_by(effects, |effect| (effect.disruptive, &effect.message));
    first_groups(page, &groups, groups_shown, "more effect", |page, group| {
        let label = disruption_label(group[0].disruptive);
        let objects = some_of(group.iter().map(|effect| &effect.object), objects_shown);
        page.painted(2, format_args!("{label}: {}", plain(objects)));
        page.prose(4, &group[0].message);
    });
}

pub(super) fn follow_ons(page: &mut Page, follow_ons: &[FollowOn]) {
    let groups = group_by(follow_ons, |follow_on| describe_follow_on(follow_on));
    if !groups.is_empty() {
        page.heading("Controllers would then");
    }
    first_groups(
        page,
        &groups,
        GROUPS_SHOWN,
        "more reaction",
        |page, group| {
            page.wrapped(2, Style::new(), describe_follow_on(group[0]));
            objects(page, group.iter().map(|follow_on| follow_on.object()));
        },
    );
}

/// Shows the first few groups, and counts the items of the rest.
fn first_groups<T>(
    page: &mut Page,
    groups: &[Vec<T>],
    shown: usize,
    noun: &str,
    show: impl Fn(&mut Page, &[T]),
) {
    for group in groups.iter().take(shown) {
        show(page, group);
    }
    let left_out = groups.iter().skip(shown).map(Vec::len).sum();
    text::more(page, 2, left_out, noun);
}

fn objects<'a>(page: &mut Page, objects: impl ExactSizeIterator<Item = &'a ObjectRef>) {
    page.wrapped(4, Style::new(), some_of(objects, OBJECTS_SHOWN));
}

fn describe_follow_on(follow_on: &FollowOn) -> String {
    match follow_on {
        FollowOn::Patch(patch) => {
            let edits: Vec<_> = patch.edits.iter().map(describe_edit).collect();
            edits.join("; ")
        }
        FollowOn::Delete { .. } => "delete".into(),
        FollowOn::Create { .. } => "create".into(),
    }
}

fn describe_edit(Edit { field, action }: &Edit) -> String {
    match action {
        EditAction::Set(value) => format!("set {field} to {value}"),
        EditAction::Remove => format!("remove {field}"),
        EditAction::AddItem(item) => format!("add {item} to {field}"),
        EditAction::RemoveItem(item) => format!("remove {item} from {field}"),
    }
}
