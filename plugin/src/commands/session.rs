//! What every command that looks at a cluster starts with.

use super::session_flags::SessionFlags;
use super::with::{self, With};
use crate::config::{Config, Waivers};
use crate::oc::Namespaces;
use crate::policy::load_catalog;
use crate::repair::commands::Shell;
use crate::report::Report;
use crate::report::grid::NodeGrid;
use crate::source::live::Connection;
use crate::source::{Source, paths};
use crate::{invocation, terminal};
use anyhow::{Result, ensure};
use noderoles_engine::forecast::{Forecast, Forecaster};
use noderoles_engine::model::Finding;
use noderoles_engine::policy::{Catalog, Purpose};
use noderoles_engine::reading::Reading;
use noderoles_engine::scenario::{Scenario, Step};
use noderoles_engine::snapshot::{Demand, Object, Snapshot};
use rayon::prelude::*;
use std::time::Instant;

pub struct Session<'a> {
    pub flags: &'a SessionFlags,
    pub catalog: Catalog,
    /// A command may widen it before it reads.
    pub demand: Demand,
    /// Whether reports are to have a grid of the nodes.
    pub draws_nodes: bool,
    waivers: Waivers,
    purpose: Purpose,
    with: With,
}

/// What a command works on: the source, after `--with`.
pub struct Subject<'a> {
    pub reading: Reading,
    /// It stands at the reading's snapshot.
    pub scenario: Scenario<'a>,
}

impl<'a> Session<'a> {
    pub fn start(flags: &'a SessionFlags, purpose: Purpose) -> Result<Self> {
        let config = Config::load(flags.policies.config.as_deref())?;
        Self::with_config(flags, config, purpose)
    }

    pub fn with_config(flags: &'a SessionFlags, config: Config, purpose: Purpose) -> Result<Self> {
        let start = Instant::now();
        let catalog = load_catalog(&flags.policies, &config)?;
        terminal::trace(format_args!(
            "loaded the policies in {:.1?}",
            start.elapsed()
        ));
        let mut waivers = config.waivers;
        if let Some(baseline) = flags.baseline.as_ref().or(config.baseline.as_ref()) {
            waivers.extend(Config::read(baseline)?.waivers);
        }
        let mut demand = catalog.demand(purpose);
        let with = With::read(&flags.with, &catalog, purpose, &mut demand)?;
        Ok(Self {
            flags,
            catalog,
            demand,
            draws_nodes: false,
            waivers: Waivers::new(waivers),
            purpose,
            with,
        })
    }

    pub fn source(&self) -> Result<Source> {
        let flags = &self.flags.connection;
        ensure!(
            flags.contexts().len() <= 1,
            "only `check` takes several contexts, and only without -f, -k or --demo"
        );
        ensure!(
            self.flags.from_kustomize.len() <= 1,
            "only `check` takes several -k, as each is a cluster"
        );
        if self.flags.demo {
            return Ok(Source::Demo);
        }
        if self.flags.is_offline() {
            return Ok(Source::Files(self.flags.inputs()));
        }
        let connection = Connection::connect(flags, &flags.kubeconfig()?, self.context())?;
        Ok(Source::Live(connection))
    }

    pub fn context(&self) -> Option<&str> {
        self.flags.connection.contexts().first().copied()
    }

    pub fn namespaces<'s>(&'s self, source: &'s Source) -> Namespaces<'s> {
        let of_context = match source {
            Source::Live(cluster) => Some(cluster.namespace()),
            Source::Files(_) | Source::Demo => None,
        };
        Namespaces {
            given: self.flags.connection.namespace(),
            of_context,
        }
    }

    /// Whether `--with` shows something that a cluster could hold, but does not.
    pub fn pretends(&self) -> bool {
        self.with.manifests.has_api_objects()
    }

    /// Reads the source and does `work` on it. If a policy then asks for objects that were put off,
    /// they are read and the work is done again. So `work` must not print or write.
    pub fn examine<T>(&self, source: &Source, work: impl Fn(&Subject) -> Result<T>) -> Result<T> {
        let mut reading = self.read(source)?;
        loop {
            let subject = self.apply_with(reading.clone(), source)?;
            let outcome = work(&subject)?;
            let wanted = subject.scenario.wanted();
            if wanted.is_empty() {
                return Ok(outcome);
            }
            reading.extend(source.read_put_off(&self.demand, &wanted)?);
        }
    }

    fn read(&self, source: &Source) -> Result<Reading> {
        let start = Instant::now();
        let mut reading = source.read(&self.demand)?;
        let mut for_reactions = self.with.for_reactions.clone();
        for_reactions.retain(|query| !reading.snapshot.was_asked(query));
        if !for_reactions.is_empty() {
            let mut further = source.read_put_off(&self.demand, &for_reactions)?;
            with::excuse_refusals(&mut further);
            reading.extend(further);
        }
        self.with.warn_of_new_nodes(&reading.snapshot);
        reading
            .unexamined
            .extend_from_slice(&self.with.manifests.unread);
        reading
            .problems
            .extend_from_slice(&self.with.manifests.problems);
        reading.source.with = self
            .flags
            .with
            .iter()
            .map(|path| paths::display(path))
            .collect();
        terminal::trace(format_args!(
            "read {} in {:.1?}",
            reading.source,
            start.elapsed()
        ));
        Ok(reading)
    }

    pub fn scenario(&self, snapshot: Snapshot) -> Scenario<'_> {
        Scenario::new(&self.catalog, &self.demand, snapshot, self.purpose)
    }

    fn apply_with(&self, mut reading: Reading, source: &Source) -> Result<Subject<'_>> {
        let edited = self.with.manifests.lay_over(
            &reading.snapshot,
            &self.demand,
            self.namespaces(source),
        )?;
        let scenario = if self.pretends() {
            let mut scenario = self.scenario(reading.snapshot);
            let aftermath = scenario.play(Step::to(edited));
            reading.problems.extend(aftermath.problems);
            scenario
        } else {
            self.scenario(edited)
        };
        reading.snapshot = scenario.now().clone();
        Ok(Subject { reading, scenario })
    }

    pub fn is_waived(&self, finding: &Finding, snapshot: &Snapshot) -> bool {
        self.waivers.reason(finding, snapshot).is_some()
    }

    /// `reading` is what the scenarios started from.
    pub fn forecast(
        &self,
        reading: &Reading,
        make: impl FnOnce(Forecaster) -> Forecast,
    ) -> Forecast {
        let is_waived = |finding: &Finding, snapshot: &Snapshot| self.is_waived(finding, snapshot);
        let mut forecast = make(Forecaster {
            reading,
            is_waived: &is_waived,
        });
        let shell = self.shell(self.context());
        for finding in forecast.introduced.iter_mut().chain(&mut forecast.resolved) {
            shell.aim(&mut finding.help);
        }
        forecast
    }

    /// Moves the scenario on by one command. `remade` are the objects that it deletes only to make them again.
    pub fn play(
        &self,
        reading: &Reading,
        scenario: &mut Scenario,
        step: Step,
        remade: Vec<Object>,
    ) -> Forecast {
        self.forecast(reading, |forecaster| {
            let start = scenario.clone();
            let first = forecaster.play(scenario, step);
            if remade.is_empty() {
                return first;
            }
            let mut edited = scenario.now().clone();
            for object in remade {
                edited.introduce(object);
            }
            let second = forecaster.play(scenario, Step::to(edited));
            forecaster.sum_up(&start, &[&first, &second], scenario)
        })
    }

    /// Reads the source and checks it. `context` is the one that printed commands are to name.
    pub fn check(&self, source: &Source, context: Option<&str>) -> Result<Report> {
        self.examine(source, |subject| Ok(self.report(subject, context)))
    }

    pub fn report(&self, subject: &Subject, context: Option<&str>) -> Report {
        let assessment = subject.scenario.assess();
        let mut report = Report::new(&self.catalog, &self.waivers, &subject.reading, assessment);
        report.nodes = self.node_grid(&[&subject.scenario]);
        let shell = self.shell(context);
        let snapshot = &subject.reading.snapshot;
        let findings = report.findings.par_iter_mut();
        findings.for_each(|finding| self.spell_out(finding, snapshot, &shell));
        report
    }

    pub fn node_grid(&self, scenarios: &[&Scenario]) -> Option<NodeGrid> {
        self.draws_nodes.then(|| NodeGrid::of(scenarios))?
    }

    pub fn shell(&self, context: Option<&str>) -> Shell {
        Shell::new(invocation::client(), &self.flags.connection, context)
    }

    /// Gives a finding's fix its `oc` commands, and aims those in its help at the cluster.
    pub fn spell_out(&self, finding: &mut Finding, snapshot: &Snapshot, shell: &Shell) {
        shell.aim(&mut finding.help);
        if let Some(fix) = &mut finding.fix {
            let commands = |patch| shell.commands(patch, snapshot, &self.demand);
            fix.commands = fix.patches.iter().flat_map(commands).collect();
        }
    }

    /// The command that plans repairs for a source, with the same policies.
    pub fn plan_command(&self, flags: &SessionFlags, context: Option<&str>) -> String {
        let flags = flags.words();
        let mut words = vec!["fix", "--dry-run"];
        words.extend(flags.iter().map(String::as_str));
        self.shell(context).plugin(&words)
    }
}
