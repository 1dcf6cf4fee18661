//! Label and field selectors, in kubectl's text form.

use super::{FieldPath, Scanner};
use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::cmp::Ordering;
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

    /// Takes an object's text, as a tree for each of 150,000 pods would take seconds to build.
    pub fn matches(&self, json: &str) -> bool {
        self.0.iter().all(|term| term.matches(json))
    }
}

impl FieldTerm {
    fn matches(&self, json: &str) -> bool {
        let is_equal = match self.field.find_in_text(json) {
            Some(found) => match Scanner::new(found).string() {
                Some(text) => text == self.value,
                None => found == self.value,
            },
            // The API server leaves out empty strings and `false`.
            None => matches!(self.value.as_str(), "" | "false"),
        };
        is_equal != self.negated
    }
}

impl FromStr for FieldSelector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut terms = Vec::new();
        for term in text.split(',') {
            let equality = Equality::parse(term)
                .with_context(|| format!("`{text}` is not a field selector"))?;
            terms.push(FieldTerm {
                field: equality.key.parse()?,
                negated: equality.negated,
                value: equality.value.into(),
            });
        }
        Ok(Self(terms))
    }
}

impl fmt::Display for FieldSelector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut terms = Vec::new();
        for term in &self.0 {
            let operator = if term.negated { "!=" } else { "=" };
            terms.push(format!("{}{operator}{}", term.field, term.value));
        }
        f.write_str(&terms.join(","))
    }
}

impl From<FieldSelector> for String {
    fn from(selector: FieldSelector) -> Self {
        selector.to_string()
    }
}

/// `key=value`, `key==value` or `key!=value`.
struct Equality<'a> {
    key: &'a str,
    negated: bool,
    value: &'a str,
}

impl<'a> Equality<'a> {
    fn parse(term: &'a str) -> Option<Self> {
        let (left, right) = term.split_once('=')?;
        let negated = left.ends_with('!');
        let key = left.strip_suffix('!').unwrap_or(left);
        let value = match right.strip_prefix('=') {
            Some(value) if !negated => value,
            _ => right,
        };
        Some(Self {
            key: key.trim(),
            negated,
            value: value.trim(),
        })
    }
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
    /// For `key>3` and `key<3`: how the value has to compare to that number.
    bound: Option<(Ordering, i64)>,
}

impl LabelSelector {
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.0.iter().all(|term| term.matches(labels))
    }

    /// The keys that an object must have, each with the values that will do if not any will.
    pub fn required(&self) -> impl Iterator<Item = (&str, Option<&[String]>)> {
        let terms = self.0.iter().filter(|term| !term.negated);
        terms.map(|term| (term.key.as_str(), term.values.as_deref()))
    }

    /// Whether it has a `<` or a `>`, which objects cannot spell.
    pub fn compares(&self) -> bool {
        self.0.iter().any(|term| term.bound.is_some())
    }

    /// As objects spell one, with `matchExpressions`.
    pub fn to_json(&self) -> Value {
        let expressions: Vec<_> = self.0.iter().map(LabelTerm::to_json).collect();
        json!({ "matchExpressions": expressions })
    }

    /// Refuses a label that the API server would refuse.
    pub fn validate_label(key: &str, value: &str) -> Result<()> {
        let is_valid_key = match key.split_once('/') {
            Some((prefix, name)) => is_subdomain(prefix) && is_label_name(name),
            None => is_label_name(key),
        };
        ensure!(is_valid_key, "`{key}` is not a valid key");
        ensure!(
            value.is_empty() || is_label_name(value),
            "`{value}` is not a valid value for `{key}`"
        );
        Ok(())
    }
}

fn is_label_name(text: &str) -> bool {
    text.len() <= 63 && is_alphanumeric_with(text, "-_.")
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253
        && text == text.to_lowercase()
        && text.split('.').all(|part| is_alphanumeric_with(part, "-"))
}

/// The punctuation may stand anywhere but at the ends.
fn is_alphanumeric_with(text: &str, punctuation: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text
            .chars()
            .all(|c| is_alphanumeric(c) || punctuation.contains(c))
}

impl FromStr for LabelSelector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Ok(Self(Vec::new()));
        }
        let mut terms = Vec::new();
        for term in split_terms(text) {
            let term = LabelTerm::parse(term.trim())
                .with_context(|| format!("`{text}` is not a label selector"))?;
            terms.push(term);
        }
        Ok(Self(terms))
    }
}

/// Splits at the commas that are not inside a set such as `(a,b)`.
fn split_terms(text: &str) -> Vec<&str> {
    let mut terms = Vec::new();
    let mut start = 0;
    let mut in_set = false;
    for (position, c) in text.char_indices() {
        match c {
            '(' => in_set = true,
            ')' => in_set = false,
            ',' if !in_set => {
                terms.push(&text[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    terms.push(&text[start..]);
    terms
}

impl TryFrom<String> for LabelSelector {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl LabelTerm {
    fn parse(text: &str) -> Result<Self> {
        let term = if let Some(unclosed) = text.strip_suffix(')')
            && let Some((head, set)) = unclosed.split_once('(')
        {
            Self::of_set(head, set)?
        } else if let Some((key, number)) = text.split_once(['<', '>']) {
            let order = if text.contains('>') {
                Ordering::Greater
            } else {
                Ordering::Less
            };
            let number = number
                .trim()
                .parse()
                .ok()
                .context("`<` and `>` take a whole number")?;
            Self {
                bound: Some((order, number)),
                ..Self::of_key(key, false)
            }
        } else if let Some(equality) = Equality::parse(text) {
            Self {
                values: Some(vec![equality.value.into()]),
                ..Self::of_key(equality.key, equality.negated)
            }
        } else if let Some(key) = text.strip_prefix('!') {
            Self::of_key(key, true)
        } else {
            Self::of_key(text, false)
        };
        LabelSelector::validate_label(&term.key, "")?;
        for value in term.values.iter().flatten() {
            LabelSelector::validate_label(&term.key, value)?;
        }
        Ok(term)
    }

    fn of_key(key: &str, negated: bool) -> Self {
        Self {
            key: key.trim().into(),
            negated,
            values: None,
            bound: None,
        }
    }

    /// `head` is `key in` or `key notin`, and `set` is what stood between the parentheses.
    fn of_set(head: &str, set: &str) -> Result<Self> {
        let words: Vec<&str> = head.split_whitespace().collect();
        let [key, operator @ ("in" | "notin")] = words[..] else {
            bail!("a set needs `in` or `notin` before it");
        };
        let values = set.split(',').map(|value| value.trim().to_owned());
        Ok(Self {
            values: Some(values.collect()),
            ..Self::of_key(key, operator == "notin")
        })
    }

    fn to_json(&self) -> Value {
        let operator = match (&self.values, self.negated) {
            (Some(_), false) => "In",
            (Some(_), true) => "NotIn",
            (None, false) => "Exists",
            (None, true) => "DoesNotExist",
        };
        json!({ "key": self.key, "operator": operator, "values": self.values })
    }

    fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        if let Some((order, bound)) = self.bound {
            let number = labels
                .get(&self.key)
                .and_then(|value| value.parse::<i64>().ok());
            return number.is_some_and(|number| number.cmp(&bound) == order);
        }
        let has_label = match (labels.get(&self.key), &self.values) {
            (Some(value), Some(values)) => values.contains(value),
            (Some(_), None) => true,
            (None, _) => false,
        };
        has_label != self.negated
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn label_selectors_follow_kubectl() {
        let labels = BTreeMap::from([
            ("a.io/role".to_owned(), String::new()),
            ("zone".into(), "b".into()),
            ("n".into(), "4".into()),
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
            "n>3, n < 10",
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
            "n>4",
            "zone<1",
            "x<1",
        ] {
            assert!(!matches(text), "{text}");
        }
        for text in [
            "a,",
            "a b",
            "zone in a",
            "zone (a)",
            "a=b=c",
            "A.io/b",
            "n>a",
            "n>=3",
        ] {
            assert!(text.parse::<LabelSelector>().is_err(), "{text}");
        }
    }
}
