//! Turns modules, wherever they are from, into policies that may run.

use super::installed::{self, Record};
use super::{Code, registry};
use crate::config::Config;
use crate::embedded;
use crate::home;
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, ensure};
use noderoles_engine::policy::{Grant, Policy, Provenance, grants};
use noderoles_engine::problem::Problem;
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
        let opened = match self {
            Self::Builtin { digest, bytes } => {
                open(sandbox, &Code::embedded(digest, bytes), Provenance::Builtin)?
            }
            Self::Installed(path) => open_installed(sandbox, path),
            Self::Given(source) => {
                let (code, granted) = fetch_pinned(source)?;
                let policy = open(sandbox, &code, Provenance::Given(source.clone()))?;
                policy.map(|policy| Policy { granted, ..policy })
            }
        };
        let mut policy = match opened {
            Ok(policy) => policy,
            Err(error) => return Ok(Loaded::stopped(&self.label(), &error)),
        };
        if let Some(configured) = config.grants.get(policy.name()) {
            policy.granted.extend_from_slice(configured);
        }
        match require_grants(
            &policy,
            "If you trust it, install it with `policy add`, or put",
        ) {
            Ok(()) => Ok(Loaded::Ready(policy.into())),
            Err(error) => Ok(Loaded::stopped(policy.name(), &error)),
        }
    }

    /// What to call it until its manifest has given its name.
    fn label(&self) -> Cow<'_, str> {
        match self {
            Self::Builtin { .. } => "built in".into(),
            Self::Installed(path) => path.file_stem().unwrap_or_default().to_string_lossy(),
            Self::Given(source) => source.into(),
        }
    }
}

impl Loaded {
    fn stopped(name: &str, error: &anyhow::Error) -> Self {
        Self::Stopped {
            name: name.into(),
            problem: Problem::policy_failed(name, error),
        }
    }
}

/// The outer error is for something that is no policy; the inner one for a policy that is at fault.
pub fn open(sandbox: &Sandbox, code: &Code, provenance: Provenance) -> Result<Result<Policy>> {
    let compiled = sandbox.compile(&code.digest, || code.bytes());
    let compiled = compiled.with_context(|| format!("{provenance} is not a policy"))?;
    let described = sandbox.open(compiled, None);
    Ok(described.and_then(|(manifest, program)| Policy::new(manifest, program, provenance)))
}

fn open_installed(sandbox: &Sandbox, path: &Path) -> Result<Policy> {
    let record = Record::read(path)?;
    let provenance = Provenance::Installed(record.source.clone());
    let policy = open(sandbox, &record.module()?, provenance)??;
    ensure!(
        policy.name() == record.name,
        "it was added as {} and now calls itself {}",
        record.name,
        policy.name()
    );
    Ok(Policy {
        granted: record.grants,
        ..policy
    })
}

/// A reference that was added stays at the digest that it had then.
fn fetch_pinned(source: &str) -> Result<(Code, Vec<Grant>)> {
    if !source.starts_with(registry::SCHEME) {
        return Ok((Code::in_file(Path::new(source))?, Vec::new()));
    }
    for path in installed::record_paths()? {
        if let Ok(record) = Record::read(&path)
            && record.source == source
        {
            return Ok((record.module()?, record.grants));
        }
    }
    Ok((
        registry::pull(source, &registry::Flags::default())?,
        Vec::new(),
    ))
}

/// `advice` is the start of the sentence that shows what to grant.
pub(super) fn require_grants(policy: &Policy, advice: &str) -> Result<()> {
    let missing = grants::missing(&policy.manifest, &policy.granted);
    let lines: String = missing
        .iter()
        .map(|grant| format!("\n    - {grant}"))
        .collect();
    ensure!(
        missing.is_empty(),
        "it asks for more than is granted. {advice} this in your configuration:\ngrants:\n  {}:{lines}",
        policy.name()
    );
    Ok(())
}
