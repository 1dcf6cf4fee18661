//! A policy that uses each part of interface 1.1 that the built-in policies do not.

use noderoles_sdk::{
    Cause, Change, Cluster, Consequences, Disruption, Edit, Effect, Finding, Need, Node, Policy,
    Rule, Severity, Verdict, codes, json, kinds,
};

noderoles_sdk::export_policy!(policy);

const TENANT: &str = "example.com/tenant";

pub fn policy() -> Policy {
    let needs = [
        Node::need(),
        Need::of(kinds::NAMESPACE),
        Need::of(kinds::MACHINE_CONFIG).digests(&["spec"]),
        Need::of(kinds::POD).fields(&["spec.nodeName"]).on_demand(),
    ];
    Policy::new("probe", "1.0.0", "Uses each part of the interface")
        .needs(needs)
        .rules([TWIN, PINNED])
        .builds_on(&[codes::NODE_REBOOTS])
        .effects(effects)
}

const TWIN: Rule = Rule {
    id: "twin",
    severity: Severity::Warning,
    summary: "Two MachineConfigs have the same contents",
    documentation: "",
    check: twins,
};

/// Only a step brings this about.
const PINNED: Rule = Rule {
    id: "pinned",
    severity: Severity::Error,
    summary: "A pinned pod has to leave its node",
    documentation: "",
    check: |_| Ok(Vec::new()),
};

fn twins(cluster: &Cluster) -> Verdict {
    let configs = cluster.objects(kinds::MACHINE_CONFIG)?;
    let mut findings = Vec::new();
    for (position, &config) in configs.iter().enumerate() {
        let digest = config.digest("spec");
        let twin = configs[..position]
            .iter()
            .find(|other| other.digest("spec") == digest);
        if let Some(twin) = twin {
            // The help shows all that the policy was given.
            let finding = Finding::new(config, format!("It equals {}.", twin.name()));
            findings.push(finding.help(config.get("").to_string()));
        }
    }
    Ok(findings)
}

fn effects(before: &Cluster, after: &Cluster) -> Consequences {
    let mut consequences = Consequences::default();
    for reboot in after.foreseen() {
        evict(after, &reboot.object.name, &mut consequences);
    }
    if let Some(drain) = after.operation()
        && drain.name == "drain"
        && drain.options.key("force").bool() == Some(true)
    {
        for node in &drain.targets {
            evict(after, &node.name, &mut consequences);
        }
        consequences.examined_operation();
    }
    make_tenants(before, after, &mut consequences);
    consequences
}

fn evict(cluster: &Cluster, node: &str, consequences: &mut Consequences) {
    for &pod in cluster.seen(kinds::POD) {
        if pod.known("spec.nodeName") != Some(node) {
            continue;
        }
        consequences.add(
            Effect::new(pod, Disruption::Yes, "It is evicted.")
                .code("pod-moves")
                .wave(1),
        );
        if pod.label("pinned").is_some() {
            consequences.finding(&PINNED, Finding::new(pod, "It cannot leave."));
        }
    }
}

/// As if a controller made a namespace for each tenant that a node names.
fn make_tenants(before: &Cluster, after: &Cluster, consequences: &mut Consequences) {
    for edit in Edit::all(before, after, kinds::NODE) {
        if let Some(tenant) = edit.after.label(TENANT) {
            consequences.then_create(
                json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": tenant}}),
            );
            let label = Cause::field(edit.after, format!("metadata.labels[{TENANT}]"));
            consequences.harmless([label], "It only names a tenant.");
        }
    }
    for change in Change::all(before, after, kinds::NAMESPACE) {
        if let Change::Created(namespace) = change {
            consequences.harmless([Cause::existence(namespace)], "It is empty.");
        }
    }
}
