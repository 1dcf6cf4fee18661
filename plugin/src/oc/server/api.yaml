# What the API's schemas say of the kinds that the built-in policies read, as far as it changes the
# outcome of a write. In `fields`, a key with a dot is a property of `Shape`, and any other is a field.

# A kind of these groups has no scale, no selectable field and no second version, unless `kinds` says so.
groups:
  - ""
  - apps
  - certificates.k8s.io
  - config.openshift.io
  - imageregistry.operator.openshift.io
  - machine.openshift.io
  - machineconfiguration.openshift.io
  - operator.openshift.io
  - performance.openshift.io
  - policy
  - storage.k8s.io

# Every kind has it.
metadata: &metadata
  annotations: &strings { .strings: true, .omitted: {} }
  labels: *strings
  finalizers: { .set: true }
  ownerReferences: { .keys: [uid] }

parts:
  - &resources
    limits: { .quantities: true, .omitted: {} }
    requests: { .quantities: true, .omitted: {} }
  - &probe
    failureThreshold: { .default: 3 }
    httpGet: { path: { .default: / }, scheme: { .default: HTTP } }
    initialDelaySeconds: { .omitted: 0 }
    periodSeconds: { .default: 10 }
    successThreshold: { .default: 1 }
    timeoutSeconds: { .default: 1 }
  - &containers
    .keys: [name]
    env:
      .keys: [name]
      value: { .omitted: "" }
      valueFrom: { fieldRef: { apiVersion: { .default: v1 } } }
    imagePullPolicy: { .followsImage: true }
    livenessProbe: *probe
    ports: { .keys: [containerPort, protocol], protocol: { .default: TCP } }
    readinessProbe: *probe
    resources: { <<: *resources, .default: {} }
    startupProbe: *probe
    terminationMessagePath: { .default: /dev/termination-log }
    terminationMessagePolicy: { .default: File }
    volumeDevices: { .keys: [devicePath] }
    volumeMounts: { .keys: [mountPath], readOnly: { .omitted: false } }
  - &files { defaultMode: { .default: 420 } }
  - &pod
    containers: *containers
    dnsPolicy: { .default: ClusterFirst }
    hostAliases: { .keys: [ip] }
    hostIPC: { .omitted: false }
    hostNetwork: { .omitted: false }
    hostPID: { .omitted: false }
    imagePullSecrets: { .keys: [name] }
    initContainers: *containers
    nodeSelector: { <<: *strings, .atomic: true }
    restartPolicy: { .default: Always }
    schedulerName: { .default: default-scheduler }
    schedulingGates: { .keys: [name] }
    securityContext: { .default: {} }
    serviceAccount: { .mirrors: serviceAccountName }
    terminationGracePeriodSeconds: { .default: 30 }
    tolerations: { effect: { .omitted: "" }, key: { .omitted: "" }, value: { .omitted: "" } }
    topologySpreadConstraints: { .keys: [topologyKey, whenUnsatisfiable] }
    volumes:
      .keys: [name]
      .union: true
      configMap: *files
      downwardAPI: *files
      hostPath: { type: { .default: "" } }
      projected: *files
      secret: *files
  - &workload
    minReadySeconds: { .omitted: 0 }
    selector: { .atomic: true, .immutable: true, matchLabels: *strings }
    template: &template { metadata: *metadata, spec: *pod }
  - &selector { .only: [matchExpressions, matchLabels] }
  - &one { .default: 1 }
  - &ten { .default: 10 }

# By `Kind.group`. `selectable` are the fields that a field selector may name beside name and namespace.
kinds:
  CertificateSigningRequest.certificates.k8s.io: { selectable: [spec.signerName] }
  ContainerRuntimeConfig.machineconfiguration.openshift.io: &tuning
    fields: { spec: { machineConfigPoolSelector: *selector } }
  ControlPlaneMachineSet.machine.openshift.io:
    scales: true
    fields:
      spec:
        replicas: { .default: 3 }
        state: { .default: Inactive }
        strategy: { .default: {}, type: { .default: RollingUpdate } }
  DaemonSet.apps:
    fields:
      spec:
        <<: *workload
        revisionHistoryLimit: *ten
        updateStrategy:
          .default: {}
          type: { .default: RollingUpdate }
          rollingUpdate: { .default: {}, .forType: RollingUpdate, maxSurge: { .default: 0 }, maxUnavailable: *one }
  Deployment.apps:
    scales: true
    fields:
      spec:
        <<: *workload
        paused: { .boolean: true, .omitted: false }
        progressDeadlineSeconds: { .default: 600 }
        replicas: *one
        revisionHistoryLimit: *ten
        strategy:
          .default: {}
          .union: true
          type: { .default: RollingUpdate }
          rollingUpdate:
            .default: {}
            .forType: RollingUpdate
            maxSurge: { .default: 25% }
            maxUnavailable: { .default: 25% }
  IngressController.operator.openshift.io:
    scales: true
    fields:
      spec:
        closedClientConnectionPolicy: { .default: Continue }
        httpEmptyRequestsPolicy: { .default: Respond }
        idleConnectionTerminationPolicy: { .default: Immediate }
        nodePlacement: { nodeSelector: *selector }
  KubeletConfig.machineconfiguration.openshift.io: *tuning
  MachineConfigPool.machineconfiguration.openshift.io:
    fields: { spec: { machineConfigSelector: *selector, nodeSelector: *selector, paused: { .boolean: true } } }
  MachineOSConfig.machineconfiguration.openshift.io: { versions: [v1, v1alpha1] }
  MachineSet.machine.openshift.io: { scales: true, fields: { spec: { replicas: *one } } }
  Namespace:
    selectable: [status.phase]
    fields: { spec: { .default: {}, finalizers: { .default: [kubernetes] } } }
  Node:
    selectable: [spec.unschedulable]
    fields:
      spec: { .default: {}, podCIDRs: { .set: true }, taints: { value: { .omitted: "" } }, unschedulable: { .boolean: true, .omitted: false } }
  PerformanceProfile.performance.openshift.io: { versions: [v1, v1alpha1, v2] }
  Pod:
    selectable: [spec.hostNetwork, spec.nodeName, spec.restartPolicy, spec.schedulerName, spec.serviceAccountName,
                 status.nominatedNodeName, status.phase, status.podIP]
    fields: { spec: *pod }
  PodDisruptionBudget.policy:
    fields: { spec: { selector: { .atomic: true, .replaced: true, matchLabels: *strings } } }
  ReplicaSet.apps: { scales: true, selectable: [status.replicas], fields: { spec: { <<: *workload, replicas: *one } } }
  ReplicationController:
    scales: true
    selectable: [status.replicas]
    fields: { spec: { replicas: *one, template: *template } }
  Scheduler.config.openshift.io: { fields: { spec: { mastersSchedulable: { .boolean: true } } } }
  StatefulSet.apps:
    scales: true
    fields:
      spec:
        <<: *workload
        persistentVolumeClaimRetentionPolicy: { .default: {}, whenDeleted: { .default: Retain }, whenScaled: { .default: Retain } }
        podManagementPolicy: { .default: OrderedReady, .immutable: true }
        replicas: *one
        revisionHistoryLimit: *ten
        serviceName: { .default: "", .immutable: true }
        updateStrategy: { .default: { rollingUpdate: {} }, type: { .default: RollingUpdate }, rollingUpdate: { partition: { .default: 0 } } }
        volumeClaimTemplates:
          apiVersion: { .default: v1 }
          kind: { .default: PersistentVolumeClaim }
          spec: { resources: *resources, volumeMode: { .default: Filesystem } }
          status: { .default: {}, phase: { .default: Pending } }
  StorageClass.storage.k8s.io:
    fields:
      parameters: { <<: *strings, .immutable: true }
      provisioner: { .immutable: true }
      reclaimPolicy: { .default: Delete, .immutable: true }
      volumeBindingMode: { .default: Immediate, .immutable: true }
