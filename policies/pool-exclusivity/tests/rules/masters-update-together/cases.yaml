Two of three masters at once leave no majority:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { MachineConfigPool/master: { spec: { maxUnavailable: 2 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { MachineConfigPool/master: { spec: { maxUnavailable: 100% } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { MachineConfigPool/master: { spec: { maxUnavailable: 50% } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { MachineConfigPool/worker: { spec: { maxUnavailable: 3 } } }
    expect: nothing

Five masters can spare two:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { MachineConfigPool/master: { spec: { maxUnavailable: 2 } } }
      - patch: { MachineConfigPool/master: { status: { machineCount: 5 } } }
    expect: nothing

A single master has no other way:
  - base: healthy/single-node.yaml
    steps:
      - live
      - patch: { MachineConfigPool/master: { spec: { maxUnavailable: 3 } } }
    expect: nothing
