# The Windows MachineSet gives its nodes no role, demo-worker-2a asks for a zone that does not exist,
# and demo-master-3 stands for no host.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-1a
  namespace: openshift-machine-api
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo-worker-1a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machineset: demo-worker-1a
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  replicas: 2
  readyReplicas: 2
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-1c
  namespace: openshift-machine-api
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo-worker-1c
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machineset: demo-worker-1c
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement: {availabilityZone: ap-northeast-1c, region: ap-northeast-1}
status:
  replicas: 2
  readyReplicas: 2
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-1d
  namespace: openshift-machine-api
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo-worker-1d
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machineset: demo-worker-1d
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement: {availabilityZone: ap-northeast-1d, region: ap-northeast-1}
status:
  replicas: 2
  readyReplicas: 2
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-windows-1a
  namespace: openshift-machine-api
spec:
  replicas: 1
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo-windows-1a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machineset: demo-windows-1a
        machine.openshift.io/os-id: Windows
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  replicas: 1
  readyReplicas: 1
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-2a
  namespace: openshift-machine-api
spec:
  replicas: 0
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo-worker-2a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machineset: demo-worker-2a
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement: {availabilityZone: us-ap-northeast-2a, region: ap-northeast-1}
status:
  replicas: 0
  readyReplicas: 0
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-0
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerID: aws:///ap-northeast-1a/i-09d9bf759a5b97729
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: master-0}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-1
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerID: aws:///ap-northeast-1c/i-0f62b16dbe6616158
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1c, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: master-1}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-2
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerID: aws:///ap-northeast-1d/i-00aa874ca930f70d8
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1d, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: master-2}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-0
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1a
spec:
  providerID: aws:///ap-northeast-1a/i-02f5d8d236660d059
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-0}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-1
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1c
spec:
  providerID: aws:///ap-northeast-1c/i-0fd8beb38b0b3b008
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1c, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-1}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-2
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1d
spec:
  providerID: aws:///ap-northeast-1d/i-061bcd00672bebb55
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1d, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-2}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-3
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1a
spec:
  providerID: aws:///ap-northeast-1a/i-0da1cdcd7a79c3644
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-3}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-4
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1c
spec:
  providerID: aws:///ap-northeast-1c/i-020da8af1090f207a
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1c, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-4}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-worker-5
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-worker-1d
spec:
  providerID: aws:///ap-northeast-1d/i-097ce41568c0cd06b
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1d, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: worker-5}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-windows-0
  namespace: openshift-machine-api
  creationTimestamp: "2026-01-05T10:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machineset: demo-windows-1a
    machine.openshift.io/os-id: Windows
spec:
  providerID: aws:///ap-northeast-1a/i-0492b0ab1fa283e35
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
status:
  phase: Running
  nodeRef: {kind: Node, name: windows-0}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: demo-master-3
  namespace: openshift-machine-api
  creationTimestamp: '2025-11-03T09:00:00Z'
  labels:
    machine.openshift.io/cluster-api-cluster: demo
    machine.openshift.io/cluster-api-machine-role: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      instanceType: m6i.xlarge
      placement: {availabilityZone: ap-northeast-1a, region: ap-northeast-1}
