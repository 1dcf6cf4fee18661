It names the budgets at zero that have pods:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T08:00:00Z" }] } } }
      - budget: { app: db, maxUnavailable: 1, status: { expectedPods: 2, disruptionsAllowed: 0 } }
      - budget: { app: none, maxUnavailable: 1, status: { expectedPods: 0, disruptionsAllowed: 0 } }
      - budget: { app: shop, maxUnavailable: 1, status: { expectedPods: 2, disruptionsAllowed: 1 } }
    expect: finding

A drain that has just begun, or has ended, is fine:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T09:30:00Z" }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: drain-b } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T08:00:00Z" }] } } }
    expect: nothing

A dump is judged as of its latest heartbeat:
  - base: healthy/standard.yaml
    steps:
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T08:00:00Z" }] } } }
      - patch: { Node: { status: { conditions: [{ type: Ready, status: "True", lastHeartbeatTime: "2026-01-06T08:01:00Z" }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T08:00:00Z" }] } } }
      - patch: { Node: { status: { conditions: [{ type: Ready, status: "True", lastHeartbeatTime: "2026-01-06T09:30:00Z" }] } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T08:00:00Z" }] } } }
      - patch: { Node: { status: { conditions: [{ type: Ready, status: "True", lastHeartbeatTime: "2026-01-06T06:00:00Z" }] } } }
    expect: finding

The daemon may say so itself:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/desiredDrain: drain-b, machineconfiguration.openshift.io/lastAppliedDrain: uncordon-a } }, spec: { unschedulable: true, taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-06T09:30:00Z" }] } } }
      - patch: { Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/reason: failed to drain node after 1 hour } } } }
    expect: finding

A deleted Machine is drained too:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { unschedulable: true } } }
      - patch: { Machine/shop-worker-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z" }, status: {} } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { unschedulable: true } } }
      - patch: { Machine/shop-worker-0: { metadata: { deletionTimestamp: "2026-01-06T09:30:00Z" }, status: {} } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-0: { spec: { unschedulable: true } } }
      - patch: { Machine/shop-worker-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z" }, status: { conditions: [{ type: Drained, status: "True" }] } } }
    expect: nothing
