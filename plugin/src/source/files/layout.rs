//! What a file's place in a folder or archive says about it, before it is opened.

use noderoles_engine::snapshot::{Demand, Query, supplied};

pub enum Expectation {
    Skip(&'static str),
    /// The `timestamp` of a must-gather.
    Time,
    /// A dump keeps objects of this needed kind here.
    Kind(String),
    /// YAML or JSON, going by its extension.
    Data,
    Unknown,
}

const DATA_EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];
const FOREIGN_EXTENSIONS: [&str; 28] = [
    "adoc", "backup", "bak", "crt", "go", "html", "ign", "j2", "key", "log", "md", "old", "orig",
    "pem", "png", "py", "rst", "sh", "stderr", "swp", "tar", "template", "tf", "tgz", "tmpl",
    "tpl", "wasm", "zip",
];
const FOREIGN_FOLDERS: [&str; 4] = ["auth", ".git", "__MACOSX", "node_modules"];

/// What `oc adm inspect` collects from the API groups whose names could as well be folders of a GitOps tree.
const INSPECTED_PLURALS: [&str; 17] = [
    "configmaps",
    "cronjobs",
    "daemonsets",
    "deployments",
    "endpoints",
    "events",
    "horizontalpodautoscalers",
    "jobs",
    "persistentvolumeclaims",
    "poddisruptionbudgets",
    "pods",
    "replicasets",
    "replicationcontrollers",
    "secrets",
    "serviceaccounts",
    "services",
    "statefulsets",
];

pub fn is_never_entered(folder: &str) -> bool {
    folder
        .split('/')
        .any(|name| FOREIGN_FOLDERS.contains(&name))
}

/// `path` starts at the folder or archive that the user named.
pub fn expect(path: &str, demand: &Demand) -> Expectation {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let lower = name.to_lowercase();
    let name = lower.trim_end_matches(".gz").trim_end_matches(".xz");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut parts: Vec<&str> = folder.split('/').collect();
    if is_never_entered(folder)
        || name.starts_with('.')
        || stem == "secrets"
        || name.starts_with("kubeconfig")
    {
        return Expectation::Skip("hidden, or may hold credentials");
    }
    if name == "timestamp" {
        return Expectation::Time;
    }
    if !DATA_EXTENSIONS.contains(&extension) {
        let is_in_log_folder = parts
            .iter()
            .any(|part| *part == "logs" || part.ends_with("_logs"));
        let is_log = is_in_log_folder || name.contains(".log.");
        let is_foreign = is_log || name.ends_with('~') || FOREIGN_EXTENSIONS.contains(&extension);
        return if is_foreign {
            Expectation::Skip("not YAML or JSON")
        } else {
            Expectation::Unknown
        };
    }
    parts.push(stem);
    // A dump may start at any depth.
    let location = (0..parts.len()).find_map(|start| DumpLocation::of(&parts[start..]));
    let Some(location) = location else {
        return Expectation::Data;
    };
    match demand.queries().find(|query| location.may_answer(query)) {
        Some(query) => Expectation::Kind(query.resource.kind.clone()),
        None => Expectation::Skip("holds no kind that a policy reads"),
    }
}

/// The place of one kind in the tree of `oc adm inspect`, and so of a must-gather.
struct DumpLocation<'a> {
    namespace: Option<&'a str>,
    group: &'a str,
    plural: &'a str,
}

impl<'a> DumpLocation<'a> {
    fn of(parts: &[&'a str]) -> Option<Self> {
        let (namespace, group, plural) = match *parts {
            ["cluster-scoped-resources", group, plural]
            | ["cluster-scoped-resources", group, plural, _] => (None, group, plural),
            ["namespaces", namespace, "pods", folder, pod] if folder == pod => {
                (Some(namespace), "core", "pods")
            }
            ["namespaces", namespace, group, plural]
            | ["namespaces", namespace, group, plural, _] => {
                if !is_inspected(group, plural) {
                    return None;
                }
                (Some(namespace), group, plural)
            }
            _ => return None,
        };
        Some(Self {
            namespace,
            group: if group == "core" { "" } else { group },
            plural,
        })
    }

    fn may_answer(&self, query: &Query) -> bool {
        let Some(stored) = supplied::stored_as(query) else {
            return false;
        };
        let namespace_fits = match (self.namespace, stored.namespace) {
            (Some(ours), Some(wanted)) => ours == wanted,
            _ => true,
        };
        namespace_fits
            && stored.resource.group == self.group
            && stored.resource.plural == self.plural
    }
}

/// Whether `namespaces/NAME/GROUP/PLURAL` comes from `oc adm inspect`, rather than from a GitOps tree.
fn is_inspected(group: &str, plural: &str) -> bool {
    let is_api_group = group.ends_with(".openshift.io")
        || group.ends_with(".k8s.io")
        || group.ends_with(".coreos.com");
    let is_built_in = ["core", "apps", "batch", "policy", "autoscaling"].contains(&group);
    is_api_group || (is_built_in && INSPECTED_PLURALS.contains(&plural))
}
