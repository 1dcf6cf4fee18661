The later one replaces the earlier:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: a-pids, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { podPidsLimit: 8192 }
    expect: finding

The names of the generated configs decide, where there are some:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pids, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { podPidsLimit: 8192 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-worker-generated-kubelet, labels: { machineconfiguration.openshift.io/role: worker }, ownerReferences: [{ kind: KubeletConfig, name: pids }] }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-worker-generated-kubelet-1, labels: { machineconfiguration.openshift.io/role: worker }, ownerReferences: [{ kind: KubeletConfig, name: pods }] }
    expect: finding

It is a note if the later one restates the usual settings, and a warning for others:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: both, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400, podPidsLimit: 8192 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: rare, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxOpenFiles: 9 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: finding

Equal ones, and those for different pools, lose nothing:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: copy, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pids, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/master: "" } }
            kubeletConfig: { podPidsLimit: 8192 }
    expect: nothing

One that is an operator's, or is rejected, does not count:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: performance-fast, creationTimestamp: "2026-01-02T00:00:00Z", ownerReferences: [{ kind: PerformanceProfile, name: fast }] }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { cpuManagerPolicy: static }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: bad, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { clusterDomain: x }
    expect: nothing

A dump that lacks KubeletConfigs has none, unless a MachineConfig was made of one:
  - base: healthy/standard.yaml
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-worker-generated-kubelet, labels: { machineconfiguration.openshift.io/role: worker } }
    expect: not-run

A custom pool's own hides the one that it inherits:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/infra: { metadata: { labels: { pools.operator.machineconfiguration.openshift.io/infra: "" } } }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-02T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pids, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/infra: "" } }
            kubeletConfig: { podPidsLimit: 8192 }
    expect: finding
