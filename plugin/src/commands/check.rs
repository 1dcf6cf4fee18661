//! `check`

use super::session::Session;
use super::session_flags::SessionFlags;
use super::store_report::ReportStore;
use super::{Exit, Gate, fleet, warn_of};
use crate::config::{self, Config};
use crate::home;
use crate::report::data::{self, Items, document};
use crate::report::document::{html, markdown, of_check};
use crate::report::{Report, junit, policy_report, sarif, text};
use crate::source::Source;
use crate::terminal;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use noderoles_engine::policy::Purpose;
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
    Markdown,
    Html,
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN check
  PLUGIN check -f must-gather.tar.gz
  PLUGIN check -k overlays/prod -k overlays/staging
  PLUGIN check -f install-dir --set machine-backing.upi=true
  PLUGIN check --store-report --fail-on never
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
    /// Store the result in the cluster that was checked, as the ClusterPolicyReport `noderoles`
    #[arg(long, conflicts_with_all = ["from", "from_kustomize", "demo", "write_baseline"])]
    store_report: bool,
    /// Check the cluster of every context in the kubeconfig
    #[arg(long, conflicts_with_all = ["context", "from", "from_kustomize", "demo", "cluster", "server", "token"])]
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
    let has_several_contexts =
        arguments.all_contexts || (flags.connection.contexts().len() > 1 && !flags.is_offline());
    let is_fleet = has_several_contexts || flags.from_kustomize.len() > 1;
    if arguments.write_baseline.is_some() {
        ensure!(
            !is_fleet,
            "a baseline is of one cluster: name one context, or one -k"
        );
        // The new baseline replaces the old one, so it has to hold what that one waived.
        flags.baseline = None;
        config.baseline = None;
    }
    let draws_nodes = arguments.output == Format::Html;
    let purpose = if draws_nodes {
        Purpose::Facts
    } else {
        Purpose::Check
    };
    let mut session = Session::with_config(&flags, config, purpose)?;
    session.draws_nodes = draws_nodes;
    ensure!(
        !(arguments.store_report && session.pretends()),
        "--with shows objects that the cluster does not hold, so that report cannot be stored as the cluster's"
    );
    let report_store = ReportStore::default();
    let check_source = |source: &Source, context: Option<&str>| {
        let report = session.check(source, context)?;
        if arguments.store_report
            && let Source::Live(cluster) = source
        {
            report_store.store(cluster, &report);
        }
        Ok(report)
    };
    let is_text = arguments.output == Format::Text;
    let show_at_once = |report: &Report, flags: &SessionFlags| {
        if !is_text {
            return Ok(());
        }
        let plan_command = session.plan_command(flags, report.source.context.as_deref());
        terminal::print(&text::section(report, &plan_command))
    };
    let reports = if has_several_contexts {
        let show = |report: &Report| show_at_once(report, &flags);
        fleet::check(&flags.connection, arguments.concurrency, check_source, show)?
    } else if is_fleet {
        fleet::check_kustomizations(&session, show_at_once)?
    } else {
        vec![check_source(&session.source()?, session.context())?]
    };
    terminal::print(&render(&reports, is_fleet, &session, arguments)?)?;

    let mut exit = report_store.tell_outcomes();
    for report in &reports {
        if !is_text {
            warn_of(&report.problems);
        }
        exit = exit.max(arguments.gate.exit(&report.findings, &report.problems));
    }
    match &arguments.write_baseline {
        Some(path) => write_baseline(path, &reports[0], &session, arguments.gate),
        None => Ok(exit),
    }
}

fn render(
    reports: &[Report],
    is_fleet: bool,
    session: &Session,
    arguments: &Arguments,
) -> Result<String> {
    let list = || {
        let items = reports
            .iter()
            .map(|report| document("Report", report))
            .collect();
        document("ReportList", Items { items })
    };
    match (arguments.output, is_fleet) {
        (Format::Text, false) => Ok(text::report(
            &reports[0],
            &session.plan_command(session.flags, session.context()),
        )),
        (Format::Text, true) => Ok(text::fleet_table(reports)),
        (Format::Json, false) => data::json(&document("Report", &reports[0])),
        (Format::Json, true) => data::json(&list()),
        (Format::Yaml, false) => data::yaml(&document("Report", &reports[0])),
        (Format::Yaml, true) => data::yaml(&list()),
        (Format::Markdown, _) => Ok(markdown::render(&of_check(reports))),
        (Format::Html, _) => Ok(html::render(&of_check(reports))),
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
    let mut turned_off = Vec::new();
    for policy in session.catalog.active() {
        let rules = policy.manifest.rules.iter();
        let unselected = rules.filter(|rule| !policy.selected.contains(&rule.id));
        turned_off.extend(unselected.map(|rule| rule.id.as_str()));
    }
    config::require_replaceable_baseline(path, &turned_off)?;
    home::write_through_links(path, config::baseline(report.findings.iter()).as_bytes())?;
    let path = terminal::plain(path.display());
    terminal::tell(&format!(
        "Wrote {path}. With `--baseline {path}`, only new findings are reported.\n"
    ));
    Ok(Exit::Clean)
}
