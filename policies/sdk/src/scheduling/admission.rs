//! What admission adds to the pods of each namespace.

use crate::{Cluster, Json, Need, NotRun, NotRunCode, Object, ProjectSelector, Toleration, kinds};
use std::collections::HashMap;

const DEFAULT_TOLERATIONS: &str =
    "metadata.annotations[scheduler.alpha.kubernetes.io/defaultTolerations]";

/// The selector and the tolerations that the new pods of one namespace are given.
#[non_exhaustive]
pub struct Admission {
    /// None where the cluster has no such thing as a default; an error where it is unknown.
    pub selector: Result<Option<ProjectSelector>, NotRun>,
    pub tolerations: Vec<Toleration>,
}

impl Admission {
    pub fn needs() -> Vec<Need> {
        let mut needs = ProjectSelector::needs();
        needs.push(Need::of(kinds::NAMESPACE).fields(&[DEFAULT_TOLERATIONS]));
        needs
    }

    /// None if the Namespace was not read.
    pub fn of(cluster: &Cluster, namespace: &str) -> Option<&'static Self> {
        cluster.derived(Self::by_namespace).get(namespace)
    }

    fn by_namespace(cluster: &Cluster) -> HashMap<&'static str, Self> {
        let default = match ProjectSelector::cluster_default(cluster) {
            Ok(default) => Ok(Some(default)),
            Err(why) if why.is(NotRunCode::NotServed) => Ok(None),
            Err(why) => Err(why),
        };
        let mut admissions = HashMap::new();
        for &namespace in cluster.seen(kinds::NAMESPACE) {
            let selector = match ProjectSelector::of_namespace(cluster, namespace) {
                Some(own) => Ok(Some(own)),
                None if namespace.is_part() => Err(NotRun::partial(
                    "the input holds only a part of a workload's namespace",
                )),
                None => default.clone(),
            };
            let admission = Self {
                selector,
                tolerations: default_tolerations(namespace),
            };
            admissions.insert(namespace.name(), admission);
        }
        admissions
    }
}

fn default_tolerations(namespace: Object) -> Vec<Toleration> {
    let Some(text) = namespace.get(DEFAULT_TOLERATIONS).text() else {
        return Vec::new();
    };
    let list = Json::parse(text.into()).unwrap_or_default();
    list.items().iter().copied().map(Toleration::new).collect()
}
