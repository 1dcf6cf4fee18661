//! An object as a file states it. This is the one place that decides whether that is the whole object.

use noderoles_engine::snapshot::{Object, ObjectRef};
use serde_json::{Value, json};

/// What the packaging around an object says that it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Claim {
    /// Nothing, so its shape decides.
    #[default]
    Unstated,
    /// All that the object is to have.
    Whole,
    /// The least that the object is to have. Its lists add to those that are there.
    Minimum,
    /// A merge patch. Its lists replace those that are there.
    Patch,
    /// The object is not to exist, or not with these fields.
    Deletion,
}

/// How it would reach a cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    Direct,
    /// Through whatever acts on its wrapper.
    Wrapped,
    /// Not at all: its wrapper only reports whether a cluster has it.
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Whole,
    Part,
    Deletion,
}

/// Fields that a whole object of a kind has, by group and kind. One that has every field of no
/// alternative is a stub, such as a Node that only adds labels. Other kinds have no such mark.
type Alternatives = &'static [&'static [&'static [&'static str]]];

fn marks_of_a_whole(id: &ObjectRef) -> Option<Alternatives> {
    match (id.group(), id.kind.as_str()) {
        ("", "Node") => Some(&[
            &[&["metadata", "labels", "kubernetes.io/hostname"]],
            &[&["metadata", "labels"], &["status"]],
        ]),
        ("machineconfiguration.openshift.io", "MachineConfigPool") => Some(&[
            &[&["spec", "machineConfigSelector"]],
            &[&["spec", "nodeSelector"]],
        ]),
        ("apps", "DaemonSet" | "Deployment" | "StatefulSet")
        | ("machine.openshift.io", "ControlPlaneMachineSet" | "MachineSet") => {
            Some(&[&[&["spec", "template"]]])
        }
        ("", "Pod") => Some(&[&[&["spec"]]]),
        _ => None,
    }
}

/// `has` says whether the object has something at a path.
pub fn is_stub(id: &ObjectRef, has: impl Fn(&[&str]) -> bool) -> bool {
    let Some(alternatives) = marks_of_a_whole(id) else {
        return false;
    };
    let has_all = |paths: &&[&[&str]]| paths.iter().all(|path| has(path));
    !alternatives.iter().any(has_all)
}

#[derive(Clone)]
pub struct Entry {
    pub object: Object,
    pub claim: Claim,
    /// It never was in a cluster, and [lacks what a whole one has](is_stub).
    pub is_stub: bool,
    pub delivery: Delivery,
    /// Its `resourceVersion`, which grows with each write.
    pub revision: Option<u64>,
}

impl Entry {
    pub fn whole(object: Object) -> Self {
        Self {
            object,
            claim: Claim::Unstated,
            is_stub: false,
            delivery: Delivery::Direct,
            revision: None,
        }
    }

    pub fn form(&self) -> Form {
        match self.claim {
            Claim::Deletion => Form::Deletion,
            Claim::Minimum | Claim::Patch => Form::Part,
            Claim::Unstated if self.is_stub => Form::Part,
            Claim::Unstated | Claim::Whole => Form::Whole,
        }
    }

    /// What it states. The status in a part is what someone waits for, and no fact.
    pub fn value(&self) -> Value {
        let mut value = self.object.value();
        if self.form() == Form::Part
            && let Some(fields) = value.as_object_mut()
        {
            fields.retain(|key, value| key != "status" && !value.is_null());
        }
        value
    }

    /// The object as policies are to see it.
    pub fn into_object(self) -> Object {
        if self.form() != Form::Part {
            return self.object;
        }
        let mut part = self.object.with_value(&self.value());
        part.set_part(true);
        part
    }

    /// Merges what it states into another version of the object. It removes nothing that it leaves out.
    pub fn lay_over(&self, target: &mut Value) {
        let stated = self.value();
        if self.claim == Claim::Minimum {
            add(target, &stated);
        } else {
            json_patch::merge(target, &stated);
        }
    }

    /// Whether another version of the object has all that this one states.
    pub fn is_within(&self, other: &Value) -> bool {
        is_within(&self.value(), other)
    }
}

fn add(target: &mut Value, minimum: &Value) {
    match (target, minimum) {
        (Value::Object(present), Value::Object(wanted)) => {
            for (key, value) in wanted {
                add(present.entry(key).or_insert(json!(null)), value);
            }
        }
        (Value::Array(present), Value::Array(wanted)) => {
            for item in wanted {
                if !present.iter().any(|known| is_within(item, known)) {
                    present.push(item.clone());
                }
            }
        }
        (target, _) => *target = minimum.clone(),
    }
}

fn is_within(part: &Value, whole: &Value) -> bool {
    let mut together = whole.clone();
    add(&mut together, part);
    together == *whole
}
