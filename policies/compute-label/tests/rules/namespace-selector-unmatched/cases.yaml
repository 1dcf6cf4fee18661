A namespace's selector needs a node:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch: &unmatched
          Namespace/web: { metadata: { annotations: { openshift.io/node-selector: tier=db } } }
    expect: finding
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - patch:
          Namespace/web:
            metadata: { annotations: { scheduler.alpha.kubernetes.io/node-selector: tier=db } }
    expect: finding

The annotation of Kubernetes overrides that of OpenShift:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch: *unmatched
      - patch:
          Namespace/web:
            metadata: { annotations: { scheduler.alpha.kubernetes.io/node-selector: "" } }
    expect: nothing

A master will do, and so will a node that can be made:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Namespace/web:
            metadata: { annotations: { openshift.io/node-selector: node-role.kubernetes.io/master= } }
    expect: nothing
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Namespace/web:
            metadata: { annotations: { openshift.io/node-selector: example.com/gpu=true } }
    expect: nothing
