Kubelets of 4.18 will not do for 4.21:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.20.1 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.21.0 } } }
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Progressing, status: "True" }] } }
    expect: finding

An EUS upgrade stays within the skew to its end:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.19.5 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.20.1 } } }
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Progressing, status: "True" }] } }
    expect: nothing

A pool that is not paused catches up:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.20.1 } } }
    expect: nothing
