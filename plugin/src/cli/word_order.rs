//! Lets flags stand anywhere on the command line.

use std::ffi::OsString;

/// Moves flags behind the verbs, so that they may stand anywhere, as with `oc`. Before a `what-if` verb, `-f` is the
/// source; behind it, the change.
pub fn with_verbs_first(root: &clap::Command, arguments: Vec<OsString>) -> Vec<OsString> {
    let mut rest = arguments.into_iter().peekable();
    let program = rest.next();
    let mut verbs = Vec::new();
    let mut flags = Vec::new();
    let mut command = root;
    // The word after such a flag may be its value.
    let mut has_unknown_flag = false;
    while command.has_subcommands() {
        let Some(word) = rest.peek().and_then(|word| word.to_str()) else {
            break;
        };
        let word = word.to_owned();
        if let Some(verb) = command.find_subcommand(&word) {
            command = verb;
            verbs.extend(rest.next());
        } else if command.get_name() == "what-if" && matches!(word.as_str(), "oc" | "kubectl") {
            // A pasted command starts with its client, which is dropped.
            rest.next();
        } else if word.starts_with('-') && word != "--" {
            rest.next();
            flags.push(spell_out_from(&word).into());
            has_unknown_flag |= !word.contains('=') && !has_flag(root, &word, |_| true);
            if has_flag(root, &word, takes_value) {
                flags.extend(rest.next());
            }
        } else {
            // An unknown verb goes first too, so that the error is about it and not about a flag.
            verbs.extend(rest.next_if(|_| word != "--" && !has_unknown_flag));
            break;
        }
    }
    program
        .into_iter()
        .chain(verbs)
        .chain(flags)
        .chain(rest)
        .collect()
}

/// Turns `-f` and `-k` into the long flags of a source, which keep their meaning behind a `what-if` verb.
fn spell_out_from(flag: &str) -> String {
    for (short, long) in [("-f", "--from"), ("-k", "--from-kustomize")] {
        match flag.strip_prefix(short) {
            Some("") => return long.into(),
            Some(attached) => {
                let path = attached.strip_prefix('=').unwrap_or(attached);
                return format!("{long}={path}");
            }
            None => {}
        }
    }
    flag.into()
}

/// Whether this command, or any below it, has such a flag.
fn has_flag(command: &clap::Command, flag: &str, is_such: fn(&clap::Arg) -> bool) -> bool {
    let mut own = command.get_arguments();
    let mut verbs = command.get_subcommands();
    own.any(|argument| is_spelt(argument, flag) && is_such(argument))
        || verbs.any(|verb| has_flag(verb, flag, is_such))
}

/// Whether it takes the next word as its value.
fn takes_value(argument: &clap::Arg) -> bool {
    argument.get_action().takes_values() && !argument.is_require_equals_set()
}

fn is_spelt(argument: &clap::Arg, flag: &str) -> bool {
    let long = argument.get_long().map(|long| format!("--{long}"));
    let short = argument.get_short().map(|short| format!("-{short}"));
    long.as_deref() == Some(flag) || short.as_deref() == Some(flag)
}
