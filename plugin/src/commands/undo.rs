//! `undo`

use super::Exit;
use super::fix::Consent;
use super::session::{Session, SessionFlags};
use crate::forecast::Forecast;
use crate::policy::{PolicyFlags, Purpose};
use crate::repair::journal::History;
use crate::repair::undo::{self, Reversal};
use crate::repair::{Writer, Writes};
use crate::report::data::Items;
use crate::report::plan::{self, DryRun, UndoReport, Write};
use crate::sandbox::Disruption;
use crate::snapshot::Coverage;
use crate::source::Source;
use crate::source::live::{Connection, ConnectionFlags};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;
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
    let Arguments {
        consent,
        with,
        policies,
        connection,
        ..
    } = arguments;
    let flags = SessionFlags {
        with: with.clone(),
        policies: policies.clone(),
        connection: connection.clone(),
        ..SessionFlags::default()
    };
    let mut session = Session::start(&flags, Purpose::Proof)?;
    let source = session.source()?;
    let Source::Live(live) = &source else {
        bail!("`undo` needs a live cluster")
    };
    let Some(history) = choose(arguments.id.as_deref(), live)? else {
        terminal::tell("Nothing to undo: every plan for this cluster has been undone.\n");
        return Ok(Exit::Clean);
    };
    let cluster = consent.cluster(&source, &session)?;
    undo::widen(&mut session.demand, &history);
    let reading = session.read(&source)?;
    for query in history.entries.iter().map(undo::query) {
        ensure!(
            reading.snapshot.coverage(&query) == Coverage::Whole,
            "nothing was changed: {query} could not be read"
        );
    }

    let Reversal {
        patches,
        left_alone,
    } = Reversal::of(&history, &reading.snapshot)?;
    let writes = Writes::of(
        [(&patches[..], &[][..])].into_iter(),
        &session.catalog,
        &session.demand,
        &reading.snapshot,
    )?;
    let mut report = UndoReport {
        journal: history.header.id.clone(),
        dry_run: consent.dry_run,
        writes: Write::all(&writes, &session.demand, &session.shell(session.context()))?,
        left_alone,
        forecast: Forecast::of(
            &session.catalog,
            &session.waivers,
            &reading,
            writes.patched.clone(),
        ),
        written: 0,
    };
    consent.show(&plan::undo(&report))?;
    let outcome = match cluster {
        Some(cluster) => reverse(
            &Writer {
                cluster,
                demand: &session.demand,
                writes: &writes,
            },
            &history,
            &mut report,
            arguments,
        ),
        None => Ok(Exit::of_problems(
            &report.forecast.problems,
            arguments.allow_incomplete,
        )),
    };
    let epilogue = || {
        if report.written > 0 {
            format!("Made {} of {}.\n", report.written, report.writes.len())
        } else {
            String::new()
        }
    };
    consent.output.format.print("Undo", &report, epilogue)?;
    outcome
}

fn reverse(
    writer: &Writer,
    history: &History,
    report: &mut UndoReport,
    arguments: &Arguments,
) -> Result<Exit> {
    let consent = &arguments.consent;
    ensure!(
        report.forecast.complete || arguments.allow_incomplete,
        "nothing was changed: the forecast is incomplete. --allow-incomplete goes ahead"
    );
    // Whoever allowed a disruptive plan knows that taking it back is no gentler.
    let is_allowed = consent.allow_disruptive
        || history.header.allow_disruptive
        || consent.dry_run != DryRun::None;
    ensure!(
        is_allowed || report.forecast.disruption() < Disruption::Yes,
        "nothing was changed: this would be disruptive. --allow-disruptive goes ahead"
    );
    if consent.obtain(writer)? {
        let written = writer.apply(None);
        report.written = written.count;
        written
            .failure
            .map_or(Ok(()), Err)
            .context("the plan was only partly undone; run `undo` again")?;
    }
    if consent.dry_run != DryRun::None {
        return Ok(Exit::Clean);
    }
    history.mark_undone(report.left_alone.len())?;
    Ok(if report.left_alone.is_empty() {
        Exit::Clean
    } else {
        Exit::Findings
    })
}

/// None if there is nothing left to undo.
fn choose(id: Option<&str>, cluster: &Connection) -> Result<Option<History>> {
    let (server, identity) = (
        cluster.info().server.unwrap_or_default(),
        cluster.identity(),
    );
    let mut all = History::all()?;
    if let Some(id) = id {
        let suggestion = terminal::suggest(id, all.iter().map(|(id, _)| id));
        let position = all
            .iter()
            .position(|(other, _)| other == id)
            .with_context(|| format!("there is no plan `{id}`{suggestion}"))?;
        let history = all.swap_remove(position).1?;
        let theirs = &history.header.server;
        ensure!(
            history.is_of(&server, identity.as_deref()),
            "plan {id} was applied to another cluster, at {theirs}, and this one is at {server}"
        );
        return Ok(Some(history));
    }
    let (is_any, mut is_any_ours) = (!all.is_empty(), false);
    // A journal that cannot be read may be the latest, so it is not skipped.
    for (_, history) in all.into_iter().rev() {
        let history = history.context("name a plan by its id")?;
        if history.is_of(&server, identity.as_deref()) {
            is_any_ours = true;
            if !history.is_undone && !history.entries.is_empty() {
                return Ok(Some(history));
            }
        }
    }
    ensure!(
        is_any,
        "nothing to undo: no plan has been applied from this machine"
    );
    ensure!(
        is_any_ours,
        "nothing to undo on {server}: every plan was applied to another cluster. See `undo --list`"
    );
    Ok(None)
}

fn list(arguments: &Arguments) -> Result<Exit> {
    let readable = |(_, history): (String, Result<History>)| {
        history
            .inspect_err(|error| terminal::warn(format_args!("{error:#}")))
            .ok()
    };
    let histories: Vec<History> = History::all()?.into_iter().filter_map(readable).collect();
    let item = |History {
                    header,
                    entries,
                    is_undone,
                    left_alone,
                    ..
                }: &History| {
        json!({
            "id": header.id, "time": header.time, "context": header.context, "server": header.server,
            "writes": entries.len(), "undone": is_undone, "leftAlone": left_alone,
        })
    };
    let items = Items {
        items: histories.iter().map(item).collect(),
    };
    arguments
        .consent
        .output
        .format
        .print("JournalList", &items, || plan::journals(&histories))?;
    Ok(Exit::Clean)
}
