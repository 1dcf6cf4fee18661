use crate::selectors;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, ProjectSelector, Rule, RuleWithNeeds, Severity, Verdict,
};

pub const RULE: RuleWithNeeds = Rule {
    id: "invalid-selector",
    severity: Severity::Error,
    summary: "A default or namespace node selector cannot be parsed",
    documentation: "\
## What it finds
A default node selector, or a Namespace's `openshift.io/node-selector` or
`scheduler.alpha.kubernetes.io/node-selector`, that is not a list of `key=value` pairs joined by commas. A bare key,
`!=`, `==`, `in (...)`, quotes and a trailing comma are all errors.

## Why it matters
Nothing checks the text when it is stored. It is parsed when a pod is created, and every such creation fails.

## What to do
Rewrite it as pairs. A role needs its equals sign: `node-role.kubernetes.io/worker=`.",
    check,
}.needing(needs);

fn needs() -> Vec<Need> {
    selectors::needs()
}

fn check(cluster: &Cluster) -> Verdict {
    let default = ProjectSelector::cluster_default(cluster);
    let own = selectors::namespace_selectors(cluster)
        .or_else(|why| default.as_ref().map(|_| Vec::new()).or(Err(why)))?;
    Ok(default
        .into_iter()
        .chain(own.into_iter().map(|(_, selector)| selector))
        .filter_map(finding)
        .collect())
}

fn finding(selector: ProjectSelector) -> Option<Finding> {
    let reason = selector.parsed.as_ref().err()?;
    let (subject, scope) = match selector.is_default() {
        true => (
            "The default node selector",
            "in any namespace that inherits it",
        ),
        false => ("Its node selector", "in it"),
    };
    let message = format!(
        "{subject} \"{}\" cannot be parsed: {reason}. No pod can be created {scope}.",
        selector.text
    );
    let help = selectors::help(
        "Write it as key=value pairs joined by commas.",
        &selector,
        "KEY=VALUE",
    );
    let finding = Finding::new(selector.holder, message)
        .field(selector.field)
        .help(help);
    Some(finding.fix(Fix::manual("Rewrite the selector")))
}
