//! What stands between a plan and the cluster, in `fix` and `undo`.

use super::session::Session;
use super::{Format, Output};
use crate::repair::Writer;
use crate::report::plan::DryRun;
use crate::source::Source;
use crate::source::live::Connection;
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;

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
        if self.dry_run == DryRun::None && !self.yes {
            terminal::tell(text);
        }
        Ok(())
    }

    /// Asks, then has the server try every write. Says whether to go on to the real ones.
    pub fn obtain(&self, writer: &Writer) -> Result<bool> {
        if writer.writes.in_order.is_empty() {
            return Ok(false);
        }
        if self.dry_run == DryRun::None && !self.yes {
            let question = format!("Write this to {}?", writer.cluster.info());
            ensure!(
                terminal::confirm(&question, "--yes")?,
                "nothing was changed"
            );
        }
        writer
            .rehearse()
            .context("nothing was changed, because a dry run on the server failed")?;
        if self.dry_run == DryRun::Server {
            terminal::tell("The server accepts every write. Nothing was changed.\n");
        }
        Ok(self.dry_run == DryRun::None)
    }
}
