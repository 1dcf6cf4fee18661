//! `undo`

use super::Exit;
use super::consent::Consent;
use super::session::{Session, Subject};
use super::session_flags::SessionFlags;
use crate::policy::PolicyFlags;
use crate::repair::Writer;
use crate::repair::commands::Shell;
use crate::repair::history::History;
use crate::repair::undo::{self, Reversal};
use crate::report::data::Items;
use crate::report::plan::{DryRun, ShownWrite};
use crate::report::undo::{UndoReport, journals, preview, undone};
use crate::source::Source;
use crate::source::live::{Connection, ConnectionFlags};
use crate::terminal;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use noderoles_engine::model::Disruption;
use noderoles_engine::policy::Purpose;
use noderoles_engine::repair::Writes;
use noderoles_engine::scenario::Step;
use noderoles_engine::suggest;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN undo --list
  PLUGIN undo --dry-run
  PLUGIN undo 20260105-102700-3f9a --yes")]
pub struct Arguments {
    /// The plan to reverse [default: this cluster's latest that is not undone]
    id: Option<String>,
    /// List the plans that were applied from this machine
    #[arg(long, conflicts_with = "id")]
    list: bool,
    #[command(flatten)]
    consent: Consent,
    /// Go ahead even if the forecast is incomplete
    #[arg(long)]
    allow_incomplete: bool,
    /// Files that only inform the forecast, such as a master-config.yaml
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    connection: ConnectionFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    if arguments.list {
        return list(arguments);
    }
    let consent = &arguments.consent;
    let flags = SessionFlags {
        with: arguments.with.clone(),
        policies: arguments.policies.clone(),
        connection: arguments.connection.clone(),
        ..SessionFlags::default()
    };
    let mut session = Session::start(&flags, Purpose::Proof)?;
    let source = session.source()?;
    let Source::Live(live) = &source else {
        bail!("`undo` needs a live cluster")
    };
    let _lock = consent.lock(live)?;
    let shell = session.shell(session.context());
    let Some(history) = choose(arguments.id.as_deref(), live, &shell)? else {
        terminal::tell("Nothing to undo: no write to this cluster is left to take back.\n");
        return Ok(Exit::Clean);
    };
    ensure!(
        !history.has_lost_its_end || arguments.allow_incomplete,
        "nothing was changed: the end of the journal {} is lost, so the plan may have written more than it tells. --allow-incomplete undoes what it does tell",
        history.path.display()
    );
    let connection = consent.connection(&source, &session)?;
    undo::widen(&mut session.demand, &history);
    let (mut report, writes) = session.examine(&source, |subject| {
        propose(&session, subject, &history, consent.dry_run)
    })?;
    consent.show(&preview(&report))?;

    // The report is printed even if writing fails, as it says what was written.
    let outcome = match connection {
        Some(cluster) => {
            let writer = Writer {
                cluster,
                demand: &session.demand,
                writes: &writes,
            };
            reverse(&writer, &history, &mut report, arguments, &shell)
        }
        None => Ok(Exit::of_problems(
            &report.forecast.problems,
            arguments.allow_incomplete,
        )),
    };
    let epilogue = || undone(&report);
    consent.output.format.print("Undo", &report, epilogue)?;
    outcome
}

fn propose(
    session: &Session,
    subject: &Subject,
    history: &History,
    dry_run: DryRun,
) -> Result<(UndoReport, Writes)> {
    let reversal = Reversal::of(history, subject.scenario.now());
    let reversal = reversal.context("nothing was changed")?;
    let writes = Writes::of_patches(&subject.scenario, &reversal.patches)?;
    let shell = session.shell(session.context());
    let report = UndoReport {
        journal: history.header.id.clone(),
        dry_run,
        writes: ShownWrite::all(&writes, &session.demand, &shell)?,
        left_alone: reversal.left_alone,
        forecast: session.forecast(&subject.reading, |forecaster| {
            forecaster.play(
                &mut subject.scenario.clone(),
                Step::to(writes.patched.clone()),
            )
        }),
        written: 0,
        already_in_place: Vec::new(),
        came_back: Vec::new(),
    };
    Ok((report, writes))
}

fn reverse(
    writer: &Writer,
    history: &History,
    report: &mut UndoReport,
    arguments: &Arguments,
    shell: &Shell,
) -> Result<Exit> {
    let consent = &arguments.consent;
    ensure!(
        report.forecast.complete || arguments.allow_incomplete,
        "nothing was changed: the forecast is incomplete. --allow-incomplete goes ahead"
    );
    // Whoever allowed a disruptive plan knows that taking it back is no gentler.
    let is_allowed =
        consent.allow_disruptive || history.header.allow_disruptive || !consent.is_for_real();
    ensure!(
        is_allowed || report.forecast.disruptive < Disruption::Yes,
        "nothing was changed: this would be disruptive. --allow-disruptive goes ahead"
    );
    let has_writes = !writer.writes.in_order.is_empty();
    if has_writes {
        consent.ask(writer.cluster)?;
        consent.rehearse(writer)?;
    }
    if !consent.is_for_real() {
        return Ok(Exit::Clean);
    }
    if has_writes {
        let again = shell.plugin(&["undo", &history.header.id]);
        let written = writer.apply(None);
        report.written = written.made.len();
        report.already_in_place = written.already_in_place;
        if let Some(failure) = written.failure {
            bail!("the plan was only partly undone: {failure:#}\nTo go on:\n  {again}");
        }
        consent.let_controllers_react();
        let left_to_do = reversal_now(writer, history).map_err(|error| {
            anyhow!(
                "the writes were made, but whether they last is not known: {error:#}\nTo look again:\n  {again}"
            )
        })?;
        report.came_back = left_to_do.into_came_back();
    }
    if !report.came_back.is_empty() {
        return Ok(Exit::Findings);
    }
    history.mark_undone(report.left_alone.len())?;
    Ok(Exit::findings_if(!report.left_alone.is_empty()))
}

fn reversal_now(writer: &Writer, history: &History) -> Result<Reversal> {
    let queries = undo::queries(history);
    let demand = writer.demand.narrowed(|query| queries.contains(query));
    let reading = writer.cluster.read(&demand)?;
    Reversal::of(history, &reading.snapshot)
}

/// None if there is nothing left to undo.
fn choose(id: Option<&str>, cluster: &Connection, shell: &Shell) -> Result<Option<History>> {
    let server = cluster.info().server.unwrap_or_default();
    let identity = cluster.identity();
    let is_ours = |history: &History| history.is_of(&server, identity.as_deref());
    let all = History::all()?;
    if let Some(id) = id {
        let suggestion = suggest(id, all.iter().map(|(id, _)| id));
        let Some((_, history)) = all.into_iter().find(|(other, _)| other == id) else {
            bail!("there is no plan `{id}`{suggestion}");
        };
        let history = history?;
        let theirs = &history.header.server;
        ensure!(
            is_ours(&history),
            "plan {id} was applied to another cluster, at {theirs}, and this one is at {server}"
        );
        return Ok(Some(history));
    }

    ensure!(
        !all.is_empty(),
        "nothing to undo: no plan has been applied from this machine"
    );
    // A journal that cannot be read may be of this cluster.
    let mut ours: Vec<_> = all.into_iter().map(|(_, history)| history).collect();
    ours.retain(|history| history.as_ref().map_or(true, is_ours));
    ensure!(
        !ours.is_empty(),
        "nothing to undo on {server}: every plan was applied to another cluster. See `undo --list`"
    );
    latest(ours, shell)
}

/// The last plan that is not undone. An earlier one is never taken in place of one that is damaged or wrote nothing.
fn latest(histories: Vec<Result<History>>, shell: &Shell) -> Result<Option<History>> {
    let mut without_writes = None;
    for history in histories.into_iter().rev() {
        let history = history.map_err(|error| {
            anyhow!(
                "nothing was changed: {error:#}. It may be the latest plan, so an earlier one has to be named. See `undo --list`"
            )
        })?;
        if history.is_undone {
            continue;
        }
        let id = history.header.id.clone();
        if history.entries.is_empty() && !history.has_lost_its_end {
            without_writes.get_or_insert(id);
            continue;
        }
        let Some(later) = without_writes else {
            return Ok(Some(history));
        };
        bail!(
            "there is nothing to undo: the latest plan, {later}, wrote nothing. To undo the earlier one, name it:\n  {}",
            shell.plugin(&["undo", &id])
        );
    }
    Ok(None)
}

fn list(arguments: &Arguments) -> Result<Exit> {
    let mut histories = Vec::new();
    for (_, history) in History::all()? {
        match history {
            Ok(history) => histories.push(history),
            Err(error) => terminal::warn(format_args!("{error:#}")),
        }
    }
    let items = Items {
        items: histories.iter().map(list_item).collect(),
    };
    let format = arguments.consent.output.format;
    format.print("JournalList", &items, || journals(&histories))?;
    Ok(Exit::Clean)
}

fn list_item(history: &History) -> Value {
    let header = &history.header;
    json!({
        "id": header.id,
        "time": header.time,
        "context": header.context,
        "server": header.server,
        "writes": history.entries.len(),
        "undone": history.is_undone,
        "leftAlone": history.left_alone,
    })
}
