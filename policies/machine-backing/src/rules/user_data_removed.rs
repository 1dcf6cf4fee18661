use crate::installer_folder::{self, InstallerFolder, UPI};
use noderoles_sdk::{
    Cluster, Finding, Fix, Kind, Need, NotRun, Rule, RuleWithNeeds, Severity, Verdict,
};

const SECRET: Kind = Kind::namespaced("", "v1", "Secret", "secrets");

pub const RULE: RuleWithNeeds = Rule {
    id: "user-data-removed",
    severity: Severity::Error,
    summary: "A user-data secret was deleted along with the Machines",
    documentation: "\
## What it finds
An installer's `openshift` folder that has been cleaned up for a user-provisioned install, and lacks a role's file
`99_openshift-cluster-api_ROLE-user-data-secret.yaml`. The usual cause is
`rm openshift/99_openshift-cluster-api_master-*`.

## Why it matters
The installer reads a role's machine files from disk only if that secret is there. Without it the deletions are
ignored, silently, and the Machines are back in the Ignition config.

## What to do
Create the manifests again from the install-config. Then delete only the `master-machines-*` and `worker-machineset-*`
files and the ControlPlaneMachineSet.",
    check,
}.needing(needs);

const HELP: &str = "Create the manifests again from the install-config. Then delete only the master-machines-* and \
worker-machineset-* files and the ControlPlaneMachineSet.";

fn needs() -> Vec<Need> {
    installer_folder::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let folders: Vec<_> = InstallerFolder::all(cluster)?
        .iter()
        .filter(|folder| folder.is_whole())
        .collect();
    if folders.is_empty() {
        return Err(NotRun::partial(
            "the input holds only some of the installer's manifests",
        ));
    }
    let is_declared_upi = cluster.setting(UPI).bool() == Some(true);
    let mut findings = Vec::new();
    for folder in folders.iter().filter(|folder| folder.renders_machines()) {
        let discriminator = if folders.len() > 1 { folder.path } else { "" };
        let roles = [
            ("master", "Machines", &folder.masters),
            ("worker", "MachineSets", &folder.machine_sets),
        ];
        for (role, kind, remaining) in roles {
            let is_cleaned = remaining.is_empty() || is_declared_upi || folder.is_half_cleaned();
            if is_cleaned && !folder.has_user_data(role) {
                findings.push(finding(folder, role, kind).discriminator(discriminator));
            }
        }
    }
    Ok(findings)
}

fn finding(folder: &InstallerFolder, role: &str, kind: &str) -> Finding {
    let mut secret = SECRET.object(&format!("{role}-user-data"));
    secret.namespace = Some("openshift-machine-api".into());
    let file = format!(
        "{}99_openshift-cluster-api_{role}-user-data-secret.yaml",
        folder.path
    );
    let message = format!(
        "The file {file} was deleted too, so the installer will bring the {role} {kind} back."
    );
    let fix = Fix::manual("Create the manifests again, and keep the secret");
    Finding::new(secret, message).help(HELP).fix(fix)
}
