//! What the source lacks for a forecast of pods.

use crate::cluster::is_platform_namespace;
use crate::cluster::owners::SCALABLE;
use crate::cluster::pods::Pods;
use crate::plan::{Event, Exit, Plan};
use noderoles_sdk::{Consequences, Coverage, Disruption, Effect, Kind, evidence, kinds, text};

const COLLECT: &str = "To collect them:\n$ oc get nodes,namespaces,pods,poddisruptionbudgets,deployments,replicasets,\
    statefulsets,daemonsets,pvc,pv,storageclasses,csinodes --all-namespaces -o json > pods.json";

/// Without one of these, some pod's fate is a guess.
const SUPPORTING: [Kind; 7] = [
    kinds::POD_DISRUPTION_BUDGET,
    kinds::REPLICA_SET,
    kinds::REPLICATION_CONTROLLER,
    kinds::PERSISTENT_VOLUME_CLAIM,
    kinds::PERSISTENT_VOLUME,
    kinds::STORAGE_CLASS,
    kinds::CSI_NODE,
];

/// True if there is a caveat that bears on every occasion.
pub fn write(plan: &Plan, consequences: &mut Consequences) -> bool {
    let pods = plan.pods();
    if pods.are_known() && pods.coverage != Coverage::Whole {
        let message = format!(
            "What becomes of its pods cannot be known: the input holds none that runs there. {COLLECT}"
        );
        for occasion in plan
            .occasions
            .iter()
            .filter(|occasion| !plan.shows_pods_of(occasion))
        {
            consequences.add(Effect::new(occasion.subject, Disruption::Unknown, &message));
        }
    }
    let caveats = all(plan);
    for message in &caveats {
        for occasion in &plan.occasions {
            // New replicas stop no pod, whether or not they find room.
            let disruption = match occasion.event {
                Event::Growth(_) => Disruption::No,
                _ => Disruption::Unknown,
            };
            consequences.add(Effect::new(occasion.subject, disruption, message));
        }
    }
    !caveats.is_empty()
}

fn all(plan: &Plan) -> Vec<String> {
    let pods = plan.pods();
    if pods.coverage == Coverage::Refused {
        return vec!["What becomes of its pods cannot be known: pods could not be read. Run `rbac` again for a role that may.".into()];
    }
    if !pods.are_known() {
        return vec![format!(
            "What becomes of its pods cannot be known: the input holds no running pods. {COLLECT}"
        )];
    }
    let mut caveats = Vec::from_iter(missing_namespaces(plan, pods));
    let refused = SUPPORTING
        .iter()
        .filter(|&&kind| plan.after.coverage(kind) == Coverage::Refused);
    let refused = text::list(refused.map(|kind| kind.plural));
    if !refused.is_empty() {
        caveats.push(format!("The forecast of pods goes without {refused}, which could not be read. Run `rbac` again for a role that may."));
    }
    let evicts = plan
        .occasions
        .iter()
        .any(|occasion| occasion.exit == Exit::Eviction && !occasion.pods.is_empty());
    if evicts && plan.after.coverage(kinds::POD_DISRUPTION_BUDGET) == Coverage::NotCollected {
        caveats.push("The input holds no PodDisruptionBudgets. If the cluster has any, one may block the drain.".into());
    }
    if let Err(why) = evidence::every_node(plan.before) {
        caveats.push(format!(
            "Pods may fit on nodes that were not read: {}.",
            why.reason
        ));
    }
    caveats
}

fn missing_namespaces(plan: &Plan, pods: &Pods) -> Option<String> {
    if pods.coverage == Coverage::Whole {
        return None;
    }
    let is_from_must_gather =
        |file: &str| file.replace('\\', "/").contains("namespaces/openshift-");
    let mut of_platform = pods
        .all()
        .filter(|pod| is_platform_namespace(pod.namespace()));
    let is_must_gather = of_platform
        .next()
        .and_then(|pod| pod.file())
        .is_some_and(is_from_must_gather);
    if is_must_gather || pods.all().all(|pod| is_platform_namespace(pod.namespace())) {
        return Some(format!(
            "A must-gather lacks users' namespaces, and so it seems does this input. Their pods may block a drain, \
             find no node, or take up the room that this forecast counts on. {COLLECT}"
        ));
    }
    let workloads = SCALABLE.iter().flat_map(|&kind| plan.before.seen(kind));
    let running =
        workloads.filter(|workload| workload.get("status.readyReplicas").count() > Some(0));
    let mut namespaces = text::sorted(running.filter_map(|workload| workload.namespace()));
    namespaces.retain(|namespace| pods.in_namespace(namespace).next().is_none());
    let names = text::list(&namespaces);
    (!namespaces.is_empty()).then(|| {
        format!("The input lacks the pods of {names}, so the forecast leaves them out. {COLLECT}")
    })
}
