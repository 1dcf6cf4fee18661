//! JSON Patch as the server takes it, which is looser than the standard.

use anyhow::{Context, Result, anyhow};
use json_patch::PatchOperation;
use serde_json::Value;

/// The operations, as they were written.
pub struct JsonPatch(Vec<Value>);

impl JsonPatch {
    pub fn parse(patch: Value) -> Result<Self> {
        let operations: Vec<Value> = serde_json::from_value(patch)
            .ok()
            .context("a JSON Patch is a list of operations")?;
        for operation in &operations {
            standard(operation.clone()).context("the patch is not a JSON Patch")?;
        }
        Ok(Self(operations))
    }

    pub fn apply(&self, object: &mut Value) -> Result<()> {
        for written in &self.0 {
            let Some(operation) = in_standard_form(written.clone(), object) else {
                continue;
            };
            json_patch::patch(object, &[standard(operation)?]).map_err(|error| {
                let text = |key: &str| written[key].as_str().unwrap_or_default();
                anyhow!("`{}` fails at {}: {}", text("op"), text("path"), error.kind)
            })?;
        }
        Ok(())
    }
}

fn standard(operation: Value) -> Result<PatchOperation> {
    Ok(serde_json::from_value(operation)?)
}

/// None for a test that holds only by the server's rules.
fn in_standard_form(mut operation: Value, object: &Value) -> Option<Value> {
    let inserts = ["add", "copy", "move"]
        .iter()
        .any(|op| operation["op"] == *op);
    for (key, inserts) in [("path", inserts), ("from", false)] {
        if let Some(pointer) = operation[key].as_str() {
            operation[key] = counted_from_the_start(pointer, object, inserts).into();
        }
    }
    let path = operation["path"].as_str().unwrap_or_default();
    let (parent, _) = path.rsplit_once('/').unwrap_or_default();
    let is_in_a_map = object.pointer(parent).is_some_and(Value::is_object);
    if is_in_a_map && object.pointer(path).is_none() {
        if operation["op"] == "test" && operation["value"].is_null() {
            return None;
        }
        if operation["op"] == "replace" {
            operation["op"] = "add".into();
        }
    }
    Some(operation)
}

/// A negative index counts from the end. To insert at -1 is to append.
fn counted_from_the_start(pointer: &str, object: &Value, inserts: bool) -> String {
    let Some(tokens) = pointer.strip_prefix('/') else {
        return pointer.into();
    };
    let mut resolved = String::new();
    let mut tokens = tokens.split('/').peekable();
    while let Some(token) = tokens.next() {
        let list = object.pointer(&resolved).and_then(Value::as_array);
        let from_the_end = token
            .strip_prefix('-')
            .and_then(|digits| digits.parse().ok());
        let has_one_more_place = inserts && tokens.peek().is_none();
        let index = list.zip(from_the_end).and_then(|(list, from_the_end)| {
            (list.len() + usize::from(has_one_more_place)).checked_sub(from_the_end)
        });
        resolved += &match index {
            Some(index) => format!("/{index}"),
            None => format!("/{token}"),
        };
    }
    resolved
}
