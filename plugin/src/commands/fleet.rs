//! `check` on many clusters at once.

use super::session::Session;
use super::session_flags::SessionFlags;
use crate::report::Report;
use crate::source::Source;
use crate::source::live::{Connection, ConnectionFlags, Kubeconfig};
use anyhow::{Result, ensure};
use jiff::Timestamp;
use noderoles_engine::reading::SourceInfo;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, mpsc};

/// Hands each report to `finished` as soon as it is there, and returns them all, sorted by context.
pub fn check(
    flags: &ConnectionFlags,
    concurrency: NonZeroUsize,
    check_source: impl Fn(&Source, Option<&str>) -> Result<Report> + Sync,
    mut finished: impl FnMut(&Report) -> Result<()>,
) -> Result<Vec<Report>> {
    ensure!(
        !flags.is_for_one_cluster(),
        "--token, --server and --cluster are for one context"
    );
    let kubeconfig = flags.kubeconfig()?;
    let contexts: BTreeSet<&str> = match &flags.contexts()[..] {
        [] => kubeconfig.context_names().map(String::as_str).collect(),
        named => named.iter().copied().collect(),
    };
    ensure!(!contexts.is_empty(), "the kubeconfig has no contexts");

    let queue = Mutex::new(contexts.iter());
    let next_context = || queue.lock().ok()?.next();
    let mut reports = Vec::new();
    std::thread::scope(|scope| -> Result<()> {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..concurrency.get().min(contexts.len()) {
            let sender = sender.clone();
            let kubeconfig = &kubeconfig;
            let check_source = &check_source;
            scope.spawn(move || {
                while let Some(context) = next_context() {
                    let report = check_context(flags, kubeconfig, context, check_source);
                    if sender.send(report).is_err() {
                        break;
                    }
                }
            });
        }
        // The loop below ends when the last sender is gone.
        drop(sender);
        for report in receiver {
            finished(&report)?;
            reports.push(report);
        }
        Ok(())
    })?;
    reports.sort_by_key(Report::label);
    Ok(reports)
}

/// The same for each `-k`, in their order.
pub fn check_kustomizations(
    session: &Session,
    mut finished: impl FnMut(&Report, &SessionFlags) -> Result<()>,
) -> Result<Vec<Report>> {
    ensure!(
        !session.flags.from.iter().any(|path| path == Path::new("-")),
        "stdin can be read only once, so `-f -` takes one -k"
    );
    let mut reports = Vec::new();
    for flags in session.flags.for_each_kustomization() {
        let inputs = flags.inputs();
        let info = SourceInfo {
            files: inputs.names(),
            ..SourceInfo::at(Timestamp::now())
        };
        let checked = session.check(&Source::Files(inputs), None);
        let report = checked.unwrap_or_else(|error| Report::failed(info, &error));
        finished(&report, &flags)?;
        reports.push(report);
    }
    Ok(reports)
}

fn check_context(
    flags: &ConnectionFlags,
    kubeconfig: &Kubeconfig,
    context: &str,
    check_source: impl Fn(&Source, Option<&str>) -> Result<Report>,
) -> Report {
    let connection = match Connection::connect(flags, kubeconfig, Some(context)) {
        Ok(connection) => connection,
        Err(error) => {
            let info = SourceInfo {
                context: Some(context.into()),
                ..SourceInfo::at(Timestamp::now())
            };
            return Report::failed(info, &error);
        }
    };
    let info = connection.info();
    match check_source(&Source::Live(connection), Some(context)) {
        Ok(report) => report,
        Err(error) => Report::failed(info, &error),
    }
}
