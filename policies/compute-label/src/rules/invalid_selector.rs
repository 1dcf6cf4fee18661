use crate::selectors;
use noderoles_sdk::{
    Cluster, Finding, Fix, Need, Node, ProjectSelector, Rule, RuleWithNeeds, Selector, Severity,
    Verdict,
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
    let mut needs = selectors::needs();
    needs.push(Node::need().fields(Node::SCHEDULING));
    needs
}

fn check(cluster: &Cluster) -> Verdict {
    let default = ProjectSelector::cluster_default(cluster).ok();
    let of_namespaces = match selectors::namespace_selectors(cluster) {
        Ok(selectors) => selectors,
        Err(_) if default.is_some() => Vec::new(),
        Err(why) => return Err(why),
    };
    let mut findings = Vec::new();
    findings.extend(default.and_then(|default| finding(cluster, default)));
    for (_, selector) in of_namespaces {
        findings.extend(finding(cluster, selector));
    }
    Ok(findings)
}

fn finding(cluster: &Cluster, selector: ProjectSelector) -> Option<Finding> {
    let reason = selector.parsed.as_ref().err()?;
    let (subject, scope) = if selector.is_default() {
        (
            "The default node selector",
            "in any namespace that inherits it",
        )
    } else {
        ("Its node selector", "in it")
    };
    let message = format!(
        "{subject} \"{}\" cannot be parsed: {reason}. No pod can be created {scope}.",
        selector.text
    );
    let help = selectors::help(
        "Write it as key=value pairs joined by commas.",
        &selector,
        mended(cluster, selector.text),
    );
    let finding = Finding::new(selector.holder, message)
        .field(selector.field)
        .help(help);
    Some(finding.fix(Fix::manual("Rewrite the selector")))
}

/// Without quotes, stray commas or `==`, and with an equals sign after a bare key. None unless an
/// open node then satisfies it.
fn mended(cluster: &Cluster, text: &str) -> Option<&'static str> {
    let text = text.replace(['"', '\''], "").replace("==", "=");
    let terms = text
        .split(',')
        .map(str::trim)
        .filter(|term| !term.is_empty());
    let pair = |term: &str| {
        if term.contains('=') {
            term.into()
        } else {
            format!("{term}=")
        }
    };
    let mended: &'static str = terms.map(pair).collect::<Vec<_>>().join(",").leak();
    let selector = Selector::from_pairs(mended).ok()?;
    let mut nodes = Node::seen(cluster).into_iter();
    nodes
        .any(|node| node.is_open() && selector.matches(node.labels()))
        .then_some(mended)
}
