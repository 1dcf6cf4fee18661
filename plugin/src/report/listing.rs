//! The lists that forecasts and plans are made of: effects, reactions, and findings in short.

use super::page::{Page, count, disruption_label, group_by, severity_style, some_of};
use crate::report::findings;
use crate::terminal::{self, DIM, paint, plain};
use anstyle::Style;
use noderoles_engine::evaluate::FactChange;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Effect, Finding, Harmless};
use noderoles_engine::scenario::FollowOn;
use noderoles_engine::snapshot::{Edit, EditAction, ObjectRef};
use std::cmp::Reverse;
use std::collections::BTreeSet;

pub(super) const OBJECTS_SHOWN: usize = 6;
pub(super) const GROUPS_SHOWN: usize = 20;
const MESSAGES_SHOWN: usize = 4;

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

pub(super) fn harmless(page: &mut Page, harmless: &[Harmless]) {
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
    let (shown, harmless) = apart_from_harmless(effects);
    let messages_shown = if terminal::is_verbose() {
        GROUPS_SHOWN
    } else {
        MESSAGES_SHOWN
    };
    some_effects(page, shown, messages_shown, OBJECTS_SHOWN);
    if harmless > 0 {
        let line = format!("and {} (-v lists them)", count(harmless, "harmless effect"));
        page.wrapped(2, DIM, line);
    }
}

/// Beside anything graver, harmless effects are only counted.
pub(super) fn apart_from_harmless<'a>(
    effects: impl IntoIterator<Item = &'a Effect>,
) -> (Vec<&'a Effect>, usize) {
    let (harmless, mut graver): (Vec<_>, Vec<_>) = effects
        .into_iter()
        .partition(|effect| effect.disruptive == Disruption::No);
    if graver.is_empty() || terminal::is_verbose() {
        graver.extend(harmless);
        return (graver, 0);
    }
    (graver, harmless.len())
}

/// Effects by their kind and code, and within that by their message. The gravest come first, and
/// among those what befalls a node, as that is what the rest follows from.
pub(super) fn sorts<'a>(
    effects: impl IntoIterator<Item = &'a Effect>,
) -> Vec<Vec<Vec<&'a Effect>>> {
    let mut sorts = group_by(effects, |effect| {
        (effect.disruptive, &effect.object.kind, &effect.code)
    });
    sorts.sort_by_key(|sort| {
        let first = sort[0];
        (
            Reverse(first.disruptive),
            !first.object.is_node(),
            first.wave.is_none(),
            first.code.is_none(),
        )
    });
    let by_message = |sort| group_by(sort, |effect: &&Effect| &effect.message);
    sorts.into_iter().map(by_message).collect()
}

pub(super) fn some_effects<'a>(
    page: &mut Page,
    effects: impl IntoIterator<Item = &'a Effect>,
    messages_shown: usize,
    objects_shown: usize,
) {
    for sort in sorts(effects) {
        first_groups(
            page,
            &sort,
            messages_shown,
            "more such effect",
            |page, group| {
                let label = disruption_label(group[0].disruptive);
                let objects = some_of(group.iter().map(|effect| &effect.object), objects_shown);
                page.painted(2, format_args!("{label}: {}", plain(objects)));
                page.prose(4, &group[0].message);
            },
        );
    }
}

/// Equal changes make a group. That a deleted object has no facts goes without saying.
pub(super) fn fact_changes(forecast: &Forecast) -> Vec<Vec<&FactChange>> {
    let lasting = forecast
        .changes
        .iter()
        .filter(|change| !forecast.deleted.contains(&change.object));
    group_by(lasting, |change| (&change.fact, &change.from, &change.to))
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
pub(super) fn first_groups<T>(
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
    findings::more(page, 2, left_out, noun);
}

pub(super) fn objects<'a>(page: &mut Page, objects: impl ExactSizeIterator<Item = &'a ObjectRef>) {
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
