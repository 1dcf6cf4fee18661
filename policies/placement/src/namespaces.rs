//! What admission adds to the pods of each namespace.

use noderoles_sdk::{Cluster, Json, Need, NotRun, Object, ProjectSelector, Toleration, kinds};
use std::collections::HashMap;

const DEFAULT_TOLERATIONS: &str =
    "metadata.annotations[scheduler.alpha.kubernetes.io/defaultTolerations]";

pub fn needs() -> Vec<Need> {
    let mut needs = ProjectSelector::needs();
    needs.push(Need::of(kinds::NAMESPACE).fields(&[DEFAULT_TOLERATIONS]));
    needs
}

pub struct Admission {
    /// None where the cluster has no such thing as a default; an error where it is unknown.
    pub selector: Result<Option<ProjectSelector>, NotRun>,
    pub tolerations: Vec<Toleration>,
}

impl Admission {
    /// None if the Namespace was not read.
    pub fn of(cluster: &Cluster, namespace: &str) -> Option<&'static Self> {
        let all: &HashMap<_, _> = cluster.derived(|cluster| {
            let default = match ProjectSelector::cluster_default(cluster) {
                Err(why) if why.code == "not-served" => Ok(None),
                default => default.map(Some),
            };
            cluster
                .seen(kinds::NAMESPACE)
                .iter()
                .map(|&it| (it.name(), Self::new(cluster, it, &default)))
                .collect()
        });
        all.get(namespace)
    }

    fn new(
        cluster: &Cluster,
        namespace: Object,
        default: &Result<Option<ProjectSelector>, NotRun>,
    ) -> Self {
        let tolerations = namespace
            .get(DEFAULT_TOLERATIONS)
            .text()
            .and_then(|text| Json::parse(text.into()).ok());
        Self {
            selector: ProjectSelector::of_namespace(cluster, namespace)
                .map_or_else(|| default.clone(), |own| Ok(Some(own))),
            tolerations: tolerations
                .unwrap_or_default()
                .items()
                .iter()
                .copied()
                .map(Toleration::new)
                .collect(),
        }
    }
}
