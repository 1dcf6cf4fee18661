A Windows node is tainted again:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - patch: &untainted
          Node/windows-0: { spec: { taints: null } }
    expect: finding

A default selector for Linux does the taint's job:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - patch: *untainted
      - patch:
          Scheduler: { spec: { defaultNodeSelector: kubernetes.io/os=linux } }
    expect: nothing
