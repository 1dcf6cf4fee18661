use crate::mentions::{self, Mention};
use noderoles_sdk::{
    Cluster, Fix, InstallConfig, Need, Platform, Rule, RuleWithNeeds, Severity, Verdict, kinds,
    text,
};

/// Where a running cluster defines its failure domains.
const DEFINITIONS: [&str; 2] = [
    "spec.platformSpec.vsphere.failureDomains[*].name",
    "spec.platformSpec.nutanix.failureDomains[*].name",
];

pub const RULE: RuleWithNeeds = Rule {
    id: "undefined-failure-domain",
    severity: Severity::Error,
    summary: "A pool names a failure domain that is not defined",
    documentation: "\
## What it finds
On vSphere or Nutanix, a pool of an install-config that names a failure domain which the file does not define. In a
cluster, a ControlPlaneMachineSet, MachineSet or Machine that names one which the Infrastructure does not define.

## Why it matters
The installer refuses the file, and in a cluster no host can be made there.

## What to do
Use the `name` of a failure domain. On vSphere a pool's `zones` list holds those names, not the values of `zone`.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = mentions::needs();
    needs.push(Need::of(kinds::INFRASTRUCTURE).fields(&DEFINITIONS));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let finding = |mention: &Mention| {
        let defined = defined(cluster, mention).filter(|names| !names.contains(&mention.zone))?;
        let known = if defined.is_empty() {
            "None is defined.".into()
        } else {
            format!("Defined: {}.", text::list(defined))
        };
        let message = format!(
            "The failure domain {} is not defined, so no host can be made in it. {known}",
            mention.zone
        );
        let help = "Use the name of a failure domain, not its zone, or define the domain.";
        Some(mention.finding(message).help(help).fix(Fix::manual(
            "Correct the name, or define the failure domain",
        )))
    };
    let on_premises = |mention: &&Mention| {
        matches!(mention.platform, Platform::VSphere | Platform::Nutanix)
            && mention.object.kind() != kinds::NODE.name
            && !mention.is_history(cluster)
    };
    Ok(Mention::all(cluster)?
        .iter()
        .filter(on_premises)
        .filter_map(finding)
        .collect())
}

/// The names that the mention may use; none if they are not all known.
fn defined(cluster: &Cluster, mention: &Mention) -> Option<Vec<&'static str>> {
    let (holder, domains) = if mention.object.kind() == kinds::INSTALL_CONFIG.name {
        (
            mention.object,
            InstallConfig(mention.object)
                .platform_block()
                .key("failureDomains")
                .items(),
        )
    } else {
        let infrastructure = *cluster.seen(kinds::INFRASTRUCTURE).first()?;
        let key = if mention.platform == Platform::VSphere {
            "vsphere"
        } else {
            "nutanix"
        };
        let domains = infrastructure
            .get("spec.platformSpec")
            .key(key)
            .key("failureDomains")
            .items();
        // A cluster from before failure domains has an implicit one.
        (
            infrastructure,
            Some(domains).filter(|domains| !domains.is_empty())?,
        )
    };
    domains
        .iter()
        .map(|domain| holder.trusted(domain.key("name")))
        .collect()
}
