A host name is slightly off:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: nmstate.io/v1
          kind: NodeNetworkConfigurationPolicy
          metadata: { name: bond }
          spec: { nodeSelector: { kubernetes.io/hostname: worker0 } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: nmstate.io/v1
          kind: NodeNetworkConfigurationPolicy
          metadata: { name: bond }
          spec: { nodeSelector: { kubernetes.io/hostname: master-0 } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: nmstate.io/v1
          kind: NodeNetworkConfigurationPolicy
          metadata: { name: bond }
          spec: {  }
    expect: nothing

One of several selectors is enough:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: metallb.io/v1beta1
          kind: L2Advertisement
          metadata: { name: edge, namespace: metallb-system }
          spec: { nodeSelectors: [{ matchLabels: { rack: a } }, { matchLabels: { kubernetes.io/os: linux } }] }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: metallb.io/v1beta1
          kind: L2Advertisement
          metadata: { name: edge, namespace: metallb-system }
          spec: { nodeSelectors: [{ matchLabels: { rack: a } }, { matchLabels: { rack: b } }] }
    expect: finding

Components with the same selector get one finding:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: loki.grafana.com/v1
          kind: LokiStack
          metadata: { name: logs, namespace: openshift-logging }
          spec: { template: { gateway: { nodeSelector: { node-role.kubernetes.io/infra: "" } }, ruler: { nodeSelector: { node-role.kubernetes.io/infra: "" } } } }
    expect: finding

A storage cluster wants its label, unless its storage is elsewhere:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: ocs.openshift.io/v1
          kind: StorageCluster
          metadata: { name: ocs, namespace: openshift-storage }
          spec: {  }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: ocs.openshift.io/v1
          kind: StorageCluster
          metadata: { name: ocs, namespace: openshift-storage }
          spec: {  }
      - label: { worker-0: "cluster.ocs.openshift.io/openshift-storage=" }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: ocs.openshift.io/v1
          kind: StorageCluster
          metadata: { name: ocs, namespace: openshift-storage }
          spec: { externalStorage: { enable: true } }
    expect: nothing

Nodes that an autoscaler would make count:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: sriovnetwork.openshift.io/v1
          kind: SriovNetworkNodePolicy
          metadata: { name: vf, namespace: sriov }
          spec: { nodeSelector: { example.com/gpu: "true" } }
    expect: nothing

A setting adds a kind:
  - base: healthy/standard.yaml
    steps:
      - live
      - setting:
          node-selectors:
            widgets.example.com: { version: v1, kind: Widget, namespaced: false, fields: [spec.nodes] }
      - with:
          apiVersion: example.com/v1
          kind: Widget
          metadata: { name: w }
          spec: { nodes: { rack: a } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - setting:
          node-selectors:
            widgets.example.com: { version: v1, kind: Widget, namespaced: false, fields: [spec.nodes] }
      - with:
          apiVersion: example.com/v1
          kind: Widget
          metadata: { name: w }
          spec: { nodes: { kubernetes.io/os: linux } }
    expect: nothing

It does not run with none of the kinds, or with one refused:
  - base: healthy/standard.yaml
    steps:
      - live
    expect: not-run
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: nmstate.io/v1
          kind: NodeNetworkConfigurationPolicy
          metadata: { name: bond }
          spec: {  }
      - coverage: { MetalLB: refused }
    expect: not-run
