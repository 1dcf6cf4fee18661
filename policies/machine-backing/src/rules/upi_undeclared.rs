use crate::installer_folder::{self, InstallerFolder, UPI};
use noderoles_sdk::{
    Cluster, Finding, Need, Object, Platform, Rule, RuleWithNeeds, Severity, Verdict,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "upi-undeclared",
    severity: Severity::Note,
    summary: "Installer manifests hold Machines, and the kind of install is not known",
    documentation: "\
## What it finds
Untouched installer manifests with master Machines, while the setting `machine-backing.upi` has no value.

## Why it matters
The installer writes the same files whoever provisions the hosts. The Machines are right if it does, and must be deleted
if you do. The files cannot tell which.

## What to do
Pass `--set machine-backing.upi=true` or `--set machine-backing.upi=false`.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    installer_folder::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let folders = InstallerFolder::all(cluster)?;
    if !cluster.setting(UPI).is_null() {
        return Ok(Vec::new());
    }
    let mut findings = Vec::new();
    for folder in folders {
        let is_evident = folder.is_half_cleaned()
            || matches!(folder.platform, Platform::BareMetal | Platform::None);
        if !is_evident && let Some(&first_master) = folder.masters.first() {
            findings.push(finding(first_master));
        }
    }
    Ok(findings)
}

fn finding(machine: Object) -> Finding {
    let message = "The manifests hold master Machines, which is right only if the installer provisions the hosts.";
    let help = "If you provision them yourself, pass --set machine-backing.upi=true. If not, set it to false.";
    Finding::new(machine, message).help(help)
}
