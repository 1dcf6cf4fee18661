Selectors must be pairs:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { defaultNodeSelector: node-role.kubernetes.io/worker } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { openshift.io/node-selector: "a!=b" } } }
    expect: finding

Spaces around a pair are allowed:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web:
            metadata:
              annotations: { openshift.io/node-selector: " node-role.kubernetes.io/worker = " }
    expect: nothing

A placeholder is allowed only in files:
  - base: healthy/standard.yaml
    steps:
      - patch: &placeholder
          Namespace/web: { metadata: { annotations: { openshift.io/node-selector: "${SELECTOR}" } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *placeholder
    expect: finding

A plain slip is corrected in the command:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Namespace/web: { metadata: { annotations: { openshift.io/node-selector: "node-role.kubernetes.io/worker," } } }
    expect: finding
