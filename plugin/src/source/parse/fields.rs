//! The top level of a JSON object, with each value left as text.

use noderoles_engine::snapshot::{Mask, Scanner};
use std::borrow::Cow;

pub struct Field<'a> {
    pub key: Cow<'a, str>,
    /// Its line breaks are those of the file, also when that was YAML.
    pub json: Cow<'a, str>,
    /// Known for the fields of a top-level document.
    pub line: Option<usize>,
}

/// The fields of a JSON value. Only an object has any.
#[derive(Default)]
pub struct Fields<'a>(pub Vec<Field<'a>>);

impl<'a> Fields<'a> {
    /// For text that is known to be valid.
    pub fn of(json: &'a str) -> Self {
        Self::read(&mut Scanner::new(json), |_, _| None).unwrap_or_default()
    }

    /// The fields of each item, if this is an array.
    pub fn of_items(json: &'a str) -> Option<Vec<Self>> {
        let mut items = Vec::new();
        Scanner::new(json).items(|scanner| {
            let item = Self::read(scanner, |_, _| None)?;
            items.push(item);
            Some(())
        })?;
        Some(items)
    }

    /// `mask` is given the fields so far and the next key. If it returns a mask, that value is cut down while it is
    /// read, which saves a second pass.
    pub fn read<'m>(
        scanner: &mut Scanner<'a>,
        mask: impl Fn(&Fields, &str) -> Option<&'m Mask>,
    ) -> Option<Self> {
        let mut fields = Self(Vec::with_capacity(8));
        if scanner.peek()? != b'{' {
            scanner.skip()?;
            return Some(fields);
        }
        scanner.entries(|scanner, key| {
            let json = match mask(&fields, &key) {
                Some(mask) => {
                    let mut kept = String::with_capacity(1000);
                    mask.cut_next(scanner, &mut kept)?;
                    Cow::Owned(kept)
                }
                None => Cow::Borrowed(scanner.value()?),
            };
            fields.0.push(Field {
                key,
                json,
                line: None,
            });
            Some(())
        })?;
        Some(fields)
    }

    /// The last of two equal keys wins, and a null counts as absent.
    pub fn json(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .rfind(|field| field.key == key)
            .map(|field| field.json.as_ref())
            .filter(|json| *json != "null")
    }

    /// A string, or a number that stands for one. An empty string counts as absent.
    pub fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        let json = self.json(key)?.trim();
        let text = match json.as_bytes().first()? {
            b'"' => Scanner::new(json).string()?,
            b'{' | b'[' => return None,
            _ => json.into(),
        };
        if text.is_empty() { None } else { Some(text) }
    }

    pub fn child(&self, key: &str) -> Fields<'_> {
        self.json(key).map(Fields::of).unwrap_or_default()
    }

    pub fn into_owned(self) -> Fields<'static> {
        let own = |field: Field| Field {
            key: field.key.into_owned().into(),
            json: field.json.into_owned().into(),
            line: field.line,
        };
        Fields(self.0.into_iter().map(own).collect())
    }
}
