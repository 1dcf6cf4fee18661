//! The workloads behind pods.

use super::GENERATIONS;
use super::pod::{self, Controller, Pod};
use super::pods::Pods;
use noderoles_sdk::{Cluster, Kind, Labels, Need, Object, kinds};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub const TEMPLATE_SPEC: &str = "spec.template.spec";
pub const TEMPLATE_LABELS: &str = "spec.template.metadata.labels";
pub const REPLICAS: &str = "spec.replicas";

/// The kinds that users scale.
pub const SCALABLE: [Kind; 2] = [kinds::DEPLOYMENT, kinds::STATEFUL_SET];
/// The kinds that a Deployment or a DeploymentConfig makes, one for each revision.
const REVISIONS: [Kind; 2] = [kinds::REPLICA_SET, kinds::REPLICATION_CONTROLLER];

pub fn needs() -> Vec<Need> {
    let mut needs = vec![Need::of(kinds::DAEMON_SET)];
    needs.extend(SCALABLE.map(|kind| {
        need(kind).fields(&GENERATIONS).fields(&[
            "spec.paused",
            "spec.podManagementPolicy",
            "spec.strategy.type",
            "spec.updateStrategy.type",
        ])
    }));
    needs.extend(REVISIONS.map(|kind| need(kind).on_demand()));
    needs
}

fn need(kind: Kind) -> Need {
    let need = Need::of(kind).fields(&Controller::FIELDS).fields(&[
        REPLICAS,
        TEMPLATE_LABELS,
        "spec.template.spec.containers[*].ports[*].containerPort",
        "spec.template.spec.hostNetwork",
        "spec.template.spec.runtimeClassName",
        "status.readyReplicas",
    ]);
    pod::with_scheduling_fields(need, TEMPLATE_SPEC)
}

pub fn template_labels(workload: Object) -> Labels {
    Labels::new(workload.get(TEMPLATE_LABELS))
}

/// What makes a pod anew.
#[derive(Clone, Copy)]
pub struct Owner {
    /// What its users know it as: the Deployment, and not the ReplicaSet.
    pub workload: Controller,
    /// The object that says how many replicas there are to be, if it was read.
    pub scaled: Option<Object>,
    /// The object whose template a replacement comes from, if it was read.
    pub template: Option<Object>,
}

impl Owner {
    pub fn of_workload(workload: Object) -> Self {
        Self {
            workload: Controller::naming(workload),
            scaled: Some(workload),
            template: Some(workload),
        }
    }

    /// The operator of an OLM catalog makes its pod anew, although it may not be named as its controller.
    pub fn of_catalog(pod: Pod) -> Option<Self> {
        Some(Self::unread(Controller {
            api_version: "operators.coreos.com/v1alpha1",
            kind: "CatalogSource",
            namespace: pod.namespace(),
            name: pod
                .label("olm.catalogSource")
                .filter(|name| !name.is_empty())?,
        }))
    }

    fn unread(workload: Controller) -> Self {
        Self {
            workload,
            scaled: None,
            template: None,
        }
    }

    pub fn replicas(self) -> Option<usize> {
        Some(self.scaled?.get(REPLICAS).count().unwrap_or(1))
    }

    pub fn is_stateful_set(self) -> bool {
        self.workload.kind == kinds::STATEFUL_SET.name
    }

    /// Whether it makes a pod only once all those with lower numbers are Ready.
    pub fn keeps_order(self) -> bool {
        let is_ordered = |set: Object| set.known("spec.podManagementPolicy") != Some("Parallel");
        self.is_stateful_set() && self.scaled.is_some_and(is_ordered)
    }
}

type PodsByWorkload = HashMap<Controller, Vec<Pod>>;

pub struct Owners<'a> {
    cluster: &'a Cluster,
    by_controller: RefCell<HashMap<Controller, Owner>>,
    by_namespace: RefCell<HashMap<&'static str, Rc<PodsByWorkload>>>,
}

impl<'a> Owners<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self {
            cluster,
            by_controller: RefCell::default(),
            by_namespace: RefCell::default(),
        }
    }

    /// Has them listed on a live cluster, in the same round as the pods.
    pub fn ask_for_revisions(cluster: &Cluster) {
        for kind in REVISIONS {
            cluster.coverage(kind);
        }
    }

    pub fn of(&self, pod: Pod) -> Option<Owner> {
        let controller = pod.controller()?;
        let mut known = self.by_controller.borrow_mut();
        let find = || self.find(controller);
        Some(*known.entry(controller).or_insert_with(find))
    }

    /// The unfinished pods of a workload.
    pub fn pods_of(&self, workload: Controller, pods: &Pods) -> Vec<Pod> {
        let group = || {
            let mut groups = PodsByWorkload::new();
            for pod in pods.in_namespace(workload.namespace) {
                if let Some(owner) = self.of(pod).filter(|_| !pod.is_finished()) {
                    groups.entry(owner.workload).or_default().push(pod);
                }
            }
            Rc::new(groups)
        };
        let mut known = self.by_namespace.borrow_mut();
        let groups = known.entry(workload.namespace).or_insert_with(group);
        groups.get(&workload).cloned().unwrap_or_default()
    }

    fn find(&self, controller: Controller) -> Owner {
        let Some(object) = self.read(controller) else {
            return self
                .guess_deployment(controller)
                .unwrap_or(Owner::unread(controller));
        };
        let own = Owner::of_workload(object);
        match Controller::of(object) {
            Some(parent) if parent.kind == kinds::DEPLOYMENT.name => Owner {
                workload: parent,
                scaled: self.read(parent).or(own.scaled),
                ..own
            },
            Some(parent) if parent.kind == "DeploymentConfig" => Owner {
                workload: parent,
                ..own
            },
            _ => own,
        }
    }

    /// Many dumps lack ReplicaSets. Each is named after its Deployment, plus a hash.
    fn guess_deployment(&self, controller: Controller) -> Option<Owner> {
        if controller.kind != kinds::REPLICA_SET.name {
            return None;
        }
        let without_hash = controller.name.rsplit_once('-').map(|(name, _hash)| name);
        let mut names = [Some(controller.name), without_hash].into_iter().flatten();
        let find = |name| {
            self.cluster
                .namespaced(kinds::DEPLOYMENT, controller.namespace, name)
        };
        names.find_map(find).map(Owner::of_workload)
    }

    fn read(&self, controller: Controller) -> Option<Object> {
        let mut all_kinds = SCALABLE.into_iter().chain(REVISIONS);
        let kind = all_kinds.find(|kind| kind.name == controller.kind)?;
        let object = self
            .cluster
            .namespaced(kind, controller.namespace, controller.name);
        object.filter(|object| !object.is_part())
    }
}
