Making a pool inherit is disruptive if it has nodes:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/infra:
            spec:
              machineConfigSelector:
                matchExpressions: null
                matchLabels: { machineconfiguration.openshift.io/role: infra }
      - select: missing-worker-config
    expect: finding
  - base: healthy/standard.yaml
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
            configuration: { name: rendered-gpu-b61822e8357dcaff77eaaccf348d9134 }
      - patch:
          MachineConfigPool/gpu:
            spec:
              machineConfigSelector:
                matchExpressions: null
                matchLabels: { machineconfiguration.openshift.io/role: gpu }
      - select: missing-worker-config
    expect: finding

A pool that is aimed at masters is fixed by hand:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: *gpu-pool
      - patch:
          MachineConfigPool/gpu:
            spec:
              machineConfigSelector:
                matchExpressions: null
                matchLabels: { machineconfiguration.openshift.io/role: master }
      - select: missing-worker-config
    expect: finding

Taking the worker role alone is enough:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: *gpu-pool
      - patch:
          MachineConfigPool/gpu:
            spec:
              machineConfigSelector:
                matchExpressions: null
                matchLabels: { machineconfiguration.openshift.io/role: worker }
      - select: missing-worker-config
    expect: nothing

The arbiter pool is not a custom pool:
  - base: healthy/arbiter.yaml
    steps:
      - live
    expect: nothing

A part is judged by the selector that it states, and its fix is never safe:
  - base: healthy/standard.yaml
    steps:
      - with: *gpu-pool
      - patch:
          MachineConfigPool/gpu: { spec: { machineConfigSelector: null } }
      - part: MachineConfigPool/gpu
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - with: *gpu-pool
      - patch:
          MachineConfigPool/gpu:
            spec:
              machineConfigSelector:
                matchExpressions: null
                matchLabels: { machineconfiguration.openshift.io/role: gpu }
      - part: MachineConfigPool/gpu
    expect: finding
