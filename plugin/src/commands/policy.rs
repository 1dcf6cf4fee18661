//! `policy`

use super::{Exit, Output, warn_of};
use crate::authoring;
use crate::config::Config;
use crate::policy::{
    Catalog, Code, Policy, PolicyFlags, Provenance, grants, installed, load, registry,
};
use crate::report::data::Items;
use crate::report::policies::{self, Inspection};
use crate::sandbox::Sandbox;
use crate::terminal::{self, plain};
use anyhow::{Context, Result, ensure};
use clap::Subcommand;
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
            return Ok(if authoring::test(dir, policy.as_deref(), *update)? {
                Exit::Clean
            } else {
                Exit::Findings
            });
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
    let catalog = Catalog::load(flags, &Config::load(flags.config.as_deref())?)?;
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
        return show(&fetch(source, flags)?.0);
    }
    let catalog = Catalog::load(&PolicyFlags::default(), &Config::load(None)?)?;
    let policy = catalog
        .active()
        .find(|policy| policy.name() == source)
        .with_context(|| {
            warn_of(&catalog.stopped);
            format!(
                "no policy is named `{source}`{}",
                terminal::suggest(source, catalog.active().map(Policy::name))
            )
        });
    show(policy?)
}

/// Opens a module without asking whether its needs are granted. It is given no objects.
fn fetch(source: &str, flags: &registry::Flags) -> Result<(Policy, Code)> {
    let is_remote = source.starts_with(registry::SCHEME);
    let code = if is_remote {
        registry::pull(source, flags)?
    } else {
        Code::in_file(Path::new(source))?
    };
    let policy = load::open(
        &Sandbox::new(None)?,
        &code,
        Provenance::Given(source.into()),
    )?;
    Ok((
        policy.with_context(|| format!("{source} is refused"))?,
        code,
    ))
}

fn push(file: &Path, reference: &str, flags: &registry::Flags) -> Result<()> {
    let (Policy { manifest, .. }, code) = fetch(&file.to_string_lossy(), flags)?;
    let annotations = [
        ("version", &manifest.version),
        ("description", &manifest.summary),
    ];
    let annotations = BTreeMap::from(
        annotations.map(|(key, value)| (format!("org.opencontainers.image.{key}"), value.clone())),
    );
    let pinned = registry::push(
        reference,
        &code.bytes()?,
        &annotations,
        &format!("{}.wasm", manifest.name),
        flags,
    )?;
    terminal::print(&format!("Pushed {}\n", plain(pinned)))
}

fn add(source: &str, grant: bool, flags: &registry::Flags) -> Result<()> {
    let (policy, code) = fetch(source, flags)?;
    terminal::print(&policies::inspection(&Inspection::of(&policy)))?;
    let extra = grants::missing(&policy.manifest, &[]);
    ensure!(
        extra.is_empty() || grant || terminal::confirm("Grant this?", "--grant")?,
        "nothing was added"
    );
    let origin = if source.starts_with(registry::SCHEME) {
        source.into()
    } else {
        std::path::absolute(source)?.display().to_string()
    };
    installed::add(policy.name(), &origin, &code, extra)?;
    let replaces = crate::embedded::POLICY_NAMES.contains(&policy.name());
    terminal::print(&format!(
        "Added {}, pinned at {}.{}\n",
        policy.name(),
        policy.digest,
        if replaces {
            " It replaces the built-in policy."
        } else {
            ""
        }
    ))
}
