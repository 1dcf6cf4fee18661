//! Objects to add to a cluster, as YAML.

/// A custom pool that inherits from `worker` and selects its own role. `hash` ends the name of its rendered config.
pub fn custom_pool(name: &str, hash: Option<&str>) -> String {
    let target = hash
        .map(|hash| format!("configuration: {{ name: rendered-{name}-{hash} }}"))
        .unwrap_or_default();
    format!(
        "apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {{ name: {name} }}
spec:
  nodeSelector: {{ matchLabels: {{ node-role.kubernetes.io/{name}: '' }} }}
  machineConfigSelector:
    matchExpressions: [{{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, {name}] }}]
  {target}"
    )
}

/// A workload named `app` in the namespace `web`, with these entries in its pod's spec.
pub fn workload(kind: &str, pod_spec: &str) -> String {
    let spec = format!("spec: {{ template: {{ spec: {{ {pod_spec} }} }} }}");
    format!(
        "{{ apiVersion: apps/v1, kind: {kind}, metadata: {{ name: app, namespace: web }}, {spec} }}"
    )
}
