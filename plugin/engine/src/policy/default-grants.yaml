# What any policy, built in or not, may read and patch without asking the user.
# Nothing that may hold a credential belongs under `read`; `digest` only lets a policy compare it.
# A key that ends in * stands for every key with that prefix.

- resource: nodes
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.annotations[machineconfiguration.openshift.io/*]
    - metadata.annotations[machine.openshift.io/*]
    - metadata.annotations[cluster.x-k8s.io/*]
    - spec.providerID
    - spec.taints
    - spec.unschedulable
    - status.addresses
    - status.allocatable
    - status.capacity
    - status.conditions
    - status.nodeInfo
  patch: [metadata.labels, spec.taints]

- resource: namespaces
  read:
    - metadata.deletionTimestamp
    - metadata.annotations[openshift.io/node-selector]
    - metadata.annotations[scheduler.alpha.kubernetes.io/*]
  patch:
    - metadata.annotations[openshift.io/node-selector]
    - metadata.annotations[scheduler.alpha.kubernetes.io/node-selector]

- resource: masterconfigs
  read: [projectConfig.defaultNodeSelector]

- resource: installconfigs.noderoles
  read: [recorded, platform, controlPlane, arbiter, compute, capabilities, zones]

- resource: sourcefiles.noderoles
  read: [objects]

- { resource: configmaps, namespace: kube-public, name: microshift-version, read: [data] }
- { resource: configmaps, namespace: openshift-config, name: openshift-install, read: [data] }
- { resource: configmaps, namespace: openshift-config, name: openshift-install-manifests, read: [data] }
- { resource: configmaps, namespace: openshift-monitoring, name: cluster-monitoring-config, read: ["data[config.yaml]"] }
- resource: configmaps
  namespace: openshift-user-workload-monitoring
  name: user-workload-monitoring-config
  read: ["data[config.yaml]"]

- resource: clusterversions.config.openshift.io
  read: [status.desired.version, status.history, status.conditions, status.capabilities]

- resource: infrastructures.config.openshift.io
  read:
    - spec.platformSpec.type
    - spec.platformSpec.vsphere.failureDomains
    - spec.platformSpec.nutanix.failureDomains
    - status.controlPlaneTopology
    - status.infrastructureName
    - status.infrastructureTopology
    - status.platform
    - status.platformStatus

- resource: ingresses.config.openshift.io
  read: [status.defaultPlacement]

- resource: schedulers.config.openshift.io
  read: [spec.defaultNodeSelector, spec.mastersSchedulable]
  patch: [spec.defaultNodeSelector]

- resource: machineconfigpools.machineconfiguration.openshift.io
  read:
    - metadata.creationTimestamp
    - spec.configuration
    - spec.machineConfigSelector
    - spec.maxUnavailable
    - spec.nodeSelector
    - spec.paused
    - status
  patch: [spec.machineConfigSelector, spec.nodeSelector]

- resource: machineconfigs.machineconfiguration.openshift.io
  read:
    - metadata.annotations[machineconfiguration.openshift.io/generated-by-controller-version]
    - metadata.generation
    - metadata.ownerReferences
  digest: [spec]

- resource: kubeletconfigs.machineconfiguration.openshift.io
  read: [metadata.generation, spec.machineConfigPoolSelector, status.conditions]
  digest: [spec]

- resource: containerruntimeconfigs.machineconfiguration.openshift.io
  read: [metadata.generation, spec.machineConfigPoolSelector, status.conditions]
  digest: [spec]

- resource: machines.machine.openshift.io
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.ownerReferences
    - metadata.annotations[metal3.io/BareMetalHost]
    - spec.authoritativeAPI
    - spec.metadata.labels
    - spec.providerID
    - spec.taints
    - spec.providerSpec.value.kind
    - spec.providerSpec.value.availabilityZone
    - spec.providerSpec.value.failureDomain
    - spec.providerSpec.value.location
    - spec.providerSpec.value.placement
    - spec.providerSpec.value.region
    - spec.providerSpec.value.subnet
    - spec.providerSpec.value.zone
    - status.addresses
    - status.authoritativeAPI
    - status.conditions
    - status.errorMessage
    - status.errorReason
    - status.nodeRef
    - status.phase
    - status.providerStatus.conditions
  digest: [spec.providerSpec]
  patch: [spec.metadata.labels, spec.taints]

- resource: machinesets.machine.openshift.io
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.generation
    - metadata.annotations[machine.openshift.io/cluster-api-autoscaler-*]
    - metadata.annotations[capacity.cluster-autoscaler.kubernetes.io/*]
    - spec.replicas
    - spec.selector
    - spec.template.metadata.labels
    - spec.template.spec.metadata.labels
    - spec.template.spec.taints
    - spec.template.spec.providerSpec.value.kind
    - spec.template.spec.providerSpec.value.availabilityZone
    - spec.template.spec.providerSpec.value.failureDomain
    - spec.template.spec.providerSpec.value.location
    - spec.template.spec.providerSpec.value.placement
    - spec.template.spec.providerSpec.value.region
    - spec.template.spec.providerSpec.value.zone
    - status
  digest: [spec.template]
  patch: [spec.template.spec.metadata.labels, spec.template.spec.taints]

- resource: controlplanemachinesets.machine.openshift.io
  read:
    - metadata.generation
    - spec.replicas
    - spec.state
    - spec.strategy
    - spec.template.machines_v1beta1_machine_openshift_io.failureDomains
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.kind
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.availabilityZone
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.failureDomain
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.location
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.placement
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.region
    - spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value.zone
    - status
  digest: [spec.template]

- resource: ingresscontrollers.operator.openshift.io
  read: [metadata.deletionTimestamp, spec.nodePlacement, spec.replicas, spec.endpointPublishingStrategy.type, status.endpointPublishingStrategy.type]

- resource: configs.imageregistry.operator.openshift.io
  read: [spec.affinity, spec.managementState, spec.nodeSelector, spec.replicas, spec.tolerations]

- resource: deployments.apps
  read: &workload
    - metadata.deletionTimestamp
    - metadata.ownerReferences
    - spec.replicas
    - spec.template.spec.affinity.nodeAffinity
    - spec.template.spec.hostNetwork
    - spec.template.spec.nodeName
    - spec.template.spec.nodeSelector
    - spec.template.spec.runtimeClassName
    - spec.template.spec.schedulerName
    - spec.template.spec.tolerations
    - status
  digest: [spec.template]
- { resource: statefulsets.apps, read: *workload, digest: [spec.template] }
- { resource: daemonsets.apps, read: *workload, digest: [spec.template] }

- resource: pods
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.ownerReferences
    - spec.affinity.nodeAffinity
    - spec.nodeName
    - spec.nodeSelector
    - spec.schedulerName
    - spec.schedulingGates
    - spec.tolerations
    - status.phase
