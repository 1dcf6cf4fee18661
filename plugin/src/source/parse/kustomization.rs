//! What a kustomization takes in, and whether it makes more of that than its files show.

use super::fields::Fields;
use super::kinds_named_in;
use crate::source::paths;
use noderoles_engine::snapshot::{Demand, FieldPath};
use serde_json::Value;

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

const RESOURCE_KEYS: [&str; 3] = ["resources", "bases", "components"];
const PATCH_KEYS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];
const GENERATING_KEYS: [&str; 3] = ["generators", "helmCharts", "helmChartInflationGenerator"];
const REWRITING_KEYS: [&str; 7] = [
    "commonLabels",
    "labels",
    "namePrefix",
    "nameSuffix",
    "replacements",
    "replicas",
    "transformers",
];

/// Paths are as it writes them.
#[derive(Clone, Default)]
pub struct Kustomization {
    pub resources: Vec<String>,
    pub patch_files: Vec<String>,
    pub namespace: Option<String>,
    /// A key by which it may make a needed object that is in no file.
    pub generates_by: Option<&'static str>,
    /// A key by which it may change a needed object in a way that no file shows.
    pub rewrites_by: Option<&'static str>,
}

impl Kustomization {
    /// None unless the document is one. Its kind may be left out.
    pub fn of(fields: &Fields, file: &str, demand: &Demand) -> Option<Self> {
        let is_one = match fields.text("apiVersion") {
            Some(api_version) => api_version.starts_with("kustomize.config.k8s.io/"),
            None => NAMES.contains(&paths::file_name(file)),
        };
        if !is_one {
            return None;
        }
        let is_used = |key: &&str| fields.has(&[key]);
        let mut kustomization = Self {
            generates_by: GENERATING_KEYS.into_iter().find(is_used),
            rewrites_by: REWRITING_KEYS.into_iter().find(is_used),
            namespace: fields.text("namespace").map(Into::into),
            ..Self::default()
        };
        let annotations = fields.child("commonAnnotations").0;
        if annotations
            .iter()
            .any(|field| reads_annotation(demand, &field.key))
        {
            kustomization.rewrites_by = Some("commonAnnotations");
        }
        for key in RESOURCE_KEYS {
            for resource in list(fields, key) {
                let path = resource.as_str().map(String::from);
                kustomization.resources.extend(path);
            }
        }
        for key in PATCH_KEYS {
            for patch in list(fields, key) {
                kustomization.add_patch(&patch, key, demand);
            }
        }
        let makes_needed = |generator: &Value| {
            let name = generator["name"].as_str();
            let mut queries = demand.kind(Some(""), "ConfigMap")?.queries.iter();
            queries.find(|query| query.name.is_none() || query.name.as_deref() == name)
        };
        let generators = list(fields, "configMapGenerator");
        if generators.iter().find_map(makes_needed).is_some() {
            kustomization.generates_by = Some("configMapGenerator");
        }
        Some(kustomization)
    }

    /// A patch is a path, its own text, or a mapping with either and perhaps a target.
    fn add_patch(&mut self, patch: &Value, key: &'static str, demand: &Demand) {
        let (path, text) = match patch.as_str() {
            Some(text) if text.contains(':') => (None, Some(text)),
            Some(path) => (Some(path), None),
            None => (patch["path"].as_str(), patch["patch"].as_str()),
        };
        self.patch_files.extend(path.map(String::from));
        let target = &patch["target"];
        let may_rewrite = match target["kind"].as_str() {
            // A target's kind may be a pattern.
            Some(kind) => {
                !kind.chars().all(char::is_alphanumeric) || demand.essential_kind(kind).is_some()
            }
            None if target.is_object() => true,
            None => text.is_some_and(|text| !kinds_named_in(text, demand).is_empty()),
        };
        if may_rewrite {
            self.rewrites_by = Some(key);
        }
    }
}

fn reads_annotation(demand: &Demand, key: &str) -> bool {
    let field = FieldPath::of(["metadata", "annotations", key]);
    demand.kinds().iter().any(|kind| kind.reads(&field))
}

fn list(fields: &Fields, key: &str) -> Vec<Value> {
    let json = fields.json(key).unwrap_or_default();
    serde_json::from_str(json).unwrap_or_default()
}
