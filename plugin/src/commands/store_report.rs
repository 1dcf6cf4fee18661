//! `check --store-report`

use super::Exit;
use crate::report::{Report, policy_report};
use crate::source::live::Connection;
use crate::{invocation, terminal};
use anyhow::{Result, bail};
use http::StatusCode;
use std::sync::Mutex;

/// Stores each report as soon as its cluster is checked, and keeps what came of it until the reports are printed.
#[derive(Default)]
pub struct ReportStore {
    /// Each server that has its report, or why one has not.
    outcomes: Mutex<Vec<Result<String>>>,
}

impl ReportStore {
    pub fn store(&self, cluster: &Connection, report: &Report) {
        let outcome = apply(cluster, report);
        let mut outcomes = self
            .outcomes
            .lock()
            .expect("nothing panics under this lock");
        outcomes.push(outcome);
    }

    /// A report that was not stored is trouble, whatever `--allow-incomplete` says.
    pub fn tell_outcomes(self) -> Exit {
        let outcomes = self.outcomes.into_inner();
        let mut exit = Exit::Clean;
        for outcome in outcomes.expect("nothing panics under this lock") {
            match outcome {
                Ok(server) => terminal::tell(&format!(
                    "Stored clusterpolicyreport/{} in {}.\n",
                    policy_report::NAME,
                    terminal::plain(server)
                )),
                Err(error) => {
                    terminal::error(error);
                    exit = Exit::Trouble;
                }
            }
        }
        exit
    }
}

/// Returns the server's address.
fn apply(cluster: &Connection, report: &Report) -> Result<String> {
    let resource = policy_report::resource();
    let id = resource.object(None, policy_report::NAME);
    let server = cluster.info().server.unwrap_or_default();
    let Err(failure) = cluster.apply(&resource, &id, &policy_report::object(report, false)) else {
        return Ok(server);
    };
    let advice = match failure.code() {
        Some(StatusCode::FORBIDDEN) => format!(
            ". `{} rbac --store-report` prints the role that it needs",
            invocation::name()
        ),
        Some(StatusCode::NOT_FOUND) => format!(
            ". The cluster needs the CRD {}.{}, with the version {}",
            resource.plural, resource.group, resource.version
        ),
        _ => String::new(),
    };
    if failure.proves_refusal() || failure.is(StatusCode::NOT_FOUND) {
        bail!("the report was not stored in {server}: {failure}{advice}");
    }
    bail!("the report may not be stored in {server}: {failure}{advice}")
}
