A budget that allows nothing at full health blocks for good:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0] }
      - budget: { app: db, minAvailable: 1 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1] }
      - budget: { app: db, maxUnavailable: 0 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1] }
      - budget: { app: db, minAvailable: 51% }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1] }
      - budget: { app: db, maxUnavailable: 1% }
    change:
      - drain: [worker-0]
    expect: nothing

A budget refills as replacements become Ready:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-0, worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1 }
    change:
      - drain: [worker-0]
    expect: nothing

It does not refill while a replacement has no node:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-0, worker-1, worker-2], cpu: 2 }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 1 }
      - budget: { app: shop, maxUnavailable: 1 }
    change:
      - drain: [worker-0]
    expect: finding

An unready pod elsewhere uses the allowance up:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1 }
      - patch: { Pod/shop-1: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: finding

A pod that is only starting will refill it:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1 }
      - patch: { Pod/shop-1: { metadata: { creationTimestamp: "2026-01-06T09:59:00Z" }, status: { phase: Pending, conditions: null } } }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1 }
      - patch: { Pod/shop-1: { metadata: { creationTimestamp: "2026-01-06T08:00:00Z" }, status: { phase: Pending, conditions: null } } }
    change:
      - drain: [worker-0]
    expect: finding

An unready pod leaves if the budget is met, or always allows it:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, minAvailable: 1 }
      - patch: { Pod/shop-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, minAvailable: 2 }
      - patch: { Pod/shop-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, minAvailable: 2, unhealthyPodEvictionPolicy: AlwaysAllow }
      - patch: { Pod/shop-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: nothing

The replacement of an unready pod may do no better:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-0] }
      - budget: { app: shop, minAvailable: 1 }
      - patch: { Pod/shop-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: finding

Two budgets refuse a pod, however generous:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 2 }
      - budget: { app: shop, name: again, minAvailable: 0 }
    change:
      - drain: [worker-0]
    expect: finding

The status of a budget that shares pods may stay behind:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - run: { name: db, nodes: [worker-2] }
      - budget: { app: db, minAvailable: 0 }
      - with: { apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: { name: all, namespace: web }, spec: { selector: {}, maxUnavailable: 1 }, status: { disruptionsAllowed: 0 } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - budget: { app: shop, maxUnavailable: 1, status: { disruptionsAllowed: 0 } }
    change:
      - drain: [worker-0]
    expect: nothing

The pods of a Job have no replicas to count:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: report, nodes: [worker-0, worker-1], kind: Job }
      - budget: { app: report, maxUnavailable: 1 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: report, nodes: [worker-0, worker-1], kind: Job }
      - budget: { app: report, minAvailable: 1 }
    change:
      - drain: [worker-0]
    expect: nothing

Deleting bypasses budgets, and a selector spares other pods:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0] }
      - budget: { app: db, minAvailable: 1 }
    change:
      - drain-with: { nodes: [worker-0], flags: { disable-eviction: true } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0] }
      - budget: { app: db, minAvailable: 1 }
    change:
      - drain-with: { nodes: [worker-0], flags: { pod-selector: { matchLabels: { app: shop } } } }
    expect: nothing

Without its flags, oc refuses:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: dns, nodes: [worker-0], kind: DaemonSet }
      - run: { name: cache, nodes: [worker-0], spec: { volumes: [{ name: tmp, emptyDir: {} }] } }
      - run: { name: debug, nodes: [worker-0], kind: Pod }
    change:
      - drain-with: { nodes: [worker-0], flags: {} }
    expect: finding

Static and finished pods need no flag:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: static, nodes: [worker-0], kind: Pod }
      - patch: { Pod/static-0: { metadata: { annotations: { kubernetes.io/config.mirror: a1 } } } }
      - run: { name: done, nodes: [worker-0], kind: Pod }
      - patch: { Pod/done-0: { status: { phase: Succeeded } } }
    change:
      - drain-with: { nodes: [worker-0], flags: {} }
    expect: nothing

The pod of a DaemonSet that is gone needs force:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: dns, nodes: [worker-0], kind: DaemonSet }
      - without: DaemonSet
    change:
      - drain-with: { nodes: [worker-0], flags: { ignore-daemonsets: true } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: dns, nodes: [worker-0], kind: DaemonSet }
      - without: DaemonSet
    change:
      - drain: [worker-0]
    expect: nothing

The guards let one master go, and stop the second:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: guard, nodes: [master-0, master-1, master-2], kind: Pod, namespace: openshift-etcd }
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2 }
    change:
      - drain: [master-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: guard, nodes: [master-0, master-1, master-2], kind: Pod, namespace: openshift-etcd }
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2 }
    change:
      - drain: [master-0, master-1, master-2]
    expect: finding

oc waits for ever for a dead kubelet or a stuck finalizer:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
    change:
      - drain-with: { nodes: [worker-0], flags: { skip-wait-for-delete-timeout: 60 } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - patch: { Pod/shop-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z", finalizers: [example.com/hold] } } }
    change:
      - drain: [worker-0]
    expect: finding

Rook lets the OSDs of one failure domain go together:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: rook-ceph-osd, nodes: [worker-0, worker-0, worker-1, worker-2], claims: true }
      - volume: { claim: rook-ceph-osd-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: rook-ceph-osd-1, needs: kubernetes.io/hostname=worker-0 }
      - budget: { app: rook-ceph-osd, maxUnavailable: 1 }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: rook-ceph-osd, nodes: [worker-0, worker-1, worker-2], claims: true }
      - volume: { claim: rook-ceph-osd-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: rook-ceph-osd-1, needs: kubernetes.io/hostname=worker-1 }
      - budget: { app: rook-ceph-osd, maxUnavailable: 1 }
    change:
      - drain: [worker-0, worker-1]
    expect: finding

KubeVirt's budget holds a machine only while it migrates:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: vm, nodes: [worker-0], kind: VirtualMachineInstance }
      - budget: { app: vm, name: kubevirt-disruption-budget-x7, minAvailable: 1 }
    change:
      - drain: [worker-0]
    expect: nothing

Deleting a Machine drains its node, unless it is told not to:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
    change:
      - without: Machine/shop-worker-1
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
      - patch: { Machine/shop-worker-1: { metadata: { annotations: { machine.openshift.io/exclude-node-draining: '' } } } }
    change:
      - without: Machine/shop-worker-1
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
    change:
      - without: Node/worker-1
    expect: nothing

The Machine API waits for a stuck finalizer, and for a cordoned master:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - patch: { Pod/shop-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z", finalizers: [example.com/hold] } } }
    change:
      - without: Machine/shop-worker-0
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-master-0: { spec: { lifecycleHooks: { preDrain: [{ name: EtcdQuorumOperator }] } } } }
      - patch: { Node/master-1: { spec: { unschedulable: true } } }
    change:
      - without: Machine/shop-master-0
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Node/master-1: { spec: { unschedulable: true } } }
    change:
      - without: Machine/shop-worker-0
    expect: nothing

Scaling down gives the worst case, unless a Machine is marked or the policy decides:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-worker-1: { metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } } }
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 2 } } }
      - without: MachineSet/shop-worker-b
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
      - run: { name: shop, nodes: [worker-0, worker-0, worker-2] }
    change:
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 1 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-worker-1: { metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } } }
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 2 } } }
      - without: MachineSet/shop-worker-b
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
      - patch: { Machine/shop-worker-0: { metadata: { annotations: { machine.openshift.io/delete-machine: 'true' } } } }
    change:
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 1 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-worker-1: { metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } } }
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 2 } } }
      - without: MachineSet/shop-worker-b
      - run: { name: db, nodes: [worker-1] }
      - budget: { app: db, minAvailable: 1 }
      - patch: { MachineSet/shop-worker-a: { spec: { deletePolicy: Newest } } }
      - patch: { Machine/shop-worker-0: { metadata: { creationTimestamp: "2026-01-05T11:00:00Z" } } }
    change:
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 1 } } }
    expect: nothing

A master's Machine waits for its successor:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: guard, nodes: [master-0, master-1, master-2], kind: Pod, namespace: openshift-etcd }
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2 }
      - patch: { Machine/shop-master-0: { spec: { lifecycleHooks: { preDrain: [{ name: EtcdQuorumOperator }] } } } }
    change:
      - without: Machine/shop-master-0
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: guard, nodes: [master-0, master-1, master-2], kind: Pod, namespace: openshift-etcd }
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2 }
      - patch: { Machine/shop-master-0: { spec: { lifecycleHooks: { preDrain: [{ name: EtcdQuorumOperator }] } } } }
      - without: ControlPlaneMachineSet
    change:
      - without: Machine/shop-master-0
    expect: finding

What the source lacks is said:
  - base: healthy/standard.yaml
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - run: { name: shop, nodes: [worker-1, worker-2] }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - run: { name: guard, nodes: [master-0, master-1, master-2], kind: Pod, namespace: openshift-etcd }
      - budget: { app: guard, name: etcd-guard-pdb, namespace: openshift-etcd, minAvailable: 2 }
    change:
      - drain: [master-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - run: { name: blog, nodes: [worker-2], namespace: blog }
      - without: Pod/blog-0
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - coverage: { PodDisruptionBudget: refused }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - coverage: { Pod: refused }
    change:
      - drain: [worker-0]
    expect: nothing

A partial dump's budget counts the pods that it lacks:
  - base: healthy/standard.yaml
    steps:
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2] }
      - without: Pod/shop-1
      - without: Pod/shop-2
      - budget: { app: shop, minAvailable: 2, status: { expectedPods: 3, currentHealthy: 3 } }
    change:
      - drain: [worker-0]
    expect: nothing

Pods with no owner cannot be counted for maxUnavailable, so the advice lowers minAvailable:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, kind: Pod, nodes: [worker-0, worker-1] }
      - budget: { app: db, minAvailable: 2 }
    change:
      - drain: [worker-0]
    expect: finding
