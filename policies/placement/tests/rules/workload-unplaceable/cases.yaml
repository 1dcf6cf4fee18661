The default selector is named where it is to blame:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: &app-on-masters
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec:
            template:
              spec: &on-masters
                nodeSelector: { node-role.kubernetes.io/master: "" }
                tolerations: [{ operator: Exists }]
    expect: finding
  - base: healthy/openshift-3.11.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/infra: "true" } } } }
      - setting: { default-node-selector: node-role.kubernetes.io/compute=true }
    expect: finding

A namespace can opt out of the default selector:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *app-on-masters
      - patch:
          Namespace/web: { metadata: { annotations: { openshift.io/node-selector: "" } } }
    expect: nothing

A workload with no replicas needs no node:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with: *app-on-masters
      - patch:
          Deployment/app: { spec: { replicas: 0 } }
    expect: nothing

A cordon counts unless it is part of an update:
  - base: healthy/mid-upgrade.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/state: Done } } }
      - select: workload-unplaceable
    expect: finding

A namespace can add tolerations:
  - base: healthy/managed.yaml
    steps:
      - live
      - with: &app-on-infra
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/infra: "" } } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - with: *app-on-infra
      - patch:
          Namespace/web:
            metadata:
              annotations:
                scheduler.alpha.kubernetes.io/defaultTolerations: '[{"operator":"Exists"}]'
    expect: nothing

An empty MachineSet counts only if it is autoscaled, and a growing one makes it a note:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-gpu-a: { metadata: { annotations: null } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-gpu-a: { metadata: { annotations: null }, spec: { replicas: 1 } }
    expect: finding

A node that can be made will have its OS ID:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender:
            spec: { template: { spec: { nodeSelector: { node.openshift.io/os_id: rhcos } } } }
    expect: nothing
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender:
            spec: { template: { spec: { nodeSelector: { node.openshift.io/os_id: Windows } } } }
    expect: finding

A pending pod is reported, unless its owner is:
  - base: healthy/standard.yaml
    steps:
      - live
      - with: &replica
          apiVersion: v1
          kind: Pod
          metadata:
            name: pod
            namespace: web
            ownerReferences: [{ kind: ReplicaSet, name: app-5d9c7 }]
          spec: { nodeSelector: { a: b } }
          status: { phase: Pending }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with: *replica
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { a: b } } } }
    expect: finding

A pod that is not waiting for the default scheduler is left alone:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: &pending-pod
            apiVersion: v1
            kind: Pod
            metadata: { name: pod, namespace: web, ownerReferences: [] }
            status: { phase: Pending }
          spec: { nodeSelector: { a: b }, nodeName: worker-0 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: *pending-pod
          spec: { nodeSelector: { a: b }, schedulerName: other }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: *pending-pod
          spec: { nodeSelector: { a: b }, schedulingGates: [{ name: quota }] }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          <<: *pending-pod
          spec: { nodeSelector: { a: b } }
          status: { phase: Running }
    expect: nothing

# Admission ran when the pod was made.
A selector that the namespace has gained since does not apply to a pod:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          <<: *pending-pod
          spec: *on-masters
    expect: nothing

A router's Deployment is reported while router-unplaceable is off:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController:
            spec:
              nodePlacement: { nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: "" } } }
      - with:
          <<: *app-on-infra
          metadata: { name: app, namespace: openshift-ingress }
      - select: workload-unplaceable
    expect: finding

A conflict of selectors is reported while selector-conflict is off:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { topology.kubernetes.io/zone: eu-west-1a } } } }
      - patch:
          Namespace/web:
            metadata:
              annotations: { openshift.io/node-selector: topology.kubernetes.io/zone=eu-west-1b }
      - select: workload-unplaceable
    expect: finding

A part of a workload may have any toleration, and a part of a namespace any selector:
  - base: healthy/standard.yaml
    steps:
      - patch:
          Deployment: { spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/master: "" } } } } }
      - part: Deployment
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - patch:
          Scheduler: { spec: { defaultNodeSelector: tier=none } }
      - part: Namespace
    expect: nothing
