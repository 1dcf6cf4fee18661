//! `what-if` as text.

use super::page::{Page, count, disruption_label, group_by, severity_style, some_of};
use super::{map, text};
use crate::forecast::{FollowOn, Forecast};
use crate::sandbox::{Disruption, Effect, Finding};
use crate::snapshot::{Edit, Operation};
use crate::terminal::{BOLD, DIM, GREEN, paint, plain};
use anstyle::Style;

const OBJECTS_SHOWN: usize = 6;
const GROUPS_SHOWN: usize = 20;

pub fn text(forecast: &Forecast) -> String {
    let mut page = Page::new();
    match forecast.targets.len() {
        0 => page.wrapped(0, BOLD, "This would change nothing that the policies read."),
        _ => page.wrapped(
            0,
            BOLD,
            format_args!(
                "This would change {}.",
                some_of(forecast.targets.iter(), OBJECTS_SHOWN)
            ),
        ),
    }
    consequences(&mut page, forecast);
    page.gap();
    let (introduced, resolved) = (
        count(forecast.introduced.len(), "new finding"),
        forecast.resolved.len(),
    );
    let disruption = match forecast.disruption() {
        Disruption::Unknown => format!(
            "whether it is disruptive {}",
            disruption_label(Disruption::Unknown)
        ),
        Disruption::No => paint(GREEN, "no disruption foreseen"),
        Disruption::Yes => disruption_label(Disruption::Yes),
    };
    page.painted(
        0,
        format_args!("{introduced}, {resolved} resolved; {disruption}."),
    );
    page.wrapped(
        0,
        DIM,
        format_args!("Forecast for {}. Nothing was changed.", forecast.source),
    );
    text::not_run(&mut page, &forecast.not_run);
    page.problems(&forecast.problems);
    page.finish()
}

pub(super) fn consequences(page: &mut Page, forecast: &Forecast) {
    follow_ons(page, &forecast.follow_ons);
    // That a deleted object has no facts goes without saying.
    let lasting = forecast
        .changes
        .iter()
        .filter(|change| !forecast.deleted.contains(&change.object));
    let changes = group_by(lasting, |change| (&change.fact, &change.from, &change.to));
    if !changes.is_empty() {
        page.heading("Facts that change");
    }
    for group in changes.iter().take(GROUPS_SHOWN) {
        let (from, to) = (
            map::shown(group[0].from.as_ref()),
            map::shown(group[0].to.as_ref()),
        );
        page.painted(
            2,
            format_args!(
                "{}: {} -> {}",
                plain(&group[0].fact),
                plain(from),
                paint(BOLD, to)
            ),
        );
        page.wrapped(
            4,
            Style::new(),
            some_of(group.iter().map(|change| &change.object), OBJECTS_SHOWN),
        );
    }
    text::more(
        page,
        2,
        changes.iter().skip(GROUPS_SHOWN).map(Vec::len).sum(),
        "more change",
    );
    if !forecast.effects.is_empty() {
        page.heading("Effects");
        effects(page, &forecast.effects);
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

pub(super) fn briefly<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
    for group in group_by(findings, |finding| {
        (finding.severity, finding.rule.as_str())
    }) {
        page.painted(
            2,
            format_args!(
                "{}  {}",
                paint(severity_style(group[0].severity), group[0].severity),
                plain(&group[0].rule)
            ),
        );
        page.wrapped(
            4,
            Style::new(),
            some_of(group.iter().map(|finding| &finding.object), OBJECTS_SHOWN),
        );
    }
}

pub(super) fn effects<'a>(page: &mut Page, effects: impl IntoIterator<Item = &'a Effect>) {
    let groups = group_by(effects, |effect| {
        (effect.disruptive, effect.message.as_str())
    });
    for group in groups.iter().take(GROUPS_SHOWN) {
        let objects = some_of(group.iter().map(|effect| &effect.object), OBJECTS_SHOWN);
        page.painted(
            2,
            format_args!(
                "{}: {}",
                disruption_label(group[0].disruptive),
                plain(objects)
            ),
        );
        page.prose(4, &group[0].message);
    }
    text::more(
        page,
        2,
        groups.iter().skip(GROUPS_SHOWN).map(Vec::len).sum(),
        "more effect",
    );
}

pub(super) fn follow_ons(page: &mut Page, follow_ons: &[FollowOn]) {
    let described = follow_ons.iter().map(|follow_on| match follow_on {
        FollowOn::Patch(patch) => (
            patch
                .edits
                .iter()
                .map(describe)
                .collect::<Vec<_>>()
                .join("; "),
            &patch.object,
        ),
        FollowOn::Delete { object } => ("delete".to_owned(), object),
    });
    let groups = group_by(described, |(action, _)| action.clone());
    if !groups.is_empty() {
        page.heading("Controllers would then");
    }
    for group in groups.iter().take(GROUPS_SHOWN) {
        page.wrapped(2, Style::new(), &group[0].0);
        page.wrapped(
            4,
            Style::new(),
            some_of(group.iter().map(|(_, object)| object), OBJECTS_SHOWN),
        );
    }
    text::more(
        page,
        2,
        groups.iter().skip(GROUPS_SHOWN).map(Vec::len).sum(),
        "more reaction",
    );
}

fn describe(Edit { field, operation }: &Edit) -> String {
    match operation {
        Operation::Set(value) => format!("set {field} to {value}"),
        Operation::Remove => format!("remove {field}"),
        Operation::AddItem(item) => format!("add {item} to {field}"),
        Operation::RemoveItem(item) => format!("remove {item} from {field}"),
    }
}
