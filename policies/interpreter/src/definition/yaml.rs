//! Reads the YAML of a definition, and says what is wrong with it in its author's terms.

use crate::mistake::{Mistake, NO_BREAK_SPACE};
use noderoles_suggest::{suggest, unknown_key};
use serde::de::DeserializeOwned;
use serde_saphyr::Error;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

const HOW_TO_QUOTE: &str = "Put the value in quotes, or on the next line after `>`";

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        Mistake::on_line(line.max(1) as u32, cause(&error))
    })
}

fn cause(error: &Error) -> String {
    match error {
        Error::SerdeUnknownField {
            field, expected, ..
        } => unknown_key(field, expected),
        Error::SerdeUnknownVariant {
            variant, expected, ..
        } => {
            let suggestion = suggest(variant, expected);
            format!(
                "`{variant}` is not one of {}{suggestion}",
                expected.join(", ")
            )
        }
        Error::SerdeMissingField { field, .. } => format!("this entry lacks the key `{field}`"),
        Error::Unexpected {
            expected: "mapping start",
            ..
        } => "keys belong here, as in `{ KEY: VALUE }`".into(),
        Error::Unexpected {
            expected: "sequence start",
            ..
        } => "a list belongs here, with `- ` before each item".into(),
        Error::Unexpected { expected: "string scalar", .. } => {
            "one text belongs here. Selectors, labels and taints are written as for `oc`, such as `a=b`".into()
        }
        Error::NullIntoString { .. } => "a key has no value".into(),
        Error::MultipleDocuments { .. } => {
            "a file holds one policy, and this is a second document".into()
        }
        Error::DuplicateMappingKey { key, .. } => {
            format!(
                "the key `{}` is given twice",
                key.as_deref().unwrap_or_default()
            )
        }
        _ => {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map(|(cause, _)| cause);
            cause.unwrap_or(&message).into()
        }
    }
}

/// Refuses what YAML would read as something else than its author meant. It takes the `!has(a)` of
/// `!has(a) && b` for a tag and the `&&` for an anchor, which leaves `b`.
pub fn refuse_traps(text: &str) -> Result<(), Mistake> {
    let mut last_scalar = String::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let line = error.marker().line();
            syntax_mistake(text, line, &error.info())
        })?;
        // An empty value is placed at what follows it, which may be on a later line.
        let start = span.tag_start().unwrap_or(span.start);
        let mistake = |message| Err(Mistake::on_line(start.line() as u32, message));
        match event {
            Event::Scalar(.., Some(_))
            | Event::SequenceStart(.., Some(_))
            | Event::MappingStart(.., Some(_)) => {
                return mistake(format!(
                    "YAML takes a `!` at the start for a tag. {HOW_TO_QUOTE}"
                ));
            }
            Event::Scalar(value, ScalarStyle::Plain, ..)
                if is_null(&value) && narrows(&last_scalar) =>
            {
                return mistake(format!("`{last_scalar}` is empty. Give it a value"));
            }
            Event::MappingStart(..)
                if text_at(text, span.start.byte_offset()).starts_with("{{") =>
            {
                return mistake(format!(
                    "YAML takes a `{{{{` at the start for a map. {HOW_TO_QUOTE}"
                ));
            }
            Event::Scalar(value, ..) => last_scalar = value.into_owned(),
            _ => last_scalar.clear(),
        }
    }
    Ok(())
}

fn text_at(text: &str, offset: Option<usize>) -> &str {
    offset
        .and_then(|offset| text.get(offset..))
        .unwrap_or_default()
}

fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null")
}

/// Without its value, such a key would let a rule loose on every object.
fn narrows(key: &str) -> bool {
    matches!(key, "selector" | "when" | "namespace" | "name")
}

fn syntax_mistake(text: &str, line: usize, cause: &str) -> Mistake {
    let mut lines_so_far = text.lines().take(line);
    if let Some(index) = lines_so_far.position(|line| line.contains(&format!(":{NO_BREAK_SPACE}")))
    {
        return Mistake::on_line(
            index as u32 + 1,
            "a no-break space follows the key. Type an ordinary one",
        );
    }
    let written = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let value = written
        .split_once(": ")
        .map_or("", |(_, value)| value.trim());
    let needs_quotes = value.starts_with(['!', '\'', '"', '[', '{']) || value.contains(": ");
    let mut message = format!("this is not YAML: {cause}");
    if needs_quotes {
        message += &format!(". {HOW_TO_QUOTE}");
    }
    Mistake::on_line(line as u32, message)
}
