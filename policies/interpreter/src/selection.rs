//! The objects that a rule is for, or that it looks at.

use crate::fields::Fields;
use crate::mistake::{Mistake, Text};
use crate::placeholders;
use noderoles_sdk::{
    Cluster, Coverage, Kind, Need, NotRun, Object, Selector, evidence, kinds, text,
};

/// The keys that rules and lookups have in common.
pub struct Written {
    pub kind: Kind,
    pub line: u32,
    pub namespace: Option<&'static Text>,
    pub name: Option<&'static Text>,
    pub selector: Option<&'static Text>,
    pub fields: &'static [Text],
}

pub struct Selection {
    pub kind: Kind,
    /// With no fields.
    need: Need,
    /// Such as `in shop`, if the need is for only some of the kind.
    narrowing: Vec<String>,
    selector: Selector,
    pub fields: Fields,
    /// Whether what is concluded from the objects holds only if they are all there.
    is_counted: bool,
}

pub struct Selected {
    pub objects: Vec<Object>,
    /// Why there may be more.
    pub doubt: Option<NotRun>,
}

impl Selection {
    pub fn new(written: &Written) -> Result<Self, Mistake> {
        let kind = written.kind;
        let mut need = Need::of(kind).mentioned_at(written.line);
        let mut narrowing = Vec::new();
        if let Some(name) = written.name {
            need = need.named(object_name(name)?);
            narrowing.push(format!("named {}", name.value));
        }
        if let Some(namespace) = written.namespace {
            if !kind.namespaced {
                return Err(Mistake::at(
                    namespace,
                    format!("{} have no namespace", kind.plural),
                ));
            }
            need = need.in_namespace(object_name(namespace)?);
            narrowing.push(format!("in {}", namespace.value));
        }
        let selector = written.selector.map(parse_selector).transpose()?;
        Ok(Self {
            kind,
            need,
            narrowing,
            selector: selector.unwrap_or_default(),
            fields: Fields::new(kind, written.fields)?,
            is_counted: false,
        })
    }

    pub fn counted(self) -> Self {
        Self {
            is_counted: true,
            ..self
        }
    }

    pub fn is_of_nodes(&self) -> bool {
        self.kind == kinds::NODE
    }

    /// For the same objects, with no fields.
    pub fn bare_need(&self) -> Need {
        self.need.clone()
    }

    pub fn needs(&self) -> Vec<Need> {
        let mut needs = vec![self.bare_need()];
        for (path, line) in self.fields.to_ask_for() {
            let need = self.bare_need().fields(&[&path.to_string()]);
            needs.push(need.mentioned_at(line));
        }
        if self.counts_nodes() {
            let evidence = evidence::needs().into_iter();
            needs.extend(evidence.map(Need::supporting));
        }
        needs
    }

    fn counts_nodes(&self) -> bool {
        self.is_counted && self.is_of_nodes()
    }

    pub fn select(&self, cluster: &Cluster) -> Result<Selected, NotRun> {
        let mut objects = Vec::new();
        let mut undecided = 0;
        for &object in self.candidates(cluster)? {
            if object.is_part() || self.has_templated_selection(object) {
                undecided += 1;
            } else if !self.selector.is_empty() && !self.selector.matches(object.labels()) {
                continue;
            } else if self.fields.are_templated(object) {
                undecided += 1;
            } else {
                self.fields.require_lists(object)?;
                objects.push(object);
            }
        }
        let doubt = (undecided > 0).then(|| {
            let undecided = text::count(undecided, self.kind.name);
            NotRun::partial(format!(
                "the input holds only a part or a template of {undecided}"
            ))
        });
        if self.is_counted
            && let Some(doubt) = doubt
        {
            return Err(doubt);
        }
        if self.counts_nodes() {
            evidence::every_node(cluster)?;
        }
        Ok(Selected { objects, doubt })
    }

    /// Files that hold nothing of a namespace or a name do not show that the cluster has nothing.
    fn candidates(&self, cluster: &Cluster) -> Result<&'static [Object], NotRun> {
        let objects = cluster.objects_of(&self.need);
        let is_from_files = matches!(
            cluster.coverage_of(&self.need),
            Coverage::Partial | Coverage::NotCollected
        );
        let has_none = objects.as_ref().map_or(true, |objects| objects.is_empty());
        if is_from_files && has_none && !self.narrowing.is_empty() {
            let narrowing = self.narrowing.join(" ");
            return Err(NotRun::partial(format!(
                "the input holds no {} {narrowing}",
                self.kind.name
            )));
        }
        objects
    }

    fn has_templated_selection(&self, object: Object) -> bool {
        let requirements = self.selector.requirements.iter();
        let mut values = requirements.filter_map(|requirement| object.label(requirement.key));
        placeholders::may_be_in(object) && values.any(placeholders::is_one)
    }
}

fn object_name(written: &Text) -> Result<&str, Mistake> {
    let name = written.value.as_str();
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.:".contains(c);
    if name.is_empty() || !name.chars().all(is_allowed) {
        let message = format!(
            "`{name}` is not one exact name. For a pattern, use `when` with startsWith() or matches()"
        );
        return Err(Mistake::at(written, message));
    }
    Ok(name)
}

fn parse_selector(written: &'static Text) -> Result<Selector, Mistake> {
    Selector::from_text(&written.value).map_err(|cause| {
        Mistake::at(
            written,
            format!("the selector is not one for `oc get -l`: {cause}"),
        )
    })
}
