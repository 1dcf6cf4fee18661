//! The `fix` of a rule.

mod labels;
mod taints;

use crate::definition;
use crate::expression::{Failure, Given, Read};
use crate::mistake::{Mistake, Text, line_of};
use crate::path::Path;
use crate::scope::{Scope, Subject};
use crate::selection::Selection;
use crate::template::Template;
use labels::{LABELS, LabelEdit, label_patch, relabel};
use noderoles_sdk::{Cluster, Fix, Need, Node, Object, Relabel, text};
use serde_saphyr::Spanned;
use taints::{TAINTS, TaintEdit, taint_patch};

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
            // An item is removed by its whole value.
            let read = Read::whole(Path::of(&["spec", "taints"]), line_of(taint));
            scope.subjects.fields.add(read)?;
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
