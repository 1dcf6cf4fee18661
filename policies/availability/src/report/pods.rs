//! The one effect of each pod that must leave, and the findings for those that get no node.

use super::{TIGHT, blocked};
use crate::cluster::is_platform_namespace;
use crate::cluster::pod::{Pod, UNREACHABLE};
use crate::plan::{Event, Exit, Occasion, Plan};
use crate::rehearsal::{Actor, Fate, Harm, Progress, Rehearsal, Sequel};
use crate::rules::in_forecasts::{POD_HAS_NO_NODE, WORKLOAD_DOWN};
use crate::scheduler::{Berth, Newcomer, Origin};
use noderoles_sdk::{
    Consequences, Disruption, Effect, Finding, Node, Severity, codes, evidence, text,
};

/// A pod that may take more seconds than this to stop is worth a mention.
const LONG_GRACE: i64 = 600;

/// Returns each actor's code. It has none where it is unknown whether a replacement fits.
pub fn write(
    plan: &Plan,
    rehearsal: &Rehearsal,
    consequences: &mut Consequences,
) -> Vec<Option<&'static str>> {
    let mut codes = vec![None; rehearsal.fates.len()];
    for (number, actor) in rehearsal.cast.actors.iter().enumerate() {
        let (Some(pod), Some(occasion)) = (actor.pod, actor.occasion) else {
            continue;
        };
        if rehearsal.fates[number] == Fate::Stays {
            continue;
        }
        let leaver = Leaver {
            plan,
            rehearsal,
            occasion: &plan.occasions[occasion],
            actor,
            number,
            pod,
        };
        codes[number] = leaver.write(consequences);
    }
    codes
}

/// A sentence for each actor that gets no node.
fn why_pending(rehearsal: &Rehearsal, number: usize) -> Option<String> {
    let actor = &rehearsal.cast.actors[number];
    match (rehearsal.fates[number], &actor.sequel) {
        (Fate::HasNoNode | Fate::AwaitsReturn, _) => Some(format!(
            "Its replacement fits nowhere. {}",
            rehearsal.why_no_node[&number]
        )),
        (Fate::AwaitsOrdinal(ordinal), _) => {
            let set = actor.pod?.controller()?.name;
            Some(format!(
                "Its StatefulSet makes no replacement until {set}-{ordinal} is Ready."
            ))
        }
        (Fate::AsForeseen, Sequel::Waits(why)) => Some(why.clone()),
        _ => None,
    }
}

/// Why it is unknown whether a newcomer that was given this node really fits.
pub fn unexamined(
    rehearsal: &Rehearsal,
    newcomer: &Newcomer,
    berth: Option<Berth>,
) -> Option<String> {
    if let Some(scheduler) = newcomer.other_scheduler {
        return Some(format!("it is placed by the scheduler {scheduler}"));
    }
    let capacity = rehearsal.scheduler.hosts.capacity(berth?.node);
    if let Some(claim) = newcomer.volumes.unread {
        return Some(format!("the volume of its claim {claim} was not read"));
    }
    capacity
        .allocatable
        .is_none()
        .then(|| "the size of the nodes that suit it was not read".into())
}

/// A pod that must leave.
struct Leaver<'a> {
    plan: &'a Plan<'a>,
    rehearsal: &'a Rehearsal<'a>,
    occasion: &'a Occasion,
    actor: &'a Actor,
    number: usize,
    pod: Pod,
}

impl Leaver<'_> {
    fn write(&self, consequences: &mut Consequences) -> Option<&'static str> {
        let (code, fate) = self.fate();
        // A rollout moves nearly every pod, which goes without saying.
        if self.occasion.turn().is_none() || code != Some(codes::POD_MOVES) {
            consequences.add(self.effect(code, fate));
        }
        self.find_harm(code, consequences);
        code
    }

    fn effect(&self, code: Option<&str>, fate: String) -> Effect {
        let mut sentences = vec![fate];
        sentences.extend(self.doubt().map(String::from));
        if code != Some(codes::POD_BLOCKED) {
            sentences.extend(self.side_effects());
        }
        let mut effect = Effect::new(self.pod, Disruption::Yes, sentences.join(" "));
        if self.occasion.event == Event::Deletion {
            effect = effect.caused_by(self.occasion.causes.clone());
        }
        if let Some(turn) = self.occasion.turn() {
            effect = effect.wave(turn.wave).series(turn.series);
        }
        match code {
            Some(code) => effect.code(code),
            None => effect,
        }
    }

    fn find_harm(&self, code: Option<&str>, consequences: &mut Consequences) {
        if let Some(finding) = self.lack_of_node(code) {
            consequences.finding(&POD_HAS_NO_NODE, finding);
        }
        if matches!(self.actor.sequel, Sequel::Lost)
            && code == Some(codes::POD_LOST)
            && self.occasion.event != Event::Deletion
        {
            let finding = Finding::new(self.pod, "No controller recreates it.");
            let finding = finding
                .severity(Severity::Warning)
                .help("Save its manifest first, or have a workload run it.");
            consequences.finding(&WORKLOAD_DOWN, finding);
        }
    }

    fn newcomer(&self) -> Option<&Newcomer> {
        match self.actor.sequel {
            Sequel::Scheduled(newcomer) => Some(&self.rehearsal.scheduler.newcomers[newcomer]),
            _ => None,
        }
    }

    fn departure(&self) -> &'static str {
        match (self.occasion.event, self.occasion.exit) {
            (Event::Outage, _) => "It goes down with its node.",
            (Event::Rollout, _) => "It is to be replaced.",
            (Event::Taint(_), _) | (_, Exit::Eviction) => "It is evicted.",
            _ => "It is deleted.",
        }
    }

    fn fate(&self) -> (Option<&'static str>, String) {
        let fate = self.rehearsal.fates[self.number];
        if fate == Fate::Blocked {
            let why = blocked::headline(self.rehearsal, self.actor);
            return (Some(codes::POD_BLOCKED), why);
        }
        let unexamined = self
            .newcomer()
            .and_then(|newcomer| unexamined(self.rehearsal, newcomer, fate.berth()));
        let (code, sequel) = match (fate, &self.actor.sequel) {
            _ if let Some(why) = unexamined => (
                None,
                format!("Whether its replacement fits is unknown: {why}."),
            ),
            (Fate::Moves(berth), _) => (Some(codes::POD_MOVES), self.arrival(berth)),
            (Fate::ComesBack, _) => (
                Some(codes::POD_RETURNS),
                "Its replacement gets round the cordon, and starts on the same node.".into(),
            ),
            (_, Sequel::Returns(why) | Sequel::Restarts(why)) => {
                (Some(codes::POD_RETURNS), (*why).into())
            }
            (_, Sequel::Ends(why)) => (Some(codes::POD_LOST), why.clone()),
            (_, Sequel::Lost) => (Some(codes::POD_LOST), "Nothing recreates it.".into()),
            _ => (
                Some(codes::POD_PENDING),
                why_pending(self.rehearsal, self.number).unwrap_or_default(),
            ),
        };
        (code, format!("{} {sequel}", self.departure()))
    }

    fn arrival(&self, berth: Berth) -> String {
        let group = self.rehearsal.scheduler.hosts.spare_group_of(berth.node);
        let place = match group.map(|group| group.origin) {
            _ if berth.preempts => " only by preempting pods of lower priority".into(),
            None => String::new(),
            Some(Origin::Coming(set)) => format!(" on a node that MachineSet {set} is to make"),
            Some(Origin::Autoscaled(set)) => {
                format!(" on a node that the autoscaler would add to MachineSet {set}")
            }
            Some(Origin::ControlPlane) => " on the new master".into(),
        };
        let respite = self
            .pod
            .respite_from(UNREACHABLE)
            .filter(|_| self.occasion.event == Event::Outage);
        match respite.map(|seconds| seconds / 60) {
            Some(minutes @ 2..) => {
                format!("After {minutes} minutes it is replaced, and its replacement fits{place}.")
            }
            _ => format!("Its replacement fits{place}."),
        }
    }

    fn is_tight(&self) -> bool {
        let doubts = &self.rehearsal.doubts;
        doubts.is_tight(self.actor.cohort) && doubts.varies(self.number)
    }

    fn doubt(&self) -> Option<&'static str> {
        if self.is_tight() {
            return Some(TIGHT);
        }
        let is_harmed = Harm::of(self.rehearsal.fates[self.number]).is_some();
        let is_interchangeable = is_harmed && self.rehearsal.doubts.varies(self.number);
        is_interchangeable.then_some("This may befall another of its workload's pods instead.")
    }

    fn side_effects(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let stays = matches!(self.occasion.exit, Exit::None(_));
        let empty_dirs = self.pod.empty_dirs();
        if !empty_dirs.is_empty() && !stays {
            sentences.push(format!(
                "The data in its emptyDir {} is lost.",
                text::list(empty_dirs)
            ));
        }
        if self
            .pod
            .controller()
            .is_some_and(|owner| owner.kind == "Job")
            && !stays
        {
            sentences.push("Its Job starts the work over, if it has a retry left.".into());
        }
        if self.pod.is_virtual_machine() {
            sentences.push("Whether KubeVirt migrates, restarts or holds its virtual machine was not examined.".into());
        }
        if self.occasion.exit != Exit::Eviction {
            return sentences;
        }
        if let Some(seconds) = self
            .pod
            .spec()
            .key("terminationGracePeriodSeconds")
            .int()
            .filter(|seconds| *seconds > LONG_GRACE)
        {
            sentences.push(format!("It may take {} minutes to stop.", seconds / 60));
        }
        if !self.pod.finalizers().is_empty() {
            sentences.push(format!(
                "The drain waits for its finalizer {}.",
                text::list(self.pod.finalizers())
            ));
        }
        sentences
    }

    fn lack_of_node(&self, code: Option<&str>) -> Option<Finding> {
        let (doubts, cohort) = (&self.rehearsal.doubts, self.actor.cohort);
        let (severity, message) = match (code?, self.rehearsal.fates[self.number]) {
            (codes::POD_PENDING, _) if self.is_left_to_placement() => return None,
            (codes::POD_PENDING, _) => self.pending()?,
            (_, Fate::Moves(berth)) if berth.preempts => {
                (Severity::Warning, "Its replacement fits only by preempting pods of lower priority, which may then find no node.".into())
            }
            (codes::POD_MOVES, _) if doubts.threatens(Harm::Pending, cohort, self.number) => {
                (Severity::Warning, format!("Its replacement may fit nowhere. {TIGHT}"))
            }
            _ => return None,
        };
        let help = match self.actor.sequel {
            _ if matches!(self.rehearsal.fates[self.number], Fate::AwaitsOrdinal(_)) => {
                "See to that pod first."
            }
            Sequel::Waits(_) => {
                "Once the host is surely off, delete its Node, or taint that node.kubernetes.io/out-of-service:NoExecute."
            }
            _ => "Add or free a node that suits it, or have it ask for less.",
        };
        Some(
            Finding::new(self.pod, message)
                .severity(severity)
                .help(help),
        )
    }

    fn pending(&self) -> Option<(Severity, String)> {
        let mut message = why_pending(self.rehearsal, self.number)?;
        let waits_for_its_node = self.has_node_to_wait_for();
        let awaits_a_sibling = matches!(self.rehearsal.fates[self.number], Fate::AwaitsOrdinal(_));
        if waits_for_its_node && !awaits_a_sibling {
            message += " It waits for its node to return.";
        }
        if let Some(doubt) = self.doubt() {
            message = format!("{message} {doubt}");
        }
        let is_certain = self.rehearsal.doubts.is_inevitable(Harm::Pending)
            && evidence::has_every_node(self.plan.before);
        let is_certain = is_certain || matches!(self.actor.sequel, Sequel::Waits(_));
        // OpenShift keeps its replicas apart, so in each upgrade one waits for its master.
        let is_by_design = self.rehearsal.fates[self.number] == Fate::AwaitsReturn
            && is_platform_namespace(self.pod.namespace());
        let severity = if is_certain && !waits_for_its_node {
            Severity::Error
        } else if is_by_design {
            Severity::Note
        } else {
            Severity::Warning
        };
        Some((severity, message))
    }

    fn has_node_to_wait_for(&self) -> bool {
        let would_take_it = |newcomer: &Newcomer| {
            newcomer.obstacle.is_none() && newcomer.placement.selects(Node(self.occasion.subject))
        };
        let is_away = match (self.occasion.event, self.rehearsal.occasion_of[self.number]) {
            _ if self.rehearsal.fates[self.number] == Fate::AwaitsReturn => return true,
            (Event::Update(_), Some(last)) => self.rehearsal.progress[last] == Progress::Hangs,
            (event, _) => matches!(event, Event::Drain | Event::Outage),
        };
        is_away && self.newcomer().is_none_or(would_take_it)
    }

    /// That a template's selector and tolerations leave no node is a finding of the policy `placement`.
    fn is_left_to_placement(&self) -> bool {
        let has_no_node = |newcomer: &Newcomer| {
            self.rehearsal
                .scheduler
                .hosts
                .fitting(&newcomer.placement)
                .is_empty()
        };
        self.occasion.event == Event::Rollout && self.newcomer().is_some_and(has_no_node)
    }
}
