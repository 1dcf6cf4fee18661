//! What a terminal or `2>&1` puts around the objects that `oc` prints.

use std::borrow::Cow;

/// One line of that.
pub enum Chatter {
    Harmless,
    NoResources,
    /// Why the command failed, in words of our own: the line itself may hold a credential.
    Failure(String),
}

/// Signs in a failure, each with what it means. The first that fits counts.
const CAUSES: [(&str, &str); 7] = [
    ("forbidden", "a read was forbidden"),
    ("unauthorized", "it was not logged in"),
    ("logged in", "it was not logged in"),
    ("connect", "it could not reach the server"),
    ("resource type", "the server does not have one of the kinds"),
    ("not found", "something was not found"),
    ("", "the command failed"),
];

/// What to say of a line, if it is an error from `oc`.
pub fn failure(line: &str) -> Option<String> {
    let openings = [
        "error: ",
        "Error from server",
        "Unable to connect to the server",
        "The connection to the server",
    ];
    if line.starts_with([' ', '\t', '#']) {
        return None;
    }
    let is_failure = openings.iter().any(|opening| line.starts_with(opening))
        || line.trim_end().ends_with("oc: command not found");
    if !is_failure {
        return None;
    }
    let lowercase = line.to_ascii_lowercase();
    let (_, cause) = CAUSES.iter().find(|(sign, _)| lowercase.contains(sign))?;
    Some(format!(
        "`oc` reported that {cause}, so its output lacks something. Run it again"
    ))
}

/// The text with an empty line for each error from `oc`, which YAML could take for one more key.
/// With it come the line and the cause of the first.
pub fn blank_failures(text: &str, first_line: usize) -> (Cow<'_, str>, Option<(usize, String)>) {
    let mut numbered = (first_line..).zip(text.lines());
    let first = numbered.find_map(|(number, line)| Some((number, failure(line)?)));
    if first.is_none() {
        return (text.into(), None);
    }
    let lines = text.split_inclusive('\n');
    let blanked = lines.map(|line| if failure(line).is_some() { "\n" } else { line });
    (blanked.collect(), first)
}

/// None for a line that may belong to a document.
pub fn chatter(line: &str) -> Option<Chatter> {
    if let Some(cause) = failure(line) {
        return Some(Chatter::Failure(cause));
    }
    if line.starts_with("No resources found") {
        return Some(Chatter::NoResources);
    }
    let notices = ["warning:", "flag --", "using project", "$ "];
    let lowercase = line.to_ascii_lowercase();
    let is_harmless = line.trim().is_empty()
        || is_klog_line(line)
        || is_typed_command(line)
        || is_bare_prompt(line)
        || notices.iter().any(|opening| lowercase.starts_with(opening));
    is_harmless.then_some(Chatter::Harmless)
}

/// klog starts a line with the level, the month and the day: `W0803 12:14:13`.
fn is_klog_line(line: &str) -> bool {
    match line.as_bytes().get(..6) {
        Some([b'I' | b'W' | b'E', date @ .., b' ']) => date.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// `oc get ...`, after any prompt.
fn is_typed_command(line: &str) -> bool {
    let is_program = |word: &&str| {
        matches!(
            *word,
            "oc" | "oc.exe" | "kubectl" | "kubectl.exe" | "omc" | "cat"
        )
    };
    let is_of_a_document = |word: &str| word.ends_with(':') || word.contains('"') || word == "-";
    let words: Vec<&str> = line.split_whitespace().collect();
    match words.iter().position(is_program) {
        Some(position) => !words[..position].iter().copied().any(is_of_a_document),
        None => false,
    }
}

fn is_bare_prompt(line: &str) -> bool {
    let line = line.trim_end();
    let is_of_unix = line.ends_with(['$', '#']) && line.contains('@');
    let is_of_windows = line.ends_with('>') && line.contains(":\\");
    (is_of_unix || is_of_windows) && !line.contains(": ") && !line.contains('"')
}

/// The text without the prompt or the notices that follow it.
pub fn without_trailing_chatter(mut text: &str) -> &str {
    while let Some((before, last_line)) = text.trim_end().rsplit_once('\n') {
        let is_indented = last_line.starts_with([' ', '\t']);
        match chatter(last_line) {
            Some(Chatter::Harmless | Chatter::NoResources) if !is_indented => {
                text = &text[..=before.len()]
            }
            _ => break,
        }
    }
    text
}

pub const SUMMARY_AND_OBJECTS: &str =
    "it has objects below a table from `oc`. Put the objects in a file of their own";
pub const SUMMARY: &str = "it is a table or a description from `oc`, which leaves out what is checked. Run `oc get` with `-o yaml`";

/// Whether this is what `oc get` or `oc describe` prints for people.
pub fn is_summary(text: &str) -> bool {
    let mut lines = text.lines();
    let first_line = lines.next().unwrap_or_default();
    let mut columns = first_line.split_whitespace();
    let is_table = matches!(columns.next(), Some("NAME" | "NAMESPACE"))
        && columns.all(|column| column == column.to_uppercase());
    let is_description =
        first_line.starts_with("Name:  ") && lines.any(|line| line.starts_with("Labels:  "));
    is_table || is_description
}
