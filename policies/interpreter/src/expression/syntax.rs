//! Parses an expression, and puts a syntax error into few words.

use super::functions::environment;
use super::tree::Lines;
use crate::mistake::{Mistake, NO_BREAK_SPACE, Passage};
use cel::IdedExpr;

/// What people bring along from other languages.
const HABITS: [(&str, &str); 6] = [
    ("=", "=="),
    ("and", "&&"),
    ("or", "||"),
    ("not", "!"),
    ("&", "&&"),
    ("|", "||"),
];

pub fn parse(passage: Passage) -> Result<(IdedExpr, Lines), Mistake> {
    let text = passage.text;
    let parsed = environment().parser().parse_with_source_info(text);
    let (tree, offsets) = parsed.map_err(|errors| {
        let first = errors.errors.iter().min_by_key(|error| error.pos);
        let (position, cause) = first.map_or(((1, 1), ""), |error| (error.pos, &error.msg));
        let offset = offset_of(text, position);
        // The parser's own words list the tokens of its grammar. Those of a macro are for people.
        let cause = if cause.starts_with("Syntax error") {
            describe(text, offset)
        } else if cause.contains("has()") {
            "has() takes a field, as in has(a.b). For a key, write 'key' in a".into()
        } else {
            cause.into()
        };
        Mistake::on_line(passage.line_at(offset), format!("this is not CEL: {cause}"))
    })?;
    Ok((tree, Lines { passage, offsets }))
}

/// Lines and columns count from 1.
fn offset_of(text: &str, (line, column): (isize, isize)) -> usize {
    let earlier_lines = text.split_inclusive('\n').take(line.max(1) as usize - 1);
    let line_start: usize = earlier_lines.map(str::len).sum();
    let mut characters = text[line_start..].char_indices();
    let at_column = characters.nth(column.max(1) as usize - 1);
    at_column.map_or(text.len(), |(offset, _)| line_start + offset)
}

fn describe(text: &str, offset: usize) -> String {
    let (before, rest) = text.split_at(offset);
    if rest.starts_with(NO_BREAK_SPACE) {
        return "it has a no-break space. Type an ordinary one".into();
    }
    let rest = rest.trim_start();
    let Some(word) = rest.split_whitespace().next() else {
        return "it ends too soon. Is a bracket left open, or an operand missing?".into();
    };
    let last_word = before.split_whitespace().last().unwrap_or_default();
    let habit = HABITS
        .iter()
        .find(|(foreign, _)| [word, last_word].contains(foreign));
    match habit {
        Some((foreign, own)) => format!("it has `{foreign}`; did you mean `{own}`?"),
        None if word.starts_with(['\'', '"']) && !rest[1..].contains(&word[..1]) => {
            format!("the string at `{word:.40}` is not closed")
        }
        None => format!("`{word:.40}` cannot stand here"),
    }
}
