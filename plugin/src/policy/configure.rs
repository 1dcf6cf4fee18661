//! Makes the catalog of one run, by the user's flags and configuration.

use super::load::{self, Loaded};
use super::permission::require_grants;
use crate::config::Config;
use crate::sandbox::Sandbox;
use crate::source::live::parse_duration;
use crate::source::yaml_value;
use crate::terminal::{self, Progress};
use anyhow::{Context, Result};
use clap::Args;
use noderoles_engine::model::{Setting, SettingType};
use noderoles_engine::policy::{Catalog, Policy, Selection, names};
use rayon::prelude::*;
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Policies")]
pub struct PolicyFlags {
    /// Add a policy in YAML, a module, a folder of them, or oci://REF; one named like a built-in policy replaces it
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
    /// Settings, waivers, severities, grants and trusted keys [default: oc-noderoles/config.yaml in $XDG_CONFIG_HOME]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Stop a policy that has worked for this long [default: 10s, and more for a large input]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, hide_short_help = true)]
    pub policy_timeout: Option<Duration>,
}

pub fn load_catalog(flags: &PolicyFlags, config: &Config) -> Result<Catalog> {
    let sandbox = Sandbox::new(flags.policy_timeout)?;
    let progress = Progress::start("Compiling policies", "done");
    let candidates = load::candidates(config.policies.iter().chain(&flags.policy))?;
    load::prepare_interpreter(&sandbox, &candidates)?;
    let load = |candidate: &load::Candidate| {
        let loaded = candidate.load(&sandbox, config);
        progress.advance(1);
        loaded
    };
    // Collected whole, so that of two errors it is always the first that is reported.
    let loaded: Vec<Result<Loaded>> = candidates.par_iter().map(load).collect();
    configure(loaded.into_iter().collect::<Result<_>>()?, flags, config)
}

pub fn configure(loaded: Vec<Loaded>, flags: &PolicyFlags, config: &Config) -> Result<Catalog> {
    let uses_builtin = !flags.no_builtin && config.builtin != Some(false);
    let mut catalog = Catalog::default();
    for one in loaded {
        match one {
            Loaded::Ready(mut policy) => {
                policy.is_proof_only = policy.is_builtin() && !uses_builtin;
                catalog.add(*policy)?;
            }
            Loaded::Stopped { name, problem } => catalog.add_stopped(name, problem),
        }
    }
    if let Err(error) = apply_choices(&mut catalog, flags, config) {
        // A name may be unknown only because its policy was stopped before it could give its name.
        for problem in &catalog.stopped {
            terminal::warn(&problem.message);
        }
        return Err(error);
    }
    Ok(catalog)
}

fn apply_choices(catalog: &mut Catalog, flags: &PolicyFlags, config: &Config) -> Result<()> {
    require_known_names(catalog, flags, config)?;
    catalog.select(Selection {
        is_on: &|rule| is_on(rule, flags, config),
        required: [&config.require[..], &flags.require].concat(),
        severities: config.severities.clone(),
    });
    for (name, values) in &config.settings {
        catalog
            .require_known(name)
            .with_context(|| config.place_of(name))?;
        for (key, value) in values {
            catalog
                .set(name, key, |setting| stored_value(setting, value))
                .with_context(|| config.place_of(key))?;
        }
    }
    for assignment in &flags.set {
        let parts = split_assignment(assignment);
        let (name, key, text) =
            parts.with_context(|| format!("--set takes POLICY.KEY=VALUE, not `{assignment}`"))?;
        catalog
            .set(name, key, |setting| value_of(setting, text))
            .context("--set")?;
    }
    for policy in &mut catalog.policies {
        follow_settings(policy).with_context(|| format!("the settings of {}", policy.name()))?;
    }
    Ok(())
}

fn follow_settings(policy: &mut Policy) -> Result<()> {
    if policy.follow_settings()? {
        require_grants(policy, "To allow that, put")?;
    }
    Ok(())
}

fn require_known_names(catalog: &Catalog, flags: &PolicyFlags, config: &Config) -> Result<()> {
    for (flag, names) in [
        ("--select", &flags.select),
        ("--ignore", &flags.ignore),
        ("--require", &flags.require),
    ] {
        for name in names {
            catalog.require_known(name).context(flag)?;
        }
    }
    let listed = [&config.select, &config.ignore, &config.require]
        .into_iter()
        .flatten();
    for name in listed.chain(config.severities.keys()) {
        catalog
            .require_known(name)
            .with_context(|| config.place_of(name))?;
    }
    for waiver in &config.waivers {
        if let Some(rule) = waiver.hand_written_rule() {
            catalog
                .require_known(rule)
                .with_context(|| waiver.place.clone())?;
        }
    }
    Ok(())
}

fn is_on(rule: &str, flags: &PolicyFlags, config: &Config) -> bool {
    let is_among = |list: &[String]| list.iter().any(|name| names(name, rule));
    let select = if flags.select.is_empty() {
        &config.select
    } else {
        &flags.select
    };
    let is_selected = select.is_empty() || is_among(select);
    // Asking for a rule on the command line beats ignoring it in the file.
    let is_asked_for = flags.select.iter().any(|name| name == rule);
    let is_ignored = is_among(&flags.ignore) || (is_among(&config.ignore) && !is_asked_for);
    is_selected && !is_ignored
}

fn split_assignment(assignment: &str) -> Option<(&str, &str, &str)> {
    let (target, text) = assignment.split_once('=')?;
    let (policy, key) = target.split_once('.')?;
    Some((policy, key, text))
}

/// In the configuration `yes` and `0644` stay text unless a setting wants a boolean or a number.
fn stored_value(setting: &Setting, value: &Value) -> Value {
    match (value, setting.value_type) {
        (Value::String(text), SettingType::Boolean | SettingType::Integer) => {
            value_of(setting, text)
        }
        _ => value.clone(),
    }
}

/// Text that is not YAML gives null, which fits no type.
fn value_of(setting: &Setting, text: &str) -> Value {
    match setting.value_type {
        SettingType::Text => text.into(),
        SettingType::TextList if !text.starts_with('[') => {
            let items = text.split(',').map(str::trim);
            items.filter(|item| !item.is_empty()).collect()
        }
        _ => yaml_value(text).unwrap_or_default(),
    }
}
