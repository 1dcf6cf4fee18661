//! `fix`

use super::consent::Consent;
use super::session::{Session, Subject};
use super::session_flags::SessionFlags;
use super::{Exit, Format, Gate, warn_of};
use crate::repair::journal::Journal;
use crate::repair::{Writer, Written};
use crate::report::plan::{self, Applied, PlanReport, ShownWrite};
use crate::report::{Report, document};
use crate::script::advised_patches;
use crate::source::Source;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use noderoles_engine::model::Finding;
use noderoles_engine::policy::Purpose;
use noderoles_engine::repair::{Choice, Plan, PlannedFix, Status, Writes};
use noderoles_engine::snapshot::{ObjectRef, Resource, Snapshot};
use noderoles_engine::suggest;
use std::collections::HashSet;

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN fix --dry-run
  PLUGIN fix --select compute-label/no-role --node win-0
  PLUGIN fix --yes --allow-disruptive")]
#[command(mut_arg("format", Format::allow_pages))]
pub struct Arguments {
    #[command(flatten)]
    consent: Consent,
    /// Repair only this node
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = node_name)]
    node: Vec<String>,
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
    let format = consent.output.format;
    ensure!(
        !(format.is_page() && consent.is_for_real()),
        "markdown and html show a plan, so they go with --dry-run"
    );
    let mut session = Session::start(&arguments.session, Purpose::Proof)?;
    session.draws_nodes = format.draws_nodes();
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
    format.print_page("Plan", &report, epilogue, || document::of_plan(&report))?;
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
            advised_patches: &|finding| advised_patches(&finding.help, snapshot, &session.demand),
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
            nodes: session.node_grid(&[&subject.scenario]),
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
        if writer.writes.in_order.is_empty() {
            return Ok(self.conclude_without_writes(findings, report));
        }
        if !consent.is_for_real() {
            consent.rehearse(writer)?;
            return Ok(Exit::Clean);
        }
        let _lock = consent.lock(writer.cluster)?;
        consent.ask(writer.cluster)?;
        // A plan that fails its rehearsal has a journal too, or `undo` would take an earlier one for the latest.
        let journal = Journal::start(writer.cluster, consent.allow_disruptive);
        let journal = journal.context("nothing was changed")?;
        consent.rehearse(writer)?;
        self.apply(writer, journal, report)
    }

    fn conclude_without_writes(&self, findings: Vec<Finding>, report: &mut PlanReport) -> Exit {
        if !self.arguments.consent.is_for_real() {
            return Exit::Clean;
        }
        let exit = self.arguments.gate.exit(&findings, &[]);
        report.result = Some(Applied {
            remaining: findings,
            ..Applied::default()
        });
        exit
    }

    /// Writes, reads the cluster again, and puts what came of it into the report.
    fn apply(
        &self,
        writer: &Writer,
        mut journal: Journal,
        report: &mut PlanReport,
    ) -> Result<Exit> {
        let Self {
            arguments,
            session,
            source,
        } = self;
        let written = writer.apply(Some(&mut journal));
        let mut result = Applied {
            journal: Some(journal.header.id.clone()),
            has_something_to_undo: !journal.is_empty(),
            written: written.made.len(),
            already_in_place: written.already_in_place.clone(),
            error: written
                .failure
                .as_ref()
                .map(|failure| format!("{failure:#}")),
            ..Applied::default()
        };

        arguments.consent.let_controllers_react();
        let after = session.examine(source, |subject| {
            Ok(SecondLook {
                report: session.report(subject, session.context()),
                snapshot: subject.reading.snapshot.clone(),
            })
        });
        if let Ok(after) = &after {
            after.sort_fixes(&report.fixes, &writer.writes.before, &written, &mut result);
        }
        report.result = Some(result);

        match written.failure {
            Some(failure) if journal.is_empty() => {
                return Err(failure.context("nothing was changed"));
            }
            Some(failure) => return Err(failure.context("the plan was only partly applied")),
            None => {}
        }
        let SecondLook { report: after, .. } =
            after.context("the plan was applied, but the cluster could not be read again")?;
        warn_of(&after.problems);
        Ok(arguments.gate.exit(&after.findings, &after.problems))
    }
}

/// The cluster after the writes.
struct SecondLook {
    report: Report,
    snapshot: Snapshot,
}

impl SecondLook {
    /// A finding whose rule did not run again counts neither as fixed nor as having come back.
    fn sort_fixes(
        &self,
        fixes: &[PlannedFix],
        before: &Snapshot,
        written: &Written,
        result: &mut Applied,
    ) {
        let remaining = &self.report.findings;
        let present: HashSet<_> = remaining.iter().map(|found| &found.fingerprint).collect();
        for PlannedFix {
            status, finding, ..
        } in fixes
        {
            if *status != Status::Planned || !self.report.checked.contains(&finding.rule) {
                continue;
            }
            let mut patches = finding.patches().iter();
            let was_written = patches.any(|patch| written.made.contains(&patch.object));
            let list = if present.contains(&finding.fingerprint) {
                &mut result.came_back
            } else if was_written && self.still_has(&finding.object, before) {
                &mut result.fixed
            } else {
                &mut result.gone
            };
            list.push(finding.clone());
        }
        result.remaining = remaining.clone();
    }

    /// Whether the object has been neither deleted nor replaced.
    fn still_has(&self, id: &ObjectRef, before: &Snapshot) -> bool {
        let uid_in = |snapshot: &Snapshot| {
            let object = snapshot.get(id)?;
            Some(object.value()["metadata"]["uid"].take())
        };
        uid_in(before).is_none_or(|uid| Some(uid) == uid_in(&self.snapshot))
    }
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
