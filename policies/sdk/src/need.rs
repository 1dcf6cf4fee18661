//! What a policy asks to read.

use crate::{ObjectRef, wire};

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
        if self.name == "Config" {
            format!("Config.{}", self.group)
        } else {
            self.name.into()
        }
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
pub struct Need(pub(crate) wire::Need);

impl Need {
    pub fn of(kind: Kind) -> Self {
        Self(wire::Need {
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
        })
    }

    pub fn in_namespace(mut self, namespace: &str) -> Self {
        self.0.namespace = Some(namespace.into());
        self
    }

    pub fn named(mut self, name: &str) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// Narrows by a field selector such as `status.phase=Pending`.
    pub fn matching(mut self, field_selector: &str) -> Self {
        self.0.field_selector = Some(field_selector.into());
        self
    }

    /// Adds fields to read, such as `spec.taints` or `status.conditions[*].type`.
    pub fn fields(mut self, paths: &[&str]) -> Self {
        self.0.fields.extend(owned(paths));
        self
    }

    /// Adds fields that fixes may write. They are read as well.
    pub fn patches(mut self, paths: &[&str]) -> Self {
        self.0.patches.extend(owned(paths));
        self.fields(paths)
    }

    /// Lets a plain `check` skip this read unless one of these rules is on. With none, it is read only for facts and
    /// effects.
    pub fn for_rules(mut self, rules: &[&str]) -> Self {
        self.0.for_rules = Some(owned(rules).collect());
        self
    }

    pub(crate) fn is_of(&self, kind: Kind) -> bool {
        self.0.kind == kind.name && self.0.group == kind.group
    }

    /// Takes in another need for the same objects, or hands it back.
    pub(crate) fn absorb(&mut self, other: Self) -> Option<Self> {
        let (ours, theirs) = (&mut self.0, &other.0);
        let objects = |need: &wire::Need| {
            (
                need.group.clone(),
                need.kind.clone(),
                need.namespace.clone(),
                need.name.clone(),
                need.field_selector.clone(),
            )
        };
        if objects(ours) != objects(theirs) {
            return Some(other);
        }
        extend_unique(&mut ours.fields, other.0.fields);
        extend_unique(&mut ours.patches, other.0.patches);
        match (&mut ours.for_rules, other.0.for_rules) {
            (Some(rules), Some(more)) => extend_unique(rules, more),
            (rules, _) => *rules = None,
        }
        None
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
