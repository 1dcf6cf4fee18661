//! Edits as data: what fixes, controllers' reactions and undo are made of.

use super::{FieldPath, ObjectRef};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "op", content = "value", rename_all = "kebab-case")]
pub enum Operation {
    Set(Value),
    Remove,
    AddItem(Value),
    RemoveItem(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    pub field: FieldPath,
    #[serde(flatten)]
    pub operation: Operation,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Patch {
    pub object: ObjectRef,
    pub edits: Vec<Edit>,
}

impl Edit {
    /// Sets the field, or removes it if there is no value.
    pub fn assign(field: FieldPath, value: Option<Value>) -> Self {
        Self {
            field,
            operation: value.map_or(Operation::Remove, Operation::Set),
        }
    }

    pub fn apply(&self, object: &mut Value) -> Result<()> {
        let current = self.field.find(object);
        let items = || match current {
            Some(value) => value
                .as_array()
                .cloned()
                .with_context(|| format!("{} is not a list", self.field)),
            None => Ok(Vec::new()),
        };
        let wanted = match &self.operation {
            Operation::Set(value) => Some(value.clone()).filter(|value| !value.is_null()),
            Operation::Remove => None,
            Operation::AddItem(item) => {
                let mut items = items()?;
                if !items.contains(item) {
                    items.push(item.clone());
                }
                Some(items.into())
            }
            Operation::RemoveItem(item) => {
                let mut items = items()?;
                if !items.contains(item) {
                    return Ok(());
                }
                items.retain(|other| other != item);
                // The API server stores no empty list.
                (!items.is_empty()).then(|| items.into())
            }
        };
        if wanted.as_ref() == current {
            return Ok(());
        }
        let (key, parents) = self
            .field
            .keys()
            .split_last()
            .context("an edit names no field")?;
        let parent = parents.iter().try_fold(object, |value, key| {
            Some(as_map(value)?.entry(key).or_insert(Value::Null))
        });
        let parent = parent
            .and_then(as_map)
            .with_context(|| format!("{} is not inside an object", self.field))?;
        match wanted {
            Some(value) => parent.insert(key.clone(), value),
            None => parent.remove(key),
        };
        Ok(())
    }

    /// Whether the outcome of the two edits would depend on their order.
    pub fn contradicts(&self, other: &Self) -> bool {
        use Operation::{AddItem, RemoveItem};
        if self == other
            || !(self.field.contains(&other.field) || other.field.contains(&self.field))
        {
            return false;
        }
        match (&self.operation, &other.operation) {
            (AddItem(a) | RemoveItem(a), AddItem(b) | RemoveItem(b)) => a == b,
            _ => true,
        }
    }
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

    fn edit(field: &str, operation: Operation) -> Edit {
        Edit {
            field: field.parse().unwrap(),
            operation,
        }
    }

    #[test]
    fn only_a_real_change_makes_parents() {
        let mut object = json!({"spec": null});
        edit("spec.a.b", Operation::Remove)
            .apply(&mut object)
            .unwrap();
        edit("spec.list", Operation::RemoveItem(json!(1)))
            .apply(&mut object)
            .unwrap();
        assert_eq!(object, json!({"spec": null}));
        for _ in 0..2 {
            edit("spec.a.list", Operation::AddItem(json!(1)))
                .apply(&mut object)
                .unwrap();
        }
        assert_eq!(object, json!({"spec": {"a": {"list": [1]}}}));
        assert!(
            edit("spec.a.list[0]", Operation::Set(json!(2)))
                .apply(&mut object)
                .is_err()
        );
    }

    #[test]
    fn edits_contradict_when_their_order_matters() {
        let set = |field, value| edit(field, Operation::Set(json!(value)));
        assert!(
            set("a.b", 1).contradicts(&set("a.b", 2)) && set("a", 1).contradicts(&set("a.b", 1))
        );
        assert!(
            !set("a.b", 1).contradicts(&set("a.b", 1))
                && !set("a.b", 1).contradicts(&set("a.c", 2))
        );
        let add = edit("a", Operation::AddItem(json!(1)));
        assert!(add.contradicts(&edit("a", Operation::RemoveItem(json!(1)))));
        assert!(!add.contradicts(&edit("a", Operation::AddItem(json!(2)))));
    }
}
