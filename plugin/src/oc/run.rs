//! One command at work on a copy of the cluster. As `oc` does, it goes on past an object that fails.

use super::Namespaces;
use super::server::ownership::Owners;
use super::server::{self, Api};
use anyhow::{Result, anyhow, ensure};
use noderoles_engine::model::Operation;
use noderoles_engine::reading::Unexamined;
use noderoles_engine::scenario::Step;
use noderoles_engine::snapshot::{Coverage, Demand, Object, ObjectRef, Snapshot};
use serde::Serialize;
use serde_json::{Value, json};
use std::fmt;

/// An error that is ours, and not one that `oc` would give: what it takes to know was not read.
#[derive(Debug)]
pub struct Unforeseeable(pub String);

/// A selector that finds nothing. `oc` would not mind, but it is mostly a typing mistake.
#[derive(Debug)]
pub struct NoMatch(pub String);

impl fmt::Display for Unforeseeable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "no {} match, so the command would change nothing",
            self.0
        )
    }
}

impl std::error::Error for Unforeseeable {}
impl std::error::Error for NoMatch {}

/// An object that `oc` would complain of, while it changes others.
#[derive(Clone, Serialize)]
pub struct Refusal {
    pub object: ObjectRef,
    pub reason: String,
}

pub struct Outcome {
    pub step: Step,
    /// What `--force` makes again, after the step has deleted it.
    pub remade: Vec<Object>,
    pub refused: Vec<Refusal>,
    /// Warnings, such as where the forecast is more lenient than `oc`.
    pub remarks: Vec<String>,
}

pub struct Run<'a> {
    pub cluster: Snapshot,
    pub demand: &'a Demand,
    pub namespaces: Namespaces<'a>,
    /// Only then is it known which version of an object is the latest.
    pub is_live: bool,
    pub unread: Vec<Unexamined>,
    pub operation: Option<Operation>,
    remade: Vec<Object>,
    remarks: Vec<String>,
    failures: Vec<(ObjectRef, anyhow::Error)>,
    successes: usize,
}

impl<'a> Run<'a> {
    pub fn new(cluster: &Snapshot, demand: &'a Demand, namespaces: Namespaces<'a>) -> Self {
        Self {
            cluster: cluster.clone(),
            demand,
            is_live: namespaces.of_context.is_some(),
            namespaces,
            unread: Vec::new(),
            operation: None,
            remade: Vec::new(),
            remarks: Vec::new(),
            failures: Vec::new(),
            successes: 0,
        }
    }

    pub fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub fn leave_unexamined(&mut self, id: &ObjectRef, reason: &str) {
        self.unread
            .push(Unexamined::object(id.clone(), reason.into()));
    }

    /// Whether the source would hold this object, if the cluster had it.
    pub fn was_looked_for(&self, id: &ObjectRef) -> bool {
        let mut queries = self.demand.queries().filter(|query| query.admits(id));
        queries.any(|query| self.cluster.coverage(query) != Coverage::NotCollected)
    }

    /// Notes how the work on one object has ended.
    pub fn note(&mut self, id: &ObjectRef, ending: Result<()>) {
        match ending {
            Ok(()) => self.successes += 1,
            Err(error) => self.failures.push((id.clone(), error)),
        }
    }

    /// `manager` comes to own what changes. There is none for a write that keeps those books itself.
    pub fn update(
        &mut self,
        id: &ObjectRef,
        manager: Option<&str>,
        edit: impl FnOnce(&mut Value, &Api) -> Result<()>,
    ) -> Result<()> {
        let api = Api::of(id);
        let is_live = self.is_live;
        self.cluster.update(id, |object| {
            let before = object.clone();
            edit(object, &api)?;
            ensure!(object["metadata"].is_object(), "it would have no metadata");
            if is_live {
                require_version(&before, object["metadata"]["resourceVersion"].as_str())?;
            }
            server::validate(Some(&before), object, &api)?;
            keep_what_the_server_sets(&before, object);
            *object = server::as_updated(&before, object.take(), &api)?;
            note_owner(manager, &before, object, &api);
            Ok(())
        })?;
        Ok(())
    }

    /// Takes the object as it is sent.
    pub fn create(&mut self, sent: &Object, manager: Option<&str>) -> Result<()> {
        let api = Api::of(&sent.id);
        let mut object = sent.value();
        server::validate(None, &object, &api)?;
        object = server::as_stored(object, &api);
        if manager.is_some() {
            object["metadata"]["managedFields"] = json!([]);
        }
        note_owner(manager, &Value::Null, &mut object, &api);
        self.cluster.introduce(sent.with_value(&object));
        Ok(())
    }

    /// Has an object that was just made wait until the controllers have seen its predecessor go.
    pub fn put_off_creation(&mut self, id: &ObjectRef) {
        self.remade.extend(self.cluster.get(id).cloned());
        self.cluster.remove(id);
    }

    /// Fails if all that the command tried has failed.
    pub fn finish(mut self) -> Result<Outcome> {
        if self.successes == 0 && !self.failures.is_empty() {
            let is_refusal = |(_, error): &(_, anyhow::Error)| !error.is::<Unforeseeable>();
            let first = self.failures.iter().position(is_refusal).unwrap_or(0);
            let (id, error) = self.failures.swap_remove(first);
            return Err(of_all(&id, error, self.failures.len()));
        }
        let mut refused = Vec::new();
        for (object, error) in self.failures {
            let reason = error.root_cause().to_string();
            if error.is::<Unforeseeable>() {
                self.unread.push(Unexamined::object(object, reason));
            } else {
                refused.push(Refusal { object, reason });
            }
        }
        Ok(Outcome {
            step: Step {
                edited: self.cluster,
                operation: self.operation,
                unread: self.unread,
            },
            remade: self.remade,
            refused,
            remarks: self.remarks,
        })
    }
}

fn of_all(id: &ObjectRef, error: anyhow::Error, others: usize) -> anyhow::Error {
    let message = format!("{id}: {}", error.root_cause());
    match others {
        _ if error.is::<Unforeseeable>() => Unforeseeable(message).into(),
        0 => anyhow!(message),
        _ => anyhow!("{message}\nThe command fails on the {others} other objects too"),
    }
}

/// A write that names a version of the object holds only for that one.
pub fn require_version(object: &Value, named: Option<&str>) -> Result<()> {
    let current = object["metadata"]["resourceVersion"].as_str();
    if let (Some(current), Some(named)) = (current, named.filter(|named| !named.is_empty())) {
        ensure!(
            current == named,
            "it has changed since the resourceVersion {named}"
        );
    }
    Ok(())
}

fn keep_what_the_server_sets(before: &Value, after: &mut Value) {
    let copy = |from: &Value, to: &mut Value, key: &str| {
        if let Some(fields) = to.as_object_mut() {
            fields.remove(key);
            fields.extend(from.get(key).map(|value| (key.into(), value.clone())));
        }
    };
    copy(before, after, "status");
    for key in ["creationTimestamp", "generation", "resourceVersion", "uid"] {
        copy(&before["metadata"], &mut after["metadata"], key);
    }
}

fn note_owner(manager: Option<&str>, before: &Value, after: &mut Value, api: &Api) {
    if let Some(manager) = manager.filter(|_| before != after)
        && let Some(mut owners) = Owners::of(after).or_else(|| Owners::of(before))
    {
        let shape = owners.refine(api.shape, before);
        owners.note_update(manager, before, after, &shape);
        owners.write_into(after);
    }
}
