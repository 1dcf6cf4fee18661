//! `label`, `annotate`, `adm taint`, `adm cordon`, `patch` and `scale`.

use super::{Reader, borrowed, naming_nodes};
use crate::oc::OcCommand;
use crate::oc::action::{self, Action};
use crate::oc::command::Edition;
use crate::oc::flags::{Objects, Pairs, PatchFlags, ScaleFlags};
use crate::oc::taints::{self, TaintChanges};
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::snapshot::{FieldPath, LabelSelector};
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum MetadataMap {
    Labels,
    Annotations,
}

impl Reader<'_> {
    /// `label` or `annotate`.
    pub(super) fn metadata(&mut self, map: MetadataMap, flags: &Pairs) -> Result<OcCommand> {
        let (verb, map_key) = match map {
            MetadataMap::Labels => ("label", "labels"),
            MetadataMap::Annotations => ("annotate", "annotations"),
        };
        let is_pair = |word: &str| word.contains('=') || word.ends_with('-');
        let (words, pairs) = split_off_changes(&flags.objects, is_pair, "key=value or key-")?;
        let mut edition = self.edition(verb, &words, &flags.objects)?;
        require_version(
            &mut edition,
            &flags.objects,
            flags.resource_version.as_ref(),
        )?;
        let mut seen = Vec::new();
        // Of two values for one key, the last counts.
        for pair in pairs.iter().rev() {
            let (key, value) = match pair.split_once('=') {
                Some((key, value)) => (key, Some(value)),
                None => (pair.strip_suffix('-').unwrap_or(pair), None),
            };
            // An annotation's value may be any text.
            let label_value = value.filter(|_| map == MetadataMap::Labels);
            LabelSelector::validate_label(key, label_value.unwrap_or_default())?;
            let is_removed = pairs.contains(&format!("{key}-").as_str());
            ensure!(
                value.is_none() || !is_removed,
                "`{key}` cannot be both set and removed"
            );
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);

            let field = FieldPath::of(["metadata", map_key, key]);
            edition.targets.also_read(&field, self.demand);
            edition.actions.push(Action::Assign {
                field,
                value: value.map(Into::into),
                overwrite: flags.overwrite == Some(true),
            });
        }
        Ok(OcCommand::Edit(edition))
    }

    pub(super) fn taint(&mut self, flags: &Pairs) -> Result<OcCommand> {
        let is_taint = |word: &str| word.contains(['=', ':']) || word.ends_with('-');
        let form = "key=value:Effect or key-";
        let (words, changes) = split_off_changes(&flags.objects, is_taint, form)?;
        let mut edition = self.edition("taint", &words, &flags.objects)?;
        require_version(
            &mut edition,
            &flags.objects,
            flags.resource_version.as_ref(),
        )?;
        edition.targets.also_read(&taints::field(), self.demand);
        let changes = TaintChanges::parse(&changes, flags.overwrite == Some(true))?;
        edition.actions.push(Action::Taint(changes));
        Ok(OcCommand::Edit(edition))
    }

    pub(super) fn cordon(&mut self, objects: &Objects, is_cordoned: bool) -> Result<OcCommand> {
        let words = naming_nodes(borrowed(&objects.words))?;
        let mut edition = self.edition("cordon", &words, objects)?;
        let field = FieldPath::of(["spec", "unschedulable"]);
        edition.targets.also_read(&field, self.demand);
        edition.needs_all = true;
        edition.actions.push(Action::Assign {
            field,
            value: is_cordoned.then_some(Value::Bool(true)),
            overwrite: true,
        });
        Ok(OcCommand::Edit(edition))
    }

    pub(super) fn patch(&mut self, flags: &PatchFlags) -> Result<OcCommand> {
        let text = match &flags.patch_file {
            Some(file) => self.workspace.read(file)?.content,
            None => flags.patch.clone().unwrap_or_default(),
        };
        let action = Action::patch(flags.patch_type, &text)?;
        let objects = &flags.objects;
        ensure!(
            !objects.targets.is_in_bulk(),
            "`oc patch` takes names, not a selector"
        );
        let mut edition = self.edition("patch", &borrowed(&objects.words), objects)?;
        edition.actions.push(action);
        Ok(OcCommand::Edit(edition))
    }

    pub(super) fn scale(&mut self, flags: &ScaleFlags) -> Result<OcCommand> {
        let objects = &flags.objects;
        let mut edition = self.edition("scale", &borrowed(&objects.words), objects)?;
        require_version(&mut edition, objects, flags.resource_version.as_ref())?;
        edition
            .targets
            .also_read(&action::replicas_field(), self.demand);
        edition.actions.push(Action::Scale {
            // -1 is `oc`'s own way to ask for no check.
            from: flags
                .current_replicas
                .and_then(|count| count.try_into().ok()),
            to: flags.replicas,
        });
        Ok(OcCommand::Edit(edition))
    }

    fn edition(&mut self, verb: &str, words: &[&str], objects: &Objects) -> Result<Edition> {
        let manager = objects.write.field_manager.clone();
        Ok(Edition {
            targets: self.targets(words, &objects.targets)?,
            actions: Vec::new(),
            manager: manager.unwrap_or(format!("kubectl-{verb}")),
            needs_all: false,
        })
    }
}

fn require_version(
    edition: &mut Edition,
    objects: &Objects,
    version: Option<&String>,
) -> Result<()> {
    if let Some(version) = version {
        ensure!(
            !objects.targets.is_in_bulk(),
            "--resource-version is for one object, by name"
        );
        edition
            .actions
            .push(Action::RequireVersion(version.clone()));
    }
    Ok(())
}

/// The words that name objects, and the changes that follow them. `form` is how one is written.
fn split_off_changes<'a>(
    objects: &'a Objects,
    is_change: impl Fn(&str) -> bool,
    form: &str,
) -> Result<(Vec<&'a str>, Vec<&'a str>)> {
    let mut words = borrowed(&objects.words);
    let first = words.iter().position(|word| is_change(word));
    let first = first.with_context(|| format!("give at least one {form}"))?;
    let changes = words.split_off(first);
    if let Some(word) = changes.iter().find(|word| !is_change(word)) {
        bail!("expected {form}, not `{word}`");
    }
    Ok((words, changes))
}
