//! What a file's name and place say about it, before it is opened.

use crate::short_names;
use crate::source::{parse, paths};
use noderoles_engine::snapshot::{Demand, Query, Resource, supplied};

#[derive(PartialEq)]
pub enum Expectation {
    Skip(&'static str),
    /// The `timestamp` of a must-gather.
    Time,
    /// A dump keeps objects of this needed kind here.
    Kind(String),
    /// A dump would keep a kind here that is not needed, but this may be no dump.
    OtherKind,
    /// YAML or JSON, going by its name.
    Data,
    Unknown,
}

pub const KEPT_BY_A_TOOL: &str = "git or an archiver keeps its own data there";
pub const NO_NEEDED_KIND: &str = "holds no kind that a policy reads";

const COMPRESSION_EXTENSIONS: [&str; 4] = [".bz2", ".gz", ".xz", ".zst"];
const DATA_EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];
const BACKUP_EXTENSIONS: [&str; 6] = ["backup", "bak", "old", "orig", "rej", "swp"];
const CREDENTIAL_EXTENSIONS: [&str; 4] = ["crt", "ign", "key", "pem"];
/// These may quote a manifest, but are none.
const PROSE_AND_CODE_EXTENSIONS: [&str; 24] = [
    "adoc", "bash", "bats", "diff", "feature", "go", "groovy", "html", "java", "js", "markdown",
    "md", "mdx", "mk", "patch", "ps1", "py", "rb", "rego", "rs", "rst", "sh", "tf", "ts",
];
const PROSE_AND_CODE_NAMES: [&str; 5] = [
    "containerfile",
    "dockerfile",
    "jenkinsfile",
    "makefile",
    "readme",
];
const EXPORT_WORDS: [&str; 10] = [
    "all",
    "cluster",
    "dump",
    "export",
    "manifests",
    "objects",
    "out",
    "output",
    "rendered",
    "resources",
];
/// A must-gather names a folder after each image, with its digest.
const IMAGE_FOLDER_MARK: &str = "-sha256-";
const TOOL_FOLDERS: [&str; 2] = [".git", "__MACOSX"];

/// What `oc adm inspect` collects from the API groups whose names could as well be folders of a GitOps tree.
const INSPECTED: [(&str, &[&str]); 5] = [
    (
        "apps",
        &["daemonsets", "deployments", "replicasets", "statefulsets"],
    ),
    ("autoscaling", &["horizontalpodautoscalers"]),
    ("batch", &["cronjobs", "jobs"]),
    (
        "core",
        &[
            "configmaps",
            "endpoints",
            "events",
            "persistentvolumeclaims",
            "pods",
            "replicationcontrollers",
            "secrets",
            "serviceaccounts",
            "services",
        ],
    ),
    ("policy", &["poddisruptionbudgets"]),
];

/// A file's name in lower case, without the extension of its compression.
pub struct FileName {
    stem: String,
    pub extension: String,
}

impl FileName {
    pub fn of(path: &str) -> Self {
        let lowercase = paths::file_name(path).to_lowercase();
        let mut endings = COMPRESSION_EXTENSIONS.iter();
        let plain = endings.find_map(|ending| lowercase.strip_suffix(ending));
        let name = plain.unwrap_or(&lowercase);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        Self {
            stem: stem.into(),
            extension: extension.into(),
        }
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        extensions.contains(&self.extension.as_str())
    }

    fn is_of_prose_or_code(&self) -> bool {
        let has_such_a_name = PROSE_AND_CODE_NAMES.contains(&self.stem.as_str());
        self.has_extension(&PROSE_AND_CODE_EXTENSIONS)
            || (has_such_a_name && self.has_extension(&["", "txt"]))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.stem.split(|c: char| !c.is_alphanumeric())
    }

    /// Whether it is named as people name what a command printed.
    pub fn is_of_an_export(&self) -> bool {
        self.words().any(|word| EXPORT_WORDS.contains(&word))
    }

    /// The needed kind that a name such as `nodes.yaml`, `mcp.json` or `infra-pool.yaml` promises.
    pub fn kind(&self, demand: &Demand) -> Option<String> {
        let mut words: Vec<_> = self.words().collect();
        let joined = words.concat();
        words.insert(0, &joined);
        let essential = || demand.kinds().iter().filter(|kind| !kind.is_supporting);
        let resources = || essential().map(|kind| &kind.resource);
        let named = |word: &&str| resources().find(|resource| is_name_of(word, resource));
        let resource = words.iter().find_map(named)?;
        Some(resource.kind.clone())
    }
}

fn is_name_of(word: &str, resource: &Resource) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let stands_for = short_names::plural_of(word).or(short_names::plural_of(singular));
    // A file's name is likelier to mean the word `no` than nodes.
    let is_short_name = singular != "no" && stands_for == Some(&resource.plural);
    let is_pool = singular == "pool" && resource.kind.ends_with("Pool");
    let is_full_name = word == resource.plural || word.eq_ignore_ascii_case(&resource.kind);
    // Any file may be called `config`.
    singular != "config" && (is_full_name || is_short_name || is_pool)
}

pub fn is_never_entered(folder: &str) -> bool {
    folder.split('/').any(|name| TOOL_FOLDERS.contains(&name))
}

/// `file` is the whole path, and `inner_path` the piece of it below what the user named.
pub fn expect(file: &str, inner_path: &str, demand: &Demand) -> Expectation {
    let name = FileName::of(file);
    if let Some(reason) = why_skipped(file, inner_path, &name) {
        return Expectation::Skip(reason);
    }
    if paths::file_name(file) == "timestamp" {
        return Expectation::Time;
    }
    if parse::config_map_of(file).is_some() {
        return Expectation::Data;
    }
    if !name.has_extension(&DATA_EXTENSIONS) {
        if is_log_of_a_dump(inner_path) {
            return Expectation::Skip("a log");
        }
        let is_kustomization = parse::KUSTOMIZATION_NAMES.contains(&paths::file_name(file));
        return match is_kustomization {
            true => Expectation::Data,
            false => Expectation::Unknown,
        };
    }
    let mut names: Vec<&str> = file.split('/').collect();
    names.pop();
    names.push(&name.stem);
    // A dump may start at any depth.
    let location = (0..names.len()).find_map(|start| DumpLocation::of(&names[start..]));
    let Some(location) = location else {
        return Expectation::Data;
    };
    match demand.queries().find(|query| location.may_answer(query)) {
        Some(query) => Expectation::Kind(query.resource.kind.clone()),
        None if location.is_inspected() || is_in_image_folder(file) => {
            Expectation::Skip(NO_NEEDED_KIND)
        }
        None => Expectation::OtherKind,
    }
}

fn why_skipped(file: &str, inner_path: &str, name: &FileName) -> Option<&'static str> {
    if is_never_entered(inner_path) || name.stem.starts_with("._") {
        Some(KEPT_BY_A_TOOL)
    } else if holds_installer_credentials(file, name) {
        Some("holds credentials")
    } else if name.has_extension(&BACKUP_EXTENSIONS) || file.ends_with('~') {
        Some("a backup, which nothing applies")
    } else if name.is_of_prose_or_code() {
        Some("prose or a program")
    } else {
        None
    }
}

fn holds_installer_credentials(file: &str, name: &FileName) -> bool {
    let in_auth = [
        "kubeadmin-password",
        "kubeconfig",
        "kubeconfig-kubelet",
        "kubeconfig-loopback",
    ];
    let folder = paths::file_name(paths::shown(paths::parent(file)));
    (folder == "auth" && in_auth.contains(&paths::file_name(file)))
        || name.stem == ".openshift_install_state"
        || name.stem == ".openshift_install"
        || name.has_extension(&CREDENTIAL_EXTENSIONS)
}

fn is_log_of_a_dump(inner_path: &str) -> bool {
    let has_folder = |wanted: &str| {
        paths::parent(inner_path)
            .split('/')
            .any(|name| name == wanted)
    };
    let is_of_a_pod = has_folder("logs") && (has_folder("pods") || has_folder("pod"));
    is_of_a_pod || has_folder("audit_logs") || has_folder("host_service_logs")
}

/// The needed kind that an Insights archive keeps in `config/KIND/` or `config/KIND/NAMESPACE/`.
pub fn insights_kind(file: &str, demand: &Demand) -> Option<String> {
    let from_the_end: Vec<&str> = file.strip_suffix(".json")?.rsplit('/').take(4).collect();
    let folder = match from_the_end[..] {
        [_, folder, "config", ..] | [_, _, folder, "config"] => folder,
        [_, "openshift-machine-api", folder, ..] => folder,
        _ => return None,
    };
    let mut resources = demand.kinds().iter().map(|kind| &kind.resource);
    let resource = resources.find(|resource| is_name_of(folder, resource))?;
    Some(resource.kind.clone())
}

/// Whether it lies below a folder in which a must-gather has what one image collected.
pub fn is_in_image_folder(file: &str) -> bool {
    paths::parent(file).contains(IMAGE_FOLDER_MARK)
}

/// The place of one kind in the tree of `oc adm inspect`, and so of a must-gather.
struct DumpLocation<'a> {
    namespace: Option<&'a str>,
    group: &'a str,
    plural: &'a str,
}

impl<'a> DumpLocation<'a> {
    fn of(names: &[&'a str]) -> Option<Self> {
        let (namespace, group, plural) = match *names {
            ["cluster-scoped-resources", group, plural]
            | ["cluster-scoped-resources", group, plural, _] => (None, group, plural),
            ["namespaces", namespace, "pods", folder, pod] if folder == pod => {
                (Some(namespace), "core", "pods")
            }
            ["namespaces", namespace, group, plural]
            | ["namespaces", namespace, group, plural, _] => (Some(namespace), group, plural),
            _ => return None,
        };
        let location = Self {
            namespace,
            group,
            plural,
        };
        let is_like_a_dump = namespace.is_none() || group.contains('.') || location.is_inspected();
        is_like_a_dump.then_some(location)
    }

    fn is_inspected(&self) -> bool {
        let holds = |(group, plurals): &(&str, &[&str])| {
            *group == self.group && plurals.contains(&self.plural)
        };
        INSPECTED.iter().any(holds)
    }

    fn may_answer(&self, query: &Query) -> bool {
        let Some(stored) = supplied::stored_as(query) else {
            return false;
        };
        let namespace_fits = match (self.namespace, stored.namespace) {
            (Some(ours), Some(wanted)) => ours == wanted,
            _ => true,
        };
        let group = if self.group == "core" { "" } else { self.group };
        namespace_fits && stored.resource.group == group && stored.resource.plural == self.plural
    }
}

/// The name of a file without the long way into its dump.
pub fn shortened(file: &str) -> String {
    let names: Vec<&str> = file.split('/').collect();
    let after_image = names
        .iter()
        .rposition(|name| name.contains(IMAGE_FOLDER_MARK))
        .map(|place| place + 1);
    let at_root = names
        .iter()
        .position(|name| *name == "cluster-scoped-resources");
    match after_image.or(at_root) {
        Some(start) if start > 0 && start < names.len() => {
            format!(".../{}", names[start..].join("/"))
        }
        _ => file.into(),
    }
}
