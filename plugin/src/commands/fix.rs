//! `fix`

use super::session::{Session, SessionFlags};
use super::{Exit, Format, Gate, Output};
use crate::policy::Purpose;
use crate::repair::journal::Journal;
use crate::repair::{Choice, Plan, Status, Writer};
use crate::report::plan::{self, Applied, DryRun, PlanReport, Write};
use crate::snapshot::Resource;
use crate::source::live::{Connection, parse_duration};
use crate::source::{Reading, Source};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use std::collections::HashSet;
use std::time::Duration;

/// The flags of the commands that write.
#[derive(Args)]
pub struct Consent {
    /// Change nothing
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_value = "none", default_missing_value = "client")]
    pub dry_run: DryRun,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    /// Also make changes that drain, reboot or evict, or may
    #[arg(long)]
    pub allow_disruptive: bool,
    #[command(flatten)]
    pub output: Output,
}

impl Consent {
    /// The cluster to write to. A plan made from anything but the cluster as it is must not reach it.
    pub fn cluster<'a>(
        &self,
        source: &'a Source,
        session: &Session,
    ) -> Result<Option<&'a Connection>> {
        match source {
            _ if self.dry_run == DryRun::Client => Ok(None),
            Source::Live(cluster) if !session.overlay.pretends() => Ok(Some(cluster)),
            Source::Live(_) => bail!(
                "--with shows objects that the cluster does not have, so only --dry-run is possible. Apply them first"
            ),
            _ => bail!("files and the demo cannot be changed, so only --dry-run is possible"),
        }
    }

    /// Shows the plan where the user will see it before being asked.
    pub fn show(&self, text: &str) -> Result<()> {
        if self.output.format == Format::Text {
            return terminal::print(text);
        }
        if self.dry_run == DryRun::None && !self.yes {
            terminal::tell(text);
        }
        Ok(())
    }

    /// Asks, then has the server try every write. Says whether to go on to the real ones.
    pub fn obtain(&self, writer: &Writer) -> Result<bool> {
        if writer.writes.steps.is_empty() {
            return Ok(false);
        }
        if self.dry_run == DryRun::None && !self.yes {
            ensure!(
                terminal::confirm(
                    &format!("Write this to {}?", writer.cluster.info()),
                    "--yes"
                )?,
                "nothing was changed"
            );
        }
        writer
            .rehearse()
            .context("nothing was changed, because a dry run on the server failed")?;
        if self.dry_run == DryRun::Server {
            terminal::tell("The server accepts every write. Nothing was changed.\n");
        }
        Ok(self.dry_run == DryRun::None)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN fix --dry-run
  PLUGIN fix --select compute-label/no-role --node win-0
  PLUGIN fix --yes --allow-disruptive")]
pub struct Arguments {
    #[command(flatten)]
    consent: Consent,
    /// Repair only this node
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = |name: &str| anyhow::Ok(name.trim_start_matches("node/").to_owned()))]
    node: Vec<String>,
    /// How long controllers get to react before the cluster is read again
    #[arg(long, value_name = "DURATION", default_value = "1s", value_parser = parse_duration, hide_short_help = true)]
    settle: Duration,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    session: SessionFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (consent, session) = (
        &arguments.consent,
        Session::start(&arguments.session, Purpose::Proof)?,
    );
    let source = session.source()?;
    let cluster = consent.cluster(&source, &session)?;
    let reading = session.read(&source)?;
    require_nodes(&arguments.node, &reading)?;

    let choice = Choice {
        waivers: &session.waivers,
        nodes: &arguments.node,
        allow_disruptive: consent.allow_disruptive,
    };
    let Plan {
        mut fixes,
        writes,
        problems,
        verdict,
    } = Plan::make(
        &session.catalog,
        &session.demand,
        &reading.snapshot,
        &choice,
    )?;
    session.spell_out_fixes(
        fixes.iter_mut().map(|fix| &mut fix.finding),
        &reading.snapshot,
        session.context(),
    );
    let problems: Vec<_> = reading
        .problems
        .iter()
        .chain(&problems)
        .chain(&writes.aftermath.problems)
        .cloned()
        .collect();
    let shell = session.shell(session.context());
    let mut report = PlanReport {
        complete: problems.is_empty(),
        source: reading.source.clone(),
        dry_run: consent.dry_run,
        fixes,
        writes: Write::all(&writes, &session.demand, &shell)?,
        effects: writes.aftermath.effects.clone(),
        follow_ons: writes.aftermath.follow_ons.clone(),
        problems,
        result: None,
    };
    consent.show(&plan::plan(&report))?;

    let outcome = match cluster {
        None => Ok(arguments.gate.exit(&[], &report.problems)),
        Some(_) if !report.complete => Err(anyhow::anyhow!(
            "nothing was changed: nothing is fixed from an incomplete read"
        )),
        Some(cluster) => {
            let writer = Writer {
                cluster,
                demand: &session.demand,
                writes: &writes,
            };
            consent
                .obtain(&writer)
                .and_then(|go_on| match consent.dry_run {
                    DryRun::None if go_on => {
                        apply(&writer, &session, &source, &mut report, arguments)
                    }
                    DryRun::None => {
                        let mut remaining = verdict.findings;
                        remaining.retain(|finding| {
                            session.waivers.reason(finding, &reading.snapshot).is_none()
                        });
                        Ok(arguments.gate.exit(
                            &report
                                .result
                                .insert(Applied {
                                    remaining,
                                    ..Applied::default()
                                })
                                .remaining,
                            &[],
                        ))
                    }
                    _ => Ok(Exit::Clean),
                })
        }
    };
    let epilogue = || {
        report
            .result
            .as_ref()
            .filter(|result| result.journal.is_some())
            .map(|result| plan::applied(result, report.writes.len(), &shell))
    };
    consent
        .output
        .format
        .print("Plan", &report, || epilogue().unwrap_or_default())?;
    outcome
}

fn require_nodes(names: &[String], reading: &Reading) -> Result<()> {
    let nodes = Resource::nodes();
    names.iter().try_for_each(|name| {
        let known = reading.snapshot.of_kind(&nodes).map(|node| &node.id.name);
        ensure!(
            reading.snapshot.get(&nodes.object(None, name)).is_some(),
            "there is no node `{name}`{}",
            terminal::suggest(name, known)
        );
        Ok(())
    })
}

/// Writes, reads the cluster again, and puts what came of it into the report.
fn apply(
    writer: &Writer,
    session: &Session,
    source: &Source,
    report: &mut PlanReport,
    arguments: &Arguments,
) -> Result<Exit> {
    let mut journal = Journal::start(writer.cluster, arguments.consent.allow_disruptive)
        .context("nothing was changed")?;
    let written = writer.apply(Some(&mut journal));
    let error = written
        .failure
        .as_ref()
        .map(|failure| format!("{failure:#}"));
    let result = report.result.insert(Applied {
        journal: Some(journal.header.id),
        written: written.count,
        error,
        ..Applied::default()
    });

    std::thread::sleep(arguments.settle);
    let after = session
        .read(source)
        .map(|reading| session.report(&reading, session.context()));
    if let Ok(after) = &after {
        let present: HashSet<_> = after
            .findings
            .iter()
            .map(|finding| &finding.fingerprint)
            .collect();
        let targets = report
            .fixes
            .iter()
            .filter(|fix| fix.status == Status::Planned)
            .map(|fix| fix.finding.clone());
        let targets = targets.filter(|target| after.checked.contains(&target.rule));
        (result.came_back, result.fixed) =
            targets.partition(|target| present.contains(&target.fingerprint));
        result.remaining = after.findings.clone();
    }
    if let Some(failure) = written.failure {
        return Err(failure.context("the plan was only partly applied"));
    }
    let after = after.context("the plan was applied, but the cluster could not be read again")?;
    super::warn_of(&after.problems);
    Ok(arguments.gate.exit(&after.findings, &after.problems))
}
