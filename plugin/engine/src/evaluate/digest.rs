//! Digests of fields that a policy may compare but not read.

use crate::model::short_hex;
use crate::snapshot::FieldPath;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Map, Value};
use sha2::Sha256;
use std::sync::LazyLock;

/// The key is new in each run and never leaves the engine, so nobody can test a guess against a
/// digest that a policy has printed.
static KEYED: LazyLock<Hmac<Sha256>> = LazyLock::new(|| {
    let mut key = [0; 64];
    getrandom::fill(&mut key).expect("the system gives random bytes");
    Hmac::new(&key.into())
});

/// What an object's `_digests` holds for these fields.
pub(super) fn of_fields(object: &Value, fields: &[&FieldPath]) -> Value {
    let entry = |field: &&FieldPath| (field.to_string(), at(object, field.keys()));
    Value::Object(fields.iter().map(entry).collect())
}

fn at(value: &Value, keys: &[String]) -> Value {
    match (keys.split_first(), value) {
        (_, Value::Null) => Value::Null,
        (None, _) => of_value(value).into(),
        (Some((key, below)), Value::Array(items)) if key == "*" => {
            items.iter().map(|item| at(item, below)).collect()
        }
        (Some((key, below)), _) => at(&value[key], below),
    }
}

fn of_value(value: &Value) -> String {
    let mut mac = KEYED.clone();
    mac.update(canonical(value).to_string().as_bytes());
    short_hex(&mac.finalize().into_bytes())
}

/// With sorted keys, and without the null fields that the API server would drop.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let given = fields.iter().filter(|(_, field)| !field.is_null());
            let mut fields: Map<_, _> = given
                .map(|(key, field)| (key.clone(), canonical(field)))
                .collect();
            fields.sort_keys();
            fields.into()
        }
        scalar => scalar.clone(),
    }
}
