use crate::grammar::{self, Spelling};
use crate::mentions::{self, Mention};
use noderoles_sdk::{
    Cluster, Finding, Fix, Machine, Need, Platform, Rule, RuleWithNeeds, Severity, Verdict, kinds,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "zone-outside-region",
    severity: Severity::Error,
    summary: "A zone is not a zone of the region",
    documentation: "\
## What it finds
A zone in an install-config, Machine, MachineSet, ControlPlaneMachineSet or Node that cannot be a zone of the region,
as that field must spell it.

| Platform | A zone of the region is |
|---|---|
| AWS | the region and one letter, or for Local and Wavelength zones the region, a dash and more. Not a zone ID |
| GCP | the region, a dash and one more part |
| IBM Cloud | the region, a dash and a number |
| Azure | a bare number, but on a Node the region, a dash and a number |
| PowerVS | one that the installer lists for the region |

Elsewhere the administrator names the zones. Masked and templated values in files are skipped. In the install-config
that a running cluster has on record, this is only a note.

## Why it matters
The installer's own test is a loose prefix, and the Machine API checks only on GCP. The machines are then never made,
or they come up somewhere else while their spec records a zone that does not exist.

## What to do
Correct the zone, or the region. A Machine cannot move: correct its set, and replace it.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    mentions::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    Ok(Mention::all(cluster)?
        .iter()
        .filter(|mention| mention.is_outside())
        .map(|mention| finding(cluster, mention))
        .collect())
}

fn finding(cluster: &Cluster, mention: &Mention) -> Finding {
    let fault = fault(mention);
    if mention.is_past_install(cluster) {
        let message = format!("{fault} The cluster was installed with it.");
        let help =
            "This copy is only a record. Correct the original before you install from it again.";
        return mention.finding(message).severity(Severity::Note).help(help);
    }
    let kind = mention.object.kind();
    let has_host = kind == kinds::MACHINE.name && Machine(mention.object).node_name().is_some();
    let (outcome, help) = if kind == kinds::NODE.name {
        (
            "Pods and volumes are placed by a wrong label.",
            "Check where the host really runs, and correct the zone or region label.",
        )
    } else if has_host {
        (
            "The host runs somewhere other than its spec says.",
            "A Machine cannot move. Correct the set that made it before it is replaced. Deleting it destroys the host.",
        )
    } else if kind == kinds::INSTALL_CONFIG.name {
        (
            "Machines will fail, or come up elsewhere.",
            "Name zones of the region, or leave the list out and let the installer choose.",
        )
    } else {
        (
            "No host can be made there.",
            "Name a zone of the region, and a subnet that lies in it.",
        )
    };
    let mut message = format!("{fault} {outcome}");
    // For a host that exists, a guess from the spelling could name a zone that it is not in.
    if mention.spelling() == Spelling::Config
        && !has_host
        && let Some(zone) = grammar::likely_zone(mention.platform, mention.zone, mention.region)
    {
        message += &format!(" Did you mean {zone}?");
    }
    mention
        .finding(message)
        .help(help)
        .fix(Fix::manual("Correct the zone or the region"))
}

fn fault(mention: &Mention) -> String {
    let zone = mention.zone;
    match mention.platform {
        Platform::Aws if grammar::is_aws_zone_id(zone) => {
            format!("{zone} is a zone ID, but this field takes a zone name.")
        }
        Platform::Azure if mention.spelling() == Spelling::Config => {
            format!("Azure takes a bare number here, not {zone}.")
        }
        _ => {
            let region = mention.region.unwrap_or_default();
            format!("{zone} is not a zone of the region {region}.")
        }
    }
}
