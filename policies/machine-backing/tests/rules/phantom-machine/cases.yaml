Leftover masters are reported at any age:
  - base: founding/upi-phantom-machines/faulty
    expect: finding

They are not while the cluster installs, nor on bare metal:
  - base: founding/upi-phantom-machines/faulty
    steps:
      - patch:
          Node: { status: { conditions: [{ type: Ready, status: "False" }] } }
    expect: nothing
  - base: founding/upi-phantom-machines/faulty
    steps:
      - patch: &bare-metal
          Infrastructure: { status: { platformStatus: { type: BareMetal } } }
    expect: nothing

Any other Machine gets an hour:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: MachineSet/shop-worker-a
      - without: Node/worker-0
      - patch: &unlinked
          Machine/shop-worker-0: { status: { phase: Provisioned, nodeRef: null } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - without: MachineSet/shop-worker-a
      - without: Node/worker-0
      - patch: *unlinked
      - at: 2026-01-05T10:10:00Z # ten minutes after it was made
    expect: nothing

A Machine that is being deleted, or that Cluster API manages, is left alone:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: MachineSet/shop-worker-a
      - without: Node/worker-0
      - patch: *unlinked
      - patch:
          Machine/shop-worker-0: { status: { phase: Deleting } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - without: MachineSet/shop-worker-a
      - without: Node/worker-0
      - patch: *unlinked
      - patch:
          Machine/shop-worker-0: { status: { authoritativeAPI: ClusterAPI } }
    expect: nothing

On bare metal it is a note:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: MachineSet/shop-worker-a
      - without: Node/worker-0
      - patch: *unlinked
      - patch: *bare-metal
    expect: finding

A Machine of a stalled set is reported while stalled-machineset is off:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Node/worker-0
      - patch: *unlinked
      - select: phantom-machine
    expect: finding

A link to a missing node counts only on a live cluster:
  - base: healthy/standard.yaml
    steps:
      - live
      - without: Node/worker-0
      - without: MachineSet
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - without: Node/worker-0
      - without: MachineSet
    expect: nothing

A failed Machine whose node is gone is a phantom also in files:
  - base: healthy/standard.yaml
    steps:
      - without: Node/worker-0
      - without: MachineSet
      - without: MachineConfigPool
      - patch:
          Machine/shop-worker-0: { status: { phase: Failed } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - without: Node/worker-0
      - without: MachineSet
      - without: MachineConfigPool
    expect: nothing

The demo shows a phantom:
  - base: demo
    expect: finding

A part of a Machine does not show that it has no node:
  - base: founding/upi-phantom-machines/faulty
    steps:
      - part: Machine
    expect: nothing
