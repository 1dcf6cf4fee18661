# oc noderoles rbac --store-report --name noderoles-reporter
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: noderoles-reporter
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  - persistentvolumeclaims
  - persistentvolumes
  - pods
  - replicationcontrollers
  - services
  verbs:
  - list
- apiGroups:
  - ""
  resourceNames:
  - cluster-config-v1
  - cluster-monitoring-config
  - user-ca-bundle
  - user-workload-monitoring-config
  resources:
  - configmaps
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - replicasets
  - statefulsets
  verbs:
  - list
- apiGroups:
  - certificates.k8s.io
  resources:
  - certificatesigningrequests
  verbs:
  - list
- apiGroups:
  - config.openshift.io
  resources:
  - clusterversions
  - imagedigestmirrorsets
  - imagetagmirrorsets
  - infrastructures
  - ingresses
  - schedulers
  verbs:
  - list
- apiGroups:
  - config.openshift.io
  resourceNames:
  - cluster
  resources:
  - images
  verbs:
  - list
- apiGroups:
  - config.openshift.io
  resourceNames:
  - cluster
  resources:
  - proxies
  verbs:
  - list
- apiGroups:
  - imageregistry.operator.openshift.io
  resources:
  - configs
  verbs:
  - list
- apiGroups:
  - loki.grafana.com
  resources:
  - lokistacks
  verbs:
  - list
- apiGroups:
  - machine.openshift.io
  resources:
  - controlplanemachinesets
  - machinehealthchecks
  - machines
  - machinesets
  verbs:
  - list
- apiGroups:
  - machineconfiguration.openshift.io
  resources:
  - containerruntimeconfigs
  - kubeletconfigs
  - machineconfigpools
  - machineconfigs
  - machineosconfigs
  verbs:
  - list
- apiGroups:
  - metallb.io
  resources:
  - bgpadvertisements
  - bgppeers
  - l2advertisements
  - metallbs
  verbs:
  - list
- apiGroups:
  - nmstate.io
  resources:
  - nmstates
  - nodenetworkconfigurationpolicies
  verbs:
  - list
- apiGroups:
  - node.k8s.io
  resources:
  - runtimeclasses
  verbs:
  - list
- apiGroups:
  - ocs.openshift.io
  resources:
  - storageclusters
  verbs:
  - list
- apiGroups:
  - operator.openshift.io
  resources:
  - imagecontentsourcepolicies
  - ingresscontrollers
  verbs:
  - list
- apiGroups:
  - operator.openshift.io
  resourceNames:
  - cluster
  resources:
  - machineconfigurations
  verbs:
  - list
- apiGroups:
  - performance.openshift.io
  resources:
  - performanceprofiles
  verbs:
  - list
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
- apiGroups:
  - sriovnetwork.openshift.io
  resources:
  - sriovnetworknodepolicies
  verbs:
  - list
- apiGroups:
  - storage.k8s.io
  resources:
  - csinodes
  - storageclasses
  verbs:
  - list
- apiGroups:
  - wgpolicyk8s.io
  resourceNames:
  - noderoles
  resources:
  - clusterpolicyreports
  verbs:
  - create
  - patch
