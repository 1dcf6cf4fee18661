use crate::mentions::{self, Mention};
use crate::pool_zones;
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Json, Need, Object, Platform, Rule, RuleWithNeeds,
    Severity, Verdict, kinds, text,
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
    let mut findings = Vec::new();
    for mention in Mention::all(cluster)? {
        let names_domain = matches!(mention.platform, Platform::VSphere | Platform::Nutanix)
            && mention.object.kind() != kinds::NODE.name;
        if !names_domain || mention.is_past_install(cluster) {
            continue;
        }
        if let Some(defined) = defined_domains(cluster, mention)
            && !defined.contains(&mention.zone)
        {
            findings.push(finding(mention, &defined));
        }
    }
    Ok(findings)
}

fn finding(mention: &Mention, defined: &[&str]) -> Finding {
    let alternatives = if defined.is_empty() {
        "None is defined.".into()
    } else {
        format!("Defined: {}.", text::list(defined))
    };
    let message = format!(
        "The failure domain {} is not defined, so no host can be made in it. {alternatives}",
        mention.zone
    );
    let help = "Use the name of a failure domain, not its zone, or define the domain.";
    let fix = Fix::manual("Correct the name, or define the failure domain");
    mention.finding(message).help(help).fix(fix)
}

/// The names that the mention may use; none if they are not all known.
fn defined_domains(cluster: &Cluster, mention: &Mention) -> Option<Vec<&'static str>> {
    if mention.object.kind() == kinds::INSTALL_CONFIG.name {
        let domains = pool_zones::failure_domains(InstallConfig(mention.object));
        return names(mention.object, domains);
    }
    let infrastructure = *cluster.seen(kinds::INFRASTRUCTURE).first()?;
    let path = match mention.platform {
        Platform::VSphere => "spec.platformSpec.vsphere.failureDomains",
        _ => "spec.platformSpec.nutanix.failureDomains",
    };
    let domains = infrastructure.get(path).items();
    // A cluster from before failure domains has an implicit one.
    if domains.is_empty() {
        return None;
    }
    names(infrastructure, domains)
}

fn names(holder: Object, domains: &[Json]) -> Option<Vec<&'static str>> {
    domains
        .iter()
        .map(|domain| holder.trusted(domain.key("name")))
        .collect()
}
