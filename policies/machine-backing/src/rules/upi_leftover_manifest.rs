use crate::installer_folder::{self, InstallerFolder, UPI};
use noderoles_sdk::{
    Cluster, Finding, Fix, InstallConfig, Need, NotRun, Object, Platform, Rule, RuleWithNeeds,
    Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "upi-leftover-manifest",
    severity: Severity::Error,
    summary: "Manifests of a user-provisioned install still hold Machines",
    documentation: "\
## What it finds
Machines or a ControlPlaneMachineSet among the installer's manifests for a user-provisioned install. Also worker
MachineSets on AWS, on Azure, on GCP with a shared VPC, or wherever the `MachineAPI` capability is off.

The installer writes the same files for every kind of install, so say which it is with
`--set machine-backing.upi=true`. Without the setting, a folder from which master Machines have been deleted is taken to
be user-provisioned.

## Why it matters
The cluster will list Machines that stand for nothing. They raise alerts, may make extra instances, and may adopt real
hosts by name, after which deleting one destroys the host.

## What to do
Delete the files that the finding lists before `openshift-install create ignition-configs`. Keep both user-data
secrets: without them the installer brings the Machines back.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    let mut needs = installer_folder::needs();
    needs.push(InstallConfig::need().fields(&["capabilities", "platform"]));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let folders = InstallerFolder::all(cluster)?;
    let user_provisioned: Vec<_> = match cluster.setting(UPI).bool() {
        Some(false) => {
            return Err(NotRun::not_applicable(
                "the install is not user-provisioned",
            ));
        }
        Some(true) => folders.iter().collect(),
        None => folders
            .iter()
            .filter(|folder| folder.is_half_cleaned() || !folder.renders_machines())
            .collect(),
    };
    if user_provisioned.is_empty() {
        return Err(NotRun::needs_setting(
            "for a user-provisioned install, pass --set machine-backing.upi=true",
        ));
    }
    Ok(user_provisioned.into_iter().flat_map(findings).collect())
}

fn findings(folder: &InstallerFolder) -> Vec<Finding> {
    let mut leftovers = folder.masters.clone();
    leftovers.extend(&folder.control_plane_sets);
    if must_provision_workers(folder) {
        leftovers.extend(&folder.machine_sets);
        leftovers.extend(&folder.other_machines);
    }
    let message = "It is left in the manifests of a user-provisioned install, where it will stand for no host.";
    let help = help(folder, &leftovers);
    let mut findings = Vec::new();
    for object in leftovers {
        let fix = Fix::manual("Delete the leftover manifests");
        findings.push(Finding::new(object, message).help(&help).fix(fix));
    }
    findings
}

fn help(folder: &InstallerFolder, leftovers: &[Object]) -> String {
    let files = text::sorted(leftovers.iter().filter_map(|object| object.file()));
    let (to_delete, to_edit): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| folder.holds_only_machines(file));
    let mut help = String::from(
        "Delete these manifests before you create the Ignition configs. Keep the user-data secrets.",
    );
    if !to_edit.is_empty() {
        let files = text::list(to_edit);
        help += &format!(" Take only the machine objects out of {files}.");
    }
    for file in to_delete {
        help += &format!("\n$ rm -- {}", text::quote(file));
    }
    help
}

/// Whether the user makes the workers too. Otherwise they may be left to the Machine API.
fn must_provision_workers(folder: &InstallerFolder) -> bool {
    if matches!(folder.platform, Platform::Aws | Platform::Azure) {
        return true;
    }
    let Some(config) = folder.config else {
        return false;
    };
    let has_shared_vpc = config.known("platform.gcp.networkProjectID").is_some();
    has_shared_vpc || lacks_machine_api(config)
}

fn lacks_machine_api(config: InstallConfig) -> bool {
    let baseline = config.known("capabilities.baselineCapabilitySet");
    let added = config.get("capabilities.additionalEnabledCapabilities");
    let is_added = added
        .items()
        .iter()
        .any(|capability| capability.text() == Some("MachineAPI"));
    baseline == Some("None") && !is_added
}
