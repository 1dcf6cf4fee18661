//! `oc apply --server-side`: a manager states all that it wants, and gives up what it leaves out.

use super::Shape;
use super::ownership::{self, Manager, Owners, Path, item_step, with_step};
use crate::oc::client_side::LAST_APPLIED;
use anyhow::{Result, bail};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// The manager that `oc` applies as, unless told otherwise.
pub const DEFAULT_MANAGER: &str = "kubectl";
const CONFLICTS_SHOWN: usize = 3;

pub struct ServerSide {
    pub manager: String,
    pub forces_conflicts: bool,
}

impl ServerSide {
    pub fn apply(&self, object: &mut Value, manifest: &Value, shape: &Shape) -> Result<()> {
        let mut owners = Owners::of(object).unwrap_or_default();
        let shape = &owners.refine(shape, object);
        let before = object.clone();
        let applier = Manager {
            name: self.manager.clone(),
            applies: true,
        };
        let mut given_up = owners.0.remove(&applier).unwrap_or_default();

        merge(object, manifest, shape);
        let changed = ownership::changed_paths(&before, object, shape);
        if !self.forces_conflicts {
            self.require_no_conflicts(&owners, &changed, &before, shape)?;
        }
        for paths in owners.0.values_mut() {
            paths.retain(|path| !changed.contains(path));
        }

        given_up.extend(take_over_from_client_side(&mut owners));
        let applied = ownership::values_by_path(manifest, shape).into_keys();
        owners.0.insert(applier, applied.collect());
        let pruning = Pruning {
            given_up: &given_up,
            owned: &owners.all_paths().cloned().collect(),
        };
        if let Some(fields) = object.as_object_mut() {
            pruning.prune(fields, shape, &Path::new());
        }
        owners.write_into(object);
        Ok(())
    }

    fn require_no_conflicts(
        &self,
        others: &Owners,
        changed: &BTreeSet<Path>,
        before: &Value,
        shape: &Shape,
    ) -> Result<()> {
        // So that a user can go over from client-side apply, what that wrote is no conflict.
        let last_applied = before["metadata"]["annotations"][LAST_APPLIED].as_str();
        let last_applied = last_applied.filter(|_| self.manager == DEFAULT_MANAGER);
        let last_applied: Value =
            serde_json::from_str(last_applied.unwrap_or("null")).unwrap_or_default();
        let own_values = ownership::values_by_path(&last_applied, shape);
        let values = ownership::values_by_path(before, shape);
        let is_own =
            |path: &Path| own_values.contains_key(path) && own_values.get(path) == values.get(path);

        let mut conflicts = Vec::new();
        for (manager, paths) in &others.0 {
            for path in paths.intersection(changed).filter(|path| !is_own(path)) {
                conflicts.push(format!("{} owns {}", manager.name, ownership::shown(path)));
            }
        }
        if conflicts.is_empty() {
            return Ok(());
        }
        let left_out = conflicts.len().saturating_sub(CONFLICTS_SHOWN);
        conflicts.truncate(CONFLICTS_SHOWN);
        if left_out > 0 {
            conflicts.push(format!("{left_out} more"));
        }
        bail!(
            "there is a conflict: {}. --force-conflicts would take that over",
            conflicts.join(", ")
        )
    }
}

/// `oc` hands the fields of a client-side apply to the manager that first applies on the server.
fn take_over_from_client_side(owners: &mut Owners) -> BTreeSet<Path> {
    let annotation = ["metadata", "annotations", LAST_APPLIED].map(|key| format!("f:{key}"));
    let is_client_side = |manager: &Manager, paths: &mut BTreeSet<Path>| {
        !manager.applies && paths.contains(annotation.as_slice())
    };
    let earlier = owners.0.extract_if(.., is_client_side);
    earlier.flat_map(|(_, paths)| paths).collect()
}

fn merge(target: &mut Value, manifest: &Value, shape: &Shape) {
    match (target, manifest) {
        (Value::Object(fields), Value::Object(stated)) if !shape.is_atomic => {
            for (key, value) in stated {
                let field = fields.entry(key).or_insert(Value::Null);
                merge(field, value, shape.of(key));
            }
        }
        (Value::Array(items), Value::Array(stated)) if shape.merges_items() => {
            *items = merge_lists(items, stated, shape);
        }
        // A null says nothing about what others have put there.
        (Value::Object(_), Value::Null) if !shape.is_atomic => {}
        (Value::Array(_), Value::Null) if shape.merges_items() => {}
        (target, _) => *target = manifest.clone(),
    }
}

/// The stated items take the stated order. The others stay where they are among them, and ahead of new ones.
fn merge_lists(present: &[Value], stated: &[Value], shape: &Shape) -> Vec<Value> {
    let find = |items: &[Value], item: &Value| {
        let identity = shape.identity(item);
        items
            .iter()
            .position(|other| shape.identity(other) == identity)
    };
    let is_unstated = |(_, item): &(usize, &Value)| find(stated, item).is_none();
    let mut others = present.iter().enumerate().filter(is_unstated).peekable();
    let mut merged = Vec::new();
    for (number, item) in stated.iter().enumerate() {
        let next_known = stated[number..]
            .iter()
            .find_map(|later| find(present, later));
        let limit = next_known.unwrap_or(present.len());
        while let Some((_, other)) = others.next_if(|(place, _)| *place < limit) {
            merged.push(other.clone());
        }
        let mut known = find(present, item).map_or(Value::Null, |place| present[place].clone());
        merge(&mut known, item, shape);
        merged.push(known);
    }
    merged.extend(others.map(|(_, other)| other.clone()));
    merged
}

/// Removes what the manager has given up, unless someone owns it still.
struct Pruning<'a> {
    given_up: &'a BTreeSet<Path>,
    owned: &'a BTreeSet<Path>,
}

impl Pruning<'_> {
    fn prune(&self, fields: &mut Map<String, Value>, shape: &Shape, parent: &Path) {
        fields.retain(|key, value| {
            let path = with_step(parent, format!("f:{key}"));
            if !reaches(self.given_up, &path) {
                return true;
            }
            if path != ["f:metadata"] && !reaches(self.owned, &path) {
                return false;
            }
            match value {
                Value::Object(inner) => self.prune(inner, shape.of(key), &path),
                Value::Array(items) => self.prune_items(items, shape.of(key), &path),
                _ => {}
            }
            true
        });
    }

    fn prune_items(&self, items: &mut Vec<Value>, shape: &Shape, parent: &Path) {
        items.retain_mut(|item| {
            let path = with_step(parent, item_step(item, shape));
            if self.given_up.contains(&path) && !self.owned.contains(&path) {
                return false;
            }
            if let Some(fields) = item.as_object_mut() {
                self.prune(fields, shape, &path);
            }
            true
        });
    }
}

/// Whether any of the paths is this one, or lies below it.
fn reaches(paths: &BTreeSet<Path>, path: &Path) -> bool {
    let first = paths.range(path.clone()..).next();
    first.is_some_and(|first| first.starts_with(path))
}
