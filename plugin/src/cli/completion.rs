//! Completion: for shells directly, and through `oc` and `kubectl`.

use crate::commands::Exit;
use crate::config::Config;
use crate::invocation;
use crate::policy::{PolicyFlags, load_catalog};
use crate::source::live::Kubeconfig;
use crate::terminal;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use clap_complete::env::Shells;
use clap_complete::{ArgValueCandidates, CompleteEnv, CompletionCandidate};
use noderoles_engine::policy::Policy;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs, io};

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
    /// For `install`: a folder on PATH [default: the one that has the plugin]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let plugin = invocation::lasting_path()?;
    if let Target::Install = arguments.target {
        let folder = arguments
            .dir
            .as_deref()
            .or(plugin.parent())
            .context("the plugin is in no folder")?;
        install(&plugin, folder)?;
        return Ok(Exit::Clean);
    }
    let name = arguments
        .target
        .to_possible_value()
        .context("no such shell")?;
    let shells = Shells::builtins();
    let shell = shells.completer(name.get_name()).context("no such shell")?;
    let program = invocation::program();
    let mut script = Vec::new();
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
        link(plugin, &path).with_context(|| format!("cannot create {}", path.display()))?;
        terminal::print(&format!("Installed {}\n", terminal::plain(path.display())))?;
    }
    Ok(())
}

#[cfg(unix)]
fn link(plugin: &Path, helper: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(plugin, helper)
}

/// Making links takes a privilege, which whoever uses krew has. A copy goes on completing the words of its own version.
#[cfg(windows)]
fn link(plugin: &Path, helper: &Path) -> io::Result<()> {
    if std::os::windows::fs::symlink_file(plugin, helper).is_err() || !helper.exists() {
        fs::copy(plugin, helper)?;
    }
    Ok(())
}

/// Says whether this run was a request for completions, which it has then answered.
pub fn answer_if_asked() -> Result<bool> {
    let here = env::current_dir().ok();
    if HELPERS.contains(&invocation::program().as_str()) {
        answer_kubectl(here.as_deref())?;
        return Ok(true);
    }
    let shell_completion = CompleteEnv::with_factory(command).var(VARIABLE);
    Ok(shell_completion.try_complete(env::args_os(), here.as_deref())?)
}

/// Prints a line for each completion of the last argument, and then a directive.
fn answer_kubectl(here: Option<&Path>) -> Result<()> {
    let mut words: Vec<OsString> = env::args_os().collect();
    while words.len() < 2 {
        words.push(OsString::new());
    }
    let last = words.len() - 1;
    let partial = words[last].to_string_lossy().into_owned();
    let is_flag = partial.starts_with('-');
    // kubectl's shell scripts put `--flag=` back by themselves.
    let flag_prefix = match partial.find('=') {
        Some(position) if is_flag => &partial[..=position],
        _ => "",
    };
    let candidates =
        clap_complete::engine::complete(&mut command(), words, last, here).unwrap_or_default();
    let mut lines = String::new();
    let mut directive = NO_FILES;
    for candidate in candidates {
        let value = terminal::plain(candidate.get_value().display());
        // Flags are offered only once a dash has been typed.
        if candidate.is_hide_set() || (value.starts_with('-') && !is_flag) {
            continue;
        }
        if value.ends_with(['/', MAIN_SEPARATOR, '=']) {
            directive |= NO_SPACE;
        }
        lines.push_str(value.strip_prefix(flag_prefix).unwrap_or(&value));
        lines.push('\n');
    }
    terminal::print(&format!("{lines}:{directive}\n"))
}

fn command() -> clap::Command {
    with_candidates(super::command())
}

fn with_candidates(command: clap::Command) -> clap::Command {
    command
        .mut_args(add_candidates)
        .mut_subcommands(with_candidates)
}

fn add_candidates(argument: clap::Arg) -> clap::Arg {
    let values: fn() -> Vec<String> = match argument.get_id().as_str() {
        "select" | "ignore" | "require" | "topic" => || from_catalog(rule_and_policy_names),
        "set" => || from_catalog(setting_prefixes),
        "by" => || from_catalog(fact_keys),
        "context" => contexts,
        "policy" => return argument.value_hint(clap::ValueHint::AnyPath),
        _ => return argument,
    };
    let candidates = move || values().into_iter().map(CompletionCandidate::new).collect();
    argument.add(ArgValueCandidates::new(candidates))
}

/// The user's configuration is left out, as it may name a registry.
fn from_catalog(values: fn(&Policy) -> Vec<String>) -> Vec<String> {
    match load_catalog(&PolicyFlags::default(), &Config::default()) {
        Ok(catalog) => catalog.active().flat_map(values).collect(),
        Err(_) => Vec::new(),
    }
}

fn rule_and_policy_names(policy: &Policy) -> Vec<String> {
    let rules = &policy.manifest.rules;
    let mut names: Vec<String> = rules.iter().map(|rule| rule.id.clone()).collect();
    names.push(policy.name().into());
    names
}

fn setting_prefixes(policy: &Policy) -> Vec<String> {
    let settings = &policy.manifest.settings;
    settings
        .iter()
        .map(|setting| format!("{}.{}=", policy.name(), setting.key))
        .collect()
}

fn fact_keys(policy: &Policy) -> Vec<String> {
    let facts = &policy.manifest.fact_keys;
    facts.iter().map(|fact| fact.key.clone()).collect()
}

fn contexts() -> Vec<String> {
    let kubeconfig = Kubeconfig::load(typed_kubeconfig().as_deref()).unwrap_or_default();
    kubeconfig.context_names().cloned().collect()
}

/// The value of `--kubeconfig` on the line that is being completed.
fn typed_kubeconfig() -> Option<PathBuf> {
    let words: Vec<String> = env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    if let Some([_, path]) = words.windows(2).find(|pair| pair[0] == "--kubeconfig") {
        return Some(path.into());
    }
    let path = words
        .iter()
        .find_map(|word| word.strip_prefix("--kubeconfig="))?;
    Some(path.into())
}
