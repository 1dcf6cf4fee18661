use crate::members::{self, Member, PAUSED};
use crate::skew;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, NotRun, Pool, Pools, Profile, Rule, RuleWithNeeds, Severity,
    Verdict, Version, kinds, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "pool-left-behind",
    severity: Severity::Warning,
    summary: "A paused pool's kubelets would fall out of the supported skew",
    documentation: "\
## What it finds
A paused pool whose kubelets would be too old for the next minor release, or for the one that the cluster is on its way
to. An even release takes kubelets from two releases back, which allows an EUS upgrade. An odd one takes them from one
release back.

## Why it matters
The cluster refuses that upgrade. Until then the nodes miss every fix and config change.

## What to do
Unpause the pool, and let its nodes catch up before the next upgrade.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = members::needs();
    needs.extend(Profile::needs());
    needs.push(
        Need::of(kinds::CLUSTER_VERSION)
            .fields(&["status.conditions[*].status", "status.conditions[*].type"]),
    );
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let mut paused = Pool::all(cluster)?;
    paused.retain(|&pool| members::is_paused(pool));
    if paused.is_empty() {
        return Ok(Vec::new());
    }
    Pools::whole(cluster)?;
    Member::all(cluster)?;
    let release = Profile::of(cluster).version;
    let release = release.ok_or(NotRun::partial(
        "the input does not give the cluster's version",
    ))?;
    Ok(paused
        .into_iter()
        .filter_map(|pool| finding(cluster, pool, release))
        .collect())
}

fn is_upgrading(cluster: &Cluster) -> bool {
    let mut versions = cluster.seen(kinds::CLUSTER_VERSION).iter();
    let progressing = versions.find_map(|version| version.condition("Progressing"));
    progressing.is_some_and(|condition| condition.key("status").bool() == Some(true))
}

fn finding(cluster: &Cluster, pool: Pool, release: Version) -> Option<Finding> {
    let oldest = Member::of(cluster, pool)
        .filter_map(Version::of_node)
        .min()?;
    // While it upgrades, the version that a cluster states is the one that it is going to.
    let (from, when) = match is_upgrading(cluster) {
        true => (
            Version(4, skew::ordinal(release).saturating_sub(1)),
            "the upgrade that is under way",
        ),
        false => (release, "the next minor upgrade"),
    };
    let behind = text::count(skew::first_excess(oldest, from, 1)?, "minor release");
    let message = format!(
        "It is paused with kubelets of {oldest} in a cluster of {release}. After {when} they would be {behind} behind, \
         which is out of the supported skew."
    );
    let finding = Finding::new(pool, message)
        .field(PAUSED)
        .help("Unpause it, and let its nodes catch up first.")
        .fix(Fix::manual("Unpause the pool"));
    Some(finding)
}
