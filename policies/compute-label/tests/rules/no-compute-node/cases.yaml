Some node must be free of taints that keep pods off:
  - base: healthy/compact.yaml
    steps:
      - live
      - patch:
          Node: { spec: { taints: [{ key: a, effect: NoSchedule }] } }
    expect: finding
  - base: healthy/compact.yaml
    steps:
      - live
      - patch:
          Node: { spec: { taints: [{ key: a, effect: PreferNoSchedule }] } }
    expect: nothing

A cordon counts unless it is part of an update:
  - base: healthy/single-node.yaml
    steps:
      - live
      - patch: &cordon-all
          Node: { spec: { unschedulable: true } }
    expect: finding
  - base: healthy/single-node.yaml
    steps:
      - live
      - patch: *cordon-all
      - patch:
          Node: { metadata: { annotations: { machineconfiguration.openshift.io/state: Working } } }
    expect: nothing

A Machine that has a node brings no other:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon-all
      - patch: &none-ready
          MachineSet: { status: { readyReplicas: 0 } }
    expect: finding

A Machine that is joining makes it a note, until it is stuck:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon-all
      - patch: *none-ready
      - patch: &joining
          Machine/shop-worker-0: { status: { phase: Provisioned, nodeRef: null } }
      - at: 2026-01-05T10:10:00Z # ten minutes after it was made
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *cordon-all
      - patch: *none-ready
      - patch: *joining
    expect: finding

Missing nodes prove nothing:
  - base: healthy/infra-with-pool.yaml
    steps:
      - without: Node/worker-0
      - without: Node/worker-1
    expect: not-run
  - base: healthy/standard.yaml
    steps:
      - without: MachineConfigPool
      - without: Node/worker-0
    expect: not-run

A part of a node does not show that there is such a node:
  - base: healthy/standard.yaml
    steps:
      - patch:
          Node: { spec: { unschedulable: true } }
      - with: { apiVersion: v1, kind: Node, metadata: { name: other } }
      - part: Node/other
    expect: finding

Opening the masters is suggested only where that would open one:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { spec: { unschedulable: true } }
    expect: finding
  - base: healthy/kubernetes.yaml
    steps:
      - live
      - patch:
          Node: { spec: { unschedulable: true } }
    expect: finding
