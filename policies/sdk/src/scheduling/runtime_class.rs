//! What a RuntimeClass adds to the pods that name it.

use crate::{Cluster, Coverage, Json, Need, Placement, Toleration, kinds};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuntimeClass {
    pub name: &'static str,
    /// The selector and tolerations that admission adds. A class that was not read is taken to
    /// tolerate every taint.
    pub placement: Placement,
    pub was_read: bool,
    /// Whether the cluster is known to have no such class.
    pub is_missing: bool,
}

impl RuntimeClass {
    pub fn need() -> Need {
        let need = Need::of(kinds::RUNTIME_CLASS).fields(&["scheduling"]);
        need.supporting()
    }

    /// The one that a pod's spec names. Reads its `runtimeClassName`.
    pub fn of(cluster: &Cluster, pod_spec: Json) -> Option<Self> {
        let name = pod_spec.key("runtimeClassName").text();
        let name = name.filter(|name| !name.is_empty())?;
        let class = cluster.named(kinds::RUNTIME_CLASS, name).ok().flatten();
        let mut placement = Placement::default();
        match class.filter(|class| !class.leaves_open("scheduling")) {
            Some(class) => placement = Placement::new(class.get("scheduling")),
            None => placement.tolerations.push(Toleration::exists("", "")),
        }
        Some(Self {
            name,
            placement,
            was_read: class.is_some(),
            is_missing: class.is_none()
                && cluster.coverage(kinds::RUNTIME_CLASS) == Coverage::Whole,
        })
    }

    pub fn admit(&self, placement: &mut Placement) {
        let requirements = &self.placement.selector.requirements;
        placement
            .selector
            .requirements
            .extend_from_slice(requirements);
        placement
            .tolerations
            .extend_from_slice(&self.placement.tolerations);
    }
}
