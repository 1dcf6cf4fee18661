//! Changes to try, and a short form of what they do to nodes.

use crate::policy;
use crate::support::live;
use noderoles_sdk::testing::Fixture;
use noderoles_sdk::{Coverage, Disruption, kinds};

pub const PAUSE: &str = "{ spec: { paused: true } }";
pub const CORDON: &str = "{ spec: { unschedulable: true } }";
pub const UNCORDON: &str = "{ spec: { unschedulable: null } }";
pub const WORKERS: &str = "MachineConfigPool/worker";
pub const GPU: &str = "node-role.kubernetes.io/gpu=";
pub const NOTHING: [&str; 0] = [];

pub fn release(version: &str) -> String {
    format!("{{ status: {{ desired: {{ version: '{version}' }} }} }}")
}

pub fn annotated(key: &str, value: &str) -> String {
    format!(
        "{{ metadata: {{ annotations: {{ machineconfiguration.openshift.io/{key}: '{value}' }} }} }}"
    )
}

pub fn of_operator(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "{{ apiVersion: machineconfiguration.openshift.io/v1, kind: {kind}, metadata: {{ name: {name} }}, spec: {spec} }}"
    )
}

pub fn machine_config(name: &str, role: &str, spec: &str) -> String {
    let metadata =
        format!("{{ name: {name}, labels: {{ machineconfiguration.openshift.io/role: {role} }} }}");
    format!(
        "{{ apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {metadata}, spec: {spec} }}"
    )
}

/// A spec with these sections of an Ignition config.
pub fn ignition(sections: &str) -> String {
    format!("{{ config: {{ ignition: {{ version: 3.1.0 }}, {sections} }} }}")
}

/// A spec with these paths and contents.
pub fn files_of(files: &[(&str, &str)]) -> String {
    let file = |(path, text): &(&str, &str)| {
        format!("{{ path: {path}, contents: {{ source: 'data:,{text}' }} }}")
    };
    let files: Vec<_> = files.iter().map(file).collect();
    ignition(&format!("storage: {{ files: [{}] }}", files.join(", ")))
}

pub fn file(path: &str, text: &str) -> String {
    files_of(&[(path, text)])
}

pub fn ssh_key(key: &str) -> String {
    ignition(&format!(
        "passwd: {{ users: [{{ name: core, sshAuthorizedKeys: [{key}] }}] }}"
    ))
}

/// For the pool `worker`.
pub fn kubelet_config(name: &str, settings: &str) -> String {
    let selector =
        "{ matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: '' } }";
    of_operator(
        "KubeletConfig",
        name,
        &format!("{{ machineConfigPoolSelector: {selector}, kubeletConfig: {settings} }}"),
    )
}

/// Three masters and three workers, one of each in a zone, whose configs have contents.
pub fn cluster() -> Fixture {
    let stock = file("/etc/stock", "1");
    let with_stock =
        |cluster: Fixture, role| cluster.with(&machine_config(&format!("00-{role}"), role, &stock));
    let cluster = ["master", "worker"]
        .into_iter()
        .fold(live("standard"), with_stock);
    cluster.coverage(kinds::PERFORMANCE_PROFILE, Coverage::Whole)
}

/// Paused, with nodes on a config that lacks `50-waiting`. The rendered configs have contents, as on a cluster.
pub fn with_waiting(path: &str) -> Fixture {
    let running = cluster().get(WORKERS, "spec.configuration.name");
    cluster()
        .with(&of_operator(
            "MachineConfig",
            running.as_str().unwrap(),
            &file("/etc/stock", "1"),
        ))
        .with(&of_operator(
            "MachineConfig",
            "rendered-worker-2",
            &files_of(&[("/etc/stock", "1"), (path, "1")]),
        ))
        .with(&machine_config("50-waiting", "worker", &file(path, "1")))
        .patch(
            WORKERS,
            "{ spec: { paused: true, configuration: { name: rendered-worker-2 } } }",
        )
}

/// Such as `worker-0 reboots 1`, with the wave if there is one. Nodes that take nothing are left out.
pub fn outcome(before: &Fixture, after: &Fixture) -> Vec<String> {
    let forecast = before.forecast(&policy(), after);
    let mut lines = Vec::new();
    for (place, effect) in forecast.effects.iter().enumerate() {
        let what = match &forecast.codes[place] {
            Some(code) => code.trim_start_matches("node-"),
            None if effect.disruptive == Disruption::Unknown => "unknown",
            None => continue,
        };
        let wave = forecast.waves[place].map(|wave| format!(" {wave}"));
        lines.push(format!(
            "{} {what}{}",
            effect.object.name,
            wave.unwrap_or_default()
        ));
    }
    lines.sort();
    lines
}

/// What worker-0 does, such as `reboots`, or `nothing`.
pub fn cost(before: &Fixture, after: &Fixture) -> String {
    let outcome = outcome(before, after);
    let of_worker = outcome
        .iter()
        .find_map(|line| line.strip_prefix("worker-0 "));
    let word = of_worker.and_then(|rest| rest.split(' ').next());
    word.unwrap_or("nothing").into()
}
