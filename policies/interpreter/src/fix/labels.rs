//! The words of `oc label`.

use noderoles_sdk::{Object, Patch, Relabel, Requirement};

pub const LABELS: &str = "metadata.labels";

/// With no value, the label is removed.
pub struct LabelEdit {
    key: &'static str,
    value: Option<&'static str>,
}

impl LabelEdit {
    pub fn parse(word: &'static str) -> Result<Self, String> {
        let (key, value) = match (word.split_once('='), word.strip_suffix('-')) {
            (Some((key, value)), _) => (key, Some(value)),
            (None, Some(key)) => (key, None),
            (None, None) => {
                return Err(format!(
                    "`{word}` is not KEY=VALUE, or KEY- to remove a label; did you mean `{word}=`?"
                ));
            }
        };
        Requirement::equals(key, value.unwrap_or_default()).validated()?;
        Ok(Self { key, value })
    }

    pub fn describe(&self) -> String {
        let key = self.key;
        match self.value {
            Some(value) => format!("set the label {key}={value}"),
            None => format!("remove the label {key}"),
        }
    }
}

/// A Machine is patched only where it would put the old label back. Its set may have other nodes, which
/// the rule does not mean.
pub fn relabel(edits: &[LabelEdit]) -> Relabel {
    let mut relabel = Relabel::default().sparing_machine_set();
    for edit in edits {
        relabel = match edit.value {
            Some(value) => relabel.set(edit.key, value),
            None => relabel.remove(edit.key),
        };
    }
    relabel
}

pub fn label_patch(object: Object, edits: &[LabelEdit]) -> Patch {
    let mut patch = Patch::of(object);
    for edit in edits
        .iter()
        .filter(|edit| object.label(edit.key) != edit.value)
    {
        patch = match edit.value {
            Some(value) => patch.set_label(edit.key, value),
            None => patch.remove_label(edit.key),
        };
    }
    patch
}
