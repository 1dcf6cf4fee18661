# The database has one pod, and a budget that never lets it go. So a drain of worker-1 hangs, and an upgrade with it.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: postgres
  namespace: orders
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: postgres}
status:
  currentHealthy: 1
  desiredHealthy: 1
  disruptionsAllowed: 0
  expectedPods: 1
---
apiVersion: v1
kind: Namespace
metadata:
  name: orders
  annotations:
    openshift.io/node-selector: ""
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-0
  namespace: orders
  labels: {app: postgres}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: postgres, uid: 5b0c7a52-1f0e-4c55-9d0b-6f1f3a8e2c41, controller: true}
spec:
  nodeName: worker-1
  containers:
  - {name: main, image: registry.example.com/postgres, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-a
  namespace: orders
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: c2e94d17-8a63-4b7f-a1d5-30b9e7f46a08, controller: true}
spec:
  nodeName: worker-0
  containers:
  - {name: main, image: registry.example.com/web, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-b
  namespace: orders
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: c2e94d17-8a63-4b7f-a1d5-30b9e7f46a08, controller: true}
spec:
  nodeName: worker-2
  containers:
  - {name: main, image: registry.example.com/web, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-c
  namespace: orders
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: c2e94d17-8a63-4b7f-a1d5-30b9e7f46a08, controller: true}
spec:
  nodeName: worker-3
  containers:
  - {name: main, image: registry.example.com/web, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-d
  namespace: orders
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: c2e94d17-8a63-4b7f-a1d5-30b9e7f46a08, controller: true}
spec:
  nodeName: worker-4
  containers:
  - {name: main, image: registry.example.com/web, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-e
  namespace: orders
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: c2e94d17-8a63-4b7f-a1d5-30b9e7f46a08, controller: true}
spec:
  nodeName: worker-5
  containers:
  - {name: main, image: registry.example.com/web, resources: {requests: {cpu: 500m}}}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: v1
kind: Pod
metadata:
  name: etcd-master-0
  namespace: openshift-etcd
  annotations: {kubernetes.io/config.mirror: etcd}
spec:
  nodeName: master-0
  containers:
  - {name: etcd, image: registry.example.com/etcd}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: etcd-master-1
  namespace: openshift-etcd
  annotations: {kubernetes.io/config.mirror: etcd}
spec:
  nodeName: master-1
  containers:
  - {name: etcd, image: registry.example.com/etcd}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: etcd-master-2
  namespace: openshift-etcd
  annotations: {kubernetes.io/config.mirror: etcd}
spec:
  nodeName: master-2
  containers:
  - {name: etcd, image: registry.example.com/etcd}
status:
  phase: Running
