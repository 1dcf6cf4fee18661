//! Label selectors in their three spellings.

use crate::{Json, Labels};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

/// One condition on one label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: &'static str,
    pub operator: Operator,
    pub values: Vec<&'static str>,
}

impl Requirement {
    pub fn equals(key: &'static str, value: &'static str) -> Self {
        Self {
            key,
            operator: Operator::In,
            values: vec![value],
        }
    }

    /// Whether a label with this value, or its absence, meets the requirement.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        let is_listed = || value.is_some_and(|value| self.values.contains(&value));
        let numbers = || {
            Some((
                value?.parse::<i64>().ok()?,
                self.values.first()?.parse::<i64>().ok()?,
            ))
        };
        match self.operator {
            Operator::In => is_listed(),
            Operator::NotIn => !is_listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(label, bound)| label > bound),
            Operator::Lt => numbers().is_some_and(|(label, bound)| label < bound),
        }
    }

    pub fn matches(&self, labels: Labels) -> bool {
        self.accepts(labels.get(self.key))
    }

    /// An item of `matchExpressions`.
    pub(crate) fn from_expression(expression: Json) -> Result<Self, String> {
        let key = expression.key("key").text().unwrap_or_default();
        let values: Vec<_> = expression
            .key("values")
            .items()
            .iter()
            .map(|v| v.text().unwrap_or_default())
            .collect();
        let name = expression.key("operator").text().unwrap_or_default();
        let is_one_integer = matches!(values[..], [value] if value.parse::<i64>().is_ok());
        let (operator, is_sound, takes) = match name {
            "In" => (Operator::In, !values.is_empty(), "at least one value"),
            "NotIn" => (Operator::NotIn, !values.is_empty(), "at least one value"),
            "Exists" => (Operator::Exists, values.is_empty(), "no values"),
            "DoesNotExist" => (Operator::DoesNotExist, values.is_empty(), "no values"),
            "Gt" => (Operator::Gt, is_one_integer, "one integer"),
            "Lt" => (Operator::Lt, is_one_integer, "one integer"),
            _ => return Err(format!("\"{name}\" is not an operator")),
        };
        if is_sound {
            Ok(Self {
                key,
                operator,
                values,
            })
        } else {
            Err(format!("{name} takes {takes}"))
        }
    }

    pub(crate) fn validated(self) -> Result<Self, String> {
        if !is_key(self.key) {
            return Err(format!("\"{}\" is not a label key", self.key));
        }
        match self
            .values
            .iter()
            .find(|value| !value.is_empty() && !is_name(value))
        {
            Some(value) => Err(format!("\"{value}\" is not a label value")),
            None => Ok(self),
        }
    }
}

/// As `oc get -l` takes it.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (key, values) = (self.key, self.values.join(","));
        match (self.operator, self.values.len()) {
            (Operator::In, 1) => write!(f, "{key}={values}"),
            (Operator::In, _) => write!(f, "{key} in ({values})"),
            (Operator::NotIn, 1) => write!(f, "{key}!={values}"),
            (Operator::NotIn, _) => write!(f, "{key} notin ({values})"),
            (Operator::Exists, _) => f.write_str(key),
            (Operator::DoesNotExist, _) => write!(f, "!{key}"),
            (Operator::Gt, _) => write!(f, "{key}>{values}"),
            (Operator::Lt, _) => write!(f, "{key}<{values}"),
        }
    }
}

/// Requirements that must all hold. With none it matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    pub requirements: Vec<Requirement>,
}

impl Selector {
    /// A plain map, such as a pod's `nodeSelector`.
    pub fn from_map(map: Json) -> Self {
        Self {
            requirements: Labels::new(map)
                .iter()
                .map(|(key, value)| Requirement::equals(key, value))
                .collect(),
        }
    }

    /// `matchLabels` and `matchExpressions`. The error says why the API machinery would refuse it.
    pub fn from_label_selector(selector: Json) -> Result<Self, String> {
        let labels = Self::from_map(selector.key("matchLabels"))
            .requirements
            .into_iter()
            .map(Ok);
        let expressions = selector
            .key("matchExpressions")
            .items()
            .iter()
            .copied()
            .map(Requirement::from_expression);
        let checked = labels
            .chain(expressions)
            .map(|requirement| match requirement? {
                Requirement {
                    operator: Operator::Gt | Operator::Lt,
                    ..
                } => Err("Gt and Lt are for node affinity".into()),
                requirement => requirement.validated(),
            });
        Ok(Self {
            requirements: checked.collect::<Result<_, _>>()?,
        })
    }

    /// `key=value` pairs joined by commas: a default or namespace node selector.
    pub fn from_pairs(text: &'static str) -> Result<Self, String> {
        let mut requirements: Vec<Requirement> = Vec::new();
        for pair in text
            .split(',')
            .map(str::trim)
            .filter(|_| !text.trim().is_empty())
        {
            let (key, value) = match pair.split_once('=') {
                Some((key, value)) if !key.ends_with('!') && !value.contains('=') => {
                    (key.trim(), value.trim())
                }
                _ if pair.is_empty() => return Err("it has a stray comma".into()),
                _ => return Err(format!("\"{pair}\" is not of the form key=value")),
            };
            requirements.retain(|earlier| earlier.key != key);
            requirements.push(Requirement::equals(key, value).validated()?);
        }
        Ok(Self { requirements })
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
    }

    pub fn matches(&self, labels: Labels) -> bool {
        self.requirements
            .iter()
            .all(|requirement| requirement.matches(labels))
    }

    /// The requirements that these labels fail.
    pub fn unmet(&self, labels: Labels) -> impl Iterator<Item = &Requirement> {
        self.requirements
            .iter()
            .filter(move |requirement| !requirement.matches(labels))
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self
                .requirements
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

fn is_key(key: &str) -> bool {
    let is_dns_label = |part| {
        is_word(part, |byte| {
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-'
        })
    };
    match key.split_once('/') {
        Some((prefix, name)) => {
            prefix.len() <= 253 && prefix.split('.').all(is_dns_label) && is_name(name)
        }
        None => is_name(key),
    }
}

fn is_name(name: &str) -> bool {
    name.len() <= 63
        && is_word(name, |byte| {
            byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)
        })
}

fn is_word(text: &str, allowed: fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()]
        .iter()
        .all(|end| end.is_some_and(u8::is_ascii_alphanumeric))
        && text.bytes().all(allowed)
}
