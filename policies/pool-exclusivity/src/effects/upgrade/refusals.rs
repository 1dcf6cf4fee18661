//! Why a ClusterVersion would not begin an upgrade.

use super::RELEASE;
use noderoles_sdk::{Finding, Json, Object, Severity, Version, text};

pub const UNMANAGED: &str = "spec.overrides[*].unmanaged";

/// The rest of a sentence on why the upgrade is refused, and the finding.
type Refusal = (String, Finding);

pub fn all(cluster_version: Object, to: Option<&str>, minor_steps: u32) -> Vec<Refusal> {
    let held_back = by_overrides(cluster_version)
        .or_else(|| by_upgradeable(cluster_version).filter(|_| minor_steps > 0));
    let by_target = to.and_then(|to| by_target(cluster_version, to));
    let refusals = [by_target.or(held_back), by_failing(cluster_version)];
    refusals.into_iter().flatten().collect()
}

/// Only a warning, as it may be the one that is rehearsed.
pub fn of_running_upgrade(cluster_version: Object) -> Option<Finding> {
    let why = message_if(cluster_version, "Progressing", true)?;
    let message = format!("It is upgrading already, so another upgrade has to be forced: {why}");
    let finding = Finding::new(cluster_version, message).discriminator("Progressing");
    Some(
        finding
            .severity(Severity::Warning)
            .help("Let it finish first."),
    )
}

fn message_if(cluster_version: Object, of_type: &str, status: bool) -> Option<String> {
    let condition = cluster_version.condition(of_type)?;
    let message = condition
        .key("message")
        .text()
        .unwrap_or("no reason is given");
    (condition.key("status").bool() == Some(status)).then(|| text::excerpt(message).to_string())
}

/// The number of a patch release, unless it is a candidate or a nightly build.
fn patch(release: &str) -> Option<u32> {
    release.splitn(3, '.').nth(2)?.parse().ok()
}

fn by_target(cluster_version: Object, to: &str) -> Option<Refusal> {
    let release = cluster_version.known(RELEASE)?;
    let (from_minor, to_minor) = Version::parse(release).zip(Version::parse(to))?;
    let patches = patch(release).zip(patch(to));
    let is_older = to_minor < from_minor
        || (to_minor == from_minor && patches.is_some_and(|(from, to)| to < from));
    let is_reached = to == release && of_running_upgrade(cluster_version).is_none();
    let message = match (is_older, is_reached) {
        (true, _) => format!("It is on {release}, and a cluster cannot go back."),
        (_, true) => format!("It is on {release} already."),
        _ => return None,
    };
    let finding = Finding::new(cluster_version, message).help("Name a newer release.");
    Some((format!("the cluster is on {release}"), finding))
}

fn by_overrides(cluster_version: Object) -> Option<Refusal> {
    let is_unmanaged = |entry: &Json| entry.key("unmanaged").bool() == Some(true);
    let mut overrides = cluster_version.get("spec.overrides").items().iter();
    overrides.any(is_unmanaged).then(|| {
        let message = "It leaves objects unmanaged. That keeps it from another minor release, and in all but the newest versions from a patch release too.";
        let finding = Finding::new(cluster_version, message).help("Remove spec.overrides first.");
        ("its ClusterVersion has overrides".into(), finding)
    })
}

fn by_upgradeable(cluster_version: Object) -> Option<Refusal> {
    let why = message_if(cluster_version, "Upgradeable", false)?;
    let message = format!("Upgradeable=False keeps it from another minor release: {why}");
    let help = "See to what it names. A patch release is not held back: rehearse one with --to.";
    let finding = Finding::new(cluster_version, message).help(help);
    Some(("the cluster reports Upgradeable=False".into(), finding))
}

fn by_failing(cluster_version: Object) -> Option<Refusal> {
    let why = message_if(cluster_version, "Failing", true)?;
    let message = format!("It is failing, so `oc adm upgrade` has to be forced: {why}");
    let finding = Finding::new(cluster_version, message).discriminator("Failing");
    Some((
        "the cluster reports Failing=True".into(),
        finding.help("See to what it names first."),
    ))
}
