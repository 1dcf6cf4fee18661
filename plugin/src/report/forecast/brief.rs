//! The forecast of an operation that a policy has summed up, on one screen however large the cluster is.

use crate::report::findings;
use crate::report::listing;
use crate::report::page::{Page, count, group_by, some_of};
use crate::terminal::{BOLD, DIM};
use noderoles_engine::forecast::Forecast;
use noderoles_engine::model::{Disruption, Finding, Severity};

const OBJECTS_SHOWN: usize = 3;
const ERRORS_SHOWN: usize = 3;
const UNKNOWNS_SHOWN: usize = 3;

/// What stops the operation or puts it in doubt. The rest is counted.
pub fn consequences(page: &mut Page, forecast: &Forecast) {
    let (notes, alarms): (Vec<_>, Vec<_>) = forecast
        .introduced
        .iter()
        .partition(|finding| finding.severity == Severity::Note);
    for of_rule in group_by(alarms, |finding| (finding.severity, &finding.rule)) {
        findings_of_rule(page, of_rule);
    }
    let (unknown, known): (Vec<_>, Vec<_>) = forecast
        .effects
        .iter()
        .partition(|effect| effect.disruptive == Disruption::Unknown);
    if !unknown.is_empty() {
        page.gap();
        listing::some_effects(page, unknown, UNKNOWNS_SHOWN, OBJECTS_SHOWN);
    }
    listing::unexamined_without_object(page, forecast);

    let counts = [(known.len(), "effect"), (notes.len(), "note")];
    let hidden = counts.into_iter().filter(|&(number, _)| number > 0);
    let hidden: Vec<_> = hidden.map(|(number, noun)| count(number, noun)).collect();
    if !hidden.is_empty() {
        page.gap();
        page.wrapped(
            0,
            DIM,
            format_args!("Not shown without -v: {}.", hidden.join(", ")),
        );
    }
}

/// A warning gets one example, and no advice.
fn findings_of_rule(page: &mut Page, findings: Vec<&Finding>) {
    findings::heading_of_rule(page, &findings);
    let is_error = findings[0].severity == Severity::Error;
    let most = if is_error { ERRORS_SHOWN } else { 1 };
    let by_message = group_by(findings, |finding| &finding.message);
    let (shown, hidden) = by_message.split_at(by_message.len().min(most));
    for group in shown {
        page.wrapped(
            2,
            BOLD,
            some_of(group.iter().map(|finding| place(finding)), OBJECTS_SHOWN),
        );
        page.prose(2, &group[0].message);
        if is_error {
            findings::help(page, group);
        }
    }
    findings::more(page, 2, hidden.iter().map(Vec::len).sum(), "more finding");
}

/// The object, with its node if it has one.
fn place(finding: &Finding) -> String {
    let node = finding.related.iter().find(|object| object.is_node());
    match node.filter(|_| finding.object.namespace.is_some()) {
        Some(node) => format!("{} on {}", finding.object, node.name),
        None => finding.object.to_string(),
    }
}
