//! What every command that looks at a cluster starts with.

use crate::config::{Config, Waivers};
use crate::evaluate::{self, Verdict};
use crate::invocation;
use crate::policy::{Catalog, PolicyFlags, Purpose};
use crate::repair::commands::Shell;
use crate::report::Report;
use crate::sandbox::Finding;
use crate::snapshot::{Demand, Resource, Snapshot};
use crate::source::live::{Connection, ConnectionFlags};
use crate::source::overlay::Overlay;
use crate::source::{Reading, Source};
use crate::terminal;
use anyhow::{Result, ensure};
use clap::Args;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args, Clone, Default)]
pub struct SessionFlags {
    /// Read these files, folders or archives instead of a cluster; - is stdin
    #[arg(short = 'f', long, value_name = "PATH", help_heading = "Source")]
    pub from: Vec<PathBuf>,
    /// Read a small built-in cluster with typical faults
    #[arg(long, conflicts_with = "from", help_heading = "Source")]
    pub demo: bool,
    /// Merge these objects over the source, as `oc apply` would
    #[arg(long, value_name = "PATH", help_heading = "Source")]
    pub with: Vec<PathBuf>,
    #[command(flatten)]
    pub policies: PolicyFlags,
    /// Waive the findings in this file, which `check --write-baseline` wrote
    #[arg(long, value_name = "FILE", help_heading = "Policies")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub connection: ConnectionFlags,
}

impl SessionFlags {
    pub fn is_offline(&self) -> bool {
        self.demo || !self.from.is_empty()
    }
}

pub struct Session<'a> {
    pub flags: &'a SessionFlags,
    pub catalog: Catalog,
    pub waivers: Waivers,
    /// A command may widen it before it reads.
    pub demand: Demand,
    pub overlay: Overlay,
}

impl<'a> Session<'a> {
    pub fn start(flags: &'a SessionFlags, purpose: Purpose) -> Result<Self> {
        Self::with_config(
            flags,
            Config::load(flags.policies.config.as_deref())?,
            purpose,
        )
    }

    pub fn with_config(flags: &'a SessionFlags, config: Config, purpose: Purpose) -> Result<Self> {
        let start = Instant::now();
        let catalog = Catalog::load(&flags.policies, &config)?;
        terminal::trace(format_args!(
            "loaded the policies in {:.1?}",
            start.elapsed()
        ));
        let mut waivers = config.waivers;
        if let Some(baseline) = flags.baseline.as_ref().or(config.baseline.as_ref()) {
            waivers.extend(Config::read(baseline)?.waivers);
        }
        let mut demand = catalog.demand(purpose);
        let overlay = Overlay::read(&flags.with, &mut demand)?;
        for id in &overlay.unread {
            terminal::warn(format_args!(
                "--with: no policy reads the kind of {id} ({})",
                id.api_version
            ));
        }
        Ok(Self {
            flags,
            catalog,
            waivers: Waivers::new(waivers),
            demand,
            overlay,
        })
    }

    pub fn source(&self) -> Result<Source> {
        let connection = &self.flags.connection;
        ensure!(
            connection.context.len() <= 1,
            "only `check` takes several contexts, and only without -f or --demo"
        );
        Ok(match &self.flags.from[..] {
            _ if self.flags.demo => Source::Demo,
            [] => Source::Live(Connection::connect(
                connection,
                &connection.kubeconfig()?,
                self.context(),
            )?),
            paths => Source::Files(paths.to_vec()),
        })
    }

    pub fn context(&self) -> Option<&str> {
        self.flags.connection.context.first().map(String::as_str)
    }

    pub fn namespace(&self) -> Option<&str> {
        self.flags.connection.namespace.as_deref()
    }

    pub fn read(&self, source: &Source) -> Result<Reading> {
        let start = Instant::now();
        let mut reading = source.read(&self.demand)?;
        let has_nodes = reading
            .snapshot
            .of_kind(&Resource::nodes())
            .next()
            .is_some();
        for id in self
            .overlay
            .ids()
            .filter(|id| has_nodes && id.is_node() && reading.snapshot.get(id).is_none())
        {
            terminal::warn(format_args!(
                "--with: {id} is not in the source, so it is added"
            ));
        }
        self.overlay
            .apply(&mut reading.snapshot, &self.demand, self.namespace())?;
        reading.source.with = self
            .flags
            .with
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        terminal::trace(format_args!(
            "read {} in {:.1?}",
            reading.source,
            start.elapsed()
        ));
        Ok(reading)
    }

    pub fn shell(&self, context: Option<&str>) -> Shell {
        Shell::new(invocation::client(), &self.flags.connection, context)
    }

    pub fn report(&self, reading: &Reading, context: Option<&str>) -> Report {
        let verdict = Verdict::of(
            &self.catalog,
            &evaluate::check(&self.catalog, &reading.snapshot, Purpose::Check),
        );
        let mut report = Report::new(&self.catalog, &self.waivers, reading, verdict);
        self.spell_out_fixes(&mut report.findings, &reading.snapshot, context);
        report
    }

    /// Gives each fix its `oc` commands, and aims those in each help at the cluster that was read.
    pub fn spell_out_fixes<'f>(
        &self,
        findings: impl IntoIterator<Item = &'f mut Finding>,
        snapshot: &Snapshot,
        context: Option<&str>,
    ) {
        let shell = self.shell(context);
        for finding in findings {
            shell.aim(&mut finding.help);
            if let Some(fix) = &mut finding.fix {
                fix.commands = fix
                    .patches
                    .iter()
                    .flat_map(|patch| shell.commands(patch, snapshot, &self.demand))
                    .collect();
            }
        }
    }

    /// The command that plans repairs for the same source with the same policies.
    pub fn plan_command(&self, context: Option<&str>) -> String {
        let (flags, policies) = (self.flags, &self.flags.policies);
        let paths = |paths: &mut dyn Iterator<Item = &PathBuf>| {
            paths
                .map(|path| path.display().to_string())
                .collect::<Vec<_>>()
        };
        let repeated = [
            ("-f", paths(&mut flags.from.iter())),
            ("--with", paths(&mut flags.with.iter())),
            ("--config", paths(&mut policies.config.iter())),
            ("--baseline", paths(&mut flags.baseline.iter())),
            ("--policy", policies.policy.clone()),
            ("--select", policies.select.clone()),
            ("--ignore", policies.ignore.clone()),
            ("--set", policies.set.clone()),
        ];
        let switches = [
            ("--demo", flags.demo),
            ("--no-builtin", policies.no_builtin),
        ]
        .into_iter()
        .filter(|(_, on)| *on)
        .map(|(flag, _)| flag);
        let valued = repeated
            .iter()
            .flat_map(|(flag, values)| values.iter().flat_map(move |value| [*flag, value]));
        self.shell(context).plugin(
            &["fix", "--dry-run"]
                .into_iter()
                .chain(switches)
                .chain(valued)
                .collect::<Vec<_>>(),
        )
    }
}
