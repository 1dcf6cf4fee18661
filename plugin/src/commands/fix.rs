//! `fix`

use super::consent::Consent;
use super::session::{Session, SessionFlags, Subject};
use super::{Exit, Gate, warn_of};
use crate::repair::Writer;
use crate::repair::journal::Journal;
use crate::report::Report;
use crate::report::plan::{self, Applied, DryRun, PlanReport, ShownWrite};
use crate::source::Source;
use crate::source::live::parse_duration;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use noderoles_engine::model::Finding;
use noderoles_engine::policy::Purpose;
use noderoles_engine::repair::{Choice, Plan, PlannedFix, Status, Writes};
use noderoles_engine::snapshot::{Resource, Snapshot};
use noderoles_engine::suggest;
use std::collections::HashSet;
use std::time::Duration;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN fix --dry-run
  PLUGIN fix --select compute-label/no-role --node win-0
  PLUGIN fix --yes --allow-disruptive")]
pub struct Arguments {
    #[command(flatten)]
    consent: Consent,
    /// Repair only this node
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = node_name)]
    node: Vec<String>,
    /// How long controllers get to react before the cluster is read again
    #[arg(long, value_name = "DURATION", default_value = "1s", value_parser = parse_duration, hide_short_help = true)]
    settle: Duration,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    session: SessionFlags,
}

fn node_name(word: &str) -> Result<String> {
    Ok(word.trim_start_matches("node/").to_owned())
}

/// A plan, as it is shown and as it is written.
struct Proposal {
    report: PlanReport,
    writes: Writes,
    /// What `check` would report before the plan.
    findings: Vec<Finding>,
}

/// One run of the command.
struct Run<'a> {
    arguments: &'a Arguments,
    session: &'a Session<'a>,
    source: &'a Source,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let consent = &arguments.consent;
    let session = Session::start(&arguments.session, Purpose::Proof)?;
    let source = session.source()?;
    let connection = consent.connection(&source, &session)?;
    let run = Run {
        arguments,
        session: &session,
        source: &source,
    };
    let Proposal {
        mut report,
        writes,
        findings,
    } = session.examine(&source, |subject| run.propose(subject))?;
    consent.show(&plan::plan(&report))?;

    // The report is printed even if writing fails, as it says what was written.
    let outcome = match connection {
        Some(cluster) => {
            let writer = Writer {
                cluster,
                demand: &session.demand,
                writes: &writes,
            };
            run.carry_out(&writer, findings, &mut report)
        }
        None => Ok(arguments.gate.exit(&[], &report.problems)),
    };
    let epilogue = || match &report.result {
        Some(result) if result.journal.is_some() => plan::applied(
            result,
            report.writes.len(),
            &session.shell(session.context()),
        ),
        _ => String::new(),
    };
    consent.output.format.print("Plan", &report, epilogue)?;
    outcome
}

impl Run<'_> {
    fn propose(&self, subject: &Subject) -> Result<Proposal> {
        let Self {
            arguments, session, ..
        } = self;
        let snapshot = subject.scenario.now();
        require_nodes(&arguments.node, snapshot)?;
        let choice = Choice {
            is_waived: &|finding, snapshot| session.is_waived(finding, snapshot),
            nodes: &arguments.node,
            allow_disruptive: arguments.consent.allow_disruptive,
        };
        let Plan {
            mut fixes,
            writes,
            problems,
            assessment,
        } = Plan::make(&subject.scenario, &choice)?;

        let shell = session.shell(session.context());
        for fix in &mut fixes {
            session.spell_out(&mut fix.finding, snapshot, &shell);
        }
        let problems = [&subject.reading.problems[..], &problems, &writes.problems].concat();
        let report = PlanReport {
            complete: problems.is_empty(),
            source: subject.reading.source.clone(),
            dry_run: arguments.consent.dry_run,
            fixes,
            writes: ShownWrite::all(&writes, &session.demand, &shell)?,
            effects: writes.effects.clone(),
            follow_ons: writes.follow_ons.clone(),
            problems,
            result: None,
        };
        let mut findings = assessment.findings;
        findings.retain(|finding| !session.is_waived(finding, snapshot));
        Ok(Proposal {
            report,
            writes,
            findings,
        })
    }

    /// `findings` are those that remain if there is nothing to write.
    fn carry_out(
        &self,
        writer: &Writer,
        findings: Vec<Finding>,
        report: &mut PlanReport,
    ) -> Result<Exit> {
        let consent = &self.arguments.consent;
        ensure!(
            report.complete,
            "nothing was changed: nothing is fixed from an incomplete read"
        );
        if consent.obtain(writer)? {
            return self.apply(writer, report);
        }
        if consent.dry_run != DryRun::None {
            return Ok(Exit::Clean);
        }
        let exit = self.arguments.gate.exit(&findings, &[]);
        report.result = Some(Applied {
            remaining: findings,
            ..Applied::default()
        });
        Ok(exit)
    }

    /// Writes, reads the cluster again, and puts what came of it into the report.
    fn apply(&self, writer: &Writer, report: &mut PlanReport) -> Result<Exit> {
        let Self {
            arguments,
            session,
            source,
        } = self;
        let journal = Journal::start(writer.cluster, arguments.consent.allow_disruptive);
        let mut journal = journal.context("nothing was changed")?;
        let written = writer.apply(Some(&mut journal));
        let mut result = Applied {
            journal: Some(journal.header.id),
            written: written.count,
            error: written
                .failure
                .as_ref()
                .map(|failure| format!("{failure:#}")),
            ..Applied::default()
        };

        std::thread::sleep(arguments.settle);
        let after = session.check(source, session.context());
        if let Ok(after) = &after {
            record_outcome(&mut result, &report.fixes, after);
        }
        report.result = Some(result);

        if let Some(failure) = written.failure {
            return Err(failure.context("the plan was only partly applied"));
        }
        let after =
            after.context("the plan was applied, but the cluster could not be read again")?;
        warn_of(&after.problems);
        Ok(arguments.gate.exit(&after.findings, &after.problems))
    }
}

/// A finding whose rule did not run again counts neither as fixed nor as having come back.
fn record_outcome(result: &mut Applied, fixes: &[PlannedFix], after: &Report) {
    let present: HashSet<_> = after
        .findings
        .iter()
        .map(|finding| &finding.fingerprint)
        .collect();
    for PlannedFix {
        status, finding, ..
    } in fixes
    {
        if *status != Status::Planned || !after.checked.contains(&finding.rule) {
            continue;
        }
        if present.contains(&finding.fingerprint) {
            result.came_back.push(finding.clone());
        } else {
            result.fixed.push(finding.clone());
        }
    }
    result.remaining = after.findings.clone();
}

fn require_nodes(names: &[String], snapshot: &Snapshot) -> Result<()> {
    let nodes = Resource::nodes();
    for name in names {
        if snapshot.get(&nodes.object(None, name)).is_none() {
            let known = snapshot.of_kind(&nodes).map(|node| &node.id.name);
            bail!("there is no node `{name}`{}", suggest(name, known));
        }
    }
    Ok(())
}
