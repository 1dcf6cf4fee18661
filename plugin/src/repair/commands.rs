//! A patch as the `oc` commands that would do the same.

use crate::snapshot::{Demand, FieldPath, LabelSelector, Patch, Snapshot};
use crate::source::live::ConnectionFlags;
use crate::terminal;
use serde_json::{Value, json};

/// How commands start, and the flags that aim them at the cluster that was read. Credentials are never repeated.
#[derive(Clone)]
pub struct Shell {
    client: &'static str,
    aim: Vec<String>,
}

impl Shell {
    pub fn new(client: &'static str, flags: &ConnectionFlags, context: Option<&str>) -> Self {
        let kubeconfig = flags
            .kubeconfig
            .as_ref()
            .map(|path| path.display().to_string());
        let server = flags
            .server
            .as_deref()
            .filter(|server| !server.contains('@'));
        let given = [
            ("kubeconfig", kubeconfig.as_deref()),
            ("context", context),
            ("cluster", flags.cluster.as_deref()),
            ("user", flags.user.as_deref()),
            ("server", server),
            ("as", flags.as_user.as_deref()),
        ];
        Self {
            client,
            aim: given
                .into_iter()
                .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
                .collect(),
        }
    }

    /// A command of this plugin.
    pub fn plugin(&self, words: &[&str]) -> String {
        self.line(
            ["noderoles"]
                .iter()
                .chain(words)
                .map(|word| word.to_string()),
        )
    }

    /// Adds the flags to the commands in a policy's help. They go first, as such a command may have a pipe in it.
    pub fn aim(&self, help: &mut String) {
        let aimed = |line: &str| match line.strip_prefix("$ oc ") {
            Some(rest) if !rest.starts_with("noderoles") => {
                format!(
                    "$ {} {rest}",
                    Self {
                        client: "oc",
                        ..self.clone()
                    }
                    .line([])
                )
            }
            _ => line.into(),
        };
        *help = help.split('\n').map(aimed).collect::<Vec<_>>().join("\n");
    }

    fn line(&self, words: impl IntoIterator<Item = String>) -> String {
        let words = words.into_iter().chain(self.aim.iter().cloned());
        words.fold(self.client.to_owned(), |line, word| {
            format!("{line} {}", quote(&word))
        })
    }

    pub fn commands(&self, patch: &Patch, snapshot: &Snapshot, demand: &Demand) -> Vec<String> {
        let (Some(object), Some(kind)) =
            (snapshot.get(&patch.object), demand.kind_of(&patch.object))
        else {
            return Vec::new();
        };
        let (id, current) = (&patch.object, object.value());
        let mut wanted = current.clone();
        if patch
            .edits
            .iter()
            .try_for_each(|edit| edit.apply(&mut wanted))
            .is_err()
        {
            return Vec::new();
        }
        let resource = if id.group().is_empty() {
            id.kind.to_lowercase()
        } else {
            kind.resource.to_string()
        };
        // A name that starts with a dash must not be taken for a flag.
        let mut target = if id.name.starts_with('-') {
            vec![format!("{resource}/{}", id.name)]
        } else {
            vec![resource, id.name.clone()]
        };
        target.extend(
            id.namespace
                .iter()
                .map(|namespace| format!("--namespace={namespace}")),
        );
        let command = |verb: &str, rest: Vec<String>| {
            self.line(
                [verb.to_owned()]
                    .into_iter()
                    .chain(target.clone())
                    .chain(rest),
            )
        };

        let changed: Vec<&FieldPath> = changed_fields(patch, &current, &wanted).collect();
        let as_pairs = |map: &str| {
            changed
                .iter()
                .map(|field| pair(field, map, &wanted))
                .collect::<Option<Vec<_>>>()
        };
        let overwrite = changed
            .iter()
            .any(|field| field.find(&current).is_some() && field.find(&wanted).is_some());
        let overwrite = overwrite.then(|| "--overwrite".to_owned());
        let is_scalar = |field: &&FieldPath| {
            field
                .find(&wanted)
                .is_none_or(|value| !value.is_object() && !value.is_array())
        };
        vec![match (as_pairs("labels"), as_pairs("annotations")) {
            _ if changed.is_empty() => return Vec::new(),
            (Some(pairs), _) => command("label", pairs.into_iter().chain(overwrite).collect()),
            (_, Some(pairs)) => command("annotate", pairs.into_iter().chain(overwrite).collect()),
            _ if changed.iter().all(is_scalar) => command(
                "patch",
                patch_flags("merge", &merge_patch(&changed, &wanted)),
            ),
            _ => command(
                "patch",
                patch_flags("json", &json_operations(patch, &current, &wanted).into()),
            ),
        }]
    }
}

pub(super) fn changed_fields<'a>(
    patch: &'a Patch,
    current: &'a Value,
    wanted: &'a Value,
) -> impl Iterator<Item = &'a FieldPath> {
    let mut fields: Vec<_> = patch.edits.iter().map(|edit| &edit.field).collect();
    fields.sort();
    fields.dedup_by(|inner, outer| outer.contains(inner));
    fields
        .into_iter()
        .filter(|field| field.find(current) != field.find(wanted))
}

/// `key=value` or `key-`, if the field is an entry of `metadata.MAP`.
fn pair(field: &FieldPath, map: &str, wanted: &Value) -> Option<String> {
    let [top, below, key] = field.keys() else {
        return None;
    };
    if top != "metadata" || below != map || LabelSelector::validate_label(key, "").is_err() {
        return None;
    }
    match field.find(wanted) {
        Some(value) => Some(format!("{key}={}", value.as_str()?)),
        None => Some(format!("{key}-")),
    }
}

fn merge_patch(fields: &[&FieldPath], wanted: &Value) -> Value {
    let mut patch = json!({});
    for field in fields {
        *field
            .keys()
            .iter()
            .fold(&mut patch, |parent, key| &mut parent[key]) =
            field.find(wanted).cloned().unwrap_or_default();
    }
    patch
}

fn patch_flags(kind: &str, patch: &Value) -> Vec<String> {
    vec![format!("--type={kind}"), "-p".into(), patch.to_string()]
}

/// The JSON Patch operations that turn `current` into `wanted`.
pub fn json_operations(patch: &Patch, current: &Value, wanted: &Value) -> Vec<Value> {
    // A missing parent is added whole, once.
    let reach =
        |field: &FieldPath| field.prefix((field.depth_in(current) + 1).min(field.keys().len()));
    let mut fields: Vec<FieldPath> = changed_fields(patch, current, wanted).map(reach).collect();
    fields.dedup();
    let operations = |field: &FieldPath| match (field.find(current), field.find(wanted)) {
        (Some(Value::Array(old)), Some(Value::Array(new))) if new.starts_with(old) => new
            [old.len()..]
            .iter()
            .map(|item| json!({"op": "add", "path": field.pointer() + "/-", "value": item}))
            .collect(),
        (_, Some(value)) => vec![json!({"op": "add", "path": field.pointer(), "value": value})],
        (_, None) => vec![json!({"op": "remove", "path": field.pointer()})],
    };
    fields.iter().flat_map(operations).collect()
}

/// One word for a POSIX shell.
pub fn quote(word: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_./=:,@+".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_bare) {
        word.into()
    } else if word.contains(terminal::is_unsafe) {
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte).into()
            } else {
                format!("\\x{byte:02x}")
            }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn bash_reads_back_every_quoted_word() {
        for word in [
            "a=b",
            "",
            "it's",
            "$(date) `date` *",
            "a b\nc\u{1b}[0m\u{202e}f",
            "~",
            "{\"a\":[1]}",
        ] {
            let quoted = quote(word);
            assert!(!quoted.contains(terminal::is_unsafe));
            let output = std::process::Command::new("bash")
                .args(["-c", &format!("printf %s {quoted}")])
                .output()
                .unwrap();
            assert_eq!(output.stdout, word.as_bytes());
        }
    }
}
