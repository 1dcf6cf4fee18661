//! `check` on many clusters at once.

use super::session::Session;
use crate::report::Report;
use crate::source::live::Connection;
use crate::source::{Source, SourceInfo};
use anyhow::{Result, ensure};
use jiff::Timestamp;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};

/// Hands each report to `finished` as soon as it is there, and returns them all, sorted by context.
pub fn check(
    session: &Session,
    concurrency: NonZeroUsize,
    mut finished: impl FnMut(&Report) -> Result<()>,
) -> Result<Vec<Report>> {
    let flags = &session.flags.connection;
    ensure!(
        flags.token.is_none() && flags.server.is_none() && flags.cluster.is_none(),
        "--token, --server and --cluster are for one context"
    );
    let kubeconfig = flags.kubeconfig()?;
    let contexts: BTreeSet<&String> = match &flags.context[..] {
        [] => kubeconfig
            .contexts
            .iter()
            .map(|context| &context.name)
            .collect(),
        named => named.iter().collect(),
    };
    ensure!(!contexts.is_empty(), "the kubeconfig has no contexts");

    let check_one = |context: &str| {
        let mut info = SourceInfo {
            context: Some(context.into()),
            ..SourceInfo::at(Timestamp::now())
        };
        let cluster = Connection::connect(flags, &kubeconfig, Some(context))
            .inspect(|cluster| info = cluster.info());
        match cluster.and_then(|cluster| session.read(&Source::Live(cluster))) {
            Ok(reading) => session.report(&reading, Some(context)),
            Err(error) => Report::failed(info, &error),
        }
    };
    let queue = Mutex::new(contexts.iter());
    let next = || queue.lock().ok()?.next();
    let mut reports = std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; concurrency.get().min(contexts.len())] {
            scope.spawn(move || {
                std::iter::from_fn(next)
                    .try_for_each(|context| sender.send(check_one(context)).ok())
            });
        }
        receiver
            .into_iter()
            .map(|report| finished(&report).map(|()| report))
            .collect::<Result<Vec<_>>>()
    })?;
    reports.sort_by_key(Report::label);
    Ok(reports)
}
