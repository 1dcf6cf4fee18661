//! Edits as data: what fixes, controllers' reactions and undo are made of.

use super::{FieldPath, ObjectRef};
use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "op", content = "value", rename_all = "kebab-case")]
pub enum EditAction {
    Set(Value),
    Remove,
    AddItem(Value),
    RemoveItem(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    pub field: FieldPath,
    #[serde(flatten)]
    pub action: EditAction,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Patch {
    pub object: ObjectRef,
    pub edits: Vec<Edit>,
}

impl Patch {
    pub fn apply_to(&self, object: &mut Value) -> Result<()> {
        self.edits.iter().try_for_each(|edit| edit.apply(object))
    }
}

impl Edit {
    /// Sets the field, or removes it if there is no value.
    pub fn assign(field: FieldPath, value: Option<Value>) -> Self {
        let action = match value {
            Some(value) => EditAction::Set(value),
            None => EditAction::Remove,
        };
        Self { field, action }
    }

    pub fn apply(&self, object: &mut Value) -> Result<()> {
        let current = self.field.find(object);
        let wanted = match &self.action {
            EditAction::Remove | EditAction::Set(Value::Null) => None,
            EditAction::Set(value) => Some(value.clone()),
            EditAction::AddItem(item) => {
                let mut items = self.items_in(current)?;
                if !items.contains(item) {
                    items.push(item.clone());
                }
                Some(items.into())
            }
            EditAction::RemoveItem(item) => {
                let mut items = self.items_in(current)?;
                if !items.contains(item) {
                    return Ok(());
                }
                items.retain(|other| other != item);
                // The API server stores no empty list.
                if items.is_empty() {
                    None
                } else {
                    Some(items.into())
                }
            }
        };
        if wanted.as_ref() == current {
            return Ok(());
        }
        let (key, parent_keys) = self
            .field
            .keys()
            .split_last()
            .context("an edit names no field")?;
        let parent = make_maps(object, parent_keys)
            .with_context(|| format!("{} is not inside an object", self.field))?;
        match wanted {
            Some(value) => parent.insert(key.clone(), value),
            None => parent.remove(key),
        };
        Ok(())
    }

    /// An absent list counts as an empty one.
    fn items_in(&self, list: Option<&Value>) -> Result<Vec<Value>> {
        match list {
            Some(Value::Array(items)) => Ok(items.clone()),
            Some(_) => bail!("{} is not a list", self.field),
            None => Ok(Vec::new()),
        }
    }

    /// Whether the outcome of the two edits would depend on their order.
    pub fn contradicts(&self, other: &Self) -> bool {
        use EditAction::{AddItem, RemoveItem};
        let overlaps = self.field.contains(&other.field) || other.field.contains(&self.field);
        if self == other || !overlaps {
            return false;
        }
        match (&self.action, &other.action) {
            (AddItem(a) | RemoveItem(a), AddItem(b) | RemoveItem(b)) => a == b,
            _ => true,
        }
    }
}

/// The map at `keys`, which is created if it is absent, as are those above it. None if another value is in the way.
fn make_maps<'a>(object: &'a mut Value, keys: &[String]) -> Option<&'a mut Map<String, Value>> {
    let mut map = as_map(object)?;
    for key in keys {
        let child = map.entry(key).or_insert(Value::Null);
        map = as_map(child)?;
    }
    Some(map)
}

fn as_map(value: &mut Value) -> Option<&mut Map<String, Value>> {
    if value.is_null() {
        *value = Map::new().into();
    }
    value.as_object_mut()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn edit(field: &str, action: EditAction) -> Edit {
        Edit {
            field: field.parse().unwrap(),
            action,
        }
    }

    #[test]
    fn only_a_real_change_makes_parents() {
        let mut object = json!({"spec": null});
        edit("spec.a.b", EditAction::Remove)
            .apply(&mut object)
            .unwrap();
        edit("spec.list", EditAction::RemoveItem(json!(1)))
            .apply(&mut object)
            .unwrap();
        assert_eq!(object, json!({"spec": null}));
        for _ in 0..2 {
            edit("spec.a.list", EditAction::AddItem(json!(1)))
                .apply(&mut object)
                .unwrap();
        }
        assert_eq!(object, json!({"spec": {"a": {"list": [1]}}}));
        assert!(
            edit("spec.a.list[0]", EditAction::Set(json!(2)))
                .apply(&mut object)
                .is_err()
        );
    }

    #[test]
    fn edits_contradict_when_their_order_matters() {
        let set = |field, value| edit(field, EditAction::Set(json!(value)));
        assert!(
            set("a.b", 1).contradicts(&set("a.b", 2)) && set("a", 1).contradicts(&set("a.b", 1))
        );
        assert!(
            !set("a.b", 1).contradicts(&set("a.b", 1))
                && !set("a.b", 1).contradicts(&set("a.c", 2))
        );
        let add = edit("a", EditAction::AddItem(json!(1)));
        assert!(add.contradicts(&edit("a", EditAction::RemoveItem(json!(1)))));
        assert!(!add.contradicts(&edit("a", EditAction::AddItem(json!(2)))));
    }
}
