//! The command line.

mod completion;
mod verbosity;
mod word_order;

use crate::commands::{Exit, check, diff, explain, fix, map, policy, rbac, undo, what_if};
use crate::{invocation, sandbox, terminal};
use anyhow::Result;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  PLUGIN check
  PLUGIN check -f must-gather.tgz
  PLUGIN map --by pool,zone
  PLUGIN what-if label node worker-0 node-role.kubernetes.io/infra=
  PLUGIN fix --dry-run --demo

Exit codes: 0 clean, 1 findings, 2 could not run or incomplete";

const HELP_TEMPLATE: &str = "{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}\n\n";

/// Checks, forecasts and repairs the node roles of an OpenShift cluster
#[derive(Parser)]
#[command(name = "oc-noderoles", after_help = EXAMPLES, max_term_width = 120)]
#[command(version = format!("{} (policy interface {})", env!("CARGO_PKG_VERSION"), sandbox::INTERFACE))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show requests, timings and policies' logs on stderr; a level, as in -v=6, means the same
    #[arg(short, long, global = true, help_heading = "Display", action = clap::ArgAction::Count)]
    verbose: u8,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Display",
        hide_short_help = true
    )]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Say what is wrong, what it will cause and what to do
    Check(check::Arguments),
    /// Show each node's roles, pool, zone, machine and status
    Map(map::Arguments),
    /// Say what is known of an object and why, or give a rule's documentation
    Explain(explain::Arguments),
    /// Forecast an `oc` command, a pull request or a runbook without running it
    WhatIf(what_if::Arguments),
    /// Compare two dumps, or two versions of a tree of manifests, with no cluster
    Diff(diff::Arguments),
    /// Plan, prove and apply repairs
    Fix(fix::Arguments),
    /// Reverse a plan that `fix` applied
    Undo(undo::Arguments),
    /// List, write, test, ship and install policies
    #[command(subcommand, after_help = policy::EXAMPLES)]
    Policy(policy::Verb),
    /// Print the least ClusterRole that the policies need
    Rbac(rbac::Arguments),
    /// Set up shell completion
    Completion(completion::Arguments),
}

/// Help names the command as the user typed it.
fn command() -> clap::Command {
    personalise(Cli::command().bin_name(invocation::name()))
}

fn personalise(mut command: clap::Command) -> clap::Command {
    if let Some(examples) = command.get_after_help() {
        let examples = examples.to_string().replace("PLUGIN", &invocation::name());
        // Text in the template is never wrapped, so each example stays one line that can be pasted.
        let template = format!("{HELP_TEMPLATE}{examples}");
        command = command.after_help(None).help_template(template);
    }
    command
        .args_override_self(true)
        .mut_subcommands(personalise)
}

pub fn run() -> Result<Exit> {
    if completion::answer_if_asked()? {
        return Ok(Exit::Clean);
    }
    let command = command();
    let arguments = verbosity::without_levels(std::env::args_os());
    let arguments = word_order::with_verbs_first(&command, arguments);
    let cli = Cli::from_arg_matches(&command.get_matches_from(arguments))?;
    terminal::set_verbose(cli.verbose > 0);
    match cli.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    match cli.command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Map(arguments) => map::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::WhatIf(arguments) => what_if::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Fix(arguments) => fix::run(&arguments),
        Command::Undo(arguments) => undo::run(&arguments),
        Command::Policy(verb) => policy::run(&verb),
        Command::Rbac(arguments) => rbac::run(&arguments),
        Command::Completion(arguments) => completion::run(&arguments),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_command_line_is_consistent() {
        super::command().debug_assert();
    }
}
