//! What stands between a plan and the cluster, in `fix` and `undo`.

use super::session::Session;
use super::{Format, Output};
use crate::repair::{Lock, Writer};
use crate::report::plan::DryRun;
use crate::source::Source;
use crate::source::live::{Connection, parse_duration};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use std::time::Duration;

/// The flags of the commands that write.
#[derive(Args)]
pub struct Consent {
    /// Change nothing
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_value = "none", default_missing_value = "client")]
    pub dry_run: DryRun,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    /// Also make changes that drain, reboot or evict, or may
    #[arg(long)]
    pub allow_disruptive: bool,
    /// How long controllers get to react before the cluster is read again
    #[arg(long, value_name = "DURATION", default_value = "1s", value_parser = parse_duration, hide_short_help = true)]
    settle: Duration,
    #[command(flatten)]
    pub output: Output,
}

impl Consent {
    /// The cluster to write to. A plan made from anything but the cluster as it is must not reach it.
    pub fn connection<'a>(
        &self,
        source: &'a Source,
        session: &Session,
    ) -> Result<Option<&'a Connection>> {
        match source {
            _ if self.dry_run == DryRun::Client => Ok(None),
            Source::Live(connection) if !session.pretends() => Ok(Some(connection)),
            Source::Live(_) => bail!(
                "--with shows objects that the cluster does not have, so only --dry-run is possible. Apply them first"
            ),
            _ => bail!("files and the demo cannot be changed, so only --dry-run is possible"),
        }
    }

    /// Shows the plan where the user will see it before being asked.
    pub fn show(&self, text: &str) -> Result<()> {
        if self.output.format == Format::Text {
            return terminal::print(text);
        }
        if self.is_for_real() && !self.yes {
            terminal::tell(text);
        }
        Ok(())
    }

    pub fn is_for_real(&self) -> bool {
        self.dry_run == DryRun::None
    }

    /// Keeps other runs off the cluster. A dry run needs no lock.
    pub fn lock(&self, cluster: &Connection) -> Result<Option<Lock>> {
        let lock = self.is_for_real().then(|| Lock::take(cluster));
        lock.transpose().context("nothing was changed")
    }

    pub fn ask(&self, cluster: &Connection) -> Result<()> {
        if self.is_for_real() && !self.yes {
            let question = format!("Write this to {}?", cluster.info());
            ensure!(
                terminal::confirm(&question, "--yes")?,
                "nothing was changed"
            );
        }
        Ok(())
    }

    /// Has the server try every write.
    pub fn rehearse(&self, writer: &Writer) -> Result<()> {
        writer
            .rehearse()
            .context("nothing was changed, because a dry run on the server failed")?;
        if self.dry_run == DryRun::Server {
            terminal::tell("The server accepts every write. Nothing was changed.\n");
        }
        Ok(())
    }

    pub fn let_controllers_react(&self) {
        std::thread::sleep(self.settle);
    }
}
