Unavailable nodes block a rollout once they use up the budget:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &cordon
          Node/worker-0: { spec: { unschedulable: true } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 2 } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 2 } }
          Node/worker-1: { status: { conditions: [{ type: Ready, status: Unknown }] } }
    expect: finding

A percentage is rounded down:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 50% } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 67% } }
    expect: nothing

A number in quotes is no budget:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: "60" } }
    expect: finding

A Degraded node and a condition that is Unknown use up the budget too:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/state: Degraded } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { status: { conditions: [{ type: DiskPressure, status: Unknown }] } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { status: { conditions: [{ type: MemoryPressure, status: "True" }] } }
    expect: nothing

With most nodes unreachable, that is said in its place:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoSchedule }] }, status: { conditions: [{ type: Ready, status: Unknown }] } }
    expect: not-run

Uncordoning is suggested only where it frees the pool:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { unschedulable: true }, status: { conditions: [{ type: Ready, status: "False" }] } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { unschedulable: true } }
      - patch:
          Node/worker-1: { status: { conditions: [{ type: Ready, status: "False" }] } }
    expect: finding
