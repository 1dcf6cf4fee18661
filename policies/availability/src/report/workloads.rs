//! Workloads that are left with no replica, and where their new pods can land.

use super::{TIGHT, pods, summary};
use crate::cluster::is_platform_namespace;
use crate::cluster::pod::Controller;
use crate::plan::{Event, Plan};
use crate::rehearsal::{Actor, Fate, Harm, MAX_NEW_REPLICAS, Rehearsal, Sequel};
use crate::rules::in_forecasts::{POD_HAS_NO_NODE, WORKLOAD_DOWN};
use noderoles_sdk::{Consequences, Disruption, Effect, Finding, Severity, codes, evidence, text};
use std::collections::{HashMap, HashSet};

pub fn write(plan: &Plan, rehearsal: &Rehearsal, consequences: &mut Consequences) {
    let dispensable = dispensable_ceph_daemons(plan, rehearsal);
    for (number, cohort) in rehearsal.cast.cohorts.iter().enumerate() {
        let workload = cohort.owner.map(|owner| owner.workload);
        if let Some(workload) =
            workload.filter(|&workload| is_service(workload) && !dispensable.contains(&number))
        {
            without_replicas(plan, rehearsal, number, workload, consequences);
        }
    }
    for (number, occasion) in plan.occasions.iter().enumerate() {
        match occasion.event {
            Event::Rollout => {
                let message = format!("It rolls out. {}", destinations(rehearsal, number));
                let effect = Effect::new(occasion.subject, Disruption::Yes, message);
                consequences.add(effect.caused_by(occasion.causes.clone()));
            }
            Event::Growth(added) => growth(plan, rehearsal, number, added, consequences),
            _ => {}
        }
    }
}

fn is_service(workload: Controller) -> bool {
    !workload.runs_its_pod_once()
        && !matches!(
            workload.kind,
            "DaemonSet" | "Job" | "Node" | "VirtualMachineInstance"
        )
}

/// Rook runs each Ceph daemon as a Deployment of one replica. Ceph does without one, while half of
/// its sort are left. Returns cohorts.
fn dispensable_ceph_daemons(plan: &Plan, rehearsal: &Rehearsal) -> HashSet<usize> {
    let mut actors_by_sort = HashMap::<_, Vec<_>>::new();
    for (actor, &fate) in rehearsal.cast.actors.iter().zip(&rehearsal.fates) {
        if let Some(pod) = actor
            .pod
            .filter(|pod| pod.is_healthy() && fate != Fate::Blocked)
            && let Some(sort) = pod.label("app").filter(|app| app.starts_with("rook-ceph-"))
        {
            actors_by_sort
                .entry((pod.namespace(), sort))
                .or_default()
                .push(actor);
        }
    }
    actors_by_sort.retain(|&(namespace, sort), leaving| {
        let pods = plan.pods().in_namespace(namespace);
        let healthy = pods.filter(|pod| pod.is_healthy() && pod.label("app") == Some(sort));
        // A rollout takes them one after another.
        let is_in_rollout = |actor: &&&Actor| {
            actor
                .occasion
                .is_some_and(|number| plan.occasions[number].turn().is_some())
        };
        let in_turn = leaving.iter().filter(is_in_rollout).count();
        2 * (leaving.len() - in_turn + in_turn.min(1)) <= healthy.count()
    });
    let actors = actors_by_sort.into_values().flatten();
    actors.map(|actor| actor.cohort).collect()
}

fn without_replicas(
    plan: &Plan,
    rehearsal: &Rehearsal,
    cohort: usize,
    workload: Controller,
    consequences: &mut Consequences,
) {
    let service = rehearsal.services[cohort];
    // In a rollout, chance may bring replicas together that the scheduler would rather keep apart.
    let is_by_chance =
        plan.has_rollout && service.ready > 0 && rehearsal.doubts.may_have_no_gap[cohort];
    if !service.had_gap || is_by_chance {
        return;
    }
    let may_be_served =
        rehearsal.doubts.may_be_served[cohort] || !evidence::has_every_node(plan.before);
    let (severity, message, help) = if service.ready > 0 {
        // OpenShift runs most of its operators as one replica, and nothing misses them for a minute.
        let is_by_design =
            is_platform_namespace(workload.namespace) && rehearsal.cast.cohorts[cohort].ready == 1;
        let (severity, help) = match is_by_design {
            true => (Severity::Note, ""),
            false => (
                Severity::Warning,
                "To close the gap, run replicas on several nodes, under a disruption budget.",
            ),
        };
        (
            severity,
            "It has no Ready replica until a replacement has started.",
            help,
        )
    } else if may_be_served {
        (
            Severity::Warning,
            "It may be left with no Ready replica.",
            "Make room for its pods first.",
        )
    } else {
        (
            Severity::Error,
            "It is left with no Ready replica, and stays down until someone acts.",
            "Run a replica on another node first, or plan for the downtime.",
        )
    };
    if severity != Severity::Note {
        consequences
            .add(Effect::new(workload, Disruption::Yes, message).code(codes::WORKLOAD_DOWN));
    }
    consequences.finding(
        &WORKLOAD_DOWN,
        Finding::new(workload, message)
            .severity(severity)
            .help(help),
    );
}

fn destinations(rehearsal: &Rehearsal, occasion: usize) -> String {
    if rehearsal.cast.by_occasion[occasion].is_empty() {
        return "None of its pods was read, so whether new ones fit was not examined.".into();
    }
    let nodes = rehearsal.destinations(occasion);
    let landing = match nodes.is_empty() {
        true => {
            "Counting requests and volumes, no node that is there now can take new pods.".into()
        }
        false => format!(
            "Counting requests and volumes, new pods can land on {}.",
            text::list(nodes)
        ),
    };
    landing + &summary::new_nodes(rehearsal)
}

fn growth(
    plan: &Plan,
    rehearsal: &Rehearsal,
    occasion: usize,
    added: usize,
    consequences: &mut Consequences,
) {
    let workload = plan.occasions[occasion].subject;
    let actors = &rehearsal.cast.by_occasion[occasion];
    let first = &rehearsal.cast.actors[actors[0]];
    let Sequel::Scheduled(newcomer) = first.sequel else {
        return;
    };
    let newcomer = &rehearsal.scheduler.newcomers[newcomer];
    let berths: Vec<_> = actors
        .iter()
        .filter_map(|&actor| rehearsal.fates[actor].berth())
        .collect();
    let homeless: Vec<_> = actors
        .iter()
        .filter(|&&actor| rehearsal.fates[actor] == Fate::HasNoNode)
        .collect();

    let new_pods = text::count(added, "new pod");
    let preempts = berths.iter().any(|berth| berth.preempts);
    let mut harm = None;
    let mut message =
        if let Some(why) = pods::unexamined(rehearsal, newcomer, berths.first().copied()) {
            format!("Whether there is room for {new_pods} is unknown: {why}.")
        } else if let Some(actor) = homeless.first() {
            let is_certain = rehearsal.doubts.is_inevitable(Harm::Pending)
                && evidence::has_every_node(plan.before);
            harm = Some(if is_certain {
                Severity::Error
            } else {
                Severity::Warning
            });
            format!(
                "There is room for {} of {new_pods}. {}",
                berths.len(),
                rehearsal.why_no_node[actor]
            )
        } else if preempts {
            format!("There is room for {new_pods}.")
        } else if added > MAX_NEW_REPLICAS {
            format!("There is room for {MAX_NEW_REPLICAS} of {new_pods}. The rest were not tried.")
        } else {
            format!(
                "There is room for {new_pods}. {}",
                destinations(rehearsal, occasion)
            )
        };
    if preempts {
        message += " Some fit only by preempting pods of lower priority.";
        harm = harm.or(Some(Severity::Warning));
    }
    if rehearsal.doubts.is_tight(first.cohort) {
        message = format!("{message} {TIGHT}");
    }
    let disruption = if preempts {
        Disruption::Yes
    } else {
        Disruption::No
    };
    consequences.add(Effect::new(workload, disruption, &message));

    // That its selector and tolerations leave no node is a finding of the policy `placement`.
    let has_suitable_nodes = !rehearsal
        .scheduler
        .hosts
        .fitting(&newcomer.placement)
        .is_empty();
    if let Some(severity) = harm.filter(|_| has_suitable_nodes) {
        let finding = Finding::new(workload, message).severity(severity);
        consequences.finding(
            &POD_HAS_NO_NODE,
            finding.help("Add nodes that suit it, or ask for less."),
        );
    }
}
