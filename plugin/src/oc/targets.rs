//! The objects that an `oc` command names: `node a b`, `node/a`, `nodes,mcp -l x`, `nodes --all` or
//! `-f FILE`.

use super::files::FileFlags;
use super::server::Api;
use super::{Manifests, NoMatch, Run, Unforeseeable, Workspace, find_resource};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use noderoles_engine::problem::Problem;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::snapshot::{
    Coverage, Demand, FieldPath, FieldSelector, LabelSelector, Object, ObjectRef, Query, Resource,
};
use noderoles_engine::suggest;

#[derive(Args, Clone, Default)]
pub struct TargetFlags {
    /// The objects with these labels
    #[arg(short = 'l', long)]
    pub selector: Option<LabelSelector>,
    /// The objects with these fields, such as spec.nodeName=worker-0
    #[arg(long, value_name = "SELECTOR")]
    pub field_selector: Option<FieldSelector>,
    /// Every object of the kind
    #[arg(long, conflicts_with_all = ["selector", "field_selector"])]
    pub all: bool,
    /// Select in every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    #[command(flatten)]
    pub files: FileFlags,
}

impl TargetFlags {
    pub fn is_in_bulk(&self) -> bool {
        self.all || self.selector.is_some() || self.field_selector.is_some()
    }

    fn matches(&self, object: &Object) -> bool {
        let labels = self.selector.as_ref();
        let fields = self.field_selector.as_ref();
        labels.is_none_or(|selector| selector.matches(&object.labels()))
            && fields.is_none_or(|selector| selector.matches(&object.json))
    }
}

pub struct Targets {
    selection: Selection,
    /// The targets that no policy reads.
    unread: Vec<Unexamined>,
    /// Why the files that name them may name more.
    pub problems: Vec<Problem>,
    /// Whether it is no error if they are not there.
    pub may_be_absent: bool,
}

enum Selection {
    Named(Vec<ObjectRef>),
    Matching(Vec<Resource>, TargetFlags),
}

impl Targets {
    /// Widens `demand` to hold the targets.
    pub fn parse(
        words: &[&str],
        flags: &TargetFlags,
        workspace: &Workspace,
        demand: &mut Demand,
    ) -> Result<Self> {
        if flags.files.are_given() {
            ensure!(
                words.is_empty(),
                "give either names or -f, not both. The source of a what-if is --from"
            );
            return Self::in_files(flags, workspace, demand);
        }
        let mut named = Vec::new();
        match words {
            [] => bail!("name the objects, as in `node NAME`"),
            [kinds] if flags.is_in_bulk() && !kinds.contains('/') => {
                return Self::matching(resources(kinds, demand)?, flags, demand);
            }
            _ if flags.is_in_bulk() => bail!("give either names or a selector, not both"),
            [first, ..] if first.contains('/') => {
                for word in words {
                    named.push(kind_and_name(word, demand)?);
                }
            }
            [kind] => bail!("which {kind}? Give names, or -l SELECTOR"),
            [kinds, names @ ..] => {
                for resource in resources(kinds, demand)? {
                    named.extend(names.iter().map(|name| resource.object(None, name)));
                }
            }
        }
        let is_namespaced = |id| {
            demand
                .kind_of(id)
                .is_some_and(|kind| kind.resource.namespaced)
        };
        ensure!(
            !flags.all_namespaces || !named.iter().any(is_namespaced),
            "-A goes with a selector, and not with names"
        );
        Ok(Self::named(named, Vec::new(), demand))
    }

    fn named(ids: Vec<ObjectRef>, unread: Vec<Unexamined>, demand: &mut Demand) -> Self {
        for id in &ids {
            demand.keep_whole(id);
        }
        Self {
            selection: Selection::Named(ids),
            unread,
            problems: Vec::new(),
            may_be_absent: false,
        }
    }

    fn in_files(flags: &TargetFlags, workspace: &Workspace, demand: &mut Demand) -> Result<Self> {
        ensure!(
            flags.field_selector.is_none(),
            "--field-selector does not go with -f"
        );
        let mut manifests = flags.files.read(workspace, demand)?;
        manifests.leave_wrapped_unread();
        manifests.select(flags.selector.as_ref())?;
        let Manifests {
            entries,
            unread,
            problems,
            ..
        } = manifests;
        let ids = entries.iter().map(|entry| entry.object.id.as_ref().clone());
        Ok(Self {
            problems,
            ..Self::named(ids.collect(), unread, demand)
        })
    }

    fn matching(
        resources: Vec<Resource>,
        flags: &TargetFlags,
        demand: &mut Demand,
    ) -> Result<Self> {
        let fields: Vec<_> = flags
            .field_selector
            .iter()
            .flat_map(FieldSelector::fields)
            .collect();
        let mut unread = Vec::new();
        for resource in &resources {
            let every_object = resource.object(None, "*");
            for field in &fields {
                ensure!(
                    Api::of(&every_object).may_select_by(&field.to_string()),
                    "the server cannot select {} by {field}",
                    resource.plural
                );
            }
            let queries = queries_for(resource, demand);
            // The targets have to be there from the start, even if policies need them only on demand.
            for query in &queries {
                demand.add(query, fields.iter().copied());
            }
            let reads_all = |query: &Query| query.name.is_none() && query.field_selector.is_none();
            if !queries.iter().any(reads_all) {
                let reason = format!(
                    "the policies read only some {}, and others may match",
                    resource.plural
                );
                unread.push(Unexamined::object(every_object, reason));
            }
        }
        Ok(Self {
            selection: Selection::Matching(resources, flags.clone()),
            unread,
            problems: Vec::new(),
            may_be_absent: false,
        })
    }

    /// Makes sure that a field which no policy reads is there to be compared.
    pub fn also_read(&self, field: &FieldPath, demand: &mut Demand) {
        // Named targets are read whole.
        if let Selection::Matching(resources, _) = &self.selection {
            for resource in resources {
                for query in queries_for(resource, demand) {
                    demand.add(&query, [field]);
                }
            }
        }
    }

    /// Those that are there. The others are noted as failures.
    pub fn resolve(&self, run: &mut Run) -> Result<Vec<ObjectRef>> {
        run.unread.extend_from_slice(&self.unread);
        match &self.selection {
            Selection::Named(named) => self.resolve_named(named, run),
            Selection::Matching(resources, flags) => self.resolve_matching(resources, flags, run),
        }
    }

    /// For a command that does nothing unless all are there.
    pub fn resolve_all(&self, run: &mut Run) -> Result<Vec<ObjectRef>> {
        if let Selection::Named(named) = &self.selection {
            for id in named {
                let id = run.locate(id);
                if run.cluster.get(&id).is_none() {
                    let absence = absence(&id, run)?;
                    return Err(absence.context(id));
                }
            }
        }
        self.resolve(run)
    }

    fn resolve_named(&self, named: &[ObjectRef], run: &mut Run) -> Result<Vec<ObjectRef>> {
        let mut ids = Vec::new();
        for written in named {
            let id = run.locate(written);
            if let Err(clash) = run.require_no_other_namespace(written) {
                run.note(&id, Err(clash));
            } else if run.cluster.get(&id).is_some() {
                ids.push(id);
            } else {
                let absence = absence(&id, run)?;
                let is_excused = self.may_be_absent && !absence.is::<Unforeseeable>();
                run.note(&id, if is_excused { Ok(()) } else { Err(absence) });
            }
        }
        Ok(ids)
    }

    fn resolve_matching(
        &self,
        resources: &[Resource],
        flags: &TargetFlags,
        run: &mut Run,
    ) -> Result<Vec<ObjectRef>> {
        let mut matches = Vec::new();
        let mut uncollected = Vec::new();
        for resource in resources {
            require_readable(resource, run)?;
            let of_kind = run.cluster.of_kind(resource);
            matches.extend(of_kind.filter(|object| flags.matches(object)).cloned());
            let was_read = |query: &Query| run.cluster.coverage(query).was_read();
            if !queries_for(resource, run.demand).iter().any(was_read) {
                uncollected.push(resource);
            }
        }
        let ids = if flags.all_namespaces {
            matches
                .iter()
                .map(|object| object.id.as_ref().clone())
                .collect()
        } else {
            run.in_meant_namespace(&matches)?
        };
        if !self.unread.is_empty() {
            return Ok(ids);
        }
        for resource in &uncollected {
            let reason = format!("no {} match, as the source holds none", resource.plural);
            run.note(
                &resource.object(None, "*"),
                Err(Unforeseeable(reason).into()),
            );
        }
        if ids.is_empty() && uncollected.is_empty() && !self.may_be_absent {
            let plurals: Vec<_> = resources.iter().map(|kind| kind.plural.as_str()).collect();
            bail!(NoMatch(plurals.join(" or ")));
        }
        Ok(ids)
    }
}

fn resources(kinds: &str, demand: &Demand) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    for kind in kinds.split(',') {
        let resource = find_resource(kind, demand)?;
        if !resources.contains(&resource) {
            resources.push(resource);
        }
    }
    Ok(resources)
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

fn require_readable(resource: &Resource, run: &Run) -> Result<()> {
    let was_refused = |query: &Query| run.cluster.coverage(query) == Coverage::Refused;
    ensure!(
        !queries_for(resource, run.demand).iter().any(was_refused),
        "{resource} could not be read"
    );
    Ok(())
}

/// Why an object is not in the snapshot. It fails itself where the whole forecast has to.
pub(super) fn absence(id: &ObjectRef, run: &Run) -> Result<anyhow::Error> {
    let kind = run
        .demand
        .kind_of(id)
        .context("no policy reads that kind")?;
    require_readable(&kind.resource, run)?;
    let present = run.cluster.of_kind(&kind.resource);
    let names: Vec<&str> = present.map(|object| object.id.name.as_str()).collect();
    let has_namesake = names.contains(&id.name.as_str());
    ensure!(
        !has_namesake || id.namespace.is_some(),
        "{id} is in several namespaces; name its namespace with -n"
    );
    let hint = match has_namesake {
        true => ". Another namespace has one of that name: see -n".into(),
        false => suggest(&id.name, names),
    };
    if run.was_looked_for(id) {
        return Ok(anyhow::anyhow!("it was not found{hint}"));
    }
    let plural = &kind.resource.plural;
    let message = format!("it was not found among the {plural} that the policies read{hint}");
    Ok(Unforeseeable(message).into())
}
