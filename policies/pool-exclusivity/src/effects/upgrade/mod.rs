//! What keeps an upgrade from starting or finishing, apart from its drains.

mod obstacles;
mod refusals;

use super::news::News;
use crate::members::{self, Member};
use crate::operator::Planner;
use crate::rules::upgrade_blocked;
use crate::skew::{self, ordinal};
use noderoles_sdk::{
    Cause, Cluster, Consequences, Disruption, Edit, Effect, Finding, Membership, Need, Object,
    Pool, Profile, Version, evidence, kinds, text,
};

const DESIRED_UPDATE: &str = "spec.desiredUpdate.version";
const RELEASE: &str = "status.desired.version";

pub fn need() -> Need {
    Need::of(kinds::CLUSTER_VERSION).fields(&[
        DESIRED_UPDATE,
        RELEASE,
        refusals::UNMANAGED,
        "status.conditions[*].message",
        "status.conditions[*].status",
        "status.conditions[*].type",
    ])
}

pub struct Upgrade {
    cluster_version: Option<Object>,
    from: Option<Version>,
    /// As the user wrote it. Without one, it goes to the next minor release.
    to: Option<&'static str>,
}

/// What the upgrade comes to, beyond what the rollouts show.
#[derive(Default)]
pub struct Verdict {
    /// Why it would not start, as the rest of a sentence.
    pub refusal: Option<String>,
    /// How many minor releases it passes through, each with a rollout of its own.
    pub minor_steps: u32,
    /// The nodes that no pool upgrades.
    pub left_behind: usize,
    /// Why it is not known whether it can finish, as the rest of a sentence.
    pub doubt: Option<&'static str>,
}

impl Upgrade {
    /// The operation, or the edit of ClusterVersion that `oc adm upgrade` makes.
    pub fn of(before: &Cluster, after: &Cluster) -> Option<Self> {
        let edits = Edit::all(before, after, kinds::CLUSTER_VERSION).into_iter();
        let mut requests = edits
            .filter(|edit| edit.touches(DESIRED_UPDATE))
            .map(|edit| edit.after);
        let to = match after
            .operation()
            .filter(|operation| operation.name == "upgrade")
        {
            Some(operation) => operation.options.key("to").text(),
            None => Some(requests.find_map(|request| {
                request
                    .known(DESIRED_UPDATE)
                    .filter(|&to| Some(to) != request.known(RELEASE))
            })?),
        };
        Some(Self {
            cluster_version: before.seen(kinds::CLUSTER_VERSION).first().copied(),
            from: Profile::of(before).version,
            to,
        })
    }

    pub fn foresee(
        &self,
        planner: &Planner,
        news: &[News],
        consequences: &mut Consequences,
    ) -> Verdict {
        consequences.examined_operation();
        let cluster = planner.cluster();
        let mut verdict = Verdict {
            minor_steps: self.minor_steps(),
            ..Verdict::default()
        };
        let mut findings = Vec::new();
        match self.cluster_version {
            Some(object) => {
                consequences.harmless(
                    [Cause::field(object, DESIRED_UPDATE)],
                    "It starts the upgrade that the effects speak of.",
                );
                for (refusal, finding) in refusals::all(object, self.to, verdict.minor_steps) {
                    verdict.refusal.get_or_insert(refusal);
                    findings.push(finding);
                }
                findings.extend(refusals::of_running_upgrade(object));
            }
            None => {
                verdict.doubt = Some("the input holds no ClusterVersion");
                let message = "Whether the cluster would begin the upgrade cannot be known: the input lacks this object.";
                consequences.add(Effect::new(
                    kinds::CLUSTER_VERSION.object("version"),
                    Disruption::Unknown,
                    message,
                ));
            }
        }
        if !evidence::has_every_node(cluster) {
            verdict.doubt = Some("not all nodes were read");
        }
        for pool in news {
            findings.extend(obstacles::of_pool(planner, pool));
            findings.extend(obstacles::of_nodes(pool));
            if members::is_paused(pool.pool) {
                self.by_skew(
                    cluster,
                    pool.pool,
                    &mut verdict,
                    &mut findings,
                    consequences,
                );
            }
        }
        for member in Member::all(cluster).unwrap_or_default() {
            if member.membership == Membership::Windows {
                let message = "The Windows operator upgrades it later, which was not rehearsed.";
                consequences.add(Effect::new(member.node, Disruption::Unknown, message));
            } else if member.pool_name().is_none() {
                verdict.left_behind += 1;
                let finding = Finding::new(
                    member.node,
                    "It is in no pool, so it stays on the old release, and no pool reports that.",
                );
                findings.push(
                    finding.help("Put it in one pool first. `check` says what keeps it out."),
                );
            }
        }
        for finding in findings {
            consequences.finding(&upgrade_blocked::RULE, finding);
        }
        verdict
    }

    fn minor_steps(&self) -> u32 {
        match self.to.and_then(Version::parse).zip(self.from) {
            Some((to, from)) => ordinal(to).saturating_sub(ordinal(from)),
            None => 1,
        }
    }

    fn by_skew(
        &self,
        cluster: &Cluster,
        pool: Pool,
        verdict: &mut Verdict,
        findings: &mut Vec<Finding>,
        consequences: &mut Consequences,
    ) {
        let releases: Option<Vec<_>> = Member::of(cluster, pool).map(Version::of_node).collect();
        let (Some(releases), Some(from)) = (releases, self.from) else {
            verdict.doubt = Some("the input lacks the versions of some kubelets");
            let message = "Whether its kubelets stay within the supported skew cannot be known: their versions were not read.";
            return consequences.add(Effect::new(pool, Disruption::Unknown, message));
        };
        let Some(oldest) = releases.into_iter().min() else {
            return;
        };
        if let Some(behind) = skew::first_excess(oldest, from, verdict.minor_steps) {
            let behind = text::count(behind, "minor release");
            verdict.refusal.get_or_insert(format!(
                "the kubelets of the paused pool {} would fall too far behind",
                pool.name()
            ));
            let message = format!(
                "It is paused with kubelets of {oldest}, which would fall {behind} behind. That is out of the supported skew."
            );
            findings.push(
                Finding::new(pool, message)
                    .discriminator("skew")
                    .help("Unpause it, and let its nodes catch up first."),
            );
        }
    }
}
