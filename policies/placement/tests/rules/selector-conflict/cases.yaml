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

Under a project selector a node that does not exist is refused:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeName: gone } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeName: gone } } } }
    expect: nothing
  - base: healthy/infra-with-pool.yaml
    steps:
      - without: Node/worker-1
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeName: worker-1 } } } }
    expect: nothing

A RuntimeClass can contradict the workload too:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: node.k8s.io/v1
          kind: RuntimeClass
          metadata: { name: kata }
          scheduling: { nodeSelector: { disk: ssd } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { runtimeClassName: kata, nodeSelector: { disk: hdd } } } } }
    expect: finding
