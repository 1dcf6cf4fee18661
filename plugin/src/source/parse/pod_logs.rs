//! The logs that `oc cluster-info dump` prints between its lists.

use super::{SyntaxError, count_lines};
use memchr::memmem;
use std::borrow::Cow;

pub const START: &str = "==== START logs for container ";
/// It follows the log at once, so it need not start a line.
pub const END: &str = "==== END logs for container ";

pub fn cut_short(line: usize) -> SyntaxError {
    SyntaxError::at(line, "the text is cut short in a container's log")
}

/// The text with an empty line for each line of a log.
pub fn blanked(text: &str, first_line: usize) -> Result<Cow<'_, str>, SyntaxError> {
    let marker = format!("\n{START}");
    let mut kept = String::new();
    let mut rest = text;
    while let Some(line_break) = memmem::find(rest.as_bytes(), marker.as_bytes()) {
        let (before, log) = rest.split_at(line_break);
        kept += before;
        let Some(end) = log.find(END) else {
            return Err(cut_short(first_line + count_lines(kept.as_bytes()) + 1));
        };
        let length = log[end..].find('\n').map_or(log.len(), |at| end + at);
        kept.extend(log[..length].matches('\n'));
        rest = &log[length..];
    }
    if rest.len() == text.len() {
        return Ok(text.into());
    }
    Ok((kept + rest).into())
}
