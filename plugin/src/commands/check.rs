//! `check`

use super::session::{Session, SessionFlags};
use super::{Exit, Gate, fleet, warn_of};
use crate::config::{self, Config};
use crate::home;
use crate::policy::Purpose;
use crate::report::data::{self, Items, document};
use crate::report::{Report, junit, policy_report, sarif, text};
use crate::terminal;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Yaml,
    Sarif,
    Junit,
    Policyreport,
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN check
  PLUGIN check -f must-gather.tar.gz
  PLUGIN check -f install-dir --set machine-backing.upi=true
  PLUGIN check --all-contexts --fail-on warning -o junit")]
pub struct Arguments {
    /// The format of stdout
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    gate: Gate,
    /// Write today's findings to a file, for --baseline to waive from now on
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Check the cluster of every context in the kubeconfig
    #[arg(long, conflicts_with_all = ["context", "from", "demo", "cluster", "server", "token"])]
    all_contexts: bool,
    /// How many clusters to check at once
    #[arg(long, value_name = "N", default_value = "16", hide_short_help = true)]
    concurrency: NonZeroUsize,
    #[command(flatten)]
    session: SessionFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut flags = arguments.session.clone();
    let mut config = Config::load(flags.policies.config.as_deref())?;
    let is_fleet =
        arguments.all_contexts || (flags.connection.context.len() > 1 && !flags.is_offline());
    if arguments.write_baseline.is_some() {
        ensure!(!is_fleet, "a baseline is of one cluster: name one context");
        // The new baseline replaces the old one, so it has to hold what that one waived.
        (flags.baseline, config.baseline) = (None, None);
    }
    let session = Session::with_config(&flags, config, Purpose::Check)?;
    let is_text = arguments.output == Format::Text;
    let reports = if is_fleet {
        let show = |report: &Report| {
            text::section(
                report,
                &session.plan_command(report.source.context.as_deref()),
            )
        };
        fleet::check(&session, arguments.concurrency, |report| {
            if is_text {
                terminal::print(&show(report))
            } else {
                Ok(())
            }
        })?
    } else {
        vec![session.report(&session.read(&session.source()?)?, session.context())]
    };
    terminal::print(&render(&reports, is_fleet, &session, arguments)?)?;
    reports
        .iter()
        .filter(|_| !is_text)
        .for_each(|report| warn_of(&report.problems));

    match &arguments.write_baseline {
        Some(path) => write_baseline(path, &reports[0], &session, arguments.gate),
        None => Ok(reports
            .iter()
            .map(|report| arguments.gate.exit(&report.findings, &report.problems))
            .max()
            .unwrap_or(Exit::Trouble)),
    }
}

fn render(
    reports: &[Report],
    is_fleet: bool,
    session: &Session,
    arguments: &Arguments,
) -> Result<String> {
    let documents = || reports.iter().map(|report| document("Report", report));
    let list = || {
        document(
            "ReportList",
            Items {
                items: documents().collect(),
            },
        )
    };
    match (arguments.output, is_fleet) {
        (Format::Text, false) => Ok(text::report(
            &reports[0],
            &session.plan_command(session.context()),
        )),
        (Format::Text, true) => Ok(text::fleet_table(reports)),
        (Format::Json, false) => data::json(&document("Report", &reports[0])),
        (Format::Json, true) => data::json(&list()),
        (Format::Yaml, false) => data::yaml(&document("Report", &reports[0])),
        (Format::Yaml, true) => data::yaml(&list()),
        (Format::Sarif, _) => data::json(&sarif::log(reports, &session.catalog)),
        (Format::Junit, _) => junit::xml(reports, arguments.gate.threshold()),
        (Format::Policyreport, _) => {
            let objects = reports
                .iter()
                .map(|report| data::yaml(&policy_report::object(report, is_fleet)));
            Ok(objects.collect::<Result<Vec<_>>>()?.join("---\n"))
        }
    }
}

fn write_baseline(path: &Path, report: &Report, session: &Session, gate: Gate) -> Result<Exit> {
    ensure!(
        gate.exit(&[], &report.problems) == Exit::Clean,
        "the run is incomplete, so no baseline was written"
    );
    let is_on = |id: &&str| {
        session
            .catalog
            .active()
            .any(|policy| policy.selected.iter().any(|rule| rule == id))
    };
    let turned_off: Vec<_> = session
        .catalog
        .rules()
        .map(|rule| rule.id.as_str())
        .filter(|id| !is_on(id))
        .collect();
    config::require_replaceable_baseline(path, &turned_off)?;
    home::write_atomically(path, config::baseline(report.findings.iter()).as_bytes())?;
    let path = terminal::plain(path.display());
    terminal::tell(&format!(
        "Wrote {path}. With `--baseline {path}`, only new findings are reported.\n"
    ));
    Ok(Exit::Clean)
}
