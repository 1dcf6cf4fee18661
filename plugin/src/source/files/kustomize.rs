//! What a kustomization says about its files when they are read as they lie.

use super::input_file::{FileOutcome, InputFile};
use super::render::with_plugins;
use crate::source::entry::Claim;
use crate::source::parse::{KUSTOMIZATION_NAMES, Kustomization};
use crate::source::paths::{self, is_at_or_below, normalised};
use crate::terminal::quote;
use noderoles_engine::reading::Unexamined;
use std::collections::{BTreeMap, BTreeSet};

/// The files with objects that lie in the folder of a kustomization, or below it, and that none takes in.
pub fn unlisted(files: &[InputFile]) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    let mut listed = BTreeSet::new();
    for file in files {
        if let Some(own) = file.found().and_then(|found| found.kustomization.as_ref()) {
            let folder = normalised(paths::parent(&file.name));
            listed.extend(from_folder(&folder, &own.resources));
            listed.extend(from_folder(&folder, &own.patch_files));
            folders.insert(folder);
        }
    }
    let is_unlisted = |file: &&InputFile| {
        let path = normalised(&file.name);
        let is_kustomization = KUSTOMIZATION_NAMES.contains(&paths::file_name(&path));
        !is_kustomization
            && !listed.contains(&path)
            && folders.iter().any(|folder| is_at_or_below(&path, folder))
    };
    let with_objects = files.iter().filter(|file| file.has_objects());
    with_objects
        .filter(is_unlisted)
        .map(|file| file.name.clone())
        .collect()
}

/// The kustomizations among some files. All paths in it are normalised.
pub struct Kustomizations {
    /// What each takes in, by its folder.
    resources: BTreeMap<String, Vec<String>>,
}

impl Kustomizations {
    /// Marks the objects that a kustomization patches with, or rewrites, as parts. One that makes
    /// more than the files show becomes unexamined.
    pub fn resolve(files: &mut [InputFile]) -> Self {
        let mut located = Vec::new();
        let mut resources = BTreeMap::new();
        for (position, file) in files.iter().enumerate() {
            if let Some(own) = file.found().and_then(|found| found.kustomization.clone()) {
                let folder = normalised(paths::parent(&file.name));
                resources.insert(folder.clone(), from_folder(&folder, &own.resources));
                located.push((position, folder, own));
            }
        }
        let all = Self { resources };
        if located.is_empty() {
            return all;
        }
        let index = FileIndex::of(files);
        for (position, folder, own) in located {
            let Some(reason) = all.resolve_one(&folder, &own, &index, files) else {
                continue;
            };
            let advice = match own.generates_by {
                None | Some("configMapGenerator") => {
                    format!("Give it as `{}`", option_for(&folder))
                }
                Some(_) => with_plugins(&folder),
            };
            let reason = format!("{reason}, which only rendering shows. {advice}");
            let entry = Unexamined::in_file(&files[position].name, None, reason);
            if let Some(found) = files[position].found_mut() {
                found.unexamined.push(entry);
            }
        }
        all
    }

    /// Returns what the kustomization does that its files do not show.
    fn resolve_one(
        &self,
        folder: &str,
        own: &Kustomization,
        index: &FileIndex,
        files: &mut [InputFile],
    ) -> Option<String> {
        let patch_files = from_folder(folder, &own.patch_files);
        mark_as_parts(files, index.at_or_below(&patch_files));
        let mut reason = None;
        let reached = index.at_or_below(&self.reached_from(folder));
        if let Some(namespace) = &own.namespace
            && reached
                .iter()
                .any(|&at| has_other_namespace(&files[at], namespace))
        {
            reason = Some("it moves objects to another namespace".into());
        }
        if let Some(key) = own.rewrites_by
            && mark_as_parts(files, reached) > 0
        {
            reason = Some(format!("it changes objects by `{key}`"));
        }
        if let Some(key) = own.generates_by {
            reason = Some(format!("it makes objects by `{key}`"));
        }
        let mut inputs = self.resources[folder].iter().chain(&patch_files);
        // A remote one is not named, as its address may hold a credential.
        if inputs.any(|path| index.at_or_below(std::slice::from_ref(path)).is_empty()) {
            reason = Some("it takes in files that were not read".into());
        }
        reason
    }

    /// The files that a kustomization takes in, itself or through others.
    fn reached_from(&self, folder: &str) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![folder];
        let mut files = Vec::new();
        while let Some(path) = pending.pop() {
            match self.resources.get(path) {
                Some(inner) if seen.insert(path) => {
                    pending.extend(inner.iter().map(String::as_str))
                }
                Some(_) => {}
                None => files.push(path.to_owned()),
            }
        }
        files
    }

    /// The `-k` for the innermost kustomization around a file.
    pub fn option_around(&self, file: &str) -> Option<String> {
        let file = normalised(file);
        let mut innermost_first = self.resources.keys().rev();
        let folder = innermost_first.find(|folder| is_at_or_below(&file, folder))?;
        Some(option_for(folder))
    }
}

fn option_for(folder: &str) -> String {
    format!("-k {}", quote(paths::shown(folder)))
}

fn from_folder(folder: &str, relative_paths: &[String]) -> Vec<String> {
    let folder = paths::shown(folder);
    let whole = |path: &String| normalised(&format!("{folder}/{path}"));
    relative_paths.iter().map(whole).collect()
}

fn has_other_namespace(file: &InputFile, namespace: &str) -> bool {
    let Some(found) = file.found() else {
        return false;
    };
    let mut needed = found
        .documents
        .iter()
        .filter(|id| found.kinds.contains(&id.kind));
    needed.any(|id| id.namespace.as_ref().is_some_and(|own| own != namespace))
}

/// Returns how many objects these files hold.
fn mark_as_parts(files: &mut [InputFile], positions: Vec<usize>) -> usize {
    let mut count = 0;
    for position in positions {
        let found = files[position].found_mut().into_iter();
        for entry in found.flat_map(|found| &mut found.entries) {
            if matches!(entry.claim, Claim::Unstated | Claim::Whole) {
                entry.claim = Claim::Patch;
            }
            count += 1;
        }
    }
    count
}

/// The position of each file that was opened, by its normalised path.
struct FileIndex(BTreeMap<String, usize>);

impl FileIndex {
    fn of(files: &[InputFile]) -> Self {
        let mut positions = BTreeMap::new();
        for (position, file) in files.iter().enumerate() {
            if !matches!(file.outcome, FileOutcome::NotOpened(_)) {
                positions.insert(normalised(&file.name), position);
            }
        }
        Self(positions)
    }

    fn at_or_below(&self, places: &[String]) -> Vec<usize> {
        let mut positions = Vec::new();
        for place in places {
            let from_there = self.0.range(place.clone()..);
            for (path, position) in from_there.take_while(|(path, _)| path.starts_with(place)) {
                if is_at_or_below(path, place) {
                    positions.push(*position);
                }
            }
        }
        positions
    }
}
