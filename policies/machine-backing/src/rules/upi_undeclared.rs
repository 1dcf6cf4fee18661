use crate::installer_folder::{self, InstallerFolder, UPI};
use noderoles_sdk::{Cluster, Finding, Need, Platform, Rule, RuleWithNeeds, Severity, Verdict};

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
    let is_open_question = |folder: &&InstallerFolder| {
        cluster.setting(UPI).is_null()
            && !folder.is_half_cleaned()
            && !matches!(folder.platform, Platform::BareMetal | Platform::None)
    };
    let firsts = InstallerFolder::all(cluster)?
        .iter()
        .filter(is_open_question)
        .filter_map(|it| it.masters.first());
    let finding = |machine| {
        Finding::new(
            machine,
            "The manifests hold master Machines, which is right only if the installer provisions the hosts.",
        )
        .help("If you provision them yourself, pass --set machine-backing.upi=true. If not, set it to false.")
    };
    Ok(firsts.copied().map(finding).collect())
}
