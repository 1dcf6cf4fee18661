//! The objects that an `oc` command names: `node a b`, `node/a`, `nodes -l x`, `nodes --all` or
//! `-f FILE`.

use super::find_resource;
use super::manifests::{self, Manifests};
use crate::source::files::Inputs;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{
    Coverage, Demand, FieldPath, LabelSelector, Object, ObjectRef, Query, Resource, Snapshot,
};
use noderoles_engine::suggest;
use std::path::PathBuf;

#[derive(Args, Clone, Default)]
pub struct TargetFlags {
    /// The objects with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<LabelSelector>,
    /// Every object of the kind
    #[arg(long, conflicts_with = "selector")]
    pub all: bool,
    #[command(flatten)]
    pub files: FileFlags,
}

#[derive(Args, Clone, Default)]
pub struct FileFlags {
    /// Files or folders with the objects; - is stdin
    #[arg(short, long, value_name = "PATH")]
    filename: Vec<PathBuf>,
    /// The objects that `oc kustomize` renders of this folder
    #[arg(short, long, value_name = "DIR", conflicts_with = "filename")]
    kustomize: Option<PathBuf>,
}

impl FileFlags {
    pub fn inputs(&self) -> Inputs {
        Inputs {
            paths: self.filename.clone(),
            kustomization: self.kustomize.clone(),
        }
    }
}

impl TargetFlags {
    pub fn is_in_bulk(&self) -> bool {
        self.all || self.selector.is_some()
    }
}

pub struct Targets {
    selection: Selection,
    /// The targets that no policy reads.
    pub unread: Vec<Unexamined>,
}

enum Selection {
    Named(Vec<ObjectRef>),
    Matching(Resource, Option<LabelSelector>),
}

impl Targets {
    /// Widens `demand` to hold the targets.
    pub fn parse(words: &[&str], flags: &TargetFlags, demand: &mut Demand) -> Result<Self> {
        let inputs = flags.files.inputs();
        if !inputs.is_empty() {
            ensure!(
                words.is_empty(),
                "give either names or -f, not both. The source of a what-if is --from"
            );
            let mut manifests = Manifests::read(&inputs, demand)?;
            manifests.leave_wrapped_unread();
            manifests.keep_whole(demand);
            let selection = Selection::Named(manifests.ids().cloned().collect());
            return Ok(Self {
                selection,
                unread: manifests.unread,
            });
        }
        let named = match words {
            [] => bail!("name the objects, as in `node NAME`"),
            [kind] if flags.is_in_bulk() && !kind.contains('/') => {
                let resource = find_resource(kind, demand)?;
                return Ok(Self::matching(resource, flags.selector.clone(), demand));
            }
            _ if flags.is_in_bulk() => bail!("give either names or a selector, not both"),
            [first, ..] if first.contains('/') => {
                let ids = words.iter().map(|word| kind_and_name(word, demand));
                ids.collect::<Result<Vec<_>>>()?
            }
            [kind] => bail!("which {kind}? Give names, or -l SELECTOR"),
            [kind, names @ ..] => {
                let resource = find_resource(kind, demand)?;
                names
                    .iter()
                    .map(|name| resource.object(None, name))
                    .collect()
            }
        };
        for id in &named {
            demand.keep_whole(id);
        }
        Ok(Self {
            selection: Selection::Named(named),
            unread: Vec::new(),
        })
    }

    fn matching(resource: Resource, selector: Option<LabelSelector>, demand: &mut Demand) -> Self {
        let queries = queries_for(&resource, demand);
        // The targets have to be there from the start, even if policies need them only on demand.
        for query in &queries {
            demand.add(query, []);
        }
        let mut unread = Vec::new();
        let reads_all = queries
            .iter()
            .any(|query| query.name.is_none() && query.field_selector.is_none());
        if !reads_all {
            let reason = format!(
                "the policies read only some {}, and others may match",
                resource.plural
            );
            unread.push(Unexamined::object(resource.object(None, "*"), reason));
        }
        Self {
            selection: Selection::Matching(resource, selector),
            unread,
        }
    }

    /// Makes sure that a field which no policy reads is there to be compared.
    pub fn also_read(&self, field: &FieldPath, demand: &mut Demand) {
        // Named targets are read whole.
        if let Selection::Matching(resource, _) = &self.selection {
            for query in queries_for(resource, demand) {
                demand.add(&query, [field]);
            }
        }
    }

    pub fn resolve(
        &self,
        snapshot: &Snapshot,
        demand: &Demand,
        namespace: Option<&str>,
    ) -> Result<Vec<ObjectRef>> {
        let mut ids = Vec::new();
        match &self.selection {
            Selection::Named(named) => {
                for id in named {
                    let id = manifests::locate(id, snapshot, demand, namespace);
                    require_present(&id, snapshot, demand)?;
                    ids.push(id);
                }
            }
            Selection::Matching(resource, selector) => {
                for object in snapshot.of_kind(resource) {
                    if matches(object, namespace, selector.as_ref()) {
                        ids.push(object.id.as_ref().clone());
                    }
                }
                if ids.is_empty() && self.unread.is_empty() {
                    return Err(no_match(resource, snapshot));
                }
            }
        }
        Ok(ids)
    }
}

fn no_match(resource: &Resource, snapshot: &Snapshot) -> anyhow::Error {
    let plural = &resource.plural;
    match snapshot.coverage(&Query::all(resource.clone())) {
        Coverage::Refused => anyhow!("{resource} could not be read"),
        _ if snapshot.of_kind(resource).next().is_none() => {
            anyhow!("no {plural} match, as the source holds none")
        }
        _ => anyhow!("no {plural} match, so the command would change nothing"),
    }
}

fn kind_and_name(word: &str, demand: &Demand) -> Result<ObjectRef> {
    let (kind, name) = word
        .split_once('/')
        .with_context(|| format!("expected KIND/NAME, not `{word}`"))?;
    Ok(find_resource(kind, demand)?.object(None, name))
}

fn queries_for(resource: &Resource, demand: &Demand) -> Vec<Query> {
    let queries = demand.queries().filter(|query| query.resource == *resource);
    queries.cloned().collect()
}

fn matches(object: &Object, namespace: Option<&str>, selector: Option<&LabelSelector>) -> bool {
    let is_in_namespace = match (namespace, &object.id.namespace) {
        (Some(wanted), Some(actual)) => wanted == actual,
        _ => true,
    };
    is_in_namespace && selector.is_none_or(|selector| selector.matches(&object.labels()))
}

fn require_present(id: &ObjectRef, snapshot: &Snapshot, demand: &Demand) -> Result<()> {
    if snapshot.get(id).is_some() {
        return Ok(());
    }
    let kind = demand.kind_of(id).context("no policy reads that kind")?;
    let was_refused = kind
        .queries
        .iter()
        .any(|query| snapshot.coverage(query) == Coverage::Refused);
    ensure!(!was_refused, "{} could not be read", kind.resource);
    let present = snapshot.of_kind(&kind.resource);
    let names: Vec<&str> = present.map(|object| object.id.name.as_str()).collect();
    ensure!(
        !names.contains(&id.name.as_str()),
        "{id} was not found; name its namespace with -n"
    );
    bail!(
        "{id} was not found among the {} that the policies read{}",
        kind.resource.plural,
        suggest(&id.name, names)
    )
}
