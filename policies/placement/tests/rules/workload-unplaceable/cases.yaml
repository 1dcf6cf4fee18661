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

A node that is on its way will have its OS ID, which makes a note, but no other:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-gpu-a: { spec: { replicas: 1 } }
      - patch:
          Deployment/recommender:
            spec: { template: { spec: { nodeSelector: { node.openshift.io/os_id: rhcos } } } }
    expect: finding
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

An autoscaler knows few labels of a set with no nodes:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender: { spec: { template: { spec: { nodeSelector: { nvidia.com/gpu.present: "true" } } } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender: { spec: { template: { spec: { nodeSelector: { kubernetes.io/arch: arm64 } } } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender: { spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/worker: "" } } } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          Deployment/recommender: { spec: { template: { spec: { nodeSelector: { kubernetes.io/arch: amd64, kubernetes.io/os: linux } } } } }
    expect: nothing
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-gpu-a: { metadata: { annotations: { capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=arm64 } } }
      - patch:
          Deployment/recommender: { spec: { template: { spec: { nodeSelector: { kubernetes.io/arch: arm64 } } } } }
    expect: nothing

A bound volume ties its pods to its zone:
  - base: healthy/standard.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-1 }, volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-0 }, volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: nothing

A claim that is unbound, or may not be read, ties nothing:
  - base: healthy/standard.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - patch:
          PersistentVolumeClaim: { spec: { volumeName: null } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-1 }, volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - coverage: { PersistentVolume: refused }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-1 }, volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: nothing

A node needs each key that pods must spread over:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Deployment/storefront: { spec: { template: { spec: { topologySpreadConstraints: [{ topologyKey: example.com/rack, whenUnsatisfiable: DoNotSchedule }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Deployment/storefront: { spec: { template: { spec: { topologySpreadConstraints: [{ topologyKey: example.com/rack, whenUnsatisfiable: ScheduleAnyway }] } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Deployment/storefront: { spec: { template: { spec: { topologySpreadConstraints: [{ topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule }] } } } }
    expect: nothing

A RuntimeClass adds its selector and its tolerations, and no others:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: node.k8s.io/v1
          kind: RuntimeClass
          metadata: { name: kata }
          scheduling: { nodeSelector: { kata: "yes" } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { runtimeClassName: kata } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: node.k8s.io/v1
          kind: RuntimeClass
          metadata: { name: kata }
          scheduling: { nodeSelector: { node-role.kubernetes.io/master: "" } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { runtimeClassName: kata } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: node.k8s.io/v1
          kind: RuntimeClass
          metadata: { name: kata }
          scheduling: { nodeSelector: { node-role.kubernetes.io/master: "" }, tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { runtimeClassName: kata } } } }
    expect: nothing

Only a BestEffort pod is kept off by memory pressure:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/memory-pressure, effect: NoSchedule }] } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-0 } } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/memory-pressure, effect: NoSchedule }] } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { kubernetes.io/hostname: worker-0 }, containers: [{ resources: { requests: { cpu: 10m } } }] } } } }
    expect: nothing
