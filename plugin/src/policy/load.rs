//! Turns modules and definitions, wherever they are from, into policies that may run.

use super::installed::{self, Record};
use super::permission::require_grants;
use super::trust::Trust;
use super::{Code, Form, folder, registry};
use crate::config::Config;
use crate::embedded;
use crate::sandbox::{Compiled, Sandbox};
use crate::source::files;
use anyhow::{Context, Result, anyhow, ensure};
use noderoles_engine::policy::{Grant, Policy, Provenance};
use noderoles_engine::problem::Problem;
use std::borrow::Cow;
use std::path::Path;

/// Where a policy is to be had.
pub enum Candidate {
    Builtin(&'static embedded::Component),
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
    embedded::POLICIES.iter().map(Candidate::Builtin)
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
            let paths = folder::policies_in(Path::new(source))?;
            ensure!(
                !paths.is_empty(),
                "{source} holds no .wasm file and no policy in YAML"
            );
            all.extend(
                paths
                    .iter()
                    .map(|path| Candidate::Given(path.display().to_string())),
            );
        } else {
            all.push(Candidate::Given(source.clone()));
        }
    }
    Ok(all)
}

/// Policies are loaded side by side, and each definition would otherwise start to compile the interpreter.
pub fn prepare_interpreter(sandbox: &Sandbox, candidates: &[Candidate]) -> Result<()> {
    if candidates.iter().filter(|one| one.is_definition()).count() > 1 {
        compile_interpreter(sandbox)?;
    }
    Ok(())
}

impl Candidate {
    /// Fails only if the user gave something that is no policy at all, one that is not signed as it
    /// has to be, or a definition with a mistake.
    pub fn load(&self, sandbox: &Sandbox, config: &Config) -> Result<Loaded> {
        let opened = match self {
            Self::Builtin(component) => {
                open(sandbox, &Code::embedded(component), Provenance::Builtin)?
            }
            Self::Installed(path) => open_installed(sandbox, path, config),
            Self::Given(source) => {
                let (code, granted) = fetch_pinned(source, config)?;
                let policy = open(sandbox, &code, Provenance::Given(source.clone()))?;
                let policy = policy.map(|policy| Policy { granted, ..policy });
                if code.form == Form::Definition {
                    return within_grants(policy?, config);
                }
                policy
            }
        };
        let policy = match opened {
            Ok(policy) => policy,
            Err(error) => return Ok(Loaded::stopped(&self.label(), &error)),
        };
        let name = policy.name().to_owned();
        Ok(within_grants(policy, config).unwrap_or_else(|error| Loaded::stopped(&name, &error)))
    }

    /// As far as can be told without a registry.
    fn is_definition(&self) -> bool {
        match self {
            Self::Builtin(_) => false,
            Self::Installed(path) => {
                Record::read(path).is_ok_and(|record| record.form == Form::Definition)
            }
            Self::Given(source) => Form::of_file(Path::new(source)) == Form::Definition,
        }
    }

    /// What to call it until its manifest has given its name.
    fn label(&self) -> Cow<'_, str> {
        match self {
            Self::Builtin(_) => "built in".into(),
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

fn within_grants(mut policy: Policy, config: &Config) -> Result<Loaded> {
    if let Some(configured) = config.grants.get(policy.name()) {
        policy.granted.extend_from_slice(configured);
    }
    require_grants(
        &policy,
        "If you trust it, install it with `policy add`, or put",
    )?;
    Ok(Loaded::Ready(policy.into()))
}

/// The outer error is for something that is no policy; the inner one for a module that is at fault.
pub fn open(sandbox: &Sandbox, code: &Code, provenance: Provenance) -> Result<Result<Policy>> {
    if code.form == Form::Definition {
        return open_definition(sandbox, code, provenance).map(Ok);
    }
    let compiled = sandbox.compile(&code.digest, || code.bytes());
    let compiled = compiled.with_context(|| format!("{provenance} is not a policy"))?;
    let described = sandbox.open(compiled, None);
    Ok(described.and_then(|(manifest, program)| Policy::new(manifest, program, provenance)))
}

fn open_definition(sandbox: &Sandbox, code: &Code, provenance: Provenance) -> Result<Policy> {
    let file = provenance.to_string();
    let text = files::stored_text(&*code.bytes()?).with_context(|| file.clone())?;
    let described = sandbox.open(compile_interpreter(sandbox)?, Some(text));
    let (manifest, mut program) =
        described.map_err(|error| match error.to_string().strip_prefix("line ") {
            Some(line_and_cause) => anyhow!("{file}:{line_and_cause}"),
            None => error.context(file.clone()),
        })?;
    program.digest.clone_from(&code.digest);
    Policy::new(manifest, program, provenance).context(file)
}

fn compile_interpreter(sandbox: &Sandbox) -> Result<Compiled> {
    let interpreter = &embedded::INTERPRETER;
    sandbox.compile(interpreter.digest, || Ok(interpreter.wasm.into()))
}

fn open_installed(sandbox: &Sandbox, path: &Path, config: &Config) -> Result<Policy> {
    let record = Record::read(path)?;
    let code = record.trusted_code(config)?;
    let provenance = Provenance::Installed(record.source.clone());
    let policy = open(sandbox, &code, provenance)??;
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
fn fetch_pinned(source: &str, config: &Config) -> Result<(Code, Vec<Grant>)> {
    if !source.starts_with(registry::SCHEME) {
        return Ok((Code::in_file(Path::new(source))?, Vec::new()));
    }
    for path in installed::record_paths()? {
        if let Ok(record) = Record::read(&path)
            && record.source == source
        {
            return Ok((record.trusted_code(config)?, record.grants));
        }
    }
    let trust = Trust::of_config(config)?;
    let pulled = registry::pull(source, &registry::Flags::default(), &trust)?;
    Ok((pulled.code, Vec::new()))
}
