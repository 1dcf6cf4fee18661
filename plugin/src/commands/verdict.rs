//! How `what-if` and `diff` print a forecast, and what makes their exit code.

use super::{Exit, Format, Gate, Output, warn_of};
use crate::report::document;
use crate::report::forecast::{self, ForecastReport};
use anyhow::Result;
use clap::Args;
use noderoles_engine::model::Disruption;

#[derive(Args)]
#[command(mut_arg("format", Format::allow_pages))]
pub struct VerdictFlags {
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    gate: Gate,
    /// Do not exit 1 for a change that is disruptive
    #[arg(long)]
    allow_disruptive: bool,
    /// Exit 1 also if any part of what the change does cannot be known
    #[arg(long)]
    fail_on_unknown: bool,
}

impl VerdictFlags {
    pub fn give(&self, report: &ForecastReport) -> Result<Exit> {
        let format = self.output.format;
        let forecast = &report.forecast;
        format.print_page(
            "Forecast",
            report,
            || forecast::text(report),
            || document::of_forecast(report),
        )?;
        if format != Format::Text {
            warn_of(&forecast.problems);
        }
        let is_too_disruptive = forecast.disruptive == Disruption::Yes && !self.allow_disruptive;
        let is_too_uncertain = self.fail_on_unknown && forecast.has_unknowns();
        let is_barred = is_too_disruptive || is_too_uncertain || !report.refused.is_empty();
        let of_findings = self.gate.exit(&forecast.introduced, &forecast.problems);
        Ok(of_findings.max(Exit::findings_if(is_barred)))
    }
}
