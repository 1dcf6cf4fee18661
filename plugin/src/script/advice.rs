//! Reads the commands in a finding's help, to learn what they would write.

use super::oc_line::{Meaning, OcLine};
use crate::oc::{Namespaces, Run, Workspace};
use noderoles_engine::snapshot::{Change, Demand, Edit, Extent, FieldPath, Patch, Snapshot};

/// The only flags that are followed. A policy wrote the words, so none may have a file read.
const FLAGS: [&str; 6] = [
    "--namespace",
    "--overwrite",
    "--patch",
    "--type",
    "-n",
    "-p",
];

/// The edits of the commands that are patches. Any other command is passed over.
pub fn advised_patches(help: &str, cluster: &Snapshot, demand: &Demand) -> Vec<Patch> {
    let mut edited = cluster.clone();
    for command in help.lines().filter_map(|line| line.strip_prefix("$ oc ")) {
        if let Some(next) = after(command, &edited, demand) {
            edited = next;
        }
    }
    let as_patch = |change: Change| {
        let Extent::Edited(fields) = change.extent else {
            return None;
        };
        let value = edited.get(&change.object)?.value();
        let assign = |field: FieldPath| Edit::assign(field.clone(), field.find(&value).cloned());
        Some(Patch {
            object: change.object,
            edits: fields.into_iter().map(assign).collect(),
        })
    };
    let changes = Change::between(cluster, &edited).into_iter();
    changes.filter_map(as_patch).collect()
}

fn after(command: &str, cluster: &Snapshot, demand: &Demand) -> Option<Snapshot> {
    let words = shlex::split(command)?;
    if !words.iter().all(|word| is_followed(word)) {
        return None;
    }
    let line = OcLine::new(words);
    // What it touches has been read already, or else it cannot be tried.
    let meaning = line.meaning(&Workspace::default(), &mut demand.clone());
    let Ok(Meaning::Changes(Ok(command))) = meaning else {
        return None;
    };
    let namespaces = Namespaces {
        given: line.namespace.as_deref(),
        of_context: None,
    };
    let outcome = command.perform(Run::new(cluster, demand, namespaces));
    Some(outcome.ok()?.step.edited)
}

fn is_followed(word: &str) -> bool {
    let flag = word.split('=').next().unwrap_or_default();
    !word.starts_with('-') || FLAGS.contains(&flag)
}
