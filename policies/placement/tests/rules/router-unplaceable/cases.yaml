Routers need a node each:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &routers-on-infra
          IngressController:
            spec:
              nodePlacement: { nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: "" } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *routers-on-infra
      - label: { worker-0: node-role.kubernetes.io/infra= }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *routers-on-infra
      - label: { worker-0: node-role.kubernetes.io/infra= }
      - label: { worker-1: node-role.kubernetes.io/infra= }
    expect: nothing

A remote worker takes no router:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *routers-on-infra
      - label: { worker-0: node-role.kubernetes.io/infra= }
      - label: { worker-1: node-role.kubernetes.io/infra= }
      - label: { worker-1: node.openshift.io/remote-worker= }
    expect: finding

A toleration must carry the taint's value:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          IngressController:
            spec:
              nodePlacement:
                tolerations: [{ key: node-role.kubernetes.io/infra, effect: NoSchedule }]
    expect: finding

The ingress operator takes only plain selectors:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController:
            spec:
              nodePlacement:
                nodeSelector:
                  matchExpressions: [{ key: node-role.kubernetes.io/worker, operator: Exists }]
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController:
            spec:
              nodePlacement:
                nodeSelector:
                  matchExpressions: [{ key: node-role.kubernetes.io/worker, operator: In, values: [""] }]
    expect: nothing

Routers follow the default placement:
  - base: healthy/single-node.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/worker- }
    expect: nothing
  - base: healthy/single-node.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/worker- }
      - without: Ingress
    expect: finding

A router's Deployment is not reported again:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *routers-on-infra
      - with:
          apiVersion: apps/v1
          kind: Deployment
          metadata: { name: app, namespace: openshift-ingress }
          spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/infra: "" } } } }
    expect: finding

The demo's routers fit before and after a move to infra nodes:
  - base: demo
    expect: nothing
  - base: demo
    steps:
      - label: { worker-4: node-role.kubernetes.io/infra= }
      - label: { worker-5: node-role.kubernetes.io/infra= }
      - patch: *routers-on-infra
    expect: nothing

A part is held to the selector that it states, and may have any toleration:
  - base: healthy/standard.yaml
    steps:
      - patch: *routers-on-infra
      - part: IngressController
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - patch:
          IngressController:
            spec:
              nodePlacement: { nodeSelector: { matchLabels: { node-role.kubernetes.io/master: "" } } }
      - part: IngressController
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - patch:
          Node: { metadata: { labels: { node-role.kubernetes.io/worker: null } } }
      - part: IngressController
    expect: nothing

Routers that bind the same host ports need nodes of their own:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController/default: { spec: { endpointPublishingStrategy: { type: HostNetwork } } }
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2, endpointPublishingStrategy: { type: HostNetwork } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController/default: { spec: { endpointPublishingStrategy: { type: HostNetwork } } }
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 1, endpointPublishingStrategy: { type: HostNetwork } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2, endpointPublishingStrategy: { type: HostNetwork } }
    expect: nothing

Off the clouds they are on the host's network by default:
  - base: healthy/compact.yaml
    steps:
      - live
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2 }
    expect: nothing

All three ports have to differ:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController/default: { spec: { endpointPublishingStrategy: { type: HostNetwork } } }
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2, endpointPublishingStrategy: { type: HostNetwork, hostNetwork: { httpPort: 81, httpsPort: 444 } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController/default: { spec: { endpointPublishingStrategy: { type: HostNetwork } } }
      - with:
          apiVersion: operator.openshift.io/v1
          kind: IngressController
          metadata: { name: a-shard, namespace: openshift-ingress-operator }
          spec: { replicas: 2, endpointPublishingStrategy: { type: HostNetwork, hostNetwork: { httpPort: 81, httpsPort: 444, statsPort: 1937 } } }
    expect: nothing

Remote workers are avoided only from 4.13:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node.openshift.io/remote-worker: "" } } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.12.40 } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node: { metadata: { labels: { node.openshift.io/remote-worker: "" } } }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.13.1 } } }
    expect: finding

An autoscaler grows a set that has nodes, up to its maximum:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController: { spec: { replicas: 4 } }
      - patch:
          MachineSet/shop-worker-a: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: "2" } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          IngressController: { spec: { replicas: 5 } }
      - patch:
          MachineSet/shop-worker-a: { metadata: { annotations: { machine.openshift.io/cluster-api-autoscaler-node-group-max-size: "2" } } }
    expect: finding
