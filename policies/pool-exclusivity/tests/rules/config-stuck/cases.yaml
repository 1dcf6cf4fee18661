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
