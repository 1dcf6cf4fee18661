The registry needs a node, unless it is removed:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          Config: { spec: { tolerations: null } }
    expect: finding
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          Config: { spec: { tolerations: null, managementState: Removed } }
    expect: nothing

Monitoring is read from its YAML, with anchors and merges:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          ConfigMap/cluster-monitoring-config:
            data:
              config.yaml: |
                prometheusK8s: &infra # tainted
                  nodeSelector: { node-role.kubernetes.io/infra: '' }
                  tolerations:
                  - operator: Exists
                alertmanagerMain: *infra
                thanosQuerier:
                  <<: *infra
    expect: nothing
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          ConfigMap/cluster-monitoring-config:
            data:
              config.yaml: |
                prometheusK8s: &infra # tainted
                  nodeSelector: { node-role.kubernetes.io/infra: '' }
                  tolerations:
                  - operator: Exists
                alertmanagerMain: *infra
                thanosQuerier:
                  <<: *infra
                  tolerations: []
    expect: finding

A component that is off needs no node:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          ConfigMap/cluster-monitoring-config:
            data:
              config.yaml: "alertmanagerMain: { enabled: false, nodeSelector: { a: b } }"
    expect: nothing

An empty config is fine, and a broken one proves nothing:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          ConfigMap/cluster-monitoring-config: { data: { config.yaml: "" } }
    expect: nothing
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          ConfigMap/cluster-monitoring-config: { data: { config.yaml: "prometheusK8s: [" } }
    expect: not-run

User workload monitoring counts only while it is on:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - with: &unplaceable-prometheus
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: user-workload-monitoring-config
            namespace: openshift-user-workload-monitoring
          data:
            config.yaml: "prometheus: { nodeSelector: { a: b } }"
      - patch:
          ConfigMap/cluster-monitoring-config: { data: { config.yaml: "enableUserWorkload: true" } }
    expect: finding
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - with: *unplaceable-prometheus
      - patch:
          ConfigMap/cluster-monitoring-config: { data: { config.yaml: "enableUserWorkload: false" } }
    expect: nothing
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - with: *unplaceable-prometheus
      - patch:
          ConfigMap/cluster-monitoring-config: { data: { config.yaml: "" } }
    expect: nothing

The monitoring config is YAML as Kubernetes reads it, so the last of two keys wins:
  - base: healthy/standard.yaml
    steps:
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data:
            config.yaml: |
              thanosQuerier: { nodeSelector: { kubernetes.io/os: linux } }
              thanosQuerier: { nodeSelector: { example.com/fast: yes } }
    expect: finding

From 4.11 a registry with no selector spreads over the worker role:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node-role.kubernetes.io/worker: null } } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node-role.kubernetes.io/worker: null } } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2 }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.10.3 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node-role.kubernetes.io/worker: null } } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2, nodeSelector: { kubernetes.io/os: linux } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node-role.kubernetes.io/worker: null } } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2, topologySpreadConstraints: [] }
    expect: nothing

And over zones, if any node has one:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2 }
      - label: { worker-0: "topology.kubernetes.io/zone-" }
      - label: { worker-1: "topology.kubernetes.io/zone-" }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 2 }
    expect: nothing

With Recreate no old pod outlives the change:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 1, rolloutStrategy: Recreate, nodeSelector: { disk: ssd } }
    expect: finding

The registry's volume ties it to its zone:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: images, namespace: openshift-image-registry }
          spec: { volumeName: images }
      - with:
          apiVersion: v1
          kind: PersistentVolume
          metadata: { name: images, labels: { topology.kubernetes.io/zone: eu-west-1a } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 1, storage: { pvc: { claim: images } }, nodeSelector: { kubernetes.io/hostname: worker-1 } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: images, namespace: openshift-image-registry }
          spec: { volumeName: images }
      - with:
          apiVersion: v1
          kind: PersistentVolume
          metadata: { name: images, labels: { topology.kubernetes.io/zone: eu-west-1a } }
      - with:
          apiVersion: imageregistry.operator.openshift.io/v1
          kind: Config
          metadata: { name: cluster }
          spec: { replicas: 1, storage: { pvc: { claim: images } } }
    expect: nothing

Each Prometheus has to be where its own volume is:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: prometheus-k8s-db-prometheus-k8s-1, namespace: openshift-monitoring }
          spec: { volumeName: prometheus-k8s-db-prometheus-k8s-1 }
      - with:
          apiVersion: v1
          kind: PersistentVolume
          metadata: { name: prometheus-k8s-db-prometheus-k8s-1, labels: { topology.kubernetes.io/zone: eu-west-1d } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeSelector: { kubernetes.io/os: linux }, volumeClaimTemplate: { spec: {} } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: prometheus-k8s-db-prometheus-k8s-1, namespace: openshift-monitoring }
          spec: { volumeName: prometheus-k8s-db-prometheus-k8s-1 }
      - with:
          apiVersion: v1
          kind: PersistentVolume
          metadata: { name: prometheus-k8s-db-prometheus-k8s-1, labels: { topology.kubernetes.io/zone: eu-west-1d } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeSelector: { kubernetes.io/os: linux } }' }
    expect: nothing

More components run as pairs, in both stacks:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'thanosQuerier: { nodeSelector: { kubernetes.io/hostname: worker-0 } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'enableUserWorkload: true' }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: user-workload-monitoring-config, namespace: openshift-user-workload-monitoring }
          data: { config.yaml: 'thanosRuler: { nodeSelector: { kubernetes.io/hostname: worker-0 } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'kubeStateMetrics: { nodeSelector: { kubernetes.io/hostname: worker-0 } }' }
    expect: nothing

The admission webhook takes the operator's selector, and is not said twice:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusOperator: { nodeSelector: { kubernetes.io/hostname: worker-0 } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusOperator: { nodeSelector: { disk: ssd } }' }
    expect: finding

Tolerations replace the operator's own, and leave its selector of masters:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusOperator: { tolerations: [{ key: node-role.kubernetes.io/infra, operator: Exists }] }' }
    expect: finding
  - base: healthy/hosted-control-plane.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusOperator: { tolerations: [{ key: node-role.kubernetes.io/infra, operator: Exists }] }' }
    expect: nothing

A misspelt key is ignored, and from 4.18 refused:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.17.2 } } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { toleration: [] }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8: {}' }
    expect: finding

The wrong case works until 4.19:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeselector: { kubernetes.io/os: linux } }' }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.19.0 } } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeselector: { kubernetes.io/os: linux } }' }
    expect: finding

A key may be out of place:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'nodeSelector: { kubernetes.io/os: linux }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'alertmanager: { nodeSelector: { kubernetes.io/os: linux } }' }
    expect: finding

Keys that place nothing are not judged:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: '{ nodeExporter: {}, prometheusOperatorAdmissionWebhook: {}, prometheusK8s: { retention: 1d, somethingNew: 1 } }' }
    expect: nothing

A label beside its selector, matchLabels, and components that cannot be placed:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeSelector: null, node-role.kubernetes.io/infra: "" }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.14.1 } } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'prometheusK8s: { nodeSelector: { matchLabels: { disk: ssd } } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'grafana: { nodeSelector: { disk: ssd } }' }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.10.1 } } }
      - with:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: cluster-monitoring-config, namespace: openshift-monitoring }
          data: { config.yaml: 'grafana: { nodeSelector: { disk: ssd } }' }
    expect: nothing
