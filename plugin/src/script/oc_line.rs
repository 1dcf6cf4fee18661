//! One `oc` command of a runbook: whether it only reads, and what else it does.

use crate::oc::{OcCommand, Unforeseeable, Verb, Workspace};
use anyhow::{Result, anyhow, bail};
use clap::{CommandFactory, FromArgMatches, Parser};
use noderoles_engine::snapshot::Demand;

const READ_ONLY: [&str; 36] = [
    "adm inspect",
    "adm must-gather",
    "adm node-logs",
    "adm release info",
    "adm top",
    "adm upgrade recommend",
    "adm upgrade status",
    "adm wait-for-stable-cluster",
    "api-resources",
    "api-versions",
    "auth can-i",
    "auth whoami",
    "cluster-info",
    "config current-context",
    "config get-contexts",
    "config view",
    "describe",
    "diff",
    "events",
    "explain",
    "get",
    "kustomize",
    "logs",
    "noderoles check",
    "noderoles explain",
    "noderoles map",
    "noderoles what-if",
    "process",
    "projects",
    "rollout history",
    "rollout status",
    "status",
    "top",
    "version",
    "wait",
    "whoami",
];
/// These only read if nothing follows them.
const READ_ONLY_ALONE: [&str; 2] = ["adm upgrade", "project"];
const FORECAST: [&str; 17] = [
    "adm cordon",
    "adm drain",
    "adm taint",
    "adm uncordon",
    "adm upgrade",
    "annotate",
    "apply",
    "cordon",
    "create",
    "delete",
    "drain",
    "label",
    "patch",
    "replace",
    "scale",
    "taint",
    "uncordon",
];
/// Flags of every command that take a value, and make no difference to a forecast.
const INERT_FLAGS: [&str; 8] = [
    "--as",
    "--as-group",
    "--loglevel",
    "--output",
    "--request-timeout",
    "--v",
    "-o",
    "-v",
];
const CLUSTER_FLAGS: [&str; 5] = ["--cluster", "--context", "--kubeconfig", "--server", "-s"];
/// The usual flags that take no value.
const SWITCHES: [&str; 5] = [
    "--all",
    "--delete-emptydir-data",
    "--force",
    "--ignore-daemonsets",
    "--overwrite",
];
const OPERANDS_SHOWN: usize = 5;

#[derive(Parser)]
#[command(name = "oc", no_binary_name = true, disable_help_subcommand = true)]
struct Grammar {
    #[command(subcommand)]
    verb: Verb,
}

pub enum Meaning {
    ChoosesCluster,
    ChoosesNamespace(String),
    MakesProject(String, Result<OcCommand, String>),
    /// The command, or why it cannot be foreseen.
    Changes(Result<OcCommand, String>),
}

pub struct OcLine {
    /// Without the flags that every command has.
    words: Vec<String>,
    pub namespace: Option<String>,
    names_a_cluster: bool,
}

impl OcLine {
    pub fn new(words: Vec<String>) -> Self {
        let mut line = Self {
            words: Vec::new(),
            namespace: None,
            names_a_cluster: false,
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let mut value_of = |flags: &[&str]| {
                flags
                    .iter()
                    .find_map(|flag| value_of(flag, &word, &mut words))
            };
            if let Some(namespace) = value_of(&["--namespace", "-n"]) {
                line.namespace = Some(namespace).filter(|name| !name.is_empty());
            } else if value_of(&CLUSTER_FLAGS).is_some() {
                line.names_a_cluster = true;
            } else if value_of(&INERT_FLAGS).is_none() {
                line.words.push(word);
            }
        }
        line
    }

    fn starts_with(&self, verb: &str) -> bool {
        let mut words = self.words.iter();
        verb.split(' ')
            .all(|part| words.next().is_some_and(|word| word == part))
    }

    pub fn is_read_only(&self) -> bool {
        // What follows `--` belongs to another program.
        let own_words = || {
            self.words
                .iter()
                .take_while(|word| *word != "--")
                .map(String::as_str)
        };
        let dry_run = own_words()
            .filter_map(|word| word.strip_prefix("--dry-run"))
            .last();
        let only_pretends = matches!(dry_run, Some("" | "=client" | "=server" | "=true"))
            || own_words().any(|word| matches!(word, "--help" | "-h" | "--list" | "--local"));
        only_pretends
            || READ_ONLY.iter().any(|verb| self.starts_with(verb))
            || READ_ONLY_ALONE.contains(&self.words.join(" ").as_str())
    }

    pub fn meaning(&self, workspace: &Workspace, demand: &mut Demand) -> Result<Meaning> {
        if self.starts_with("login") || self.starts_with("config use-context") {
            return Ok(Meaning::ChoosesCluster);
        }
        if self.names_a_cluster {
            bail!(
                "the command names a cluster of its own. Take that flag out, and give it to what-if"
            );
        }
        let words: Vec<_> = self.words.iter().map(String::as_str).collect();
        Ok(match (&words[..], &self.namespace) {
            (["project", name], _) => Meaning::ChoosesNamespace((*name).into()),
            (["config", "set-context", "--current"], Some(name)) => {
                Meaning::ChoosesNamespace(name.clone())
            }
            (["config" | "project", ..], _) => {
                bail!("this change of the context cannot be followed")
            }
            (["new-project", name, ..], _) if !name.starts_with('-') => {
                let command = command_of(&["create", "namespace", name], workspace, demand)?;
                Meaning::MakesProject((*name).into(), command)
            }
            _ if self.is_forecast() => Meaning::Changes(command_of(&words, workspace, demand)?),
            _ => Meaning::Changes(Err("this command cannot be foreseen".into())),
        })
    }

    fn is_forecast(&self) -> bool {
        let has_word = |wanted: &[&str]| {
            self.words
                .iter()
                .any(|word| wanted.iter().any(|start| word.starts_with(start)))
        };
        let makes_from_flags = self.starts_with("create")
            && self
                .words
                .get(1)
                .is_some_and(|kind| !kind.starts_with('-') && kind != "namespace" && kind != "ns");
        let is_other_upgrade =
            self.starts_with("adm upgrade") && (!has_word(&["--to"]) || has_word(&["--to-"]));
        let is_known = FORECAST.iter().any(|verb| self.starts_with(verb));
        is_known && !makes_from_flags && !is_other_upgrade
    }

    /// The verb and the first few objects.
    pub fn title(&self) -> String {
        let is_plain = |word: &str| !word.starts_with('-') && !word.contains(['=', ' ', '{']);
        let words: Vec<_> = self.words.iter().map(String::as_str).collect();
        if !self.is_forecast() {
            let verb: Vec<_> = words
                .into_iter()
                .take_while(|word| is_plain(word))
                .take(2)
                .collect();
            return format!("oc {}", verb.join(" "));
        }
        let mut operands = Vec::new();
        let mut choices = Vec::new();
        for (&previous, &word) in ["oc"].iter().chain(&words).zip(&words) {
            let may_be_a_value = previous.starts_with('-')
                && !previous.contains('=')
                && !SWITCHES.contains(&previous);
            if matches!(previous, "-f" | "-k" | "-l") {
                choices.extend([previous, word]);
            } else if is_plain(word) && !may_be_a_value {
                operands.push(word);
            }
        }
        if operands.len() > OPERANDS_SHOWN {
            operands.splice(OPERANDS_SHOWN.., ["..."]);
        }
        format!("oc {}", [operands, choices].concat().join(" "))
    }
}

/// Takes `--flag value`, `--flag=value` and `-fvalue`.
fn value_of(flag: &str, word: &str, later: &mut impl Iterator<Item = String>) -> Option<String> {
    let rest = word.strip_prefix(flag)?;
    match rest.strip_prefix('=') {
        Some(value) => Some(value.into()),
        None if rest.is_empty() => Some(later.next().unwrap_or_default()),
        None => (!flag.starts_with("--")).then(|| rest.into()),
    }
}

fn command_of(
    words: &[&str],
    workspace: &Workspace,
    demand: &mut Demand,
) -> Result<Result<OcCommand, String>> {
    let grammar = Grammar::command().args_override_self(true);
    let parsed = grammar
        .try_get_matches_from(words)
        .and_then(|matches| Grammar::from_arg_matches(&matches));
    let Grammar { verb } = parsed.map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        anyhow!("{}", cause.trim_start_matches("error: "))
    })?;
    match verb.command(workspace, demand) {
        Err(error) if error.is::<Unforeseeable>() => Ok(Err(error.to_string())),
        other => other.map(Ok),
    }
}
