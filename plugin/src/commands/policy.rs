//! `policy`

use super::{Exit, Output, warn_of};
use crate::authoring;
use crate::config::Config;
use crate::policy::trust::Trust;
use crate::policy::{
    Code, Form, PolicyFlags, installed, load, load_catalog, registry, warn_beyond_grants,
};
use crate::report::data::Items;
use crate::report::policies::{self, Inspection};
use crate::sandbox::Sandbox;
use crate::terminal::{self, plain};
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use noderoles_engine::policy::{Policy, Provenance, grants};
use noderoles_engine::suggest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const EXAMPLES: &str = "\
Examples:
  PLUGIN policy new --yaml team-labels && cd team-labels
  PLUGIN policy test
  PLUGIN policy push team-labels.yaml oci://registry.example.com/policies/team-labels:1
  PLUGIN policy add oci://registry.example.com/policies/team-labels:1 --key cosign.pub";

#[derive(Subcommand)]
pub enum Verb {
    /// List the policies that a run would use
    List {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        policies: PolicyFlags,
    },
    /// Show a policy's rules, settings and digest, and what it reads and may patch
    Inspect {
        /// A policy's name, a policy in YAML, a module, or oci://REF
        #[arg(value_name = "NAME|FILE|REF")]
        source: String,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        fetch: FetchFlags,
    },
    /// Make a project with a working rule, fix, setting and tests
    New {
        /// Lower-case letters, digits and dashes
        name: String,
        /// Write it in YAML, which needs no compiler, and not in Rust
        #[arg(long)]
        yaml: bool,
        /// Where to make it [default: NAME]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
    /// Build a Rust project into NAME.wasm
    Build {
        /// The project
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where to write the module [default: NAME.wasm in the project]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// The Rust target
        #[arg(long, default_value = authoring::TARGET, value_parser = [authoring::TARGET, "wasm32-wasip2"])]
        target: String,
    },
    /// Run the cases in a project's tests/ through the sandbox
    Test {
        /// The project
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The policy to test [default: the project's, built first if it is in Rust]
        #[arg(long, value_name = "FILE")]
        policy: Option<PathBuf>,
        /// Write what the policy finds as each case's expectation
        #[arg(long)]
        update: bool,
    },
    /// Push a policy to an OCI registry
    Push {
        /// A policy in YAML, or a module
        file: PathBuf,
        /// oci://REGISTRY/NAME:TAG
        reference: String,
        #[command(flatten)]
        registry: registry::Flags,
    },
    /// Install a policy for every later run, pinned by digest
    Add {
        /// A policy in YAML, a module, or oci://REF
        #[arg(value_name = "FILE|REF")]
        source: String,
        /// Without asking, grant what it needs beyond the default grants
        #[arg(long)]
        grant: bool,
        #[command(flatten)]
        fetch: FetchFlags,
    },
    /// Uninstall a policy
    Remove {
        /// The policy's name
        name: String,
    },
}

#[derive(Args)]
pub struct FetchFlags {
    /// Require a signature by this public key, as `cosign sign --key` makes one. Keyless signatures are not verified
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The configuration with the trusted keys [default: oc-noderoles/config.yaml in $XDG_CONFIG_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    registry: registry::Flags,
}

pub fn run(verb: &Verb) -> Result<Exit> {
    match verb {
        Verb::List { output, policies } => return list(*output, policies),
        Verb::Inspect {
            source,
            output,
            fetch,
        } => inspect(source, *output, fetch)?,
        Verb::New { name, yaml, dir } => {
            let form = if *yaml {
                Form::Definition
            } else {
                Form::Module
            };
            authoring::scaffold(name, form, dir.as_deref().unwrap_or(Path::new(name)))?
        }
        Verb::Build { dir, out, target } => {
            let module = authoring::build(dir, out.as_deref(), target)?;
            terminal::print(&format!("Built {}\n", plain(module.display())))?;
        }
        Verb::Test {
            dir,
            policy,
            update,
        } => {
            let has_passed = authoring::test(dir, policy.as_deref(), *update)?;
            return Ok(Exit::findings_if(!has_passed));
        }
        Verb::Push {
            file,
            reference,
            registry,
        } => push(file, reference, registry)?,
        Verb::Add {
            source,
            grant,
            fetch,
        } => add(source, *grant, fetch)?,
        Verb::Remove { name } => {
            installed::remove(name)?;
            terminal::print(&format!("Removed {}\n", plain(name)))?;
        }
    }
    Ok(Exit::Clean)
}

fn list(output: Output, flags: &PolicyFlags) -> Result<Exit> {
    let catalog = load_catalog(flags, &Config::load(flags.config.as_deref())?)?;
    let list = Items {
        items: catalog.active().map(Inspection::of).collect(),
    };
    output
        .format
        .print("PolicyList", &list, || policies::list(&list.items))?;
    warn_of(&catalog.stopped);
    Ok(Exit::of_problems(&catalog.stopped, false))
}

fn inspect(source: &str, output: Output, flags: &FetchFlags) -> Result<()> {
    let show = |policy: &Policy| {
        let inspection = Inspection::of(policy);
        output
            .format
            .print("Policy", &inspection, || policies::inspection(&inspection))
    };
    if source.contains(['/', '.']) || Path::new(source).is_file() || flags.key.is_some() {
        let (code, _) = fetch(source, flags)?;
        return show(&open(source, &code)?);
    }
    let config = Config::load(flags.config.as_deref())?;
    let catalog = load_catalog(&PolicyFlags::default(), &config)?;
    let Some(policy) = catalog.active().find(|policy| policy.name() == source) else {
        warn_of(&catalog.stopped);
        let suggestion = suggest(source, catalog.active().map(Policy::name));
        bail!("no policy is named `{source}`{suggestion}");
    };
    show(policy)
}

/// Also returns the fingerprints of the keys that have signed it.
fn fetch(source: &str, flags: &FetchFlags) -> Result<(Code, Vec<String>)> {
    if !source.starts_with(registry::SCHEME) {
        ensure!(
            flags.key.is_none(),
            "--key verifies a policy in a registry, and {source} is no oci:// reference"
        );
        return Ok((Code::in_file(Path::new(source))?, Vec::new()));
    }
    let mut trust = Trust::of_config(&Config::load(flags.config.as_deref())?)?;
    if let Some(key) = &flags.key {
        trust = trust.with_key(key)?;
    }
    let pulled = registry::pull(source, &flags.registry, &trust)?;
    Ok((pulled.code, pulled.signed_by))
}

/// It is given no objects, so what it needs beyond the default grants is no error.
fn open(source: &str, code: &Code) -> Result<Policy> {
    let provenance = Provenance::Given(source.into());
    let policy = load::open(&Sandbox::new(None)?, code, provenance)?;
    let policy = policy.with_context(|| format!("{source} is refused"))?;
    warn_beyond_grants(&policy);
    Ok(policy)
}

fn push(file: &Path, reference: &str, flags: &registry::Flags) -> Result<()> {
    let source = file.to_string_lossy();
    let from = FetchFlags {
        key: None,
        config: None,
        registry: flags.clone(),
    };
    let (code, _) = fetch(&source, &from)?;
    let Policy { manifest, .. } = open(&source, &code)?;
    let annotations = BTreeMap::from([
        ("org.opencontainers.image.version".into(), manifest.version),
        (
            "org.opencontainers.image.description".into(),
            manifest.summary,
        ),
    ]);
    let file_name = format!("{}.{}", manifest.name, code.form.extension());
    let pinned = registry::push(reference, &code, &annotations, &file_name, flags)?;
    terminal::print(&format!("Pushed {}\n", plain(pinned)))
}

fn add(source: &str, grant: bool, flags: &FetchFlags) -> Result<()> {
    let (code, signed_by) = fetch(source, flags)?;
    let policy = open(source, &code)?;
    terminal::print(&policies::inspection(&Inspection::of(&policy)))?;
    let extra = grants::missing(&policy.manifest, &[]);
    if !extra.is_empty() && !grant {
        ensure!(
            terminal::confirm("Grant this?", "--grant")?,
            "nothing was added"
        );
    }
    let origin = if source.starts_with(registry::SCHEME) {
        source.into()
    } else {
        std::path::absolute(source)?.display().to_string()
    };
    let mut message = format!("Added {}, pinned at {}.", policy.name(), policy.digest());
    if !signed_by.is_empty() {
        message += " Its signature is good.";
    }
    installed::add(policy.name(), &origin, &code, extra, signed_by)?;
    if crate::embedded::POLICY_NAMES.contains(&policy.name()) {
        message += " It replaces the built-in policy.";
    }
    terminal::print(&format!("{message}\n"))
}
