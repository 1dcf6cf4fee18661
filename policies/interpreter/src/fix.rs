//! The `fix` of a rule: labels and taints, as `oc label` and `oc adm taint` spell them.

use crate::definition;
use crate::expression::{Extent, Failure, Given, Read};
use crate::mistake::{Mistake, Text, line_of};
use crate::path::Path;
use crate::scope::{Scope, Subject};
use crate::selection::Selection;
use crate::template::Template;
use noderoles_sdk::{Cluster, Fix, Need, Node, Object, Patch, Relabel, Requirement, Taint, text};
use noderoles_suggest::suggest;
use serde_saphyr::Spanned;

const LABELS: &str = "metadata.labels";
const TAINTS: &str = "spec.taints";
const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub struct Repair {
    is_for_nodes: bool,
    labels: Option<Arguments<LabelEdit>>,
    taints: Option<Arguments<TaintEdit>>,
}

/// The words of one command, which may depend on the object.
struct Arguments<Edit> {
    template: Template,
    line: u32,
    parse: fn(&'static str) -> Result<Edit, String>,
}

/// With no value, the label is removed.
struct LabelEdit {
    key: &'static str,
    value: Option<&'static str>,
}

enum TaintEdit {
    Set(Taint),
    /// With no effect, every taint of the key.
    Remove {
        key: &'static str,
        effect: Option<&'static str>,
    },
}

impl Repair {
    pub fn compile(
        written: &'static Spanned<definition::Fix>,
        scope: &mut Scope,
    ) -> Result<Self, Mistake> {
        let definition::Fix { label, taint } = &written.value;
        if label.is_none() && taint.is_none() {
            return Err(Mistake::at(written, "a fix needs a `label` or a `taint`"));
        }
        if let Some(taint) = taint
            && !scope.subjects.is_of_nodes()
        {
            return Err(Mistake::at(taint, "only nodes can be tainted"));
        }
        let labels = label
            .as_ref()
            .map(|text| Arguments::compile(text, LabelEdit::parse, scope));
        let taints = taint
            .as_ref()
            .map(|text| Arguments::compile(text, TaintEdit::parse, scope));
        if let Some(taint) = taint {
            scope.subjects.add_read(Read {
                path: Path::of(&["spec", "taints"]),
                extent: Extent::Whole,
                line: line_of(taint),
            })?;
        }
        Ok(Self {
            is_for_nodes: scope.subjects.is_of_nodes(),
            labels: labels.transpose()?,
            taints: taints.transpose()?,
        })
    }

    pub fn needs(&self, subjects: &Selection) -> Vec<Need> {
        let patching = |field, line| subjects.bare_need().patches(&[field]).mentioned_at(line);
        let mut needs = Vec::new();
        if let Some(labels) = &self.labels {
            needs.push(patching(LABELS, labels.line));
            if self.is_for_nodes {
                needs.extend(Relabel::fix_needs());
            }
        }
        if let Some(taints) = &self.taints {
            needs.push(patching(TAINTS, taints.line));
        }
        needs
    }

    /// The built-in policies raise its grade if it would evict a pod or reboot a node.
    pub fn fix(&self, cluster: &Cluster, object: Object, given: &Given) -> Result<Fix, Failure> {
        let labels = Arguments::edits(self.labels.as_ref(), given)?;
        let taints = Arguments::edits(self.taints.as_ref(), given)?;
        let steps = labels.iter().map(LabelEdit::describe);
        let mut summary = text::list(steps.chain(taints.iter().map(TaintEdit::describe)));
        summary[..1].make_ascii_uppercase();

        let fix = if labels.is_empty() {
            Fix::safe(summary)
        } else if self.is_for_nodes {
            relabel(&labels).fix(cluster, &[Node(object)], summary)
        } else {
            Fix::safe(summary).patch(label_patch(object, &labels))
        };
        Ok(fix.patch(taint_patch(object, &taints)))
    }
}

impl<Edit> Arguments<Edit> {
    fn compile(
        text: &'static Text,
        parse: fn(&'static str) -> Result<Edit, String>,
        scope: &mut Scope,
    ) -> Result<Self, Mistake> {
        let arguments = Self {
            template: scope.template(text, Subject::Each)?,
            line: line_of(text),
            parse,
        };
        if let Some(words) = arguments.template.as_literal() {
            arguments
                .parse_all(words)
                .map_err(|cause| Mistake::at(text, cause))?;
        }
        Ok(arguments)
    }

    fn edits(arguments: Option<&Self>, given: &Given) -> Result<Vec<Edit>, Failure> {
        let Some(arguments) = arguments else {
            return Ok(Vec::new());
        };
        let words = arguments.template.words(given)?.leak();
        let edits = arguments.parse_all(words);
        edits.map_err(|cause| Failure::new(arguments.line, cause))
    }

    fn parse_all(&self, words: &'static str) -> Result<Vec<Edit>, String> {
        if words.trim().is_empty() {
            return Err("the fix is empty".into());
        }
        words.split_whitespace().map(self.parse).collect()
    }
}

impl LabelEdit {
    fn parse(word: &'static str) -> Result<Self, String> {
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

    fn describe(&self) -> String {
        let key = self.key;
        match self.value {
            Some(value) => format!("set the label {key}={value}"),
            None => format!("remove the label {key}"),
        }
    }
}

/// A Machine is patched only where it would put the old label back. Its set may have other nodes, which
/// the rule does not mean.
fn relabel(edits: &[LabelEdit]) -> Relabel {
    let mut relabel = Relabel::default().sparing_machine_set();
    for edit in edits {
        relabel = match edit.value {
            Some(value) => relabel.set(edit.key, value),
            None => relabel.remove(edit.key),
        };
    }
    relabel
}

fn label_patch(object: Object, edits: &[LabelEdit]) -> Patch {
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

impl TaintEdit {
    fn parse(word: &'static str) -> Result<Self, String> {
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

    fn describe(&self) -> String {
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

fn taint_patch(node: Object, edits: &[TaintEdit]) -> Patch {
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
