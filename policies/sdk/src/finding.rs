//! Findings, and fixes as data.

use crate::{Grade, Kind, ObjectRef, Severity, interface};
use serde::Serialize;

/// One fault of one object.
#[derive(Clone, Debug)]
pub struct Finding(pub(crate) interface::Finding);

impl Finding {
    /// The message says what is wrong and what it will cause. Leave out the object's own name: it is shown beside the
    /// message, and findings with equal messages are shown as one.
    pub fn new(object: impl Into<ObjectRef>, message: impl Into<String>) -> Self {
        Self(interface::Finding {
            rule: String::new(),
            severity: None,
            object: object.into(),
            discriminator: String::new(),
            field: None,
            message: message.into(),
            help: String::new(),
            related: Vec::new(),
            fix: None,
        })
    }

    /// What to do. A line that starts with `$ ` is shown as a command.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn field(mut self, path: impl Into<String>) -> Self {
        self.0.field = Some(path.into());
        self
    }

    /// Tells apart findings of one rule on one object. It is part of the fingerprint, so keep it stable.
    pub fn discriminator(mut self, discriminator: impl Into<String>) -> Self {
        self.0.discriminator = discriminator.into();
        self
    }

    /// Overrides the rule's severity.
    pub fn severity(mut self, severity: Severity) -> Self {
        self.0.severity = Some(severity);
        self
    }

    pub fn related(mut self, objects: impl IntoIterator<Item = impl Into<ObjectRef>>) -> Self {
        self.0.related.extend(objects.into_iter().map(Into::into));
        self
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.0.fix = Some(fix.0);
        self
    }

    pub(crate) fn of_rule(self, rule: &str) -> interface::Finding {
        interface::Finding {
            rule: rule.into(),
            ..self.0
        }
    }
}

/// A repair. The plugin proves it, guards it and applies it.
#[derive(Clone, Debug)]
pub struct Fix(interface::Fix);

impl Fix {
    pub fn new(grade: Grade, summary: impl Into<String>) -> Self {
        Self(interface::Fix {
            grade,
            summary: summary.into(),
            patches: Vec::new(),
            premises: Vec::new(),
        })
    }

    /// No node takes a different config and no pod is evicted.
    pub fn safe(summary: impl Into<String>) -> Self {
        Self::new(Grade::Safe, summary)
    }

    pub fn disruptive(summary: impl Into<String>) -> Self {
        Self::new(Grade::Disruptive, summary)
    }

    /// Printed for the administrator, never applied.
    pub fn manual(summary: impl Into<String>) -> Self {
        Self::new(Grade::Manual, summary)
    }

    /// Patches are applied in the order in which they are added. An empty one is left out.
    pub fn patch(mut self, patch: Patch) -> Self {
        if !patch.is_empty() {
            self.0.patches.push(patch.0);
        }
        self
    }

    /// Nothing is written if this field has changed since it was read. Edited fields are covered already.
    pub fn relies_on(mut self, object: impl Into<ObjectRef>, field: impl Into<String>) -> Self {
        self.0.premises.push(interface::Premise {
            object: object.into(),
            field: field.into(),
        });
        self
    }

    /// The same for every object of a kind, of which none may be made or deleted either. The policy has to read them
    /// all.
    pub fn relies_on_every(self, kind: Kind, field: impl Into<String>) -> Self {
        self.relies_on(kind.object(""), field)
    }
}

/// Edits to one object.
#[derive(Clone, Debug)]
pub struct Patch(pub(crate) interface::Patch);

impl Patch {
    pub fn of(object: impl Into<ObjectRef>) -> Self {
        Self(interface::Patch {
            object: object.into(),
            edits: Vec::new(),
        })
    }

    pub fn set(self, field: impl Into<String>, value: impl Serialize) -> Self {
        self.edit(field, interface::EditAction::Set(to_json(value)))
    }

    pub fn remove(self, field: impl Into<String>) -> Self {
        self.edit(field, interface::EditAction::Remove)
    }

    /// Appends to an array, unless an equal item is there.
    pub fn add_item(self, field: impl Into<String>, item: impl Serialize) -> Self {
        self.edit(field, interface::EditAction::AddItem(to_json(item)))
    }

    /// Removes every equal item from an array.
    pub fn remove_item(self, field: impl Into<String>, item: impl Serialize) -> Self {
        self.edit(field, interface::EditAction::RemoveItem(to_json(item)))
    }

    pub fn set_label(self, key: &str, value: &str) -> Self {
        self.set(format!("metadata.labels[{key}]"), value)
    }

    pub fn remove_label(self, key: &str) -> Self {
        self.remove(format!("metadata.labels[{key}]"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.edits.is_empty()
    }

    fn edit(mut self, field: impl Into<String>, operation: interface::EditAction) -> Self {
        self.0.edits.push(interface::Edit {
            field: field.into(),
            operation,
        });
        self
    }
}

pub(crate) fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the value can be written as JSON")
}
