//! Label and field selectors, in kubectl's text form.

use super::FieldPath;
use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
pub struct FieldSelector(Vec<FieldTerm>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FieldTerm {
    field: FieldPath,
    negated: bool,
    value: String,
}

impl FieldSelector {
    pub fn fields(&self) -> impl Iterator<Item = &FieldPath> {
        self.0.iter().map(|term| &term.field)
    }

    pub fn matches(&self, object: &Value) -> bool {
        self.0.iter().all(|term| {
            let equal = match term.field.find(object) {
                Some(Value::String(text)) => *text == term.value,
                Some(other) => term
                    .value
                    .parse::<Value>()
                    .is_ok_and(|value| value == *other),
                None => matches!(term.value.as_str(), "" | "false"),
            };
            equal != term.negated
        })
    }
}

impl FromStr for FieldSelector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let term = |term: &str| {
            let (field, negated, value) = split_equality(term)
                .with_context(|| format!("`{text}` is not a field selector"))?;
            Ok(FieldTerm {
                field: field.parse()?,
                negated,
                value: value.into(),
            })
        };
        text.split(',').map(term).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for FieldSelector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let term = |term: &FieldTerm| {
            format!(
                "{}{}={}",
                term.field,
                if term.negated { "!" } else { "" },
                term.value
            )
        };
        f.write_str(&self.0.iter().map(term).collect::<Vec<_>>().join(","))
    }
}

impl From<FieldSelector> for String {
    fn from(selector: FieldSelector) -> Self {
        selector.to_string()
    }
}

fn split_equality(term: &str) -> Option<(&str, bool, &str)> {
    let (key, value) = term.split_once('=')?;
    Some(match key.strip_suffix('!') {
        Some(key) => (key.trim(), true, value.trim()),
        None => (
            key.trim(),
            false,
            value.strip_prefix('=').unwrap_or(value).trim(),
        ),
    })
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct LabelSelector(Vec<LabelTerm>);

#[derive(Clone, Debug)]
struct LabelTerm {
    key: String,
    negated: bool,
    /// Without values, any value will do.
    values: Option<Vec<String>>,
}

impl LabelSelector {
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.0.iter().all(|term| {
            let listed = |value| {
                term.values
                    .as_ref()
                    .is_none_or(|values| values.contains(value))
            };
            labels.get(&term.key).is_some_and(listed) != term.negated
        })
    }

    /// Refuses a label that the API server would refuse.
    pub fn validate_label(key: &str, value: &str) -> Result<()> {
        let bounded = |text: &str, limit, inner: &str| {
            let edge = |c: char| c.is_ascii_alphanumeric();
            text.len() <= limit
                && text.starts_with(edge)
                && text.ends_with(edge)
                && text.chars().all(|c| edge(c) || inner.contains(c))
        };
        let (prefix, name) = key
            .split_once('/')
            .map_or((None, key), |(prefix, name)| (Some(prefix), name));
        let subdomain = |text: &str| {
            text.len() <= 253
                && text == text.to_lowercase()
                && text.split('.').all(|part| bounded(part, 253, "-"))
        };
        ensure!(
            prefix.is_none_or(subdomain) && bounded(name, 63, "-_."),
            "`{key}` is not a valid key"
        );
        ensure!(
            value.is_empty() || bounded(value, 63, "-_."),
            "`{value}` is not a valid value for `{key}`"
        );
        Ok(())
    }
}

impl FromStr for LabelSelector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut in_set = false;
        let terms = text.split(move |c| {
            in_set = c == '(' || (in_set && c != ')');
            c == ',' && !in_set
        });
        let terms = terms
            .filter(|_| !text.trim().is_empty())
            .map(|term| label_term(term.trim()));
        terms
            .collect::<Result<_>>()
            .map(Self)
            .with_context(|| format!("`{text}` is not a label selector"))
    }
}

impl TryFrom<String> for LabelSelector {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

fn label_term(term: &str) -> Result<LabelTerm> {
    let (key, negated, values) =
        if let Some((head, set)) = term.strip_suffix(')').and_then(|term| term.split_once('(')) {
            let values = Some(
                set.split(',')
                    .map(|value| value.trim().to_owned())
                    .collect(),
            );
            match head.split_whitespace().collect::<Vec<_>>()[..] {
                [key, "in"] => (key, false, values),
                [key, "notin"] => (key, true, values),
                _ => bail!("a set needs `in` or `notin` before it"),
            }
        } else if let Some((key, negated, value)) = split_equality(term) {
            (key, negated, Some(vec![value.to_owned()]))
        } else {
            term.strip_prefix('!')
                .map_or((term, false, None), |key| (key.trim(), true, None))
        };
    LabelSelector::validate_label(key, "")?;
    values
        .iter()
        .flatten()
        .try_for_each(|value| LabelSelector::validate_label(key, value))?;
    Ok(LabelTerm {
        key: key.into(),
        negated,
        values,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn label_selectors_follow_kubectl() {
        let labels = BTreeMap::from([
            ("a.io/role".to_owned(), String::new()),
            ("zone".into(), "b".into()),
        ]);
        let matches = |text: &str| text.parse::<LabelSelector>().unwrap().matches(&labels);
        for text in [
            "",
            "a.io/role",
            "a.io/role=",
            "zone==b",
            "zone in (a, b),!x",
            "x!=1",
            "x notin (1)",
        ] {
            assert!(matches(text), "{text}");
        }
        for text in [
            "x",
            "x=",
            "!zone",
            "zone!=b",
            "zone notin (a,b)",
            "zone=b,x",
        ] {
            assert!(!matches(text), "{text}");
        }
        for text in ["a,", "a b", "zone in a", "zone (a)", "a=b=c", "A.io/b"] {
            assert!(text.parse::<LabelSelector>().is_err(), "{text}");
        }
    }
}
