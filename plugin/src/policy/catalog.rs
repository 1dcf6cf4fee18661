//! The policies of one run, with the user's selection and settings applied.

use super::load::{self, Loaded};
use super::{Policy, Provenance, settings};
use crate::config::Config;
use crate::problem::Problem;
use crate::sandbox::{Rule, Sandbox, Severity};
use crate::snapshot::Demand;
use crate::source::live::parse_duration;
use crate::terminal::{self, Progress};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Policies")]
pub struct PolicyFlags {
    /// Add a module, a folder of them, or oci://REF; one named like a built-in policy replaces it
    #[arg(long, value_name = "PATH")]
    pub policy: Vec<String>,
    /// Leave out the built-in policies
    #[arg(long)]
    pub no_builtin: bool,
    /// Run only these policies or rules
    #[arg(long, value_name = "POLICY|RULE", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Do not run these policies or rules
    #[arg(long, value_name = "POLICY|RULE", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// Count the run as incomplete unless this rule, or a rule of this policy, ran
    #[arg(long, value_name = "POLICY|RULE", value_delimiter = ',')]
    pub require: Vec<String>,
    /// Give a policy a setting
    #[arg(long, value_name = "POLICY.KEY=VALUE")]
    pub set: Vec<String>,
    /// Settings, waivers, severities and grants [default: oc-noderoles/config.yaml in $XDG_CONFIG_HOME]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Stop a policy after this long [default: 10s, and 1s more for each MiB of input]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, hide_short_help = true)]
    pub policy_timeout: Option<Duration>,
}

/// What the objects are read for. Each purpose needs all that those before it need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Check,
    Facts,
    Forecast,
    /// Every rule of every policy, selected or not.
    Proof,
}

#[derive(Default)]
pub struct Catalog {
    pub policies: Vec<Policy>,
    pub stopped: Vec<Problem>,
    pub required: Vec<String>,
    stopped_names: Vec<String>,
    severities: BTreeMap<String, Severity>,
}

impl Catalog {
    pub fn load(flags: &PolicyFlags, config: &Config) -> Result<Self> {
        let sandbox = Sandbox::new(flags.policy_timeout)?;
        let progress = Progress::start("Compiling policies", "done");
        let candidates = load::candidates(config.policies.iter().chain(&flags.policy))?;
        let loaded: Vec<_> = candidates
            .par_iter()
            .map(|one| one.load(&sandbox, config).inspect(|_| progress.advance(1)))
            .collect();
        Self::of(loaded.into_iter().collect::<Result<_>>()?, flags, config)
    }

    pub fn of(loaded: Vec<Loaded>, flags: &PolicyFlags, config: &Config) -> Result<Self> {
        let mut catalog = Self::default();
        for one in loaded {
            match one {
                Loaded::Ready(policy) => {
                    catalog.add(*policy, !flags.no_builtin && config.builtin != Some(false))?
                }
                Loaded::Stopped { name, problem } => {
                    catalog.stopped_names.push(name);
                    catalog.stopped.push(problem);
                }
            }
        }
        // A name may be unknown only because its policy was stopped before it could say what it is called.
        let configured = catalog
            .select(flags, config)
            .and_then(|()| catalog.apply_settings(flags, config));
        configured.inspect_err(|_| {
            catalog
                .stopped
                .iter()
                .for_each(|problem| terminal::warn(&problem.message))
        })?;
        Ok(catalog)
    }

    fn add(&mut self, mut policy: Policy, use_builtin: bool) -> Result<()> {
        policy.is_witness = policy.is_builtin() && !use_builtin;
        let Some(position) = self
            .policies
            .iter()
            .position(|other| !other.is_witness && other.name() == policy.name())
        else {
            self.policies.push(policy);
            return Ok(());
        };
        let earlier = &mut self.policies[position];
        if matches!(earlier.provenance, Provenance::Given(_)) && earlier.digest != policy.digest {
            bail!(
                "{} and {} are both named {}",
                earlier.provenance,
                policy.provenance,
                policy.name()
            );
        }
        policy.replaces_builtin = earlier.is_builtin() || earlier.replaces_builtin;
        let mut earlier = std::mem::replace(earlier, policy);
        if earlier.is_builtin() {
            earlier.is_witness = true;
            self.policies.push(earlier);
        }
        Ok(())
    }

    fn select(&mut self, flags: &PolicyFlags, config: &Config) -> Result<()> {
        for (flag, names) in [
            ("--select", &flags.select),
            ("--ignore", &flags.ignore),
            ("--require", &flags.require),
        ] {
            names
                .iter()
                .try_for_each(|name| self.require_known(name))
                .context(flag)?;
        }
        for name in config
            .select
            .iter()
            .chain(&config.ignore)
            .chain(&config.require)
            .chain(config.severities.keys())
        {
            self.require_known(name)
                .with_context(|| config.place_of(name))?;
        }
        for waiver in &config.waivers {
            waiver
                .hand_written_rule()
                .map_or(Ok(()), |rule| self.require_known(rule))
                .with_context(|| waiver.place.clone())?;
        }
        let select = if flags.select.is_empty() {
            &config.select
        } else {
            &flags.select
        };
        // Asking for a rule on the command line beats ignoring it in the file.
        let is_ignored = |rule: &str| {
            flags.ignore.iter().any(|name| names(name, rule))
                || (config.ignore.iter().any(|name| names(name, rule))
                    && !flags.select.iter().any(|name| name == rule))
        };
        for policy in &mut self.policies {
            let is_chosen =
                |rule: &str| select.is_empty() || select.iter().any(|name| names(name, rule));
            policy
                .selected
                .retain(|rule| !policy.is_witness && is_chosen(rule) && !is_ignored(rule));
        }
        self.required = config
            .require
            .iter()
            .chain(&flags.require)
            .cloned()
            .collect();
        self.severities = config.severities.clone();
        Ok(())
    }

    fn apply_settings(&mut self, flags: &PolicyFlags, config: &Config) -> Result<()> {
        for (name, values) in &config.settings {
            self.require_known(name)
                .with_context(|| config.place_of(name))?;
            for (key, value) in values {
                self.set(name, key, |setting| {
                    settings::checked(setting, value.clone())
                })
                .with_context(|| config.place_of(key))?;
            }
        }
        for assignment in &flags.set {
            let parts = assignment
                .split_once('=')
                .and_then(|(target, text)| Some((target.split_once('.')?, text)));
            let ((name, key), text) = parts
                .with_context(|| format!("--set takes POLICY.KEY=VALUE, not `{assignment}`"))?;
            self.set(name, key, |setting| settings::from_text(setting, text))
                .context("--set")?;
        }
        Ok(())
    }

    fn set(
        &mut self,
        name: &str,
        key: &str,
        value: impl Fn(&crate::sandbox::Setting) -> Result<serde_json::Value>,
    ) -> Result<()> {
        self.require_known(name)?;
        ensure!(
            !name.contains('/'),
            "settings belong to a policy, and `{name}` is a rule"
        );
        let is_replaced = self.active().any(|policy| policy.name() == name);
        for policy in self
            .policies
            .iter_mut()
            .filter(|policy| policy.name() == name)
        {
            match settings::find(&policy.manifest, key).and_then(&value) {
                Ok(value) => drop(policy.settings.insert(key.into(), value)),
                Err(_) if policy.is_witness && is_replaced => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn require_known(&self, name: &str) -> Result<()> {
        let known = || {
            self.policies.iter().flat_map(|policy| {
                policy
                    .manifest
                    .rules
                    .iter()
                    .map(|rule| rule.id.as_str())
                    .chain([policy.name()])
            })
        };
        let is_stopped = self
            .stopped_names
            .iter()
            .any(|stopped| names(stopped, name));
        ensure!(
            is_stopped || known().any(|known| known == name),
            "no policy or rule is named `{name}`{}",
            terminal::suggest(name, known())
        );
        Ok(())
    }

    /// The policies that the user's run is made of.
    pub fn active(&self) -> impl Iterator<Item = &Policy> {
        self.policies.iter().filter(|policy| !policy.is_witness)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.active().flat_map(|policy| &policy.manifest.rules)
    }

    /// The user's severity for a rule, if there is one.
    pub fn severity(&self, rule: &str) -> Option<Severity> {
        self.severities
            .get(rule)
            .or_else(|| self.severities.get(rule.split('/').next()?))
            .copied()
    }

    pub fn demand(&self, purpose: Purpose) -> Demand {
        let mut demand = Demand::default();
        for policy in &self.policies {
            let needs_all = purpose == Purpose::Proof
                || policy.states_facts(purpose)
                || policy.foresees_effects(purpose);
            for need in policy
                .manifest
                .needs
                .iter()
                .filter(|need| needs_all || need.serves(&policy.selected))
            {
                demand.add(&need.query, &need.fields);
            }
        }
        demand
    }
}

/// Whether `name` is the rule's id or its policy's name.
pub fn names(name: &str, rule: &str) -> bool {
    rule.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
