//! What a policy asks to read.

use crate::{ObjectRef, interface, kinds};

/// A kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
}

impl Kind {
    pub const fn cluster(
        group: &'static str,
        version: &'static str,
        name: &'static str,
        plural: &'static str,
    ) -> Self {
        Self {
            group,
            version,
            name,
            plural,
            namespaced: false,
        }
    }

    pub const fn namespaced(
        group: &'static str,
        version: &'static str,
        name: &'static str,
        plural: &'static str,
    ) -> Self {
        Self {
            namespaced: true,
            ..Self::cluster(group, version, name, plural)
        }
    }

    /// For messages. Many groups have a kind `Config`.
    pub(crate) fn title(self) -> String {
        if self.group == kinds::IMAGE_REGISTRY_CONFIG.group {
            format!("{} of the image registry", self.name)
        } else if self.name == "Config" {
            format!("Config.{}", self.group)
        } else {
            self.name.into()
        }
    }

    pub(crate) fn holds(self, object: &ObjectRef) -> bool {
        let group = object
            .api_version
            .split_once('/')
            .map_or("", |(group, _)| group);
        object.kind == self.name && group == self.group
    }

    /// Names an object of this kind that the policy was not given.
    pub fn object(self, name: &str) -> ObjectRef {
        let api_version = format!("{}/{}", self.group, self.version)
            .trim_start_matches('/')
            .into();
        ObjectRef {
            api_version,
            kind: self.name.into(),
            namespace: None,
            name: name.into(),
        }
    }
}

/// Objects of one kind and the fields wanted of them. Names, uids and labels always come.
#[derive(Clone, Debug)]
pub struct Need {
    pub(crate) record: interface::Need,
    kind: Kind,
}

impl Need {
    pub fn of(kind: Kind) -> Self {
        let record = interface::Need {
            group: kind.group.into(),
            version: kind.version.into(),
            kind: kind.name.into(),
            plural: kind.plural.into(),
            namespaced: kind.namespaced,
            namespace: None,
            name: None,
            field_selector: None,
            fields: Vec::new(),
            patches: Vec::new(),
            for_rules: None,
            digests: Vec::new(),
            on_demand: false,
            optional: false,
            supporting: false,
            mentions: Vec::new(),
        };
        Self { record, kind }
    }

    pub fn in_namespace(mut self, namespace: &str) -> Self {
        self.record.namespace = Some(namespace.into());
        self
    }

    pub fn named(mut self, name: &str) -> Self {
        self.record.name = Some(name.into());
        self
    }

    /// Narrows by a field selector such as `status.phase=Pending`.
    pub fn matching(mut self, field_selector: &str) -> Self {
        self.record.field_selector = Some(field_selector.into());
        self
    }

    /// Adds fields to read, such as `spec.taints` or `status.conditions[*].type`.
    pub fn fields(mut self, paths: &[&str]) -> Self {
        self.record.fields.extend(owned(paths));
        self
    }

    /// Adds fields that fixes may write. They are read as well.
    pub fn patches(mut self, paths: &[&str]) -> Self {
        self.record.patches.extend(owned(paths));
        self.fields(paths)
    }

    /// Adds fields to compare without reading them: see [`Object::digest`](crate::Object::digest).
    pub fn digests(mut self, paths: &[&str]) -> Self {
        for field in owned(paths) {
            let for_rules = self.record.for_rules.clone();
            self.record
                .digests
                .push(interface::Digest { field, for_rules });
        }
        self
    }

    /// Lets a plain `check` skip this read unless one of these rules is on. With none, it is read
    /// only for facts and effects.
    pub fn for_rules(mut self, rules: &[&str]) -> Self {
        self.record.for_rules = Some(owned(rules).collect());
        for digest in &mut self.record.digests {
            digest.for_rules = self.record.for_rules.clone();
        }
        self
    }

    /// For objects that are costly to list: they are read only once the policy's effects or
    /// explanations have looked for them. Until then they count as not collected. Rules and facts never get them.
    pub fn on_demand(mut self) -> Self {
        self.record.on_demand = true;
        self
    }

    /// If the user may not list the objects, they count as refused and the run stays complete. So
    /// a policy can start to read a kind, and the roles that were printed for it stay enough.
    pub fn optional(mut self) -> Self {
        self.record.optional = true;
        self
    }

    /// For objects that only back up findings about others. It is [optional](Self::optional), and a
    /// file with no other kind that cannot be read, or that contradicts another, leaves the run
    /// complete too.
    pub fn supporting(mut self) -> Self {
        self.record.supporting = true;
        self.optional()
    }

    /// Names the line of a definition that calls for the fields so far or, if there are none, for
    /// the objects. An error about a missing grant then points there.
    pub fn mentioned_at(mut self, line: u32) -> Self {
        let mut fields: Vec<_> = self.record.fields.iter().cloned().map(Some).collect();
        if fields.is_empty() {
            fields.push(None);
        }
        for field in fields {
            let mention = interface::Mention { field, line };
            self.record.mentions.push(mention);
        }
        self
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.record.name.as_deref()
    }

    pub(crate) fn is_of(&self, kind: Kind) -> bool {
        self.kind.name == kind.name && self.kind.group == kind.group
    }

    pub(crate) fn selects_same_as(&self, other: &Self) -> bool {
        self.is_of(other.kind())
            && self.record.namespace == other.record.namespace
            && self.record.name == other.record.name
            && self.record.field_selector == other.record.field_selector
            && self.record.on_demand == other.record.on_demand
    }

    /// Takes in another need for the same objects.
    pub(crate) fn absorb(&mut self, other: Self) {
        let (ours, theirs) = (&mut self.record, other.record);
        extend_unique(&mut ours.fields, theirs.fields);
        extend_unique(&mut ours.patches, theirs.patches);
        widen(&mut ours.for_rules, theirs.for_rules);
        ours.optional &= theirs.optional;
        ours.supporting &= theirs.supporting;
        ours.mentions.extend(theirs.mentions);
        for digest in theirs.digests {
            match ours
                .digests
                .iter_mut()
                .find(|known| known.field == digest.field)
            {
                Some(known) => widen(&mut known.for_rules, digest.for_rules),
                None => ours.digests.push(digest),
            }
        }
    }
}

/// `None` stands for every rule.
fn widen(rules: &mut Option<Vec<String>>, more: Option<Vec<String>>) {
    match (rules.as_mut(), more) {
        (Some(rules), Some(more)) => extend_unique(rules, more),
        _ => *rules = None,
    }
}

fn owned(texts: &[&str]) -> impl Iterator<Item = String> {
    texts.iter().map(|text| (*text).to_owned())
}

fn extend_unique(list: &mut Vec<String>, more: Vec<String>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
