One key with two values is refused:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: &app-in-zone-a
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1a } } } }
      - patch: &namespace-in-zone-b
          Namespace/web:
            metadata:
              annotations: { openshift.io/node-selector: topology.kubernetes.io/zone=eu-west-1b }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with: *app-in-zone-a
      - patch:
          Namespace/web:
            metadata:
              annotations: { openshift.io/node-selector: topology.kubernetes.io/zone=eu-west-1a }
    expect: nothing

The annotation of Kubernetes overrides that of OpenShift:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: *app-in-zone-a
      - patch: *namespace-in-zone-b
      - patch:
          Namespace/web:
            metadata: { annotations: { scheduler.alpha.kubernetes.io/node-selector: "" } }
    expect: nothing

A named node must satisfy the project selector:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeName: master-0 } } }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeName: worker-0 } } }
    expect: nothing

Without the namespaces there is nothing to compare:
  - base: healthy/standard.yaml
    steps:
      - without: Namespace
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { a: b } } } }
    expect: not-run
