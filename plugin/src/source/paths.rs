//! The names of input files, which have forward slashes on every system and may lead into an archive.

use std::path::Path;

pub fn display(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// `file:line`, or the file alone.
pub fn place(file: &str, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("{file}:{line}"),
        None => file.into(),
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// With a closing slash, or empty for the working directory. So it is a prefix of all that is inside.
pub fn parent(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// A folder as a user would type it.
pub fn shown(folder: &str) -> &str {
    match folder {
        "" => ".",
        "/" => folder,
        _ => folder.trim_end_matches('/'),
    }
}

/// Without `.`, doubled slashes, or a `..` that follows a name, so that two spellings compare equal.
pub fn normalised(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => {
                names.pop();
            }
            _ => names.push(name),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", names.join("/"))
}

/// Whether a normalised path is this other one, or lies below it.
pub fn is_at_or_below(path: &str, place: &str) -> bool {
    let Some(rest) = path.strip_prefix(place) else {
        return false;
    };
    if place.is_empty() {
        return !rest.starts_with('/') && !rest.starts_with("../");
    }
    rest.is_empty() || rest.starts_with('/')
}

/// The outermost folder or file that leads to `path` and not to `other`.
pub fn apart_from<'a>(path: &'a str, other: &str) -> &'a str {
    let mut ends = path.match_indices('/').map(|(end, _)| end);
    let end = ends.find(|end| !other.starts_with(&path[..=*end]));
    &path[..end.unwrap_or(path.len())]
}
