# The pool "nic" was made to give master-0 a fixed address.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: master
  labels:
    pools.operator.machineconfiguration.openshift.io/master: ""
spec:
  configuration:
    name: rendered-master-eb0a191797624dd3a48fa681d3061212
  machineConfigSelector:
    matchLabels:
      machineconfiguration.openshift.io/role: master
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/master: ""
status:
  machineCount: 3
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: worker
  labels:
    pools.operator.machineconfiguration.openshift.io/worker: ""
spec:
  configuration:
    name: rendered-worker-b61822e8357dcaff77eaaccf348d9134
  machineConfigSelector:
    matchLabels:
      machineconfiguration.openshift.io/role: worker
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/worker: ""
status:
  machineCount: 6
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  name: nic
  labels:
    pools.operator.machineconfiguration.openshift.io/nic: ""
spec:
  configuration:
    name: rendered-nic-e821ba1edb9dc0a445b61d8ce702052a
  machineConfigSelector:
    matchExpressions:
    - {key: machineconfiguration.openshift.io/role, operator: In, values: [worker, nic]}
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/nic: ""
status:
  machineCount: 0
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 00-master
  labels:
    machineconfiguration.openshift.io/role: master
spec: {}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 00-worker
  labels:
    machineconfiguration.openshift.io/role: worker
spec: {}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-master-eb0a191797624dd3a48fa681d3061212
spec: {}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-worker-b61822e8357dcaff77eaaccf348d9134
spec: {}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: rendered-nic-e821ba1edb9dc0a445b61d8ce702052a
spec: {}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 50-master-0-address
  labels:
    machineconfiguration.openshift.io/role: nic
spec:
  config:
    ignition:
      version: 3.2.0
    storage:
      files:
      - path: /etc/NetworkManager/system-connections/ens4.nmconnection
        mode: 384
        contents:
          source: data:,%5Bipv4%5D%0Amethod%3Dmanual%0Aaddress1%3D192.0.2.10%2F24%0A
