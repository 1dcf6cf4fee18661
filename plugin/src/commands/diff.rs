//! `diff`

use super::Exit;
use super::session::Session;
use super::session_flags::SessionFlags;
use super::verdict::VerdictFlags;
use crate::oc::{annotation_against_pruning, is_api_object};
use crate::policy::PolicyFlags;
use crate::report::forecast::{ForecastReport, Topic};
use crate::source::files::{self, Digests, Inputs, Versions, unread_changes};
use anyhow::{Result, bail, ensure};
use clap::Args;
use noderoles_engine::forecast::Forecast;
use noderoles_engine::policy::Purpose;
use noderoles_engine::reading::{Reading, Unexamined};
use noderoles_engine::scenario::{Scenario, Step};
use noderoles_engine::snapshot::{Demand, FieldPath, Object, Query, Snapshot, supplied};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN diff monday.tar.gz friday.tar.gz
  PLUGIN diff --base origin/main clusters/prod
  PLUGIN diff -k --base origin/main overlays/prod -o markdown")]
pub struct Arguments {
    /// The old and the new dump or tree; with --base, only the new
    #[arg(value_name = "PATH", required = true, num_args = 1..=2)]
    paths: Vec<PathBuf>,
    /// The old one is the same path in this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Render both with `oc kustomize`
    #[arg(short, long)]
    kustomize: bool,
    #[command(flatten)]
    verdict: VerdictFlags,
    #[command(flatten)]
    policies: PolicyFlags,
    /// Waive the findings in this file, which `check --write-baseline` wrote
    #[arg(long, value_name = "FILE", help_heading = "Policies")]
    baseline: Option<PathBuf>,
}

impl Arguments {
    fn versions(&self) -> Result<Versions> {
        let inputs = |path: &PathBuf| match self.kustomize {
            true => Inputs::of_kustomization(path.clone()),
            false => Inputs::of_paths(std::slice::from_ref(path)),
        };
        match (&self.base, &self.paths[..]) {
            (Some(base), [new]) => Versions::of(base, inputs(new)),
            (None, [old, new]) => Ok(Versions::new(inputs(old), inputs(new))),
            _ => bail!("give two paths, or one with --base"),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let versions = arguments.versions()?;
    let flags = SessionFlags {
        policies: arguments.policies.clone(),
        baseline: arguments.baseline.clone(),
        ..SessionFlags::default()
    };
    let mut session = Session::start(&flags, Purpose::Forecast)?;
    session.draws_nodes = arguments.verdict.output.format.draws_nodes();
    read_whole_objects(&mut session.demand);
    let old = Side::read(&versions.base, &session.demand)?;
    let new = Side::read(&versions.head, &session.demand)?;
    arguments
        .verdict
        .give(&compare(&session, old, new, versions.doubt)?)
}

/// A field that no policy reads can still differ.
fn read_whole_objects(demand: &mut Demand) {
    let queries: Vec<Query> = demand.queries().cloned().collect();
    for query in &queries {
        demand.add(query, [&FieldPath::default()]);
    }
}

struct Side {
    reading: Reading,
    digests: Digests,
}

impl Side {
    fn read(inputs: &Inputs, demand: &Demand) -> Result<Self> {
        let (reading, digests) = files::read_to_compare(inputs, demand)?;
        Ok(Self { reading, digests })
    }

    fn api_objects(&self) -> impl Iterator<Item = &Object> {
        let objects = self.reading.snapshot.objects();
        objects.filter(|object| is_api_object(&object.id))
    }

    fn is_empty(&self) -> bool {
        self.api_objects().next().is_none()
            && self.digests.is_empty()
            && self.reading.problems.is_empty()
    }

    /// Nobody writes a whole Node by hand, and few keep uids in git.
    fn is_dump(&self) -> bool {
        let has_nodes = self
            .api_objects()
            .any(|object| object.id.is_node() && !object.is_part());
        let has_uids = self.api_objects().all(|object| object.uid().is_some());
        has_nodes || (has_uids && self.api_objects().next().is_some())
    }
}

fn compare(
    session: &Session,
    old: Side,
    new: Side,
    doubt: Option<Unexamined>,
) -> Result<ForecastReport> {
    ensure!(
        !old.is_empty() || !new.is_empty(),
        "neither side holds an object"
    );
    let are_dumps = old.is_dump();
    ensure!(
        are_dumps == new.is_dump(),
        "one is a dump of a cluster, and the other is not. To lay manifests over a dump, use `what-if --from DUMP apply`"
    );
    let before = session.scenario(old.reading.snapshot);
    let mut reading = new.reading;
    reading.problems.extend(old.reading.problems);
    reading.unexamined.extend(old.reading.unexamined);
    reading.source.files.splice(..0, old.reading.source.files);

    let (topic, (forecast, after)) = if are_dumps {
        (Topic::Dumps, compare_dumps(session, &before, &reading))
    } else {
        let mut unread = Vec::from_iter(doubt);
        unread.extend(unread_changes(&old.digests, &new.digests));
        (
            Topic::Trees,
            compare_trees(session, &before, &reading, unread),
        )
    };
    let mut report = ForecastReport::new(topic, forecast, Vec::new(), Vec::new());
    report.nodes = session.node_grid(&[&before, &after]);
    Ok(report)
}

/// A kind that one dump lacks was not collected, and cannot be compared. Also returns the later scenario.
fn compare_dumps<'a>(
    session: &'a Session,
    before: &Scenario<'a>,
    new: &Reading,
) -> (Forecast, Scenario<'a>) {
    let old = before.now();
    let mut step = Step::to(new.snapshot.clone());
    for query in session.demand.queries() {
        let lacking = match (
            old.coverage(query).was_read(),
            new.snapshot.coverage(query).was_read(),
        ) {
            (true, false) => "second",
            (false, true) => "first",
            _ => continue,
        };
        step.edited.set_coverage(query.clone(), old.coverage(query));
        leave_as_it_was(&mut step.edited, old, |object| query.selects(object));
        step.unread.push(Unexamined {
            file: None,
            object: None,
            reason: format!("the {lacking} dump holds no {query}, so they were not compared"),
        });
    }
    let after = session.scenario(step.edited.clone());
    leave_as_it_was(&mut step.edited, old, |object| {
        stands_for_a_file(object) || comes_and_goes(object)
    });
    let forecast = session.forecast(new, |forecaster| forecaster.look_back(before, step, &after));
    (forecast, after)
}

/// A kind that the new tree lacks is deleted. Also returns the later scenario.
fn compare_trees<'a>(
    session: &Session,
    before: &Scenario<'a>,
    new: &Reading,
    unread: Vec<Unexamined>,
) -> (Forecast, Scenario<'a>) {
    let old = before.now();
    let mut step = Step::to(new.snapshot.clone());
    step.unread = unread;
    for query in session.demand.queries() {
        if old.coverage(query).was_read() && !new.snapshot.coverage(query).was_read() {
            step.edited.set_coverage(query.clone(), old.coverage(query));
        }
    }
    let is_spared = |object: &Object| {
        new.snapshot.get(&object.id).is_none()
            && annotation_against_pruning(&object.value()).is_some()
    };
    leave_as_it_was(&mut step.edited, old, |object| {
        stands_for_a_file(object) || is_spared(object)
    });
    let mut after = before.clone();
    let mut forecast = session.forecast(new, |forecaster| forecaster.play(&mut after, step));
    forecast.excuse_idle_rules();
    (forecast, after)
}

fn leave_as_it_was(later: &mut Snapshot, old: &Snapshot, is_meant: impl Fn(&Object) -> bool) {
    for object in later.clone().objects().filter(|object| is_meant(object)) {
        later.remove(&object.id);
    }
    for object in old.objects().filter(|object| is_meant(object)) {
        later.insert(object.clone());
    }
}

/// The name of a file means nothing to a cluster.
fn stands_for_a_file(object: &Object) -> bool {
    object.id.kind == supplied::SOURCE_FILE
}

/// A controller replaces these all the time.
fn comes_and_goes(object: &Object) -> bool {
    let owners = FieldPath::of(["metadata", "ownerReferences"]);
    matches!(
        object.id.kind.as_str(),
        "Pod" | "ReplicaSet" | "ReplicationController"
    ) && owners.find_in_text(&object.json).is_some()
}
