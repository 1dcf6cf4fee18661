//! A pod that is yet to be scheduled, with all that it will ask for.

use super::footprint::Footprint;
use super::terms::{Holder, PodTerm, Spread};
use crate::cluster::owners::{TEMPLATE_SPEC, template_labels};
use crate::cluster::pod::{AFFINITY, ANTI_AFFINITY, Pod, SPREAD};
use crate::cluster::volumes::Volumes;
use noderoles_sdk::{
    Admission, Cluster, Json, Object, Placement, RuntimeClass, Selector, Workload,
};

pub struct Newcomer {
    pub holder: Holder,
    pub placement: Placement,
    /// The node that its template names, which bypasses the scheduler.
    pub node_name: Option<&'static str>,
    pub footprint: Footprint,
    pub priority: i64,
    pub may_preempt: bool,
    pub volumes: Volumes,
    pub affinity: Vec<PodTerm>,
    pub anti_affinity: Vec<PodTerm>,
    pub spread: Vec<Spread>,
    /// A scheduler whose filters are unknown.
    pub other_scheduler: Option<&'static str>,
    /// Why no node will do.
    pub obstacle: Option<String>,
}

impl Newcomer {
    /// A pod that exists, and has no node yet.
    pub fn waiting(cluster: &Cluster, pod: Pod) -> Self {
        let sources = Sources {
            template: Json::Null,
            pod: pod.spec(),
        };
        Self::new(cluster, holder_of(pod), sources, Placement::new(pod.spec()))
    }

    /// What takes a pod's place. The template decides where it speaks, and the old pod shows what
    /// admission adds to it.
    pub fn replacing(cluster: &Cluster, pod: Pod, template: Option<Object>) -> Self {
        let sources = Sources {
            template: template.map_or(Json::Null, |template| template.get(TEMPLATE_SPEC)),
            pod: pod.spec(),
        };
        let mut placement = Placement::new(pod.spec());
        if let Some(template) = template {
            let stated = Workload(template).placement();
            // The pod's selector holds that of its namespace as it then was, and its RuntimeClass's.
            let has_runtime_class = !sources.template.key("runtimeClassName").is_null();
            if namespace_selector(cluster, pod.namespace()).is_some() && !has_runtime_class {
                placement.selector = stated.selector;
            }
            placement.affinity = stated.affinity.or(placement.affinity);
            placement.tolerations.extend(stated.tolerations);
        }
        Self::new(cluster, holder_of(pod), sources, placement).admitted(cluster)
    }

    /// A pod of a workload's template as it now stands. It has the volumes, and the label values
    /// that the template leaves open, of the pod that it replaces.
    pub fn of_template(cluster: &Cluster, workload: Object, replaced: Option<Pod>) -> Self {
        let mut holder = Holder {
            namespace: workload.namespace().unwrap_or_default(),
            labels: template_labels(workload),
        };
        let template = workload.get(TEMPLATE_SPEC);
        for (key, value) in replaced.iter().flat_map(|pod| pod.labels().iter()) {
            if !holder.labels.has(key) {
                holder.labels = holder.labels.with(key, Some(value));
            }
        }
        let mut placement = Workload(workload).placement();
        if let Some(class) = RuntimeClass::of(cluster, template) {
            class.admit(&mut placement);
        }
        let sources = Sources {
            template,
            pod: template,
        };
        let mut newcomer = Self::new(cluster, holder, sources, placement);
        if let Some(pod) = replaced {
            newcomer.obstacle = None;
            newcomer.take_size_and_volumes(cluster, template, pod.spec());
        }
        newcomer.admitted(cluster)
    }

    fn new(cluster: &Cluster, holder: Holder, sources: Sources, placement: Placement) -> Self {
        let scheduler = sources.get("schedulerName").text();
        let mut newcomer = Self {
            holder,
            placement,
            node_name: sources
                .template
                .key("nodeName")
                .text()
                .filter(|name| !name.is_empty()),
            footprint: Footprint::default(),
            priority: 0,
            may_preempt: false,
            volumes: Volumes::default(),
            affinity: PodTerm::all(cluster, sources.get(AFFINITY), holder),
            anti_affinity: PodTerm::all(cluster, sources.get(ANTI_AFFINITY), holder),
            spread: Spread::all(sources.get(SPREAD), holder),
            other_scheduler: scheduler.filter(|name| !matches!(*name, "" | "default-scheduler")),
            obstacle: None,
        };
        newcomer.take_size_and_volumes(cluster, sources.template, sources.pod);
        newcomer
    }

    /// A StatefulSet's claims are only in its pods, so the volumes are always the pod's.
    fn take_size_and_volumes(&mut self, cluster: &Cluster, template: Json, pod: Json) {
        self.priority = pod.key("priority").int().unwrap_or(0);
        self.may_preempt = pod.key("preemptionPolicy").text() != Some("Never");
        self.footprint = Footprint::of_replacement(template, pod);
        self.take_volumes(Volumes::of(cluster, self.holder.namespace, pod));
    }

    pub fn take_volumes(&mut self, volumes: Volumes) {
        self.obstacle = volumes.obstacle.clone().or(self.obstacle.take());
        self.volumes = volumes;
        let drivers = self.volumes.attached.iter().map(|&(_, driver)| (driver, 1));
        self.footprint.attachments = drivers.collect();
    }

    /// With what its namespace adds today.
    fn admitted(mut self, cluster: &Cluster) -> Self {
        let namespace = self.holder.namespace;
        if let Some(admission) = Admission::of(cluster, namespace) {
            self.placement
                .tolerations
                .extend_from_slice(&admission.tolerations);
        }
        let requirements = &mut self.placement.selector.requirements;
        match namespace_selector(cluster, namespace) {
            Some(Ok(selector)) => {
                for inherited in selector.requirements {
                    if !requirements.contains(&inherited) {
                        requirements.push(inherited);
                    }
                }
            }
            Some(Err(_)) => {
                self.obstacle = Some("admission cannot parse its namespace's node selector".into());
            }
            None => {}
        }
        self
    }

    /// Whether the scheduler would treat the two alike.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.placement == other.placement
            && self.node_name == other.node_name
            && self.footprint == other.footprint
            && self.affinity == other.affinity
            && self.anti_affinity == other.anti_affinity
            && self.spread == other.spread
    }
}

/// The specs that a newcomer is put together from.
#[derive(Clone, Copy)]
struct Sources {
    template: Json,
    pod: Json,
}

impl Sources {
    fn get(self, path: &str) -> Json {
        match self.template.get(path) {
            Json::Null => self.pod.get(path),
            stated => stated,
        }
    }
}

pub fn holder_of(pod: Pod) -> Holder {
    Holder {
        namespace: pod.namespace(),
        labels: pod.labels(),
    }
}

/// None where it is unknown.
fn namespace_selector(cluster: &Cluster, namespace: &str) -> Option<Result<Selector, String>> {
    match Admission::of(cluster, namespace)?.selector.as_ref().ok()? {
        Some(project) => Some(project.parsed.clone()),
        None => Some(Ok(Selector::default())),
    }
}
