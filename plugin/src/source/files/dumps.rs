//! Which of some files belong to a must-gather or an Insights archive, and when that was taken.

use super::input_file::{FileOutcome, InputFile};
use super::layout;
use crate::source::{parse, paths};
use jiff::Timestamp;
use std::collections::{BTreeMap, BTreeSet};

/// Folders have a closing slash.
#[derive(Default)]
pub struct Dumps {
    roots: BTreeSet<String>,
    times: BTreeMap<String, Timestamp>,
}

impl Dumps {
    pub fn among(files: &[InputFile]) -> Self {
        let mut dumps = Self::default();
        for file in files {
            if let FileOutcome::Time(time) = file.outcome {
                dumps.times.insert(paths::parent(&file.name).into(), time);
            }
            if let Some((root, _)) = file.name.split_once("cluster-scoped-resources/") {
                dumps.roots.insert(root.into());
            }
            if let Some(root) = parse::insights_root(&file.name) {
                dumps.add_insights(root, files);
            }
        }
        dumps
    }

    fn add_insights(&mut self, root: &str, files: &[InputFile]) {
        self.roots.insert(root.into());
        let members = files.iter().filter(|file| file.name.starts_with(root));
        let times = members.filter_map(|file| file.found()?.latest_time);
        if let Some(latest) = times.max() {
            self.times.entry(root.into()).or_insert(latest);
        }
    }

    /// Whether a collector wrote this file. None writes into the root itself, but a user may.
    pub fn hold(&self, file: &str) -> bool {
        let is_below = |root: &String| {
            let inner_path = file.strip_prefix(root);
            inner_path.is_some_and(|path| path.contains('/'))
        };
        layout::is_in_image_folder(file) || self.roots.iter().any(is_below)
    }

    /// When the innermost dump around a file was taken.
    pub fn time_of(&self, file: &str) -> Option<Timestamp> {
        let mut innermost_first = self.times.iter().rev();
        let (_, time) = innermost_first.find(|(folder, _)| file.starts_with(*folder))?;
        Some(*time)
    }

    pub fn latest_time(&self) -> Option<Timestamp> {
        self.times.values().max().copied()
    }
}
