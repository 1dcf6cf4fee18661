//! Wording for messages, and quoting for the commands in help.

use std::borrow::Cow;
use std::fmt::Display;

/// One shell word, whatever the text holds.
pub fn quote(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=:,@%+".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_plain) {
        return text.into();
    }
    // A line break would end the command in help, and start a line that looks like another.
    let one_line = text.replace(char::is_control, " ");
    let escaped = one_line.replace('\'', r"'\''");
    format!("'{escaped}'").into()
}

/// An object as the arguments of `oc`: `node NAME`, or `node/NAME` if the name could be taken for a flag.
pub fn object_words(resource: &str, name: &str) -> String {
    if name.starts_with('-') {
        return quote(&format!("{resource}/{name}")).into();
    }
    format!("{resource} {}", quote(name))
}

/// `a`, `a and b`, `a, b and c`. A long list is cut short and ends in `and 7 more`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items.into_iter().map(|item| item.to_string()).collect())
}

fn join(mut items: Vec<String>) -> String {
    const MAX_ITEMS: usize = 5;
    if items.len() > MAX_ITEMS {
        let shown = MAX_ITEMS - 1;
        let hidden = items.len() - shown;
        items.truncate(shown);
        items.push(format!("{hidden} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

/// `1 node`, `2 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// In order, without repeats.
pub fn sorted<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}

/// A controller's message in quotes, on one line and cut to a readable length.
pub fn excerpt(message: &str) -> String {
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("\"{}\"", shortened(&line))
}

/// The text, cut to a readable length.
pub fn shortened(text: &str) -> Cow<'_, str> {
    const MAX_CHARACTERS: usize = 300;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// Whether the text stands in for a value: masked (`xxxx`) or left for a template engine (`${ZONE}`, `<zone>`).
pub fn is_placeholder(text: &str) -> bool {
    let is_masked =
        text.starts_with("xxx") && text.bytes().all(|byte| matches!(byte, b'x' | b'-' | b'.'));
    is_masked || text.bytes().any(|byte| matches!(byte, b'$' | b'{' | b'<'))
}
