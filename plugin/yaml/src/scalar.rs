//! What an unquoted word means to Kubernetes, which reads YAML 1.1.

use serde_json::{Number, Value};
use std::borrow::Cow;

/// Above this a float no longer holds every whole number.
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

/// An unquoted scalar as a JSON literal; none if it is text.
pub(crate) fn literal(text: &str) -> Option<Cow<'_, str>> {
    match text {
        _ if is_null(text) => Some("null".into()),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => {
            Some("true".into())
        }
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => {
            Some("false".into())
        }
        _ if is_plain_integer(text) => Some(text.into()),
        _ if may_be_number(text) => number(&text.replace('_', "")).map(Into::into),
        _ => None,
    }
}

pub(crate) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// Nearly every number of a dump, which JSON spells the same.
fn is_plain_integer(text: &str) -> bool {
    text.len() < 19 && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn may_be_number(text: &str) -> bool {
    let is_inside = |byte: u8| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte);
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && text.bytes().all(is_inside)
}

fn number(text: &str) -> Option<String> {
    if let Some(integer) = integer(text) {
        return Some(integer.to_string());
    }
    let float: f64 = text.parse().ok()?;
    if float.fract() == 0.0 && float.abs() < MAX_EXACT_FLOAT {
        return Some((float as i64).to_string());
    }
    Number::from_f64(float).map(|number| number.to_string())
}

fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        return None;
    }
    let size = i64::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// Appends text as a JSON string.
pub fn push_string(json: &mut String, text: &str) {
    // With no early exit, the compiler can check many bytes at once.
    let mut needs_escapes = false;
    for byte in text.bytes() {
        needs_escapes |= (byte < b' ') | (byte == b'"') | (byte == b'\\');
    }
    if needs_escapes {
        json.push_str(&Value::from(text).to_string());
    } else {
        json.extend(["\"", text, "\""]);
    }
}
