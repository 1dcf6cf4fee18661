//! Which Machines go when a MachineSet is scaled down or deleted.

use crate::{Change, Cluster, Machine, MachineSet, Need, kinds};
use std::collections::HashMap;

const DELETE_POLICY: &str = "spec.deletePolicy";
const OLD_MARK: &str = "metadata.annotations[machine.openshift.io/cluster-api-delete-machine]";

/// The Machines that one MachineSet gives up in a step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shrinkage {
    pub machine_set: MachineSet,
    /// Those that go for sure.
    pub certain: Vec<Machine>,
    /// Those among which the controller is free to choose.
    pub candidates: Vec<Machine>,
    /// How many of the candidates go.
    pub undecided: usize,
    /// Whether the input has fewer of its Machines than it had replicas.
    pub lacks_machines: bool,
}

impl Shrinkage {
    /// The annotation that has a Machine deleted first.
    pub const MARK: &str = "metadata.annotations[machine.openshift.io/delete-machine]";

    pub fn needs() -> Vec<Need> {
        vec![
            MachineSet::need()
                .fields(MachineSet::SCALE)
                .fields(&[DELETE_POLICY]),
            Machine::need().fields(&[Machine::CREATED, Self::MARK, OLD_MARK]),
        ]
    }

    /// It goes by the Machines before the step, so it stays the same while controllers react.
    pub fn all(before: &Cluster, after: &Cluster) -> Vec<Self> {
        let mut shrinkages = Vec::new();
        for change in Change::all(before, after, kinds::MACHINE_SET) {
            let set = MachineSet(change.object());
            let (from, to) = match change {
                Change::Created(_) => continue,
                Change::Edited { before, .. } => (MachineSet(before).replicas(), set.replicas()),
                Change::Deleted(set) if after.orphans_what_it_owns(set) => continue,
                Change::Deleted(_) => (set.replicas(), 0),
            };
            if to < from || matches!(change, Change::Deleted(_)) {
                let members = before.derived(members_by_set).get(set.name());
                shrinkages.push(Self::new(
                    set,
                    members.cloned().unwrap_or_default(),
                    from,
                    to,
                ));
            }
        }
        shrinkages
    }

    fn new(machine_set: MachineSet, mut members: Vec<Machine>, from: usize, to: usize) -> Self {
        let mut shrinkage = Self {
            machine_set,
            certain: Vec::new(),
            candidates: Vec::new(),
            undecided: 0,
            lacks_machines: members.len() < from,
        };
        let mut surplus = members.len().saturating_sub(to);
        let rank = |machine: &Machine| rank(machine_set, *machine);
        members.sort_by_key(rank);
        for equals in members.chunk_by(|a, b| rank(a) == rank(b)) {
            if equals.len() > surplus {
                shrinkage.undecided = surplus;
                shrinkage
                    .candidates
                    .extend(equals.iter().filter(|_| surplus > 0));
                break;
            }
            shrinkage.certain.extend(equals);
            surplus -= equals.len();
        }
        shrinkage
    }
}

/// One that is being deleted counts as gone.
fn members_by_set(cluster: &Cluster) -> HashMap<&'static str, Vec<Machine>> {
    let mut members = HashMap::<_, Vec<_>>::new();
    for machine in Machine::seen(cluster) {
        if machine.phase() != Some("Deleting")
            && let Some(set) = MachineSet::of_machine(cluster, machine)
        {
            members.entry(set.name()).or_default().push(machine);
        }
    }
    members
}

/// The lowest goes first.
fn rank(set: MachineSet, machine: Machine) -> i64 {
    let policy = set.known(DELETE_POLICY);
    let has_old_mark = policy == Some("Oldest") && machine.known(OLD_MARK).is_some();
    if machine.known(Shrinkage::MARK).is_some() || has_old_mark || machine.has_ended() {
        return i64::MIN;
    }
    let created = machine.created().unwrap_or(0);
    match policy {
        Some("Oldest") => created,
        Some("Newest") => -created,
        _ => i64::from(machine.node_name().is_some()),
    }
}
