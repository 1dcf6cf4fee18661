use crate::members::{self, PAUSED};
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Pool, Rule, RuleWithNeeds, Severity, Verdict, text,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "paused-pool",
    severity: Severity::Note,
    summary: "A pool is paused",
    documentation: "\
## What it finds
A MachineConfigPool with `spec.paused: true`. For the `master` pool this is a warning.

## Why it matters
Pausing is the usual way to stage an upgrade, but a pause that is forgotten keeps every config change from the pool's
nodes. No upgrade can finish while `master` is paused.

## What to do
Unpause the pool once its nodes may reboot.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    vec![Pool::need().fields(&[PAUSED])]
}

fn check(cluster: &Cluster) -> Verdict {
    Ok(Pool::all(cluster)?
        .into_iter()
        .filter(|pool| members::is_paused(*pool))
        .map(finding)
        .collect())
}

fn finding(pool: Pool) -> Finding {
    let finding = match pool.name() {
        "master" => Finding::new(
            pool,
            "It is paused, so the masters take no new config and no upgrade can finish.",
        )
        .severity(Severity::Warning),
        _ => Finding::new(
            pool,
            "It is paused, so its nodes take no new config and are not upgraded.",
        ),
    };
    let help = format!(
        "Unpause it once its nodes may reboot:\n$ oc patch {} --type merge -p '{}'",
        text::object_words("machineconfigpool", pool.name()),
        r#"{"spec":{"paused":false}}"#
    );
    finding
        .field(PAUSED)
        .help(help)
        .fix(Fix::manual("Unpause the pool"))
}
