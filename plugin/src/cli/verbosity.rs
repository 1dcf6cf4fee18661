//! Takes the log levels of kubectl and `oc`, such as `-v=6`, for this plugin's one `-v`.

use std::ffi::{OsStr, OsString};

const FLAGS: [&str; 3] = ["-v", "--v", "--loglevel"];

/// Turns each flag with a level into `-v`, or into nothing if the level is 0.
pub fn without_levels(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words = words.peekable();
    let mut kept = Vec::new();
    while let Some(word) = words.next_if(|word| word != "--") {
        let level = if FLAGS.iter().any(|flag| word == *flag) {
            let next = words.next_if(|next| number(next).is_some());
            next.as_deref().and_then(number)
        } else {
            attached_level(&word)
        };
        match level {
            Some(0) => {}
            Some(_) => kept.push("-v".into()),
            None => kept.push(word),
        }
    }
    kept.extend(words);
    kept
}

fn number(word: &OsStr) -> Option<u8> {
    word.to_str()?.parse().ok()
}

fn attached_level(word: &OsStr) -> Option<u8> {
    let word = word.to_str()?;
    let rest = FLAGS.iter().find_map(|flag| word.strip_prefix(flag))?;
    rest.trim_start_matches('=').parse().ok()
}
