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
