//! The words of `oc adm taint`.

use noderoles_sdk::{Object, Patch, Requirement, Taint};
use noderoles_suggest::suggest;

pub const TAINTS: &str = "spec.taints";
const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub enum TaintEdit {
    Set(Taint),
    /// With no effect, every taint of the key.
    Remove {
        key: &'static str,
        effect: Option<&'static str>,
    },
}

impl TaintEdit {
    pub fn parse(word: &'static str) -> Result<Self, String> {
        let removed = word.strip_suffix('-');
        let taint = removed.unwrap_or(word);
        let (pair, effect) = match taint.split_once(':') {
            Some((pair, effect)) => (pair, Some(effect)),
            None => (taint, None),
        };
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        Requirement::equals(key, value).validated()?;
        match (effect, removed) {
            (Some(effect), _) if !EFFECTS.contains(&effect) => {
                let suggestion = suggest(effect, EFFECTS);
                Err(format!(
                    "the effect `{effect}` is not one of {}{suggestion}",
                    EFFECTS.join(", ")
                ))
            }
            (_, Some(_)) => Ok(Self::Remove { key, effect }),
            (Some(effect), None) => Ok(Self::Set(Taint { key, value, effect })),
            (None, None) => Err(format!(
                "`{word}` has no effect; did you mean `{word}:NoSchedule`?"
            )),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Set(taint) => format!("set the taint {taint}"),
            Self::Remove { key, effect: None } => format!("remove the taint {key}"),
            Self::Remove {
                key,
                effect: Some(effect),
            } => format!("remove the taint {key}:{effect}"),
        }
    }

    fn removes(&self, present: Taint) -> bool {
        match *self {
            Self::Set(taint) => taint != present && taint.takes_place_of(present),
            Self::Remove { key, effect } => {
                present.key == key && effect.is_none_or(|effect| effect == present.effect)
            }
        }
    }
}

pub fn taint_patch(node: Object, edits: &[TaintEdit]) -> Patch {
    let mut patch = Patch::of(node);
    let present = node.get(TAINTS).items();
    for &item in present {
        if edits.iter().any(|edit| edit.removes(Taint::new(item))) {
            patch = patch.remove_item(TAINTS, item);
        }
    }
    for edit in edits {
        if let TaintEdit::Set(taint) = *edit
            && !present.iter().any(|&item| Taint::new(item) == taint)
        {
            patch = patch.add_item(TAINTS, taint.to_json());
        }
    }
    patch
}
