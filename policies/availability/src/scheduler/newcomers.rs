//! All the newcomers of a rehearsal. Replicas share one, as a rollout replaces every pod there is.

use super::Newcomer;
use crate::cluster::pod::{Controller, Pod};
use noderoles_sdk::{Cluster, Json, Object};
use std::collections::HashMap;

#[derive(Default)]
pub struct Newcomers {
    pub all: Vec<Newcomer>,
    /// How many pods they stand for.
    pub pods: usize,
    /// The last pod of each controller that got a newcomer of its own, with that one's number.
    models: HashMap<Controller, (Pod, usize)>,
}

impl Newcomers {
    /// Returns its number.
    pub fn add(&mut self, newcomer: Newcomer) -> usize {
        self.pods += 1;
        self.all.push(newcomer);
        self.all.len() - 1
    }

    /// Returns the number of what takes a pod's place.
    pub fn replace(&mut self, cluster: &Cluster, pod: Pod, template: Option<Object>) -> usize {
        let controller = pod.controller();
        let model = controller.and_then(|controller| self.models.get(&controller));
        if let Some(&(_, number)) = model.filter(|(model, _)| are_alike(*model, pod)) {
            self.pods += 1;
            return number;
        }
        let number = self.add(Newcomer::replacing(cluster, pod, template));
        self.models
            .extend(controller.map(|controller| (controller, (pod, number))));
        number
    }
}

/// Each pod has a node of its own, and a name of its own for the volume with its token.
fn are_alike(ours: Pod, theirs: Pod) -> bool {
    let shared = |pod: Pod| {
        let entries = pod.spec().entries().iter();
        entries.filter(|(key, _)| !matches!(*key, "nodeName" | "volumes"))
    };
    let claims = |pod: Pod| {
        let volumes = pod.spec().key("volumes").items().iter();
        let of_each = volumes
            .flat_map(|volume| [volume.key("persistentVolumeClaim"), volume.key("ephemeral")]);
        of_each.filter(|claim| *claim != Json::Null)
    };
    ours.labels() == theirs.labels()
        && shared(ours).eq(shared(theirs))
        && claims(ours).eq(claims(theirs))
}
