//! Turns modules, wherever they are from, into policies that may run.

use super::installed::{self, Record};
use super::{Grant, Policy, Provenance, grants, manifest, registry, settings};
use crate::config::{Config, home};
use crate::problem::Problem;
use crate::sandbox::{MAX_MODULE_BYTES, Sandbox};
use crate::{digest, embedded};
use anyhow::{Context, Result, anyhow, ensure};
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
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
    embedded::POLICIES.iter().map(|(digest, bytes)| Candidate::Builtin { digest, bytes })
}

/// In rising order of precedence.
pub fn candidates<'a>(given: impl Iterator<Item = &'a String>) -> Result<Vec<Candidate>> {
    let mut all: Vec<_> = builtin().collect();
    all.extend(installed::record_paths()?.into_iter().map(Candidate::Installed));
    for source in given {
        if Path::new(source).is_dir() {
            let modules = home::files_in(Path::new(source), "wasm")?;
            ensure!(!modules.is_empty(), "{source} holds no .wasm file");
            all.extend(modules.iter().map(|path| Candidate::Given(path.display().to_string())));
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
                open(sandbox, bytes, digest, Provenance::Builtin)?.map(|policy| (policy, Vec::new())),
            ),
            Self::Installed(path) => {
                (path.file_stem().unwrap_or_default().to_string_lossy(), open_installed(sandbox, path))
            }
            Self::Given(source) => {
                let (bytes, granted) = fetch_pinned(source)?;
                let opened = open(sandbox, &bytes, &digest::of_module(&bytes), Provenance::Given(source.clone()))?;
                (Cow::from(source), opened.map(|policy| (policy, granted)))
            }
        };
        let stopped =
            |name: &str, error| Loaded::Stopped { name: name.into(), problem: Problem::policy_failed(name, &error) };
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
pub fn open(sandbox: &Sandbox, bytes: &[u8], digest: &str, provenance: Provenance) -> Result<Result<Policy>> {
    let compiled = sandbox.compile(bytes, digest).with_context(|| format!("{provenance} is not a policy"))?;
    Ok(sandbox.link(&compiled).and_then(|module| {
        let manifest = module.describe()?;
        manifest::validate(&manifest).with_context(|| format!("the manifest of {:.63} is refused", manifest.name))?;
        Ok(Policy {
            settings: settings::defaults(&manifest),
            selected: manifest.rules.iter().map(|rule| rule.id.clone()).collect(),
            manifest,
            module,
            digest: digest.into(),
            provenance,
            replaces_builtin: false,
            is_witness: false,
        })
    }))
}

fn open_installed(sandbox: &Sandbox, path: &Path) -> Result<(Policy, Vec<Grant>)> {
    let record = Record::read(path)?;
    let policy = open(sandbox, &record.module()?, &record.digest, Provenance::Installed(record.source.clone()))??;
    ensure!(policy.name() == record.name, "it was added as {} and now calls itself {}", record.name, policy.name());
    Ok((policy, record.grants))
}

/// A reference that was added stays at the digest that it had then.
fn fetch_pinned(source: &str) -> Result<(Vec<u8>, Vec<Grant>)> {
    if !source.starts_with(registry::SCHEME) {
        return Ok((read_module(Path::new(source))?, Vec::new()));
    }
    match installed::record_paths()?
        .iter()
        .filter_map(|path| Record::read(path).ok())
        .find(|record| record.source == source)
    {
        Some(record) => Ok((record.module()?, record.grants)),
        None => Ok((registry::pull(source, &registry::Flags::default())?, Vec::new())),
    }
}

fn require_grants(policy: &Policy, mut granted: Vec<Grant>, config: &Config) -> Result<()> {
    granted.extend(config.grants.get(policy.name()).into_iter().flatten().cloned());
    let lines: String =
        grants::missing(&policy.manifest, &granted).iter().map(|grant| format!("\n    - {grant}")).collect();
    if lines.is_empty() {
        return Ok(());
    }
    Err(anyhow!(
        "it asks for more than is granted. If you trust it, install it with `policy add`, or put this in your configuration:\n\
         grants:\n  {}:{lines}",
        policy.name()
    ))
}

pub fn read_module(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_MODULE_BYTES) as usize + 1);
        file.take(MAX_MODULE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_MODULE_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_MODULE_BYTES >> 20
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read the policy {}", path.display()))
}
