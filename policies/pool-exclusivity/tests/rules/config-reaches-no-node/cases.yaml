On a compact cluster the worker pool has no nodes:
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-sandbox, labels: { machineconfiguration.openshift.io/role: worker } }
    expect: finding
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-sandbox, labels: { machineconfiguration.openshift.io/role: worker } }
    expect: nothing

Stock configs, and twins for the masters, are left out:
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-worker-ssh, labels: { machineconfiguration.openshift.io/role: worker } }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 01-worker-kubelet, labels: { machineconfiguration.openshift.io/role: worker } }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-nto-worker, labels: { machineconfiguration.openshift.io/role: worker }, ownerReferences: [{ kind: Tuned, name: x }] }
    expect: nothing
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-worker-chrony, labels: { machineconfiguration.openshift.io/role: worker } }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 99-master-chrony, labels: { machineconfiguration.openshift.io/role: master } }
    expect: nothing
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: worker-pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { maxPods: 400 }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: master-pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/master: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: nothing

A custom pool that has long been empty is a warning, and a new one a note:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu, creationTimestamp: "2025-12-01T00:00:00Z" }
          spec:
            nodeSelector: { matchLabels: { example.com/gpu: "true" } }
            machineConfigSelector: { matchExpressions: [{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }] }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-driver, labels: { machineconfiguration.openshift.io/role: gpu } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu, creationTimestamp: "2026-01-06T00:00:00Z" }
          spec:
            nodeSelector: { matchLabels: { example.com/gpu: "true" } }
            machineConfigSelector: { matchExpressions: [{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }] }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-driver, labels: { machineconfiguration.openshift.io/role: gpu } }
    expect: finding

A pool that is scaled to zero is left out:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu, creationTimestamp: "2025-12-01T00:00:00Z" }
          spec:
            nodeSelector: { matchLabels: { example.com/gpu: "true" } }
            machineConfigSelector: { matchExpressions: [{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }] }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: 50-driver, labels: { machineconfiguration.openshift.io/role: gpu } }
    expect: nothing

A pool has to take its own name for a tuning to reach it:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu, labels: { pools.operator.machineconfiguration.openshift.io/gpu: "" } }
          spec:
            nodeSelector: { matchLabels: { example.com/gpu: "true" } }
            machineConfigSelector: { matchExpressions: [{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, graphics] }] }
      - label: { worker-0: "example.com/gpu=true" }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/gpu: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu, labels: { pools.operator.machineconfiguration.openshift.io/gpu: "" } }
          spec:
            nodeSelector: { matchLabels: { example.com/gpu: "true" } }
            machineConfigSelector: { matchExpressions: [{ key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }] }
      - label: { worker-0: "example.com/gpu=true" }
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/gpu: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: nothing

The fix for a master in an old custom pool holds, although it leaves the pool's config idle:
  - base: founding/master-in-custom-pool/faulty
    steps:
      - live
      - patch:
          MachineConfigPool/nic: { metadata: { creationTimestamp: "2025-12-01T00:00:00Z" } }
    expect: finding

A tuning with the same settings is a twin, whatever its name:
  - base: healthy/compact.yaml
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
          metadata: { name: other, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/master: "" } }
            kubeletConfig: { maxPods: 400 }
    expect: nothing
  - base: healthy/compact.yaml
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
          metadata: { name: other, creationTimestamp: "2026-01-01T00:00:00Z" }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/master: "" } }
            kubeletConfig: { podPidsLimit: 1 }
    expect: finding
