//! The objects that an `oc` command names: `node a b`, `node/a`, `nodes -l x`, `nodes --all` or `-f FILE`.

use crate::snapshot::{Coverage, Demand, LabelSelector, ObjectRef, Query, Resource, Snapshot};
use crate::source::overlay::{self, Overlay};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use std::path::PathBuf;

const SHORT_NAMES: [(&str, &str); 9] = [
    ("no", "nodes"),
    ("ns", "namespaces"),
    ("po", "pods"),
    ("cm", "configmaps"),
    ("deploy", "deployments"),
    ("sts", "statefulsets"),
    ("ds", "daemonsets"),
    ("mc", "machineconfigs"),
    ("mcp", "machineconfigpools"),
];

#[derive(Args, Clone, Default)]
pub struct TargetFlags {
    /// The objects with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<LabelSelector>,
    /// Every object of the kind
    #[arg(long, conflicts_with = "selector")]
    pub all: bool,
    /// The objects that this file names
    #[arg(short, long, value_name = "PATH")]
    pub filename: Vec<PathBuf>,
}

pub enum Targets {
    /// With those of a file's objects whose kinds no policy reads.
    Named(Vec<ObjectRef>, Vec<ObjectRef>),
    Matching(Resource, Option<LabelSelector>),
}

impl Targets {
    /// Widens `demand` to hold the targets.
    pub fn parse(words: &[&str], flags: &TargetFlags, demand: &mut Demand) -> Result<Self> {
        let in_bulk = flags.all || flags.selector.is_some();
        let named: Vec<ObjectRef> = match words {
            [] if !flags.filename.is_empty() => {
                let overlay = Overlay::read(&flags.filename, demand)?;
                return Ok(Self::Named(
                    overlay.ids().cloned().collect(),
                    overlay.unread,
                ));
            }
            [] => bail!("name the objects, as in `node NAME`"),
            _ if !flags.filename.is_empty() => {
                bail!("give either names or -f, not both. The source of a what-if is --from")
            }
            [kind] if in_bulk && !kind.contains('/') => {
                return Ok(Self::Matching(
                    resource(kind, demand)?,
                    flags.selector.clone(),
                ));
            }
            _ if in_bulk => bail!("give either names or a selector, not both"),
            [first, ..] if first.contains('/') => {
                let one = |word: &&str| {
                    let (kind, name) = word
                        .split_once('/')
                        .with_context(|| format!("expected KIND/NAME, not `{word}`"))?;
                    Ok(resource(kind, demand)?.object(None, name))
                };
                words.iter().map(one).collect::<Result<_>>()?
            }
            [kind] => bail!("which {kind}? Give names, -l SELECTOR or --all"),
            [kind, names @ ..] => {
                let resource = resource(kind, demand)?;
                names
                    .iter()
                    .map(|name| resource.object(None, name))
                    .collect()
            }
        };
        named.iter().for_each(|id| demand.keep_whole(id));
        Ok(Self::Named(named, Vec::new()))
    }

    pub fn unread(&self) -> &[ObjectRef] {
        if let Self::Named(_, unread) = self {
            unread
        } else {
            &[]
        }
    }

    /// Makes sure that a field which no policy reads is there to be tested.
    pub fn also_read(&self, field: &crate::snapshot::FieldPath, demand: &mut Demand) {
        if let Self::Matching(resource, _) = self {
            let queries: Vec<Query> = demand
                .queries()
                .filter(|query| query.resource == *resource)
                .cloned()
                .collect();
            queries.iter().for_each(|query| demand.add(query, [field]));
        }
    }

    pub fn resolve(
        &self,
        snapshot: &Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<Vec<ObjectRef>> {
        match self {
            Self::Named(ids, _) => ids
                .iter()
                .map(|id| {
                    existing(
                        overlay::locate(id, snapshot, demand, namespace),
                        snapshot,
                        demand,
                    )
                })
                .collect(),
            Self::Matching(resource, selector) => {
                let objects = snapshot.of_kind(resource).filter(|object| {
                    let in_namespace = namespace
                        .zip(object.id.namespace.as_deref())
                        .is_none_or(|(wanted, actual)| wanted == actual);
                    in_namespace
                        && selector
                            .as_ref()
                            .is_none_or(|selector| selector.matches(&object.labels()))
                });
                let ids: Vec<_> = objects.map(|object| object.id.as_ref().clone()).collect();
                ensure!(
                    !ids.is_empty(),
                    "no {} match, so the command would change nothing",
                    resource.plural
                );
                Ok(ids)
            }
        }
    }
}

fn existing(id: ObjectRef, snapshot: &Snapshot, demand: &Demand) -> Result<ObjectRef> {
    if snapshot.get(&id).is_some() {
        return Ok(id);
    }
    let kind = demand.kind_of(&id).context("no policy reads that kind")?;
    ensure!(
        kind.queries
            .iter()
            .all(|query| snapshot.coverage(query) != Coverage::Refused),
        "{} could not be read",
        kind.resource
    );
    let names: Vec<&str> = snapshot
        .of_kind(&kind.resource)
        .map(|object| object.id.name.as_str())
        .collect();
    ensure!(
        !names.contains(&id.name.as_str()),
        "{id} was not found; name its namespace with -n"
    );
    bail!(
        "{id} was not found among the {} that the policies read{}",
        kind.resource.plural,
        terminal::suggest(&id.name, names)
    )
}

/// Finds a kind by any name that `oc` takes: `machineset`, `MachineSets`, `machinesets.machine.openshift.io`, `mcp`.
pub fn resource(word: &str, demand: &Demand) -> Result<Resource> {
    let lower = word.to_lowercase();
    let (name, qualifier) = lower.split_once('.').unwrap_or((&lower, ""));
    let name = SHORT_NAMES
        .iter()
        .find(|(short, _)| *short == name)
        .map_or(name, |(_, plural)| plural);
    let resources = || demand.kinds().iter().map(|kind| &kind.resource);
    let is_meant = |resource: &&Resource| {
        let group = qualifier
            .strip_prefix(&format!("{}.", resource.version))
            .unwrap_or(qualifier);
        (resource.plural == name || resource.kind.eq_ignore_ascii_case(name))
            && resource.group.starts_with(group)
    };
    resources().find(is_meant).cloned().with_context(|| {
        let suggestion = terminal::suggest(name, resources().map(|resource| &resource.plural));
        format!("no policy reads `{word}`, so a change to it cannot be foreseen{suggestion}")
    })
}
