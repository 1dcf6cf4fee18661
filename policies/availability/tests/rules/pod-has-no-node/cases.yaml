A pod that waits for its node is a warning:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 2 }
    change:
      - drain: [worker-0]
    expect: nothing

It is an error if the node will not return:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
    change:
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 0 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoExecute }] } } }
    expect: finding

The node that replaces a deleted Machine counts:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
    change:
      - without: Machine/shop-worker-0
    expect: nothing

So do those that an autoscaler would add:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
      - patch: { MachineSet/shop-worker-b: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: '3' } } } }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: topology.kubernetes.io/zone=eu-west-1a }
      - volume: { claim: db-1, needs: topology.kubernetes.io/zone=eu-west-1b }
      - patch: { MachineSet/shop-worker-b: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: '3' } } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3, spec: { priority: -100 } }
      - patch: { MachineSet/shop-worker-b: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: '3' } } } }
    change:
      - drain: [worker-0]
    expect: finding

An init container runs beside the sidecars that come before it:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0], spec: { initContainers: [{ restartPolicy: Always, resources: { requests: { cpu: 1 } } }, { resources: { requests: { cpu: 2 } } }], containers: [{ resources: { requests: { cpu: 1 } } }] } }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 2 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0], spec: { initContainers: [{ resources: { requests: { cpu: 2 } } }, { restartPolicy: Always, resources: { requests: { cpu: 1 } } }], containers: [{ resources: { requests: { cpu: 1 } } }] } }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 2 }
    change:
      - drain: [worker-0]
    expect: nothing

Anti-affinity works both ways:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], spec: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: shop } } }] } } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-0] }
      - run: { name: loner, nodes: [worker-1, worker-2], spec: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: shop } } }] } } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], spec: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: shop } } }] } } } }
    change:
      - drain: [worker-0]
    expect: nothing

A drained zone stays an empty domain, unless taints are honoured:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], spec: { topologySpreadConstraints: [{ topologyKey: topology.kubernetes.io/zone, maxSkew: 1, labelSelector: { matchLabels: { app: shop } } }] } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], spec: { topologySpreadConstraints: [{ topologyKey: topology.kubernetes.io/zone, maxSkew: 1, labelSelector: { matchLabels: { app: shop } }, nodeTaintsPolicy: Honor }] } }
    change:
      - drain: [worker-0]
    expect: nothing

A host port clashes only within its protocol:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: edge, nodes: [worker-0, worker-1, worker-2], spec: { containers: [{ ports: [{ hostPort: 80, protocol: TCP }] }] } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: edge, nodes: [worker-0], spec: { containers: [{ ports: [{ hostPort: 80, protocol: TCP }] }] } }
      - run: { name: dns, nodes: [worker-1, worker-2], spec: { containers: [{ ports: [{ hostPort: 80, protocol: UDP }] }] } }
    change:
      - drain: [worker-0]
    expect: nothing

A node attaches only so many volumes:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/os=linux }
      - volume: { claim: db-1, needs: kubernetes.io/os=linux }
      - with: { apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: { name: worker-1 }, spec: { drivers: [{ name: disks, allocatable: { count: 1 } }] } }
    change:
      - drain: [worker-0, worker-2]
    expect: finding

Today's namespace selector applies to a replacement:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1] }
      - patch: { Namespace/web: { metadata: { annotations: { openshift.io/node-selector: disk=ssd } } } }
    change:
      - drain: [worker-0]
    expect: finding

Where the order of packing decides, it is tight:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: small, nodes: [worker-0, worker-0], cpu: 1 }
      - run: { name: large, nodes: [worker-0, worker-1], cpu: 2 }
      - run: { name: batch, nodes: [worker-2], cpu: 2 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: small, nodes: [worker-0], cpu: 1 }
      - run: { name: large, nodes: [worker-0, worker-1], cpu: 2 }
      - run: { name: batch, nodes: [worker-2], cpu: 2 }
    change:
      - drain: [worker-0]
    expect: nothing

A pod that is Pending already may take the place that is freed:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1, worker-2, worker-2], kind: StatefulSet, spec: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: rack, labelSelector: { matchLabels: { app: db } } }] } } } }
      - label: { worker-0: rack=a, worker-1: rack=b, worker-2: rack=a }
      - without: Pod/db-2
      - patch: { Pod/db-3: { spec: { nodeName: null }, status: { phase: Pending, conditions: null } } }
    change:
      - drain: [worker-0]
    expect: finding

Preemption makes room, at a price:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0], cpu: 3, spec: { priority: 100 } }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 3 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0], cpu: 3, spec: { priority: 100, preemptionPolicy: Never } }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 3 }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0], cpu: 3, spec: { priority: 100 } }
      - run: { name: batch, nodes: [worker-1, worker-2], cpu: 3 }
    change:
      - patch: { Deployment/shop: { spec: { replicas: 2 } } }
    expect: finding

A pod that ignores the cordon comes back:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: agent, nodes: [worker-0], spec: { nodeSelector: { kubernetes.io/hostname: worker-0 }, tolerations: [{ operator: Exists }] } }
    change:
      - drain: [worker-0]
    expect: nothing

What another scheduler or an unread claim allows is unknown:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3, spec: { schedulerName: volcano } }
    change:
      - drain: [worker-0]
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
    change:
      - drain: [worker-0]
    expect: nothing

A StatefulSet keeps its order:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-1, worker-0, worker-2], kind: StatefulSet }
      - patch: { Pod/db-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-1, worker-0, worker-2], kind: StatefulSet }
      - patch: { Pod/db-0: { status: { conditions: [{ type: Ready, status: "False" }] } } }
      - patch: { StatefulSet/db: { spec: { podManagementPolicy: Parallel } } }
    change:
      - drain: [worker-0]
    expect: nothing

In an outage a StatefulSet does not move, nor does a disk:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet }
    change:
      - outage: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], claims: true }
      - volume: { claim: shop-0, needs: kubernetes.io/os=linux }
    change:
      - outage: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], spec: { tolerations: [{ key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300 }] } }
      - budget: { app: shop, maxUnavailable: 0 }
      - run: { name: dns, nodes: [worker-0, worker-1], kind: DaemonSet }
    change:
      - outage: [worker-0]
    expect: nothing

The taint out-of-service frees it:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet }
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Pod/db-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z" } } }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/out-of-service, effect: NoExecute }] } } }
    expect: nothing

A NoExecute taint takes just the pods that do not tolerate it for good:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: dns, nodes: [worker-0, worker-1], kind: DaemonSet }
      - run: { name: agent, nodes: [worker-0], spec: { tolerations: [{ key: a, operator: Exists }] } }
      - run: { name: shop, nodes: [worker-0, worker-1], spec: { tolerations: [{ key: a, operator: Exists, tolerationSeconds: 60 }] } }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoExecute }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: agent, nodes: [worker-0], spec: { tolerations: [{ operator: Exists }] } }
      - run: { name: shop, nodes: [worker-1, worker-2] }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoExecute }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-1, worker-2] }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoExecute }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoExecute }] } } }
    expect: nothing

A taint or a label can cut a running pod off from its volume:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: db-1, needs: kubernetes.io/hostname=worker-1 }
    change:
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoSchedule }] } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: topology.kubernetes.io/zone=eu-west-1a }
      - volume: { claim: db-1, needs: topology.kubernetes.io/zone=eu-west-1b }
    change:
      - label: { worker-0: topology.kubernetes.io/zone=eu-west-1b }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: db-1, needs: kubernetes.io/hostname=worker-1 }
    change:
      - patch: { Node/worker-2: { spec: { taints: [{ key: a, effect: NoSchedule }] } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: kubernetes.io/hostname=worker-0 }
      - volume: { claim: db-1, needs: kubernetes.io/hostname=worker-1 }
    change:
      - label: { worker-0: team=web }
    expect: nothing

A rollout has to fit, volumes included:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: topology.kubernetes.io/zone=eu-west-1a }
      - volume: { claim: db-1, needs: topology.kubernetes.io/zone=eu-west-1b }
    change:
      - patch: { StatefulSet/db: { spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1b } } } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet }
    change:
      - patch: { StatefulSet/db: { spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1b } } } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet, claims: true }
      - volume: { claim: db-0, needs: topology.kubernetes.io/zone=eu-west-1a }
      - volume: { claim: db-1, needs: topology.kubernetes.io/zone=eu-west-1b }
      - patch: { StatefulSet/db: { spec: { updateStrategy: { type: OnDelete } } } }
    change:
      - patch: { StatefulSet/db: { spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1b } } } } } }
    expect: nothing

So do new replicas:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], cpu: 3 }
    change:
      - patch: { Deployment/shop: { spec: { replicas: 5 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], cpu: 3 }
    change:
      - patch: { Deployment/shop: { spec: { replicas: 3 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1], cpu: 3 }
      - patch: { MachineSet/shop-worker-b: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: '3' } } } }
    change:
      - patch: { Deployment/shop: { spec: { replicas: 5 } } }
    expect: nothing
  - base: healthy/standard.yaml
    change:
      - patch: { Deployment/storefront: { spec: { replicas: 5 } } }
    expect: nothing

New replicas are bound by a retained claim, and by one for a single pod:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0], kind: StatefulSet }
      - volume: { claim: data-db-1, needs: kubernetes.io/hostname=gone }
    change:
      - patch: { StatefulSet/db: { spec: { replicas: 2 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0], kind: StatefulSet }
      - volume: { claim: data-db-2, needs: kubernetes.io/hostname=gone }
    change:
      - patch: { StatefulSet/db: { spec: { replicas: 2 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0], spec: { volumes: [{ persistentVolumeClaim: { claimName: data } }] } }
      - volume: { claim: data, needs: kubernetes.io/os=linux }
      - patch: { PersistentVolumeClaim: { spec: { accessModes: [ReadWriteOncePod] } } }
    change:
      - patch: { Deployment/db: { spec: { replicas: 2 } } }
    expect: finding

The worst case may be a pair of nodes:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: { Machine/shop-worker-1: { metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } } }
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 2 } } }
      - without: MachineSet/shop-worker-b
      - patch: { Machine/shop-worker-2: { metadata: { labels: { machine.openshift.io/cluster-api-machineset: shop-worker-a } } } }
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 3 } } }
      - without: MachineSet/shop-worker-c
      - label: { worker-1: disk=ssd, worker-2: disk=ssd }
      - run: { name: db, nodes: [worker-1], spec: { nodeSelector: { disk: ssd } } }
      - run: { name: shop, nodes: [worker-0, worker-0, worker-0, worker-1], cpu: 100m }
    change:
      - patch: { MachineSet/shop-worker-a: { spec: { replicas: 1 } } }
    expect: finding

A deleted pod is replaced:
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
    change:
      - without: Pod/shop-0
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
      - patch: { Node/worker-0: { spec: { taints: [{ key: a, effect: NoSchedule }] } } }
    change:
      - without: Pod/shop-0
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - run: { name: db, nodes: [worker-0, worker-1], kind: StatefulSet }
      - patch: { Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unreachable, effect: NoExecute }] }, status: { conditions: [{ type: Ready, status: Unknown }] } } }
      - patch: { Pod/db-0: { metadata: { deletionTimestamp: "2026-01-06T08:00:00Z" } } }
    change:
      - without: Pod/db-0
    expect: nothing

A ready replica whose Machine the input lacks brings no new node:
  - base: healthy/standard.yaml
    steps:
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
      - patch: { MachineSet/shop-worker-b: { spec: { replicas: 2 }, status: { readyReplicas: 2 } } }
    change:
      - drain: [worker-0]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - run: { name: shop, nodes: [worker-0, worker-1, worker-2], cpu: 3 }
      - patch: { MachineSet/shop-worker-b: { spec: { replicas: 2 }, status: { readyReplicas: 1 } } }
    change:
      - drain: [worker-0]
    expect: nothing
