//! Which of the files in a folder are applied: by `oc`, or by a tool that syncs it.

use super::input_file::{FileOutcome, InputFile};
use super::kustomize;
use crate::terminal;
use std::path::Path;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Folders {
    /// Whatever holds objects, as for a source.
    #[default]
    Whole,
    /// Those that `oc` takes: it goes by their extensions.
    Flat,
    /// Those that it takes with `-R`.
    Deep,
    /// The same, although nobody said `-R`.
    DeepWithWarning,
    /// The same, less those that a kustomization beside them does not list. A dump is left whole.
    Synced,
}

impl Folders {
    /// Drops the others from the files of one folder.
    pub(super) fn choose(self, folder: &str, files: &mut Vec<InputFile>) {
        if self == Self::Whole || (self == Self::Synced && is_a_dump(files)) {
            return;
        }
        let is_nested = |file: &InputFile| {
            let inside = Path::new(&file.name).strip_prefix(folder);
            inside.is_ok_and(|inside| inside.components().count() > 1)
        };
        files.retain(|file| !(self == Self::Flat && is_nested(file)));
        leave_out(
            files,
            is_named_otherwise,
            "from a folder, `oc` takes only .json, .yaml and .yml",
        );
        if self == Self::Synced {
            let unlisted = kustomize::unlisted(files);
            leave_out(
                files,
                |file| unlisted.contains(&file.name),
                "no kustomization lists it",
            );
        }
        if self == Self::DeepWithWarning
            && files
                .iter()
                .any(|file| is_nested(file) && file.has_objects())
        {
            terminal::warn(format_args!(
                "the subfolders of {folder} are forecast too. `oc` reads them only with -R"
            ));
        }
    }
}

/// Nobody writes a whole Node by hand.
fn is_a_dump(files: &[InputFile]) -> bool {
    let mut entries = files
        .iter()
        .filter_map(InputFile::found)
        .flat_map(|found| &found.entries);
    let has_a_time = files
        .iter()
        .any(|file| matches!(file.outcome, FileOutcome::Time(_)));
    has_a_time || entries.any(|entry| entry.object.id.is_node() && !entry.is_stub)
}

pub(super) fn is_named_as_a_manifest(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["json", "yaml", "yml"]
        .iter()
        .any(|taken| extension == *taken)
}

fn is_named_otherwise(file: &InputFile) -> bool {
    let is_kustomization = file
        .found()
        .is_some_and(|found| found.kustomization.is_some());
    let path = Path::new(&file.name);
    let may_be_a_folder =
        path.extension().is_none() && matches!(file.outcome, FileOutcome::Broken { .. });
    !(is_named_as_a_manifest(path) || is_kustomization || may_be_a_folder)
}

fn leave_out(files: &mut Vec<InputFile>, is_meant: impl Fn(&InputFile) -> bool, reason: &str) {
    for file in files.extract_if(.., |file| is_meant(file)) {
        if file.has_objects() {
            terminal::warn(format_args!("{} is left out: {reason}", file.name));
        }
    }
}
