A master that is down leaves none to spare:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/master-2: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: finding

One that is being updated is expected back, and a worker is no member:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Node/master-1: { metadata: { annotations: { machineconfiguration.openshift.io/state: Working } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/worker-1: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: nothing

It gives way to nodes-down, while that rule is on:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - select: master-not-ready
    expect: finding
