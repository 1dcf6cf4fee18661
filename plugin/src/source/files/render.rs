//! `-k`: has `oc kustomize` render a folder.

use super::input_file::InputFile;
use super::one_file;
use crate::invocation;
use crate::source::parse::KUSTOMIZATION_NAMES;
use crate::source::paths;
use crate::terminal::quote;
use anyhow::{Context, Result, bail};
use noderoles_engine::snapshot::{Demand, Origin};
use std::path::Path;

/// The name of a folder's kustomization, if it has one.
pub fn file_in(folder: &Path) -> Option<&'static str> {
    let mut names = KUSTOMIZATION_NAMES.into_iter();
    names.find(|name| folder.join(name).is_file())
}

/// The objects that `oc kustomize` makes of a folder. They count as standing in its kustomization.
pub fn kustomization(folder: &Path, shown_as: &Path, demand: &Demand) -> Result<InputFile> {
    let shown = paths::display(shown_as);
    let file = file_in(folder)
        .with_context(|| format!("{shown} is no folder with a kustomization.yaml"))?;
    let arguments = ["kustomize".as_ref(), "--".as_ref(), folder.as_os_str()];
    let output = invocation::run_client(&arguments).context("cannot render -k")?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        bail!(
            "kustomize cannot render {shown}: {}",
            cause_of(&message, &shown)
        );
    }

    let name = paths::display(&shown_as.join(file));
    let mut rendered = one_file::read_named(&name, &output.stdout[..], demand)
        .with_context(|| format!("cannot read what kustomize rendered of {shown}"))?;
    let entries = rendered.found_mut().into_iter();
    for entry in entries.flat_map(|found| &mut found.entries) {
        // Lines of the rendered text would point nowhere.
        entry.object.origin = Some(Origin::new(name.as_str().into(), 1));
    }
    Ok(rendered)
}

/// kustomize quotes patches, literals and addresses in its errors, and these may hold credentials.
/// So only the errors that are about names are passed on.
fn cause_of(message: &str, folder: &str) -> String {
    if message.contains("--enable-helm") || message.contains("plugins disabled") {
        return format!("it needs Helm or a plugin. {}", with_plugins(folder));
    }
    let about_names = [
        "already registered id",
        "cycle detected",
        "is not in or below",
        "no matches for Id",
        "no resource matches",
        "no such file or directory",
        "The system cannot find the",
    ];
    let mut errors = message.lines().filter(|line| line.starts_with("error: "));
    let may_quote = |line: &str| {
        ["\\n", "://", "@", "literal", "{"]
            .iter()
            .any(|sign| line.contains(sign))
    };
    match errors.find(|line| about_names.iter().any(|sign| line.contains(sign))) {
        Some(line) if !may_quote(line) => format!("{:.1000}", line.trim_start_matches("error: ")),
        _ => format!(
            "run `{} kustomize {}` to see why. Its message may quote a secret",
            invocation::client(),
            quote(folder)
        ),
    }
}

pub fn with_plugins(folder: &str) -> String {
    format!(
        "Render it with `kustomize build --enable-helm --enable-alpha-plugins {}`, and pipe that into `-f -`",
        quote(paths::shown(folder))
    )
}
