A MachineConfig must reach a pool:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: extra, labels: { machineconfiguration.openshift.io/role: wroker } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfig
          metadata: { name: extra, labels: { machineconfiguration.openshift.io/role: worker } }
    expect: nothing

A KubeletConfig must select a pool by the pool's own labels:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: &tuning
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: tuning }
          spec:
            machineConfigPoolSelector:
              matchLabels: { node-role.kubernetes.io/worker: "" }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: *tuning
          spec:
            machineConfigPoolSelector:
              matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" }
    expect: nothing

An empty selector selects no pool:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: *tuning
          spec: { machineConfigPoolSelector: { matchLabels: {} } }
    expect: finding

Absence proves nothing where pools are missing:
  - base: healthy/standard.yaml
    steps:
      - without: MachineConfigPool/master
    expect: not-run

A part may leave out a role, a selector or a pool's labels:
  - base: healthy/standard.yaml
    steps:
      - with: { apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: { name: extra } }
      - part: MachineConfig/extra
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - with: *tuning
      - part: MachineConfigPool/worker
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - patch:
          MachineConfigPool: { spec: null }
      - part: MachineConfigPool
    expect: not-run

A PerformanceProfile needs a pool with its node selector:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: performance.openshift.io/v2
          kind: PerformanceProfile
          metadata: { name: fast }
          spec: { nodeSelector: { node-role.kubernetes.io/fast: "" } }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: performance.openshift.io/v2
          kind: PerformanceProfile
          metadata: { name: fast }
          spec: { nodeSelector: { node-role.kubernetes.io/infra: "" } }
    expect: nothing

And a pool with the labels that it states:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: performance.openshift.io/v2
          kind: PerformanceProfile
          metadata: { name: fast }
          spec: { nodeSelector: { node-role.kubernetes.io/worker: "" }, machineConfigPoolSelector: { pools.operator.machineconfiguration.openshift.io/fast: "" } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: performance.openshift.io/v2
          kind: PerformanceProfile
          metadata: { name: fast }
          spec: { nodeSelector: { node-role.kubernetes.io/worker: "" }, machineConfigPoolSelector: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
    expect: nothing
