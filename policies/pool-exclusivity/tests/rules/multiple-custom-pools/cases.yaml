A node in two custom pools keeps the one whose config it runs:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: &gpu-pool
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu }
          spec:
            nodeSelector: { matchLabels: { node-role.kubernetes.io/gpu: "" } }
            machineConfigSelector:
              matchExpressions:
                - { key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }
            configuration: { name: rendered-gpu-2 }
      - label: { worker-1: node-role.kubernetes.io/gpu= }
      - label: { infra-0: node-role.kubernetes.io/gpu= }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *gpu-pool
      - label: { worker-1: node-role.kubernetes.io/gpu= }
    expect: nothing

If it runs the config of neither, the administrator chooses:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *gpu-pool
      - label: { worker-1: node-role.kubernetes.io/gpu= }
      - label: { worker-0: node-role.kubernetes.io/gpu= }
      - label: { worker-0: node-role.kubernetes.io/infra= }
    expect: finding

A master is reported while master-in-custom-pool is off:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *gpu-pool
      - patch:
          MachineConfigPool/gpu: { spec: { configuration: null } }
      - label: { master-0: node-role.kubernetes.io/gpu= }
      - label: { master-0: node-role.kubernetes.io/infra= }
      - select: multiple-custom-pools
    expect: finding

A label is removed from where it comes from:
  - base: healthy/managed.yaml
    steps:
      - with: &infra-pool
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: infra }
          spec:
            nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: "" } }
            machineConfigSelector:
              matchExpressions:
                - { key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra] }
            configuration: { name: rendered-infra-1 }
      - with: *gpu-pool
      - patch: &gpu-template
          MachineSet/shop-infra-a:
            spec: { template: { spec: { metadata: { labels: { node-role.kubernetes.io/gpu: "" } } } } }
      - patch:
          Machine/shop-infra-0:
            spec: { metadata: { labels: { node-role.kubernetes.io/gpu: "" } } }
          Node/infra-0:
            metadata:
              annotations: { machineconfiguration.openshift.io/desiredConfig: rendered-infra-1 }
      - label: { infra-0: node-role.kubernetes.io/gpu= }
    expect: finding

One node's fault leaves a sound template alone:
  - base: healthy/managed.yaml
    steps:
      - with: *infra-pool
      - with: *gpu-pool
      - patch:
          Node/infra-0:
            metadata:
              annotations: { machineconfiguration.openshift.io/desiredConfig: rendered-gpu-2 }
      - label: { infra-0: node-role.kubernetes.io/gpu= }
      - select: multiple-custom-pools
    expect: finding

A template for two custom pools is reported before it has nodes:
  - base: healthy/managed.yaml
    steps:
      - with: *infra-pool
      - with: *gpu-pool
      - patch: *gpu-template
      - select: multiple-custom-pools
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - with: *infra-pool
      - with: *gpu-pool
      - patch: *gpu-template
      - without: Node
      - select: multiple-custom-pools
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - with: *infra-pool
      - with: *gpu-pool
      - patch:
          MachineSet/shop-infra-a:
            spec:
              template: { spec: { metadata: { labels: { node-role.kubernetes.io/storage: "" } } } }
      - select: multiple-custom-pools
    expect: nothing
