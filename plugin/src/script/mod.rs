//! Reads a runbook: a file of `oc` commands, as a shell would take them. Nothing here runs anything.

mod advice;
mod lexer;
mod oc_line;
mod pasted;
mod shell;
mod syntax;

pub use advice::advised_patches;

use crate::oc::OcCommand;
use crate::source::files::{self, StandIn};
use crate::source::paths;
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::snapshot::Demand;
use shell::Shell;
use std::path::Path;

pub struct Script {
    pub name: String,
    pub steps: Vec<ScriptStep>,
}

/// A command that changes the cluster.
pub struct ScriptStep {
    pub line: usize,
    /// Its verb and what it acts on. Values are left out, as they may be credentials.
    pub title: String,
    /// That of its `-n`.
    pub namespace: Option<String>,
    /// That of the last `oc project` before it.
    pub project: Option<String>,
    /// Or why it cannot be foreseen.
    pub command: Result<OcCommand, String>,
    /// Steps that are joined by `&&` have the same number here.
    pub list: usize,
    /// Whether `|| true` follows them.
    pub may_fail: bool,
}

impl Script {
    /// Widens `demand` to hold what the commands touch.
    pub fn read(path: &Path, demand: &mut Demand) -> Result<Self> {
        let StandIn { name, content } = match path == Path::new("-") {
            true => StandIn {
                name: "<stdin>".into(),
                content: files::read_stdin()?,
            },
            false => StandIn {
                name: paths::display(path),
                content: files::read_text(path)?,
            },
        };
        let content = content.replace("\r\n", "\n");
        require_plain_text(&name, &content)?;
        let mut lexer = lexer::Lexer::new(&content);
        let mut shell = Shell::new(&name, demand);
        while !shell.has_exited {
            let next = lexer.next_list();
            let Some(list) = next.with_context(|| format!("{name}:{}", lexer.line))? else {
                break;
            };
            shell.follow(&list)?;
        }
        for (line, remark) in lexer.remarks.into_iter().chain(shell.remarks) {
            terminal::warn(format_args!("{name}:{line}: {remark}"));
        }
        let steps = shell.steps;
        ensure!(
            !steps.is_empty(),
            "{name} has no `oc` command that changes anything"
        );
        Ok(Self { name, steps })
    }
}

/// A colour code, or a carriage return by itself, would become a part of a word.
fn require_plain_text(name: &str, content: &str) -> Result<()> {
    for (number, line) in (1..).zip(content.split('\n')) {
        if let Some(c) = line.chars().find(|c| c.is_control() && *c != '\t') {
            bail!(
                "{name}:{number}: there is a control character, {}. Save the file without colour codes, and with ordinary line ends",
                c.escape_default()
            );
        }
    }
    Ok(())
}
