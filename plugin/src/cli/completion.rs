//! Completion: for shells directly, and through `oc` and `kubectl`.

use crate::commands::Exit;
use crate::config::Config;
use crate::invocation;
use crate::policy::{Catalog, PolicyFlags};
use crate::source::live::ConnectionFlags;
use crate::terminal;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use clap_complete::env::Shells;
use clap_complete::{ArgValueCandidates, CompleteEnv, CompletionCandidate};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

const VARIABLE: &str = "NODEROLES_COMPLETE";
/// The programs that `oc` and `kubectl` look for on PATH. The plugin answers to these names.
const HELPERS: [&str; 2] = ["oc_complete-noderoles", "kubectl_complete-noderoles"];

// Directives of kubectl's protocol.
const NO_SPACE: u8 = 2;
const NO_FILES: u8 = 4;

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Bash,
    Zsh,
    Fish,
    Powershell,
    /// Make `oc noderoles` and `kubectl noderoles` complete, wherever `oc` and `kubectl` themselves do
    Install,
}

#[derive(Args)]
#[command(after_help = "Examples:
  PLUGIN completion install --dir ~/.local/bin
  source <(PLUGIN completion bash)")]
pub struct Arguments {
    /// A shell, for a script that completes the command `oc-noderoles`; or `install`
    target: Target,
    /// For `install`: a folder on PATH [default: the plugin's own]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let plugin = env::current_exe()?;
    if let Target::Install = arguments.target {
        install(
            &plugin,
            arguments
                .dir
                .as_deref()
                .or(plugin.parent())
                .context("the plugin is in no folder")?,
        )?;
        return Ok(Exit::Clean);
    }
    let (shells, name) = (
        Shells::builtins(),
        arguments
            .target
            .to_possible_value()
            .context("no such shell")?,
    );
    let (program, mut script) = (invocation::program(), Vec::new());
    let shell = shells.completer(name.get_name()).context("no such shell")?;
    shell.write_registration(
        VARIABLE,
        &program,
        &program,
        &plugin.to_string_lossy(),
        &mut script,
    )?;
    terminal::print(&String::from_utf8(script)?)?;
    Ok(Exit::Clean)
}

fn install(plugin: &Path, folder: &Path) -> Result<()> {
    for name in HELPERS {
        let path = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
        if path.symlink_metadata().is_ok() {
            fs::remove_file(&path).with_context(|| format!("cannot replace {}", path.display()))?;
        }
        #[cfg(unix)]
        let linked = std::os::unix::fs::symlink(plugin, &path);
        #[cfg(not(unix))]
        let linked = fs::copy(plugin, &path);
        linked.with_context(|| format!("cannot create {}", path.display()))?;
        terminal::print(&format!("Installed {}\n", terminal::plain(path.display())))?;
    }
    Ok(())
}

/// Says whether this run was a request for completions, which it has then answered.
pub fn answer_if_asked() -> Result<bool> {
    let here = env::current_dir().ok();
    if !HELPERS.contains(&invocation::program().as_str()) {
        return Ok(CompleteEnv::with_factory(command)
            .var(VARIABLE)
            .try_complete(env::args_os(), here.as_deref())?);
    }
    let mut words: Vec<OsString> = env::args_os().collect();
    words.resize(words.len().max(2), OsString::new());
    let partial = words[words.len() - 1].to_string_lossy().into_owned();
    // kubectl's shell scripts put `--flag=` back by themselves.
    let flag = partial
        .split_inclusive('=')
        .next()
        .filter(|flag| flag.starts_with('-') && flag.ends_with('='))
        .unwrap_or_default();
    let last = words.len() - 1;
    let candidates = clap_complete::engine::complete(&mut command(), words, last, here.as_deref())
        .unwrap_or_default();
    let values = candidates
        .iter()
        .filter(|candidate| !candidate.is_hide_set())
        .map(|candidate| terminal::plain(candidate.get_value().display()));
    let values: Vec<String> = values
        .filter(|value| partial.starts_with('-') || !value.starts_with('-'))
        .collect();
    let directive = NO_FILES
        + if values.iter().any(|value| value.ends_with(['/', '='])) {
            NO_SPACE
        } else {
            0
        };
    let lines: String = values
        .iter()
        .map(|value| format!("{}\n", value.strip_prefix(flag).unwrap_or(value)))
        .collect();
    terminal::print(&format!("{lines}:{directive}\n"))?;
    Ok(true)
}

fn command() -> clap::Command {
    fn with_candidates(command: clap::Command) -> clap::Command {
        let offer = |argument: clap::Arg| {
            let values: fn() -> Vec<String> = match argument.get_id().as_str() {
                "select" | "ignore" | "require" | "topic" => || {
                    from_catalog(|policy| {
                        policy
                            .manifest
                            .rules
                            .iter()
                            .map(|rule| rule.id.clone())
                            .chain([policy.name().into()])
                            .collect()
                    })
                },
                "set" => || {
                    from_catalog(|policy| {
                        policy
                            .manifest
                            .settings
                            .iter()
                            .map(|setting| format!("{}.{}=", policy.name(), setting.key))
                            .collect()
                    })
                },
                "by" => || {
                    from_catalog(|policy| {
                        policy
                            .manifest
                            .fact_keys
                            .iter()
                            .map(|fact| fact.key.clone())
                            .collect()
                    })
                },
                "context" => contexts,
                "policy" => return argument.value_hint(clap::ValueHint::AnyPath),
                _ => return argument,
            };
            argument.add(ArgValueCandidates::new(move || {
                values().into_iter().map(CompletionCandidate::new).collect()
            }))
        };
        command.mut_args(offer).mut_subcommands(with_candidates)
    }
    with_candidates(super::command())
}

/// The user's configuration is left out, as it may name a registry.
fn from_catalog(values: fn(&crate::policy::Policy) -> Vec<String>) -> Vec<String> {
    Catalog::load(&PolicyFlags::default(), &Config::default())
        .map(|catalog| catalog.active().flat_map(values).collect())
        .unwrap_or_default()
}

fn contexts() -> Vec<String> {
    let words: Vec<String> = env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let separate = words
        .windows(2)
        .find(|pair| pair[0] == "--kubeconfig")
        .map(|pair| pair[1].as_str());
    let kubeconfig = separate
        .or_else(|| {
            words
                .iter()
                .find_map(|word| word.strip_prefix("--kubeconfig="))
        })
        .map(Into::into);
    let contexts = ConnectionFlags {
        kubeconfig,
        ..ConnectionFlags::default()
    }
    .kubeconfig()
    .map(|kubeconfig| kubeconfig.contexts);
    contexts
        .unwrap_or_default()
        .into_iter()
        .map(|context| context.name)
        .collect()
}
