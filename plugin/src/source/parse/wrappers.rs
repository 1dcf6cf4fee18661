//! Opens the objects that carry others: ACM policies, Hive's SyncSets and OpenShift's Templates.

use super::SyntaxError;
use super::fields::{Fields, Located};
use crate::source::entry::{Claim, Delivery};
use noderoles_engine::snapshot::ObjectRef;
use noderoles_yaml::Reader;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

const ACM: &str = "policy.open-cluster-management.io";
const MAX_WRAPPERS: usize = 10;

/// What the wrappers around an object say about it.
#[derive(Clone, Copy, Default)]
pub struct Wrapping {
    pub claim: Claim,
    pub depth: usize,
    /// The `remediationAction` of the outermost ACM policy that has one.
    is_enforced: Option<bool>,
}

impl Wrapping {
    pub fn delivery(self) -> Delivery {
        match self.is_enforced {
            Some(false) => Delivery::Never,
            _ if self.depth > 0 => Delivery::Wrapped,
            _ => Delivery::Direct,
        }
    }

    /// The wrapping of something inside this wrapper.
    pub fn around(self, claim: Claim, line: usize) -> Result<Self, SyntaxError> {
        if self.depth == MAX_WRAPPERS {
            let message = format!("an object is wrapped in more than {MAX_WRAPPERS} others");
            return Err(SyntaxError::at(line, message));
        }
        // What is inside a wrapper that must not exist is not to exist either.
        let is_deleted = self.claim == Claim::Deletion;
        Ok(Self {
            claim: if is_deleted { Claim::Deletion } else { claim },
            depth: self.depth + 1,
            ..self
        })
    }
}

pub enum Content {
    Object {
        json: String,
        line: usize,
        claim: Claim,
    },
    /// It matters if `text` names a needed kind.
    Unopened { text: String, reason: String },
    /// It has no effect on any cluster.
    Inert { line: usize, reason: &'static str },
}

impl Content {
    fn object(object: Located, claim: Claim) -> Self {
        Self::Object {
            json: object.json.into(),
            line: object.line,
            claim,
        }
    }
}

/// What a wrapper holds, and the wrapping for that. None if the object is no wrapper.
pub fn open(
    id: &ObjectRef,
    fields: &Fields,
    line: usize,
    mut wrapping: Wrapping,
) -> Option<(Vec<Content>, Wrapping)> {
    let spec = || Some(fields.located("spec", line)?.fields());
    let contents = match (id.group(), id.kind.as_str()) {
        (ACM, "Policy") => {
            let spec = spec()?;
            wrapping.is_enforced = wrapping.is_enforced.or(is_enforced(&spec));
            policy(&spec, line)
        }
        (ACM, "ConfigurationPolicy") => {
            let spec = spec()?;
            let own = is_enforced(&spec).unwrap_or(false);
            wrapping.is_enforced = wrapping.is_enforced.or(Some(own));
            configuration_policy(&spec, line)
        }
        ("hive.openshift.io", "SyncSet" | "SelectorSyncSet") => sync_set(&spec()?, line),
        ("template.openshift.io" | "", "Template") => template(fields, line),
        _ => return None,
    };
    Some((contents, wrapping))
}

/// For text that cannot be parsed.
pub fn names_a_wrapper(text: &str) -> bool {
    let signs = [ACM, "SyncSet", "template.openshift.io"];
    signs.iter().any(|sign| text.contains(sign))
}

fn is_enforced(spec: &Fields) -> Option<bool> {
    let action = spec.text("remediationAction")?;
    Some(action.eq_ignore_ascii_case("enforce"))
}

fn policy(spec: &Fields, line: usize) -> Vec<Content> {
    if spec.json("disabled") == Some("true") {
        let reason = "the Policy is disabled";
        return vec![Content::Inert { line, reason }];
    }
    let mut contents = Vec::new();
    for template in spec.items("policy-templates", line) {
        if let Some(object) = template.fields().located("objectDefinition", line) {
            contents.push(Content::object(object, Claim::Unstated));
        }
    }
    contents
}

fn configuration_policy(spec: &Fields, line: usize) -> Vec<Content> {
    let templates = spec.items("object-templates", line);
    let mut contents: Vec<_> = templates.into_iter().filter_map(object_template).collect();
    if let Some(text) = spec.text("object-templates-raw")
        && let Some(raw) = spec.located("object-templates-raw", line)
    {
        // The text of a block starts on the line after its key.
        contents.extend(raw_templates(&text, raw.line + 1));
    }
    contents
}

fn object_template(template: Located) -> Option<Content> {
    let fields = template.fields();
    let lowercase = |key| fields.text(key).unwrap_or_default().to_ascii_lowercase();
    let claim = match lowercase("complianceType").as_str() {
        // Labels that it leaves out then stay.
        "mustonlyhave" if lowercase("metadataComplianceType") == "musthave" => Claim::Minimum,
        "mustonlyhave" => Claim::Whole,
        "mustnothave" => Claim::Deletion,
        _ => Claim::Minimum,
    };
    let object = fields.located("objectDefinition", template.line)?;
    Some(Content::object(object, claim))
}

fn raw_templates(text: &str, first_line: usize) -> Vec<Content> {
    if !text.contains("{{")
        && let Ok(Some(list)) = Reader::new(text, first_line).next_document(None)
    {
        let templates = Located::of(&list).items();
        return templates.into_iter().filter_map(object_template).collect();
    }
    let reason = "its `object-templates-raw` is not plain YAML. Render it with `policytools \
                  template-resolver`, and pipe that into `-f -`";
    vec![Content::Unopened {
        text: text.into(),
        reason: reason.into(),
    }]
}

fn sync_set(spec: &Fields, line: usize) -> Vec<Content> {
    let mut contents = Vec::new();
    for resource in spec.items("resources", line) {
        contents.push(Content::object(resource, Claim::Unstated));
    }
    for patch in spec.items("patches", line) {
        contents.extend(hive_patch(&patch.fields(), patch.line));
    }
    contents
}

/// An entry of a SyncSet's `patches`, which some repositories keep in a file of its own.
pub fn hive_patch(fields: &Fields, line: usize) -> Option<Content> {
    let text = fields.text("patch")?;
    let api_version = fields.text("apiVersion")?;
    let kind = fields.text("kind")?;
    let name = fields.text("name")?;
    let identity = json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": { "name": name, "namespace": fields.text("namespace") },
    });
    let Ok(mut patch @ Value::Object(_)) = super::yaml_value(&text) else {
        let reason = format!(
            "its patch of the {kind} {name} at line {line} is no merge patch, so it means nothing \
             without the object. Forecast it with `what-if patch --type json`"
        );
        let text = identity.to_string();
        return Some(Content::Unopened { text, reason });
    };
    json_patch::merge(&mut patch, &identity);
    Some(Content::Object {
        json: patch.to_string(),
        line,
        claim: Claim::Patch,
    })
}

/// Its objects as `oc process` makes them with no `-p`. A parameter with no value stays a placeholder.
fn template(fields: &Fields, line: usize) -> Vec<Content> {
    if fields.has(&["metadata", "uid"]) {
        let reason = "a Template that a cluster stores does nothing until it is processed";
        return vec![Content::Inert { line, reason }];
    }
    let mut replacements = Vec::new();
    for parameter in fields.items("parameters", line) {
        let parameter = parameter.fields();
        if let (Some(name), Some(value)) = (parameter.text("name"), parameter.text("value")) {
            replacements.extend(replacements_for(&name, &value));
        }
    }
    let mut contents = Vec::new();
    for object in fields.items("objects", line) {
        let mut json = object.json.to_owned();
        for (reference, value) in &replacements {
            json = json.replace(reference, value);
        }
        contents.push(Content::Object {
            json,
            line: object.line,
            claim: Claim::Unstated,
        });
    }
    contents
}

/// Each way to refer to a parameter in JSON text, with what takes its place.
fn replacements_for(name: &str, value: &str) -> Vec<(String, String)> {
    // One value could otherwise multiply the next.
    if value.contains("${") {
        return Vec::new();
    }
    let quoted = Value::from(value).to_string();
    let inside_text = quoted[1..quoted.len() - 1].to_owned();
    let as_value = match serde_json::from_str::<IgnoredAny>(value) {
        Ok(_) => value.replace('\n', " "),
        Err(_) => quoted,
    };
    vec![
        (format!("\"${{{{{name}}}}}\""), as_value),
        (format!("${{{name}}}"), inside_text),
    ]
}
