//! Makes one object of the several that the input may hold under one name.

use super::dumps::Dumps;
use super::kustomize::Kustomizations;
use crate::source::entry::{Claim, Delivery, Entry, Form};
use crate::source::paths;
use crate::terminal;
use crate::terminal::quote;
use noderoles_engine::problem::{Problem, ProblemCode};
use noderoles_engine::snapshot::{Demand, Object, supplied};
use serde_json::Value;
use std::cmp::Ordering;

pub struct Copies<'a> {
    pub demand: &'a Demand,
    pub dumps: &'a Dumps,
    pub kustomizations: &'a Kustomizations,
    pub conflicts: Vec<Problem>,
}

impl Copies<'_> {
    /// One entry for each object of one `-f`. The order of its files decides nothing that it does
    /// not report as a conflict.
    pub fn reconcile(&mut self, mut entries: Vec<Entry>) -> Vec<Entry> {
        entries.sort_by(|a, b| {
            let by_name = a.object.id.cmp(&b.object.id);
            by_name.then_with(|| a.form().cmp(&b.form()))
        });
        entries.dedup_by(|next, kept| {
            let is_copy = next.object.id == kept.object.id;
            if is_copy {
                self.take_in(kept, next);
            }
            is_copy
        });
        entries
    }

    /// Wholes come first, then parts, then deletions.
    fn take_in(&mut self, kept: &mut Entry, next: &Entry) {
        let agrees = match (kept.form(), next.form()) {
            (Form::Whole, Form::Whole) => self.keep_newer(kept, next),
            (Form::Whole, Form::Part) => merged(kept, next) == kept.value(),
            (Form::Part, Form::Part) => join_parts(kept, next),
            (Form::Deletion, _) => true,
            (_, _) => !next.is_within(&kept.value()),
        };
        if agrees {
            return;
        }
        let conflict = self.conflict(kept, next);
        if self
            .demand
            .kind_of(&kept.object.id)
            .is_some_and(|kind| kind.is_supporting)
        {
            terminal::trace(format_args!("the first counts: {}", conflict.message));
        } else {
            self.conflicts.push(conflict);
        }
        // The patch may be there to supply what this manifest lacks.
        if next.claim == Claim::Patch && kept.object.uid().is_none() {
            kept.claim = Claim::Patch;
        }
    }

    /// Says whether it is clear which of two wholes holds.
    fn keep_newer(&self, kept: &mut Entry, next: &Entry) -> bool {
        let order = if supplied::is_outranked(&next.object, &kept.object) {
            Ordering::Less
        } else if supplied::is_outranked(&kept.object, &next.object) {
            Ordering::Greater
        } else {
            self.compare_age(next, kept)
        };
        if order.is_gt() {
            *kept = next.clone();
        }
        order.is_ne() || are_equal(&kept.object, &next.object)
    }

    /// Greater if the first is the newer copy of one object. Equal if that is unknown.
    fn compare_age(&self, first: &Entry, second: &Entry) -> Ordering {
        let uid = first.object.uid();
        if uid.is_none() || uid != second.object.uid() {
            return Ordering::Equal;
        }
        let taken = |entry: &Entry| self.dumps.time_of(file_of(&entry.object));
        let by_revision = compare_known(first.revision, second.revision);
        by_revision.then_with(|| compare_known(taken(first), taken(second)))
    }

    fn conflict(&self, kept: &Entry, next: &Entry) -> Problem {
        let id = &kept.object.id;
        let first = place_of(&kept.object);
        let second = place_of(&next.object);
        let clash = match next.form() {
            Form::Whole => format!("{id} differs between {first} and {second}"),
            Form::Part => format!("{id} in {first} is changed by {second}"),
            Form::Deletion => format!("{id} in {first} is deleted by {second}"),
        };
        let advice = self.advice(kept, next);
        let message = format!("{clash}. {advice}");
        Problem::new(ProblemCode::Conflict, message)
    }

    fn advice(&self, kept: &Entry, next: &Entry) -> String {
        let first = file_of(&kept.object);
        let second = file_of(&next.object);
        if first == second {
            return "Put the two into separate files, and check those one at a time".into();
        }
        let rendered = [first, second].map(|file| self.kustomizations.option_around(file));
        let [own_first, own_second] = [(first, second), (second, first)]
            .map(|(file, other)| quote(paths::apart_from(file, other)));
        let separately = format!("Run once with `-f {own_first}`, and once with `-f {own_second}`");
        match (next.form(), rendered) {
            (Form::Whole, [Some(a), Some(b)]) if a != b => format!("Run with `{a} {b}` instead"),
            (Form::Whole, _) => separately,
            (_, [_, Some(overlay)]) if next.claim == Claim::Patch => {
                format!("Run with `{overlay}` instead")
            }
            _ if next.delivery == Delivery::Never => separately,
            _ => format!("To see the result, run with `-f {own_first} -f {own_second}` instead"),
        }
    }

    /// What is left when a later `-f` has an object that an earlier one had.
    pub fn override_with(&mut self, earlier: &Object, later: Entry) -> Option<Object> {
        // A policy that only informs would leave the earlier one as it is.
        if later.delivery == Delivery::Never && !earlier.is_part() {
            let mut kept = Entry::whole(earlier.clone());
            self.take_in(&mut kept, &later);
            return Some(earlier.clone());
        }
        match later.form() {
            Form::Deletion => (!later.is_within(&earlier.value())).then(|| earlier.clone()),
            Form::Part => {
                let mut value = earlier.value();
                later.lay_over(&mut value);
                Some(earlier.with_value(&value))
            }
            Form::Whole if supplied::is_outranked(&later.object, earlier) => Some(earlier.clone()),
            Form::Whole => {
                let is_expected =
                    earlier.is_part() || supplied::is_outranked(earlier, &later.object);
                if !is_expected && !are_equal(earlier, &later.object) {
                    terminal::warn(format_args!(
                        "{} differs between {} and {}; the second is used",
                        earlier.id,
                        place_of(earlier),
                        place_of(&later.object)
                    ));
                }
                Some(later.object)
            }
        }
    }
}

/// Lists count as replaced even where they would be added to, as the two may be meant for different
/// clusters, and the shorter list may be the fault.
fn merged(base: &Entry, part: &Entry) -> Value {
    let mut value = base.value();
    json_patch::merge(&mut value, &part.value());
    value
}

/// Says whether the two could be joined, which they can if their order makes no difference.
fn join_parts(kept: &mut Entry, next: &Entry) -> bool {
    let joined = merged(kept, next);
    if joined != merged(next, kept) {
        return false;
    }
    // Findings point to the file that says more.
    if next.object.json.len() > kept.object.json.len() {
        *kept = next.clone();
    }
    kept.object = kept.object.with_value(&joined);
    true
}

fn are_equal(a: &Object, b: &Object) -> bool {
    a.json == b.json || a.value() == b.value()
}

fn compare_known<T: Ord>(a: Option<T>, b: Option<T>) -> Ordering {
    a.zip(b).map_or(Ordering::Equal, |(a, b)| a.cmp(&b))
}

fn file_of(object: &Object) -> &str {
    object.origin.as_ref().map_or("", |origin| &origin.file)
}

fn place_of(object: &Object) -> String {
    match &object.origin {
        Some(origin) => format!("{}:{}", origin.file, origin.line),
        None => String::new(),
    }
}
