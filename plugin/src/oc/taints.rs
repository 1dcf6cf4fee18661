//! The changes of one `oc adm taint`.

use anyhow::{Result, ensure};
use noderoles_engine::snapshot::{Edit, FieldPath, LabelSelector};
use serde_json::{Value, json};

pub const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub fn field() -> FieldPath {
    FieldPath::of(["spec", "taints"])
}

pub struct TaintChanges {
    added: Vec<Taint>,
    removed: Vec<Taint>,
    overwrite: bool,
}

struct Taint {
    key: String,
    value: String,
    /// Only a removal may leave it out.
    effect: Option<String>,
}

impl Taint {
    /// From `key=value:Effect`, `key:Effect` or `key`.
    fn parse(text: &str) -> Result<Self> {
        let (pair, effect) = match text.split_once(':') {
            Some((pair, effect)) => (pair, Some(effect)),
            None => (text, None),
        };
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        LabelSelector::validate_label(key, value)?;
        let is_valid = match effect {
            Some(effect) => EFFECTS.contains(&effect),
            None => !pair.contains('='),
        };
        ensure!(is_valid, lacks_effect(text));
        Ok(Self {
            key: key.into(),
            value: value.into(),
            effect: effect.map(Into::into),
        })
    }

    fn names(&self, taint: &Value) -> bool {
        let effect = self.effect.as_deref();
        taint["key"] == self.key && effect.is_none_or(|effect| taint["effect"] == effect)
    }

    fn to_json(&self) -> Value {
        let mut taint = json!({"key": self.key, "effect": self.effect});
        if !self.value.is_empty() {
            taint["value"] = self.value.as_str().into();
        }
        taint
    }
}

fn lacks_effect(text: &str) -> String {
    format!("`{text}` needs one of the effects {}", EFFECTS.join(", "))
}

impl TaintChanges {
    /// A word that ends in `-` is a removal.
    pub fn parse(words: &[&str], overwrite: bool) -> Result<Self> {
        let mut added: Vec<Taint> = Vec::new();
        let mut removed = Vec::new();
        for word in words {
            if let Some(text) = word.strip_suffix('-') {
                removed.push(Taint::parse(text)?);
                continue;
            }
            let taint = Taint::parse(word)?;
            ensure!(taint.effect.is_some(), lacks_effect(word));
            ensure!(
                !added.iter().any(|earlier| earlier.names(&taint.to_json())),
                "the taint `{}` is given twice with one effect",
                taint.key
            );
            added.push(taint);
        }
        for taint in &added {
            ensure!(
                !removed
                    .iter()
                    .any(|removal| removal.names(&taint.to_json())),
                "the taint `{}` cannot be both set and removed",
                taint.key
            );
        }
        Ok(Self {
            added,
            removed,
            overwrite,
        })
    }

    pub fn apply(&self, node: &mut Value) -> Result<()> {
        ensure!(node["kind"] == "Node", "only nodes have taints");
        let present = field().find(node).and_then(Value::as_array);
        let mut kept = present.cloned().unwrap_or_default();
        for taint in &self.added {
            ensure!(
                self.overwrite || !kept.iter().any(|old| taint.names(old)),
                "it already has that taint's key and effect, and `oc` would refuse without --overwrite"
            );
            kept.retain(|old| !taint.names(old));
        }
        for removal in &self.removed {
            let is_there = kept.iter().any(|old| removal.names(old));
            ensure!(is_there, "it has no taint `{}`", removal.key);
            kept.retain(|old| !removal.names(old));
        }
        let taints: Vec<_> = self.added.iter().map(Taint::to_json).chain(kept).collect();
        Edit::assign(field(), Some(taints.into())).apply(node)
    }
}
