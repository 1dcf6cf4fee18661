# Three nodes and three workloads, for the examples in drains.md and rollouts.md.
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels: { kubernetes.io/hostname: worker-0, node-role.kubernetes.io/worker: "", topology.kubernetes.io/zone: a }
status: { allocatable: { cpu: "4", memory: 16Gi, pods: "250" }, nodeInfo: { kubeletVersion: v1.31.7 } }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { kubernetes.io/hostname: worker-1, node-role.kubernetes.io/worker: "", topology.kubernetes.io/zone: b }
status: { allocatable: { cpu: "4", memory: 16Gi, pods: "250" }, nodeInfo: { kubeletVersion: v1.31.7 } }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: { kubernetes.io/hostname: worker-2, node-role.kubernetes.io/worker: "", topology.kubernetes.io/zone: c }
status: { allocatable: { cpu: "4", memory: 16Gi, pods: "250" }, nodeInfo: { kubeletVersion: v1.31.7 } }
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-0
  namespace: shop
  labels: { app: postgres }
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: postgres, controller: true }]
spec: { nodeName: worker-0, containers: [{ name: main, resources: { requests: { cpu: 500m } } }] }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: search-0
  namespace: shop
  labels: { app: search }
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: search, controller: true }]
spec: { nodeName: worker-0, containers: [{ name: main, resources: { requests: { cpu: 2500m } } }] }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: search-1
  namespace: shop
  labels: { app: search }
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: search, controller: true }]
spec: { nodeName: worker-1, containers: [{ name: main, resources: { requests: { cpu: 2500m } } }] }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: search-2
  namespace: shop
  labels: { app: search }
  ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: search, controller: true }]
spec: { nodeName: worker-2, containers: [{ name: main, resources: { requests: { cpu: 2500m } } }] }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-a
  namespace: shop
  labels: { app: web }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true }]
spec: { nodeName: worker-0, containers: [{ name: main, resources: { requests: { cpu: 250m } } }], volumes: [{ name: cache, emptyDir: {} }] }
status: { phase: Running }
---
apiVersion: v1
kind: Pod
metadata:
  name: web-b
  namespace: shop
  labels: { app: web }
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true }]
spec: { nodeName: worker-1, containers: [{ name: main, resources: { requests: { cpu: 250m } } }], volumes: [{ name: cache, emptyDir: {} }] }
status: { phase: Running }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: postgres, namespace: shop }
spec: { minAvailable: 1, selector: { matchLabels: { app: postgres } } }
