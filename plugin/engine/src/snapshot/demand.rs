//! What a source is asked for: the union of every policy's needs.

use super::{FieldPath, FieldSelector, Mask, Object, ObjectRef};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// A kind, and how the API names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Resource {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
}

impl Resource {
    pub fn core(kind: &str, plural: &str, namespaced: bool) -> Self {
        Self {
            group: String::new(),
            version: "v1".into(),
            kind: kind.into(),
            plural: plural.into(),
            namespaced,
        }
    }

    pub fn nodes() -> Self {
        Self::core("Node", "nodes", false)
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() {
            self.version.clone()
        } else {
            format!("{}/{}", self.group, self.version)
        }
    }

    pub fn object(&self, namespace: Option<&str>, name: &str) -> ObjectRef {
        let namespace = namespace
            .filter(|namespace| self.namespaced && !namespace.is_empty())
            .map(Into::into);
        ObjectRef {
            api_version: self.api_version(),
            kind: self.kind.clone(),
            namespace,
            name: name.into(),
        }
    }

    pub fn holds(&self, id: &ObjectRef) -> bool {
        self.kind == id.kind && self.group == id.group()
    }
}

/// As `oc` and RBAC errors spell it: `machines.machine.openshift.io`.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.plural)?;
        if !self.group.is_empty() {
            write!(f, ".{}", self.group)?;
        }
        Ok(())
    }
}

/// Some of the objects of one kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    #[serde(flatten)]
    pub resource: Resource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_selector: Option<FieldSelector>,
}

impl Query {
    pub fn all(resource: Resource) -> Self {
        Self {
            resource,
            namespace: None,
            name: None,
            field_selector: None,
        }
    }

    pub fn admits(&self, id: &ObjectRef) -> bool {
        self.resource.holds(id)
            && self.name.as_ref().is_none_or(|name| *name == id.name)
            && (self.namespace.is_none()
                || id.namespace.is_none()
                || self.namespace == id.namespace)
    }

    pub fn selects(&self, object: &Object) -> bool {
        self.admits(&object.id)
            && self
                .field_selector
                .as_ref()
                .is_none_or(|selector| selector.matches(&object.json))
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.resource)?;
        if let Some(name) = &self.name {
            write!(f, " named {name}")?;
        }
        if let Some(namespace) = &self.namespace {
            write!(f, " in {namespace}")?;
        }
        if let Some(selector) = &self.field_selector {
            write!(f, " with {selector}")?;
        }
        Ok(())
    }
}

/// All that is wanted of one kind.
#[derive(Clone, Debug)]
pub struct KindDemand {
    pub resource: Resource,
    pub queries: BTreeSet<Query>,
    /// Whether all who ask for it can do without the files that cannot be read.
    pub is_supporting: bool,
    fields: BTreeSet<FieldPath>,
    mask: Mask,
    /// Objects that a change will be laid over. A user's patch may name any field, so these are not cut.
    whole_names: BTreeSet<String>,
    whole_mask: Mask,
}

impl KindDemand {
    fn new(resource: Resource) -> Self {
        Self {
            resource,
            queries: BTreeSet::new(),
            is_supporting: false,
            fields: BTreeSet::new(),
            mask: Mask::default(),
            whole_names: BTreeSet::new(),
            whole_mask: Mask::whole().with_string_labels(),
        }
    }

    pub fn mask_for(&self, name: &str) -> &Mask {
        if self.whole_names.contains(name) {
            &self.whole_mask
        } else {
            &self.mask
        }
    }

    pub fn reads(&self, field: &FieldPath) -> bool {
        self.mask.covers(field)
    }

    /// The mask, if it is the same for every object.
    pub fn common_mask(&self) -> Option<&Mask> {
        self.whole_names.is_empty().then_some(&self.mask)
    }

    pub fn is_metadata_only(&self) -> bool {
        self.common_mask().is_some_and(Mask::is_metadata_only)
    }
}

/// What a policy allows a source to do about a query.
#[derive(Clone, Copy)]
pub struct Terms {
    /// To put it off.
    pub on_demand: bool,
    /// To refuse it.
    pub optional: bool,
    /// To pass over a file of its kind that cannot be read.
    pub supporting: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Demand {
    kinds: Vec<KindDemand>,
    /// The queries that a source may put off until a policy asks for their answers.
    on_demand: BTreeSet<Query>,
    /// The queries whose refusal leaves a run complete.
    optional: BTreeSet<Query>,
    /// Whether the objects are to be sent to a server, which minds a label that is no string.
    pub is_as_sent: bool,
    /// Whether two versions are compared, so that manifests which are not in demand need a digest.
    pub is_compared: bool,
}

impl Demand {
    pub fn add<'a>(&mut self, query: &Query, fields: impl IntoIterator<Item = &'a FieldPath>) {
        self.on_demand.remove(query);
        self.optional.remove(query);
        let any_object = query.resource.object(None, "");
        let known = self
            .kinds
            .iter()
            .position(|kind| kind.resource.holds(&any_object));
        let position = known.unwrap_or(self.kinds.len());
        if known.is_none() {
            self.kinds.push(KindDemand::new(query.resource.clone()));
        }
        let kind = &mut self.kinds[position];
        kind.is_supporting = false;
        kind.queries.insert(query.clone());
        kind.fields.extend(fields.into_iter().cloned());
        kind.fields.extend(
            query
                .field_selector
                .iter()
                .flat_map(FieldSelector::fields)
                .cloned(),
        );
        kind.mask = Mask::with_identity(&kind.fields).with_string_labels();
    }

    /// As `add`, on easier terms. Each holds only while all who ask for the query offer it.
    pub fn add_on_terms<'a>(
        &mut self,
        query: &Query,
        fields: impl IntoIterator<Item = &'a FieldPath>,
        terms: Terms,
    ) {
        let is_new = !self.queries().any(|known| known == query);
        let stays_on_demand = terms.on_demand && (is_new || self.is_on_demand(query));
        let stays_optional = terms.optional && (is_new || self.is_optional(query));
        let any_object = query.resource.object(None, "");
        let stays_supporting = terms.supporting
            && self
                .kind_of(&any_object)
                .is_none_or(|kind| kind.is_supporting);
        self.add(query, fields);
        for kind in self
            .kinds
            .iter_mut()
            .filter(|kind| kind.resource.holds(&any_object))
        {
            kind.is_supporting = stays_supporting;
        }
        if stays_on_demand {
            self.put_off(query);
        }
        if stays_optional {
            self.optional.insert(query.clone());
        }
    }

    pub fn is_optional(&self, query: &Query) -> bool {
        self.optional.contains(query)
    }

    pub fn put_off(&mut self, query: &Query) {
        self.on_demand.insert(query.clone());
    }

    pub fn is_on_demand(&self, query: &Query) -> bool {
        self.on_demand.contains(query)
    }

    /// For an object that a change will be laid over.
    pub fn keep_whole(&mut self, id: &ObjectRef) {
        self.on_demand.retain(|query| !query.admits(id));
        for kind in self.kinds.iter_mut().filter(|kind| kind.resource.holds(id)) {
            kind.whole_names.insert(id.name.clone());
        }
    }

    /// The same kinds with nothing narrowed or cut, for reading a change. A null label stays null: it is a deletion.
    pub fn uncut(&self) -> Self {
        let uncut = |kind: &KindDemand| KindDemand {
            queries: BTreeSet::from([Query::all(kind.resource.clone())]),
            mask: Mask::whole(),
            whole_names: BTreeSet::new(),
            ..kind.clone()
        };
        Self {
            kinds: self.kinds.iter().map(uncut).collect(),
            is_compared: self.is_compared,
            ..Self::default()
        }
    }

    /// Only some of the queries, with objects cut as for all of them.
    pub fn narrowed(&self, keep: impl Fn(&Query) -> bool) -> Self {
        let mut narrowed = self.clone();
        for kind in &mut narrowed.kinds {
            kind.queries.retain(&keep);
        }
        narrowed.kinds.retain(|kind| !kind.queries.is_empty());
        narrowed
    }

    pub fn kinds(&self) -> &[KindDemand] {
        &self.kinds
    }

    pub fn kind_of(&self, id: &ObjectRef) -> Option<&KindDemand> {
        self.kinds.iter().find(|kind| kind.resource.holds(id))
    }

    /// Without a group, any kind of that name will do.
    pub fn kind(&self, group: Option<&str>, name: &str) -> Option<&KindDemand> {
        self.kinds.iter().find(|kind| {
            kind.resource.kind == name && group.is_none_or(|group| kind.resource.group == group)
        })
    }

    /// The kind of this name, unless it is only supporting.
    pub fn essential_kind(&self, name: &str) -> Option<&KindDemand> {
        self.kind(None, name).filter(|kind| !kind.is_supporting)
    }

    pub fn queries(&self) -> impl Iterator<Item = &Query> {
        self.kinds.iter().flat_map(|kind| &kind.queries)
    }
}
