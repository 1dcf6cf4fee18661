//! "Did you mean" for names that the user typed, in the plugin and in the interpreter of policies alike.
#![forbid(unsafe_code)]

const LEAST_LIKENESS: f64 = 0.55;
const LIKENESS_OF_A_PREFIX: f64 = 0.6;
/// Makes a name that matches as a whole beat one that matches only after its last slash.
const PENALTY_FOR_A_PART: f64 = 0.01;

/// The end of an error message: the nearest known name, or nothing if none is near.
pub fn suggest(typed: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let typed = typed.to_lowercase();
    let nearest = known
        .into_iter()
        .map(|name| (likeness(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(score, _)| *score >= LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((_, name)) => format!("; did you mean `{}`?", name.as_ref()),
        None => String::new(),
    }
}

/// The message for a key that a format does not have.
pub fn unknown_key(key: &str, known: &[&str]) -> String {
    let mut hint = suggest(key, known);
    if hint.is_empty() {
        hint = format!("; the keys here are {}", known.join(", "));
    }
    format!("unknown key `{key}`{hint}")
}

fn likeness(typed: &str, name: &str) -> f64 {
    let last_part = name.rsplit('/').next().unwrap_or(name);
    let of_whole = strsim::normalized_damerau_levenshtein(typed, name);
    let of_part = strsim::normalized_damerau_levenshtein(typed, last_part) - PENALTY_FOR_A_PART;
    let of_prefix = if name.starts_with(typed) {
        LIKENESS_OF_A_PREFIX
    } else {
        0.0
    };
    of_whole.max(of_part).max(of_prefix)
}
