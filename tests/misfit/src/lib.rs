//! A policy that misbehaves on request. Settings choose what its rule does; `VARIANT` chooses its manifest.

use noderoles_sdk::{
    Cluster, Fact, FactKey, Finding, Fix, Kind, MachineSet, Need, Node, Patch, Policy, Rule,
    Setting, Severity, Verdict, kinds, log,
};
use std::hint::black_box;
use std::time::Duration;

noderoles_sdk::export_policy!(policy);

/// Tests overwrite the dots in the built module, which is much quicker than building one for each variant.
static VARIANT: &str = "variant:........................";

pub fn policy() -> Policy {
    let variant = black_box(VARIANT)["variant:".len()..].trim_end_matches('.');
    let extra_need = match variant {
        "loop" => spin(u64::MAX),
        "secrets" => Need::of(Kind::namespaced("", "v1", "Secret", "secrets")),
        "ungranted-kind" => Need::of(kinds::CONFIG_MAP).fields(&["data"]),
        "ungranted-field" => Need::of(kinds::MACHINE_CONFIG).fields(&["spec.config"]),
        _ if let Some(field) = variant.strip_prefix("pod:") => {
            Need::of(kinds::POD).fields(&[field])
        }
        "replicas" => MachineSet::need()
            .fields(&["spec.replicas"])
            .patches(&["spec.replicas"]),
        _ => MachineSet::need().fields(&["spec.replicas"]),
    };
    Policy::new(
        variant.strip_prefix("name=").unwrap_or("misfit"),
        "1.0.0",
        "Misbehaves on request",
    )
    .needs([
        Node::need()
            .fields(&["spec.taints"])
            .patches(&["metadata.labels", "spec.taints"]),
        extra_need,
    ])
    .settings([
        Setting::text("do", "What to do").default_value("nothing"),
        Setting::integer("amount", "How much of it").default_value(0),
        Setting::text("text", "What to say, open or label").default_value(""),
    ])
    .rules([Rule {
        id: "deed",
        severity: Severity::Warning,
        summary: "Does what it is told",
        documentation: "",
        check: deed,
    }])
    .facts([FactKey::new("said", "The setting `text`")], |cluster| {
        let text = cluster.setting("text").text().unwrap_or_default();
        Node::seen(cluster)
            .into_iter()
            .map(|node| Fact::new(node, "said", text, text))
            .collect()
    })
}

fn deed(cluster: &Cluster) -> Verdict {
    let amount = cluster.setting("amount").count().unwrap_or_default();
    let text = cluster.setting("text").text().unwrap_or_default();
    let nodes = Node::all(cluster)?;
    let say = |message: String| Finding::new(nodes[0], message);
    Ok(match cluster.setting("do").text().unwrap_or_default() {
        "loop" => {
            spin(amount as u64 * 1_000_000);
            Vec::new()
        }
        "sleep" => {
            std::thread::sleep(Duration::from_millis(amount as u64));
            Vec::new()
        }
        "allocate" => vec![say(black_box(vec![0u8; amount << 20]).len().to_string())],
        "recurse" => vec![say(recurse(amount).to_string())],
        "panic" => panic!("{text}"),
        "log" => {
            log(text);
            Vec::new()
        }
        "flood" => (0..amount)
            .map(|number| say("again".into()).discriminator(number.to_string()))
            .collect(),
        "say" => vec![say(text.repeat(amount.max(1))).help(text)],
        "advise" => {
            let advised = say("advice".into()).help(format!("Try this:\n$ oc {text}"));
            let is_settled = nodes[0].label("advised").is_some();
            Vec::from_iter((!is_settled).then(|| advised.fix(Fix::manual("Decide"))))
        }
        "show" => nodes
            .iter()
            .map(|&node| {
                Finding::new(
                    node,
                    node.get("metadata").to_string() + &node.get("status").to_string(),
                )
            })
            .collect(),
        "read-file" => vec![say(format!("{:?}", std::fs::read_to_string(text).ok()))],
        "read-environment" => vec![say(format!("{:?}", std::env::vars().collect::<Vec<_>>()))],
        "connect" => vec![say(format!(
            "connected: {}",
            std::net::TcpStream::connect(text).is_ok()
        ))],
        "scale" => {
            let first = MachineSet::all(cluster)?.into_iter().take(1);
            let sets = first.filter(|set| set.get("spec.replicas").int() != Some(7));
            let fix = |set| Fix::safe("Scale it").patch(Patch::of(set).set("spec.replicas", 7));
            sets.map(|set| Finding::new(set, "too small").fix(fix(set)))
                .collect()
        }
        "rely-on-nodes" => vec![relying(nodes[0], kinds::NODE, text)],
        "rely-on-pools" => vec![relying(nodes[0], kinds::MACHINE_CONFIG_POOL, text)],
        action => relabel(action, nodes[nodes.len() - 1], text),
    })
}

/// Findings about the label `key` of a node, each with a fix that claims to be safe.
fn relabel(action: &str, node: Node, key: &str) -> Vec<Finding> {
    let finding = |patch, tag| {
        Finding::new(node, "relabel")
            .discriminator(tag)
            .fix(Fix::safe("Relabel").patch(patch))
    };
    let set = |value| Patch::of(node).set_label(key, value);
    match (action, node.label(key)) {
        ("label", None) => vec![finding(set(""), "")],
        ("label-twice", None) => vec![finding(set("a"), "1"), finding(set("a"), "2")],
        ("contradict", None) => vec![finding(set("a"), "1"), finding(set("b"), "2")],
        ("unlabel", Some(_)) => vec![finding(Patch::of(node).remove_label(key), "")],
        ("never-satisfied", _) => vec![finding(set(""), "")],
        _ => Vec::new(),
    }
}

fn relying(node: Node, kind: Kind, field: &str) -> Finding {
    let fix = Fix::safe("Relabel").patch(Patch::of(node).set_label("rack", ""));
    Finding::new(node, "relabel").fix(fix.relies_on_every(kind, field))
}

fn spin(rounds: u64) -> Need {
    (0..rounds).for_each(|round| _ = black_box(round));
    Node::need()
}

fn recurse(depth: usize) -> usize {
    if depth == 0 {
        0
    } else {
        black_box(recurse(black_box(depth - 1))) + 1
    }
}
