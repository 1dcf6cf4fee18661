//! Turns modules, wherever they are from, into policies that may run.

use super::installed::{self, Record};
use super::{Code, Grant, Policy, Provenance, grants, manifest, registry, settings};
use crate::config::Config;
use crate::embedded;
use crate::home;
use crate::problem::Problem;
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, anyhow, ensure};
use std::borrow::Cow;
use std::path::Path;

/// Where a module is to be had.
pub enum Candidate {
    Builtin {
        digest: &'static str,
        bytes: &'static [u8],
    },
    Installed(std::path::PathBuf),
    /// A file or an `oci://` reference.
    Given(String),
}

pub enum Loaded {
    Ready(Box<Policy>),
    /// It is a policy, but may not run. The others still do.
    Stopped {
        name: String,
        problem: Problem,
    },
}

pub fn builtin() -> impl Iterator<Item = Candidate> {
    embedded::POLICIES
        .iter()
        .map(|(digest, bytes)| Candidate::Builtin { digest, bytes })
}

/// In rising order of precedence.
pub fn candidates<'a>(given: impl Iterator<Item = &'a String>) -> Result<Vec<Candidate>> {
    let mut all: Vec<_> = builtin().collect();
    all.extend(
        installed::record_paths()?
            .into_iter()
            .map(Candidate::Installed),
    );
    for source in given {
        if Path::new(source).is_dir() {
            let modules = home::files_in(Path::new(source), "wasm")?;
            ensure!(!modules.is_empty(), "{source} holds no .wasm file");
            all.extend(
                modules
                    .iter()
                    .map(|path| Candidate::Given(path.display().to_string())),
            );
        } else {
            all.push(Candidate::Given(source.clone()));
        }
    }
    Ok(all)
}

impl Candidate {
    /// Fails only if the user gave something that is no policy at all.
    pub fn load(&self, sandbox: &Sandbox, config: &Config) -> Result<Loaded> {
        let (name, opened) = match self {
            Self::Builtin { digest, bytes } => (
                "built in".into(),
                open(sandbox, &Code::embedded(digest, bytes), Provenance::Builtin)?
                    .map(|policy| (policy, Vec::new())),
            ),
            Self::Installed(path) => (
                path.file_stem().unwrap_or_default().to_string_lossy(),
                open_installed(sandbox, path),
            ),
            Self::Given(source) => {
                let (code, granted) = fetch_pinned(source)?;
                let opened = open(sandbox, &code, Provenance::Given(source.clone()))?;
                (Cow::from(source), opened.map(|policy| (policy, granted)))
            }
        };
        let stopped = |name: &str, error| Loaded::Stopped {
            name: name.into(),
            problem: Problem::policy_failed(name, &error),
        };
        Ok(match opened {
            Ok((policy, granted)) => match require_grants(&policy, granted, config) {
                Ok(()) => Loaded::Ready(policy.into()),
                Err(error) => stopped(policy.name(), error),
            },
            Err(error) => stopped(&name, error),
        })
    }
}

/// The outer error is for something that is no policy; the inner one for a policy that is at fault.
pub fn open(sandbox: &Sandbox, code: &Code, provenance: Provenance) -> Result<Result<Policy>> {
    let compiled = sandbox
        .compile(&code.digest, || code.bytes())
        .with_context(|| format!("{provenance} is not a policy"))?;
    Ok(sandbox.link(&compiled).and_then(|module| {
        let manifest = module.describe()?;
        manifest::validate(&manifest)
            .with_context(|| format!("the manifest of {:.63} is refused", manifest.name))?;
        Ok(Policy {
            settings: settings::defaults(&manifest),
            selected: manifest.rules.iter().map(|rule| rule.id.clone()).collect(),
            manifest,
            module,
            digest: code.digest.clone(),
            provenance,
            replaces_builtin: false,
            is_witness: false,
        })
    }))
}

fn open_installed(sandbox: &Sandbox, path: &Path) -> Result<(Policy, Vec<Grant>)> {
    let record = Record::read(path)?;
    let policy = open(
        sandbox,
        &record.module()?,
        Provenance::Installed(record.source.clone()),
    )??;
    ensure!(
        policy.name() == record.name,
        "it was added as {} and now calls itself {}",
        record.name,
        policy.name()
    );
    Ok((policy, record.grants))
}

/// A reference that was added stays at the digest that it had then.
fn fetch_pinned(source: &str) -> Result<(Code, Vec<Grant>)> {
    if !source.starts_with(registry::SCHEME) {
        return Ok((Code::in_file(Path::new(source))?, Vec::new()));
    }
    match installed::record_paths()?
        .iter()
        .filter_map(|path| Record::read(path).ok())
        .find(|record| record.source == source)
    {
        Some(record) => Ok((record.module()?, record.grants)),
        None => Ok((
            registry::pull(source, &registry::Flags::default())?,
            Vec::new(),
        )),
    }
}

fn require_grants(policy: &Policy, mut granted: Vec<Grant>, config: &Config) -> Result<()> {
    granted.extend(
        config
            .grants
            .get(policy.name())
            .into_iter()
            .flatten()
            .cloned(),
    );
    let lines: String = grants::missing(&policy.manifest, &granted)
        .iter()
        .map(|grant| format!("\n    - {grant}"))
        .collect();
    if lines.is_empty() {
        return Ok(());
    }
    Err(anyhow!(
        "it asks for more than is granted. If you trust it, install it with `policy add`, or put this in your configuration:\n\
         grants:\n  {}:{lines}",
        policy.name()
    ))
}
