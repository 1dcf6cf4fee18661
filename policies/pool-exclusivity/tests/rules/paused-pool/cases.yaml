A paused pool is a note, unless it is master:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/master: { spec: { paused: true } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool: { spec: { paused: false } }
    expect: nothing
