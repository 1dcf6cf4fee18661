//! Where a pod or a workload can run, term by term.

use crate::constraints::Constraints;
use crate::daemon::Daemon;
use crate::refusal::{self, Refusal};
use crate::rules::selector_conflict;
use crate::{volumes, workloads};
use noderoles_sdk::{
    Cluster, Fact, FactKey, Need, NodeIndex, Object, Prospect, Workload, kinds, text,
};

const NODE: &str = "node";
const SCHEDULER: &str = "scheduler";
const ADMISSION: &str = "admission";
const ALLOWED: &str = "allowed";

pub fn needs() -> Vec<Need> {
    let mut needs = workloads::needs(&workloads::CONTROLLERS);
    needs.push(workloads::need(kinds::POD).fields(&[
        "status.conditions[*].message",
        "status.conditions[*].reason",
        "status.conditions[*].status",
        "status.conditions[*].type",
        "status.phase",
    ]));
    needs.extend(NodeIndex::needs());
    needs.extend(Prospect::needs());
    needs.push(refusal::need());
    needs
}

pub fn keys() -> [FactKey; 4] {
    [
        FactKey::new(NODE, "The node that a pod is bound to"),
        FactKey::new(
            SCHEDULER,
            "What the scheduler says of a pod that it has not placed",
        ),
        FactKey::new(ADMISSION, "Why admission refuses a workload's pods"),
        FactKey::new(
            ALLOWED,
            "The nodes that selectors, taints and volumes leave to a pod or a workload",
        ),
    ]
}

pub fn facts(cluster: &Cluster, object: Object) -> Vec<Fact> {
    let workload = Workload(object);
    let is_pod = object.kind() == kinds::POD.name;
    let is_controller = workloads::CONTROLLERS
        .iter()
        .any(|kind| kind.name == object.kind());
    if !(is_pod || is_controller) || workload.leaves_open(workload.spec_path()) {
        return Vec::new();
    }
    let constraints = match object.kind() == kinds::DAEMON_SET.name {
        true => of_daemon_pods(Daemon::of(cluster, workload)),
        false => workloads::constraints(cluster, workload),
    };
    let mut facts = Vec::new();
    if is_pod {
        facts.push(node(workload));
        facts.extend(scheduler(workload));
    } else {
        facts.extend(admission(cluster, workload, &constraints));
    }
    facts.push(allowed(cluster, workload, &constraints));
    facts
}

/// Its controller goes by the template's tolerations alone.
fn of_daemon_pods(daemon: Daemon) -> Constraints {
    let mut constraints = daemon.constraints;
    constraints.own.tolerations = daemon.wanted.tolerations;
    constraints
}

fn node(pod: Workload) -> Fact {
    let phase = pod.known("status.phase");
    if let Some(node) = workloads::node_name(pod) {
        let reason = match phase {
            Some("Pending") => {
                "it has a node, so what it waits for is there: an image, a volume or the network"
                    .into()
            }
            Some(phase) => format!("it is {phase} there"),
            None => "its spec names that node".into(),
        };
        return Fact::new(pod, NODE, node, reason);
    }
    let gates = pod.get("spec.schedulingGates").items().iter();
    let gates: Vec<_> = gates.filter_map(|gate| gate.key("name").text()).collect();
    let reason = match gates.is_empty() {
        true => "no scheduler has placed it".into(),
        false => format!(
            "it is not scheduled until the gate {} is lifted",
            text::list(gates)
        ),
    };
    Fact::none(pod, NODE, reason)
}

fn scheduler(pod: Workload) -> Option<Fact> {
    let condition = pod.condition("PodScheduled")?;
    if condition.key("status").bool() != Some(false) {
        return None;
    }
    let verdict = condition.key("reason").text().unwrap_or("not scheduled");
    let message = condition
        .key("message")
        .text()
        .unwrap_or("it gives no message");
    Some(Fact::new(pod, SCHEDULER, verdict, message))
}

fn admission(cluster: &Cluster, workload: Workload, constraints: &Constraints) -> Option<Fact> {
    let conflict = selector_conflict::fault(cluster, workload, constraints).map(|(_, fault)| fault);
    let of_tolerations = Refusal::of_workload(cluster, workload)
        .map(|refusal| format!("Its namespace {}", refusal.reason));
    let missing_class = constraints
        .runtime_class
        .as_ref()
        .filter(|class| class.is_missing);
    let of_class = missing_class.map(|class| {
        format!(
            "It names the RuntimeClass {}, which does not exist",
            class.name
        )
    });
    let reason = conflict.or(of_tolerations).or(of_class)?;
    Some(Fact::new(
        workload,
        ADMISSION,
        "refused",
        format!("{reason}."),
    ))
}

fn allowed(cluster: &Cluster, workload: Workload, constraints: &Constraints) -> Fact {
    if let Some(node) =
        workloads::node_name(workload).filter(|_| workload.kind() != kinds::POD.name)
    {
        let reason = "its template binds its pods to that node, past the scheduler";
        return Fact::new(workload, ALLOWED, format!("only {node}"), reason);
    }
    let index = match NodeIndex::of(cluster) {
        Ok(index) => index,
        Err(why) => return Fact::unknown(workload, ALLOWED, why),
    };
    let fitting = constraints.fitting(index);
    let steps = constraints.eliminations(index).into_iter();
    let mut lines: Vec<_> = steps.map(|step| format!("- {step}")).collect();
    if !fitting.is_empty() {
        let names = text::list(index.nodes(&fitting).map(|node| node.name()));
        let opening = if lines.is_empty() {
            "Nothing keeps it off"
        } else {
            "That leaves"
        };
        lines.push(format!("{opening} {names}."));
    }
    if fitting.is_empty() {
        lines.extend(Prospect::outlook(cluster, &constraints.on_new_nodes()));
    }
    lines.extend(caveats(cluster, workload, constraints));
    let value = format!(
        "{} of {}",
        fitting.len(),
        text::count(index.all().len(), "node")
    );
    Fact::new(workload, ALLOWED, value, lines.join("\n"))
}

/// What the count leaves out.
fn caveats(cluster: &Cluster, workload: Workload, constraints: &Constraints) -> Vec<String> {
    let mut caveats = Vec::new();
    if workload.kind() != kinds::POD.name
        && let Some(why) = workloads::why_selector_is_unknown(cluster, workload)
    {
        caveats.push(format!(
            "Its namespace may add a selector, but {}.",
            why.reason
        ));
    }
    if let Some(class) = constraints
        .runtime_class
        .as_ref()
        .filter(|class| !class.was_read)
    {
        caveats.push(format!(
            "Its RuntimeClass {} was not found, and is taken to tolerate every taint.",
            class.name
        ));
    }
    if workload.kind() == kinds::STATEFUL_SET.name {
        caveats.push("A replica's own claims are not counted: ask about its pod for those.".into());
    }
    if let Some(scheduler) = workloads::other_scheduler(workload) {
        caveats.push(format!("Its scheduler, {scheduler}, may have other rules."));
    }
    for claim in volumes::claim_names(workload.pod_spec()) {
        let is_counted = constraints
            .volumes
            .iter()
            .any(|volume| volume.claim == claim);
        if !is_counted {
            caveats.push(format!(
                "Its claim {claim} is not counted: it is unbound, or was not read."
            ));
        }
    }
    caveats
}
