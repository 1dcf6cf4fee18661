A degraded node is stuck and a working one is not:
  - base: healthy/mid-upgrade.yaml
    steps:
      - live
      - patch:
          Node/worker-0:
            metadata:
              annotations:
                machineconfiguration.openshift.io/state: Degraded
                machineconfiguration.openshift.io/reason: disk full
    expect: finding
  - base: healthy/mid-upgrade.yaml
    steps:
      - live
    expect: nothing

A node whose config is gone is stuck, if the configs were read:
  - base: healthy/standard.yaml
    steps:
      - patch: &orphaned
          Node/worker-0:
            metadata:
              annotations: { machineconfiguration.openshift.io/currentConfig: rendered-worker-0ld }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - patch: *orphaned
      - without: MachineConfig
    expect: nothing

Deleting a pool that has nodes leaves them stuck:
  - base: healthy/infra-with-pool.yaml
    steps: [live]
    change:
      - without: MachineConfigPool/infra
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - without: Node/infra-0
      - without: Node/infra-1
    change:
      - without: MachineConfigPool/infra
    expect: nothing

So does deleting a rendered config that a node runs, unless its pool renders it again:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/infra: { spec: { paused: true, configuration: { name: rendered-infra-2 } } }
    change:
      - without: MachineConfig/rendered-infra-2d0059c6b6b34a757c93f800bcb3f37c
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps: [live]
    change:
      - without: MachineConfig/rendered-infra-2d0059c6b6b34a757c93f800bcb3f37c
    expect: nothing

Up to 4.15 a change that no running host can make is rendered, and its first node fails:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.15.1 } } }
    change:
      - patch:
          MachineConfig/00-worker: { spec: { fips: true } }
    expect: finding
