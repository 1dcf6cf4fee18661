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
- { resource: configmaps, namespace: openshift-config, name: user-ca-bundle, digest: [data] }
- { resource: configmaps, namespace: openshift-monitoring, name: cluster-monitoring-config, read: ["data[config.yaml]"] }
- resource: configmaps
  namespace: openshift-user-workload-monitoring
  name: user-workload-monitoring-config
  read: ["data[config.yaml]"]

- resource: clusterversions.config.openshift.io
  read: [spec.desiredUpdate.version, "spec.overrides[*].unmanaged", status.desired.version, status.history, status.conditions, status.capabilities]

- { resource: images.config.openshift.io, digest: [spec] }
- { resource: imagedigestmirrorsets.config.openshift.io, read: ["spec.imageDigestMirrors[*].mirrorSourcePolicy"], digest: [spec] }
- { resource: imagetagmirrorsets.config.openshift.io, read: ["spec.imageTagMirrors[*].mirrorSourcePolicy"], digest: [spec] }
- resource: imagecontentsourcepolicies.operator.openshift.io
  read: ["spec.repositoryDigestMirrors[*].mirrorSourcePolicy"]
  digest: [spec]
- { resource: proxies.config.openshift.io, read: [spec.trustedCA.name], digest: [spec] }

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
    - spec.baseOSExtensionsContainerImage
    - spec.config.ignition.version
    - spec.config.passwd.users[*].name
    - spec.config.storage.files[*].contents.compression
    - spec.config.storage.files[*].mode
    - spec.config.storage.files[*].path
    - spec.config.systemd.units[*].dropins[*].name
    - spec.config.systemd.units[*].name
    - spec.fips
    - spec.kernelType
    - spec.osImageURL
  digest: [spec]

- resource: kubeletconfigs.machineconfiguration.openshift.io
  read: &tuning
    - metadata.creationTimestamp
    - metadata.generation
    - metadata.ownerReferences
    - spec.machineConfigPoolSelector
    - status.conditions
  digest: [spec]
- { resource: containerruntimeconfigs.machineconfiguration.openshift.io, read: *tuning, digest: [spec] }

- resource: machineosconfigs.machineconfiguration.openshift.io
  read: [spec.machineConfigPool.name]
  digest: [spec]

- resource: machineconfigurations.operator.openshift.io
  read: [spec.nodeDisruptionPolicy]

- resource: performanceprofiles.performance.openshift.io
  read: [spec.machineConfigLabel, spec.machineConfigPoolSelector, spec.nodeSelector]
  digest: [spec]

- resource: machines.machine.openshift.io
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.ownerReferences
    - metadata.annotations[machine.openshift.io/cluster-api-delete-machine]
    - metadata.annotations[machine.openshift.io/delete-machine]
    - metadata.annotations[machine.openshift.io/exclude-node-draining]
    - metadata.annotations[metal3.io/BareMetalHost]
    - spec.authoritativeAPI
    - spec.lifecycleHooks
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
    - metadata.annotations[machine.openshift.io/GPU]
    - metadata.annotations[machine.openshift.io/memoryMb]
    - metadata.annotations[machine.openshift.io/vCPU]
    - metadata.annotations[capacity.cluster-autoscaler.kubernetes.io/*]
    - spec.deletePolicy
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

- resource: machinehealthchecks.machine.openshift.io
  read:
    - metadata.annotations[cluster.x-k8s.io/paused]
    - metadata.annotations[machine.openshift.io/remediation-strategy]
    - spec.maxUnhealthy
    - spec.remediationTemplate.kind
    - spec.selector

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
  read:
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - spec.endpointPublishingStrategy.hostNetwork
    - spec.endpointPublishingStrategy.type
    - spec.nodePlacement
    - spec.replicas
    - status.endpointPublishingStrategy.type

- resource: configs.imageregistry.operator.openshift.io
  read:
    - spec.affinity
    - spec.managementState
    - spec.nodeSelector
    - spec.replicas
    - spec.rolloutStrategy
    - spec.storage.pvc.claim
    - spec.tolerations
    - spec.topologySpreadConstraints

- resource: deployments.apps
  read: &workload
    - metadata.deletionTimestamp
    - metadata.generation
    - metadata.ownerReferences
    - spec.paused
    - spec.podManagementPolicy
    - spec.replicas
    - spec.strategy.type
    - spec.template.metadata.labels
    - spec.template.spec.affinity
    - spec.template.spec.containers[*].ports
    - spec.template.spec.containers[*].resources
    - spec.template.spec.containers[*].restartPolicy
    - spec.template.spec.hostNetwork
    - spec.template.spec.initContainers[*].ports
    - spec.template.spec.initContainers[*].resources
    - spec.template.spec.initContainers[*].restartPolicy
    - spec.template.spec.nodeName
    - spec.template.spec.nodeSelector
    - spec.template.spec.preemptionPolicy
    - spec.template.spec.resources
    - spec.template.spec.runtimeClassName
    - spec.template.spec.schedulerName
    - spec.template.spec.tolerations
    - spec.template.spec.topologySpreadConstraints
    - spec.template.spec.volumes[*].ephemeral.volumeClaimTemplate.spec.storageClassName
    - spec.template.spec.volumes[*].persistentVolumeClaim.claimName
    - spec.updateStrategy.type
    - status
  digest: [spec.template]
- { resource: statefulsets.apps, read: *workload, digest: [spec.template] }
- { resource: daemonsets.apps, read: *workload, digest: [spec.template] }
- { resource: replicasets.apps, read: *workload }
- { resource: replicationcontrollers, read: *workload }

- resource: pods
  read:
    - metadata.annotations[kubernetes.io/config.mirror]
    - metadata.creationTimestamp
    - metadata.deletionTimestamp
    - metadata.finalizers
    - metadata.ownerReferences
    - spec.affinity
    - spec.containers[*].ports
    - spec.containers[*].resources
    - spec.containers[*].restartPolicy
    - spec.initContainers[*].ports
    - spec.initContainers[*].resources
    - spec.initContainers[*].restartPolicy
    - spec.nodeName
    - spec.nodeSelector
    - spec.os.name
    - spec.overhead
    - spec.preemptionPolicy
    - spec.priority
    - spec.resources
    - spec.runtimeClassName
    - spec.schedulerName
    - spec.schedulingGates
    - spec.terminationGracePeriodSeconds
    - spec.tolerations
    - spec.topologySpreadConstraints
    - spec.volumes[*].emptyDir
    - spec.volumes[*].ephemeral.volumeClaimTemplate.spec.storageClassName
    - spec.volumes[*].name
    - spec.volumes[*].persistentVolumeClaim.claimName
    - status.conditions[*].message
    - status.conditions[*].reason
    - status.conditions[*].status
    - status.conditions[*].type
    - status.phase

- resource: poddisruptionbudgets.policy
  read: [metadata.generation, spec, status]

- resource: persistentvolumeclaims
  read: [metadata.deletionTimestamp, spec.accessModes, spec.storageClassName, spec.volumeName, status.phase]

- resource: persistentvolumes
  read: [spec.csi.driver, spec.nodeAffinity]

- resource: storageclasses.storage.k8s.io
  read: [allowedTopologies, volumeBindingMode]

- resource: csinodes.storage.k8s.io
  read: ["spec.drivers[*].allocatable", "spec.drivers[*].name"]

- resource: certificatesigningrequests.certificates.k8s.io
  read: [spec.signerName, "status.conditions[*].type"]

- resource: runtimeclasses.node.k8s.io
  read: [scheduling]

- resource: services
  read: [spec.type]

# Where add-on operators select nodes.
- { resource: nodenetworkconfigurationpolicies.nmstate.io, read: &selector [metadata.deletionTimestamp, spec.nodeSelector] }
- { resource: nmstates.nmstate.io, read: [metadata.deletionTimestamp, spec.infraNodeSelector, spec.nodeSelector] }
- { resource: sriovnetworknodepolicies.sriovnetwork.openshift.io, read: *selector }
- { resource: metallbs.metallb.io, read: *selector }
- { resource: l2advertisements.metallb.io, read: &selectors [metadata.deletionTimestamp, spec.nodeSelectors] }
- { resource: bgpadvertisements.metallb.io, read: *selectors }
- { resource: bgppeers.metallb.io, read: *selectors }
- resource: lokistacks.loki.grafana.com
  read:
    - metadata.deletionTimestamp
    - spec.template.compactor.nodeSelector
    - spec.template.distributor.nodeSelector
    - spec.template.gateway.nodeSelector
    - spec.template.indexGateway.nodeSelector
    - spec.template.ingester.nodeSelector
    - spec.template.querier.nodeSelector
    - spec.template.queryFrontend.nodeSelector
    - spec.template.ruler.nodeSelector
- resource: storageclusters.ocs.openshift.io
  read: [metadata.deletionTimestamp, spec.externalStorage.enable, spec.labelSelector, spec.multiCloudGateway.reconcileStrategy]
