//! Lets flags stand anywhere on the command line.

use std::ffi::OsString;

/// Moves flags behind the verbs, so that they may stand anywhere, as with `oc`. Before a `what-if` verb, `-f` is the
/// source; behind it, the change.
pub fn with_verbs_first(root: &clap::Command, arguments: Vec<OsString>) -> Vec<OsString> {
    let mut rest = arguments.into_iter().peekable();
    let (mut verbs, mut flags, mut command) = (Vec::from_iter(rest.next()), Vec::new(), root);
    while command.has_subcommands()
        && let Some(word) = rest
            .peek()
            .and_then(|word| word.to_str())
            .map(str::to_owned)
    {
        if let Some(verb) = command.find_subcommand(&word) {
            command = verb;
            verbs.extend(rest.next());
        } else if command.get_name() == "what-if" && matches!(word.as_str(), "oc" | "kubectl") {
            rest.next();
        } else if word.starts_with('-') && word != "--" {
            rest.next();
            flags.push(match word.strip_prefix("-f") {
                Some("") => "--from".into(),
                Some(path) => format!("--from={}", path.strip_prefix('=').unwrap_or(path)).into(),
                None => word.as_str().into(),
            });
            flags.extend(rest.next_if(|_| takes_value(root, &word)));
        } else {
            break;
        }
    }
    verbs.into_iter().chain(flags).chain(rest).collect()
}

fn takes_value(command: &clap::Command, flag: &str) -> bool {
    let is_named = |argument: &&clap::Arg| {
        argument
            .get_long()
            .is_some_and(|long| flag == format!("--{long}"))
            || argument
                .get_short()
                .is_some_and(|short| flag == format!("-{short}"))
    };
    command
        .get_arguments()
        .filter(is_named)
        .any(|argument| argument.get_action().takes_values() && !argument.is_require_equals_set())
        || command
            .get_subcommands()
            .any(|verb| takes_value(verb, flag))
}
