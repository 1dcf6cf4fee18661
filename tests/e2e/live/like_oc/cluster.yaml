apiVersion: v1
kind: Node
metadata: {name: a, labels: {kubernetes.io/hostname: a, team: web, rank: "2"}, annotations: {note: old}}
spec: {taints: [{key: k, value: v, effect: NoSchedule}, {key: k, effect: NoExecute}, {key: other, effect: NoSchedule}]}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {kubernetes.io/hostname: b, team: db, rank: "10"}}
spec: {unschedulable: true}
---
apiVersion: v1
kind: Node
metadata: {name: worker, labels: {kubernetes.io/hostname: worker}}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: worker, labels: {team: web}}
spec: {nodeSelector: {matchLabels: {role: worker}}, maxUnavailable: 1}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata: {name: arguments, labels: {role: worker}}
spec: {kernelArguments: [one, two, three]}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: set, namespace: openshift-machine-api}
spec: {replicas: 3, template: {spec: {}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: main, image: "web:1", env: [{name: A, value: "1"}, {name: B, value: "2"}], ports: [{containerPort: 80}]}
      - {name: side, image: side}
      nodeSelector: {zone: a}
      tolerations: [{key: k, operator: Exists}]
      volumes: [{name: data, emptyDir: {}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: web, labels: {app: web}}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: "web:1"}]}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: Pod
metadata: {name: one, namespace: shop, labels: {app: web}}
spec: {nodeName: a, containers: [{name: main, image: web}]}
---
apiVersion: v1
kind: Pod
metadata: {name: two, namespace: web, labels: {app: web}}
spec: {nodeName: a, containers: [{name: main, image: web}]}
---
apiVersion: v1
kind: Pod
metadata: {name: three, namespace: shop}
spec: {nodeName: b, containers: [{name: main, image: web}]}
