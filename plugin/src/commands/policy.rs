//! `policy`

use super::{Exit, Output, warn_of};
use crate::authoring;
use crate::config::Config;
use crate::policy::{Code, PolicyFlags, installed, load, load_catalog, registry};
use crate::report::data::Items;
use crate::report::policies::{self, Inspection};
use crate::sandbox::Sandbox;
use crate::terminal::{self, plain};
use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use noderoles_engine::policy::{Policy, Provenance, grants};
use noderoles_engine::suggest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const EXAMPLES: &str = "\
Examples:
  PLUGIN policy new team-labels && cd team-labels
  PLUGIN policy test
  PLUGIN policy push team-labels.wasm oci://registry.example.com/policies/team-labels:1
  PLUGIN policy add oci://registry.example.com/policies/team-labels:1";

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
        /// A policy's name, a module, or oci://REF
        #[arg(value_name = "NAME|FILE|REF")]
        source: String,
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        registry: registry::Flags,
    },
    /// Make a Rust project with a working rule, fix, setting and tests
    New {
        /// Lower-case letters, digits and dashes
        name: String,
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
        /// The module to test [default: the project's, built first if it is in Rust]
        #[arg(long, value_name = "FILE")]
        policy: Option<PathBuf>,
        /// Write what the policy finds as each case's expectation
        #[arg(long)]
        update: bool,
    },
    /// Push a module to an OCI registry
    Push {
        /// The module
        file: PathBuf,
        /// oci://REGISTRY/NAME:TAG
        reference: String,
        #[command(flatten)]
        registry: registry::Flags,
    },
    /// Install a policy for every later run, pinned by digest
    Add {
        /// A module, or oci://REF
        #[arg(value_name = "FILE|REF")]
        source: String,
        /// Without asking, grant what it needs beyond the default grants
        #[arg(long)]
        grant: bool,
        #[command(flatten)]
        registry: registry::Flags,
    },
    /// Uninstall a policy
    Remove {
        /// The policy's name
        name: String,
    },
}

pub fn run(verb: &Verb) -> Result<Exit> {
    match verb {
        Verb::List { output, policies } => return list(*output, policies),
        Verb::Inspect {
            source,
            output,
            registry,
        } => inspect(source, *output, registry)?,
        Verb::New { name, dir } => {
            authoring::scaffold(name, dir.as_deref().unwrap_or(Path::new(name)))?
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
            registry,
        } => add(source, *grant, registry)?,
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

fn inspect(source: &str, output: Output, flags: &registry::Flags) -> Result<()> {
    let show = |policy: &Policy| {
        let inspection = Inspection::of(policy);
        output
            .format
            .print("Policy", &inspection, || policies::inspection(&inspection))
    };
    if source.contains(['/', '.']) || Path::new(source).is_file() {
        let (policy, _) = fetch(source, flags)?;
        return show(&policy);
    }
    let catalog = load_catalog(&PolicyFlags::default(), &Config::load(None)?)?;
    let Some(policy) = catalog.active().find(|policy| policy.name() == source) else {
        warn_of(&catalog.stopped);
        let suggestion = suggest(source, catalog.active().map(Policy::name));
        bail!("no policy is named `{source}`{suggestion}");
    };
    show(policy)
}

/// Opens a module without asking whether its needs are granted. It is given no objects.
fn fetch(source: &str, flags: &registry::Flags) -> Result<(Policy, Code)> {
    let is_remote = source.starts_with(registry::SCHEME);
    let code = if is_remote {
        registry::pull(source, flags)?
    } else {
        Code::in_file(Path::new(source))?
    };
    let provenance = Provenance::Given(source.into());
    let policy = load::open(&Sandbox::new(None)?, &code, provenance)?;
    let policy = policy.with_context(|| format!("{source} is refused"))?;
    Ok((policy, code))
}

fn push(file: &Path, reference: &str, flags: &registry::Flags) -> Result<()> {
    let (Policy { manifest, .. }, code) = fetch(&file.to_string_lossy(), flags)?;
    let annotations = BTreeMap::from([
        ("org.opencontainers.image.version".into(), manifest.version),
        (
            "org.opencontainers.image.description".into(),
            manifest.summary,
        ),
    ]);
    let file_name = format!("{}.wasm", manifest.name);
    let pinned = registry::push(reference, &code.bytes()?, &annotations, &file_name, flags)?;
    terminal::print(&format!("Pushed {}\n", plain(pinned)))
}

fn add(source: &str, grant: bool, flags: &registry::Flags) -> Result<()> {
    let (policy, code) = fetch(source, flags)?;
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
    installed::add(policy.name(), &origin, &code, extra)?;
    let mut message = format!("Added {}, pinned at {}.", policy.name(), policy.digest());
    if crate::embedded::POLICY_NAMES.contains(&policy.name()) {
        message += " It replaces the built-in policy.";
    }
    terminal::print(&format!("{message}\n"))
}
