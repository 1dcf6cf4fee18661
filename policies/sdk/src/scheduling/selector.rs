//! Label selectors in their four spellings.

use crate::{Json, Labels};
use std::cmp::Ordering;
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

    pub fn exists(key: &'static str) -> Self {
        Self {
            key,
            operator: Operator::Exists,
            values: Vec::new(),
        }
    }

    /// Whether a label with this value, or its absence, meets the requirement.
    pub fn accepts(&self, value: Option<&str>) -> bool {
        match self.operator {
            Operator::In => self.lists(value),
            Operator::NotIn => !self.lists(value),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => self.compare_to_bound(value) == Some(Ordering::Greater),
            Operator::Lt => self.compare_to_bound(value) == Some(Ordering::Less),
        }
    }

    fn lists(&self, value: Option<&str>) -> bool {
        value.is_some_and(|value| self.values.contains(&value))
    }

    /// None unless the label's value and the requirement's are both integers.
    fn compare_to_bound(&self, value: Option<&str>) -> Option<Ordering> {
        let number: i64 = value?.parse().ok()?;
        let bound: i64 = self.values.first()?.parse().ok()?;
        Some(number.cmp(&bound))
    }

    pub fn matches(&self, labels: Labels) -> bool {
        self.accepts(labels.get(self.key))
    }

    /// An item of `matchExpressions`.
    pub(crate) fn from_expression(expression: Json) -> Result<Self, String> {
        let key = expression.key("key").text().unwrap_or_default();
        let items = expression.key("values").items();
        let values: Vec<_> = items
            .iter()
            .map(|item| item.text().unwrap_or_default())
            .collect();
        let name = expression.key("operator").text().unwrap_or_default();
        let operator = match name {
            "In" => Operator::In,
            "NotIn" => Operator::NotIn,
            "Exists" => Operator::Exists,
            "DoesNotExist" => Operator::DoesNotExist,
            "Gt" => Operator::Gt,
            "Lt" => Operator::Lt,
            _ => return Err(format!("\"{name}\" is not an operator")),
        };
        let is_one_integer = values.len() == 1 && values[0].parse::<i64>().is_ok();
        match operator {
            Operator::In | Operator::NotIn if values.is_empty() => {
                Err(format!("{name} takes at least one value"))
            }
            Operator::Exists | Operator::DoesNotExist if !values.is_empty() => {
                Err(format!("{name} takes no values"))
            }
            Operator::Gt | Operator::Lt if !is_one_integer => {
                Err(format!("{name} takes one integer"))
            }
            _ => Ok(Self {
                key,
                operator,
                values,
            }),
        }
    }

    /// One term of [`Selector::from_text`].
    fn from_term(term: &'static str) -> Result<Self, String> {
        let (key, operator, values) = if let Some((head, set)) = term.split_once('(') {
            let malformed =
                || format!("\"{term}\" is not of the form key in (a,b) or key notin (a,b)");
            let set = set.strip_suffix(')').ok_or_else(malformed)?;
            let values = set.split(',').collect();
            match head.split_whitespace().collect::<Vec<_>>()[..] {
                [key, "in"] => (key, Operator::In, values),
                [key, "notin"] => (key, Operator::NotIn, values),
                _ => return Err(malformed()),
            }
        } else if let Some((key, value)) = term.split_once("!=") {
            (key, Operator::NotIn, vec![value])
        } else if let Some((key, value)) = term.split_once("==").or(term.split_once('=')) {
            (key, Operator::In, vec![value])
        } else if let Some(key) = term.strip_prefix('!') {
            (key, Operator::DoesNotExist, Vec::new())
        } else {
            (term, Operator::Exists, Vec::new())
        };
        let requirement = Self {
            key: key.trim(),
            operator,
            values: values.into_iter().map(str::trim).collect(),
        };
        requirement.validated()
    }

    /// Refuses a key or a value that the API server would refuse in a label.
    pub fn validated(self) -> Result<Self, String> {
        if !is_key(self.key) {
            return Err(format!("\"{}\" is not a label key", self.key));
        }
        for value in &self.values {
            if !value.is_empty() && !is_name(value) {
                return Err(format!("\"{value}\" is not a label value"));
            }
        }
        Ok(self)
    }
}

/// As `oc get -l` takes it.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let key = self.key;
        let values = self.values.join(",");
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector {
    pub requirements: Vec<Requirement>,
}

impl Selector {
    /// A plain map, such as a pod's `nodeSelector`.
    pub fn from_map(map: Json) -> Self {
        let requirements = Labels::new(map)
            .iter()
            .map(|(key, value)| Requirement::equals(key, value))
            .collect();
        Self { requirements }
    }

    /// `matchLabels` and `matchExpressions`. The error says why the API machinery would refuse it.
    pub fn from_label_selector(selector: Json) -> Result<Self, String> {
        let mut requirements = Vec::new();
        for (key, value) in Labels::new(selector.key("matchLabels")).iter() {
            requirements.push(Requirement::equals(key, value).validated()?);
        }
        for &expression in selector.key("matchExpressions").items() {
            let requirement = Requirement::from_expression(expression)?;
            if matches!(requirement.operator, Operator::Gt | Operator::Lt) {
                return Err("Gt and Lt are for node affinity".into());
            }
            requirements.push(requirement.validated()?);
        }
        Ok(Self { requirements })
    }

    /// `key=value` pairs joined by commas: a default or namespace node selector.
    pub fn from_pairs(text: &'static str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut requirements: Vec<Requirement> = Vec::new();
        for pair in text.split(',') {
            let requirement = parse_pair(pair.trim())?;
            // Of two values for one key, the last counts.
            requirements.retain(|earlier| earlier.key != requirement.key);
            requirements.push(requirement);
        }
        Ok(Self { requirements })
    }

    /// As `oc get -l` takes it, but for `<` and `>`.
    pub fn from_text(text: &'static str) -> Result<Self, String> {
        let mut is_in_set = false;
        let terms = text.split(|c| {
            is_in_set = c == '(' || (is_in_set && c != ')');
            c == ',' && !is_in_set
        });
        let requirements = terms.map(|term| Requirement::from_term(term.trim()));
        Ok(Self {
            requirements: requirements.collect::<Result<_, _>>()?,
        })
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
        let parts: Vec<_> = self.requirements.iter().map(ToString::to_string).collect();
        f.write_str(&parts.join(","))
    }
}

fn parse_pair(pair: &'static str) -> Result<Requirement, String> {
    if pair.is_empty() {
        return Err("it has a stray comma".into());
    }
    match pair.split_once('=') {
        Some((key, value)) if !key.ends_with('!') && !value.contains('=') => {
            Requirement::equals(key.trim(), value.trim()).validated()
        }
        _ => Err(format!("\"{pair}\" is not of the form key=value")),
    }
}

fn is_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((prefix, name)) => {
            prefix.len() <= 253 && prefix.split('.').all(is_dns_label) && is_name(name)
        }
        None => is_name(key),
    }
}

fn is_dns_label(part: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    has_alphanumeric_ends(part) && part.bytes().all(is_allowed)
}

fn is_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.len() <= 63 && has_alphanumeric_ends(name) && name.bytes().all(is_allowed)
}

fn has_alphanumeric_ends(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.last().is_some_and(u8::is_ascii_alphanumeric)
}
